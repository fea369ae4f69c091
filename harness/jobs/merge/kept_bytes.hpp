#pragma once

#include "harness/jobs/merge/tables.hpp"

/// Merging what a layer keeps beside its rows.
namespace tor::merging {

inline std::uint64_t bytes_hash(ByteSpan bytes) {
  return std::hash<std::string_view>()(as_text(bytes));
}

/// Whether a side changes carried bytes that rows may point into.
bool carried_bytes_are_tied(const Layers& layers);

/// The version whose layout notes to keep, as the one that changed them; else 0. Where the tables
/// form a tree, the notes and the bytes between the rows can hold data, so there can be a conflict.
std::size_t keeper_of_layout(const Layers& layers, const Court& court);

/// The merged settings and carried bytes, with the notes and streams of version `frame`.
Content merge_kept(const Layers& layers, std::size_t frame, const Court& court);

}  // namespace tor::merging
