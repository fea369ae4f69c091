#pragma once

#include <mutex>
#include <set>

#include "harness/corpus/corpus.hpp"
#include "harness/jobs/cross_check/results.hpp"

namespace tor::cross {

/// Files of rows, laid out as in an export but with no manifests. Threads may share it.
class RowsFolder {
 public:
  /// Throws Failure if there is no such folder.
  explicit RowsFolder(fs::path path);

  /// Where an export would put the rows of each layer of a file, with a final slash.
  std::map<const Node*, std::string> folders_of(const std::string& file, const Node& root) const;

  void check(const Subject& subject, const std::string& folder, Results& results);

  /// A line for each folder that is named as an entry of `format` is, but that no entry has.
  std::vector<std::string> unused(const Corpus& corpus, std::string_view format) const;

 private:
  std::vector<Problem> compare(const Subject& subject, const std::string& folder) const;

  fs::path path_;
  std::mutex mutex_;
  std::set<std::string> used_;
};

}  // namespace tor::cross
