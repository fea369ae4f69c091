#pragma once

#include "harness/corpus/load.hpp"
#include "harness/jobs/merge/conflicts.hpp"
#include "harness/jobs/merge/sides.hpp"
#include "harness/store/installed_files.hpp"

namespace tor::merging {

struct MergedFile {
  OutputFile output;
  MergeLog log;
  std::vector<std::string> from;  ///< The sides that change it.
  Source source;                  ///< Gives its bytes, if it is to be written.
  std::optional<Source> base;
  Settings settings;  ///< Those that its versions need in order to be decoded.
  std::uint64_t size = 0;
};

/// Brings the rows of a table of sizes up to date, and returns a line for each change.
using SizeUpdate = std::function<std::vector<std::string>(Node& table)>;

/// Merges one file. An `update` is made to each version first, so that sizes never conflict.
MergedFile merge_file(const Workspace& workspace, const FileVersions& file,
                      const std::vector<Input>& inputs, const SizeUpdate& update = {});

}  // namespace tor::merging
