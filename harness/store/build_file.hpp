#pragma once

#include "harness/store/layers.hpp"
#include "harness/support/guard.hpp"

namespace tor {

struct CheckedBuild {
  std::optional<SharedBytes> bytes;
  std::optional<Tree> decoded;  ///< Of `bytes`. Both are set only if there are no problems.
  std::vector<Problem> problems;
  std::vector<Problem> guards;
  std::vector<std::string> warnings;

  /// Where members were added, removed or moved: each layer of `decoded` that is not the rows'
  /// layer of the same entry, by its entry and layer.
  std::map<std::pair<std::string, std::size_t>, const Node*> moved;

  /// By the entries of `decoded`: what the export calls each, where that differs.
  std::map<std::string, std::string, std::less<>> renamed;

  /// The layer of the rows that a layer of `decoded` was built from. Null inside a member that
  /// was added as a file.
  const Node* rows_of(const Imported& imported, const Node& layer) const;
  std::string_view exported_entry(std::string_view entry) const;
};

/// Encodes a tree, then decodes what it wrote and checks that this gives the same rows. Kept bytes
/// that an edit displaces are moved, unless `allowed` says only that they may be dropped.
CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize,
                        const Allowed& allowed = {});

}  // namespace tor
