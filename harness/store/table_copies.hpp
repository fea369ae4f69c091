#pragma once

#include <mutex>
#include <set>

#include "harness/corpus/workspace.hpp"

/// Stored rows keep a copy of the tables that they were written with, so that they still read
/// after a page renames something.
namespace tor {

/// By page: the path of its copy.
using TableCopies = std::map<std::string, std::string>;

/// The copies of today's tables.
class CurrentTables {
 public:
  explicit CurrentTables(const Spec& spec);

  /// Those that the rows of this format depend on.
  TableCopies for_format(const Format& format) const;

  /// The text of each, by path.
  const std::map<std::string, std::string>& texts() const { return texts_; }

 private:
  TableCopies paths_;
  std::map<std::string, std::string> texts_;
};

/// The pages that some stored rows were written with, and the formats that they give.
class StoredPages {
 public:
  /// `same` is today's registry if these pages are just as it has them, and otherwise null. Throws
  /// PageError.
  StoredPages(std::vector<PageText> pages, std::shared_ptr<const Registry> same);

  const Registry& registry() const { return *registry_; }

  /// For rows of format version 1 that are in the `tables` of these names. Throws PageError.
  const Registry& version_1_registry(const std::set<std::string>& tables);

 private:
  std::vector<PageText> pages_;
  std::shared_ptr<const Registry> registry_;
  std::map<std::set<std::string>, std::shared_ptr<const Registry>> for_tables_;
};

/// Loads the copies in a folder, each set once. Threads may share it.
class StoredTables {
 public:
  StoredTables(const Workspace& workspace, fs::path folder)
      : current_(workspace.registry), folder_(std::move(folder)) {}

  /// See StoredPages. These throw Failure or PageError.
  const Registry& registry_for(const TableCopies& copies) const;
  const Registry& version_1_registry(const TableCopies& copies,
                                     const std::set<std::string>& tables) const;

 private:
  StoredPages& load_once(const TableCopies& copies) const;

  std::shared_ptr<const Registry> current_;
  fs::path folder_;
  mutable std::mutex mutex_;
  mutable std::map<TableCopies, StoredPages> loaded_;
};

/// The path of the copy of this text. It holds a hash, so different tables can lie side by side.
std::string table_copy_path(std::string_view page, std::string_view text);

/// Throws Json::Error unless `stored` maps pages to plain relative paths.
TableCopies read_table_copies(const Json& stored);

}  // namespace tor
