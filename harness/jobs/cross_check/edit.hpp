#pragma once

#include "harness/jobs/cross_check/edit_targets.hpp"

namespace tor::cross {

/// One edit of a site, such as making its text longer.
struct Edit {
  /// Changes `node`, a copy of the site's, and says what it did. `tree` keeps any new bytes.
  using Way = std::function<std::string(Node& node, Tree& tree)>;

  std::string_view kind;  ///< "changed", "longer", "shorter", "added", "removed" or "moved".

  /// Only the first that builds is used. A schema does not say that a number must be a power of
  /// two, or that a text grows by pairs of bytes.
  std::vector<Way> ways;
};

/// Makes the edits of one site differ from those of the next, in the same way on every run.
struct Variation {
  std::size_t round = 0;
  std::uint64_t seed = 0;
};

/// Another value, and for text and bytes a longer and a shorter one. Each fits its column.
std::vector<Edit> cell_edits(const EditSite& site, std::size_t column, Variation variation);

/// The same for the bytes of the site's nested entry.
std::vector<Edit> entry_edits(const EditSite& site, Variation variation);

/// Adds a copy of the site's row, removes it, and moves it, each time with all that belongs to it.
std::vector<Edit> row_edits(const EditSite& site);

/// The node of `tree` that is a copy of `original`.
inline Node& copy_of(const Node& original, Tree& tree) {
  return const_cast<Node&>(*tree.root.find(original.entry, original.layer));
}

/// Makes an entry one of unknown format that consists of `bytes`, which must outlive it.
void replace_with_bytes(Node& entry, ByteSpan bytes);

}  // namespace tor::cross
