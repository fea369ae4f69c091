#pragma once

#include "harness/corpus/workspace.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/sql/database.hpp"

namespace tor::report {

/// The facts that the pages state, and the rows that they are tested on.
class Facts {
 public:
  explicit Facts(const Workspace& workspace);

  /// Threads may call this together.
  void add(std::size_t position, const Source& source, const Loaded& loaded);

  /// Tests the facts of these pages. Each that fails adds to `problems`, with its first
  /// counter-examples as details.
  NamedList<FactResult> test(const PageSet& pages, std::vector<Problem>& problems);

 private:
  struct Fact {
    std::string page;
    std::string sentence;
    std::string query;
    sql::Database* database = nullptr;
    std::optional<sql::Query> counter_examples;
    std::optional<sql::Query> tested_on;
    std::string error;
  };

  std::uint64_t rows_to_test(const Fact& fact) const;

  const Workspace& workspace_;
  sql::Catalog catalog_;
  std::map<std::vector<std::string>, sql::Database> databases_;  ///< By "Applies to".
  std::vector<Fact> facts_;
};

}  // namespace tor::report
