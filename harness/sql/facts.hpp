#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/corpus/workspace.hpp"
#include "harness/sql/database.hpp"

namespace tor::sql {

using NameSet = std::set<std::string, std::less<>>;

/// A row of a page's Facts table, and what its query found.
struct TestedFact {
  const PageTable* table = nullptr;
  std::string sentence;
  std::string query;
  std::string error;       ///< What is wrong with its SQL.
  bool ran = false;        ///< Its SQL compiled, so an error may quote a value from a row.
  std::uint64_t rows = 0;  ///< Those that it is about. With none it was not tested.
  std::uint64_t counter_examples = 0;
  std::vector<std::string> examples;  ///< The first counter-examples, which are game content.

  bool failed() const { return !error.empty() || counter_examples > 0; }

  /// For one that failed. The details are the examples.
  Problem problem() const;
};

/// The facts that the pages state, and the rows that they are tested on.
class Facts {
 public:
  /// Keeps the rows that the facts of these pages read.
  Facts(const Workspace& workspace, const NameSet& pages);

  /// Threads may call this together.
  void add(std::size_t position, const Source& source, const Loaded& loaded);

  /// Tests the facts of these pages. `only_formats` has each --format that a file was decoded with.
  std::vector<TestedFact> test(const NameSet& pages, const NameSet& only_formats);

 private:
  struct Prepared {
    TestedFact fact;
    Database* database = nullptr;
    std::optional<Query> counter_examples;
    std::optional<Query> tested_on;
  };

  std::uint64_t rows_to_test(const Prepared& prepared, const NameSet& only_formats) const;

  const Workspace& workspace_;
  Catalog catalog_;
  std::map<std::vector<std::string>, Database> databases_;  ///< By "Applies to".
  std::vector<Prepared> facts_;
};

}  // namespace tor::sql
