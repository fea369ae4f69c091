#pragma once

#include <cstddef>
#include <optional>

#include "codec/base/bytes.hpp"

namespace tor {

/// The two texts that a file with git's conflict markers stands for. Each has blank lines in place
/// of the rest, so that its line numbers are those of the file.
struct ConflictSides {
  Bytes ours;
  Bytes theirs;
  std::size_t line = 0;  ///< Of the first marker.
};

/// Nothing if the text has no markers, or they are not in the order in which git writes them.
std::optional<ConflictSides> split_conflicts(ByteSpan text);

}  // namespace tor
