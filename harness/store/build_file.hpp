#pragma once

#include "harness/store/layers.hpp"

namespace tor {

struct CheckedBuild {
  std::optional<Bytes> bytes;
  std::optional<Tree> decoded;  ///< Of `bytes`. Both are set only if there are no problems.
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
};

/// Encodes a tree, then decodes what it wrote and checks that this gives the same rows.
CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize);

/// A problem for each trailer that today's formats read as further entries. An older export has
/// such, and normalizing would drop them.
std::vector<Problem> entries_in_trailers(const Imported& imported, const DecodeOptions& options);

}  // namespace tor
