#pragma once

#include "harness/store/layers.hpp"
#include "harness/support/guard.hpp"

namespace tor {

struct CheckedBuild {
  std::optional<Bytes> bytes;
  std::optional<Tree> decoded;  ///< Of `bytes`. Both are set only if there are no problems.
  std::vector<Problem> problems;
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
};

/// Encodes a tree, then decodes what it wrote and checks that this gives the same rows. Kept bytes
/// that an edit displaces are moved, unless `allowed` says only that they may be dropped.
CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize,
                        const Allowed& allowed = {});

}  // namespace tor
