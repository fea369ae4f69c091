#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "harness/jobs/merge/merge_rows.hpp"

/// Merging what a layer keeps beside its rows.
namespace tor::merging {

/// Nothing for a version that does not have them.
using KeptBytes = std::optional<ByteSpan>;

KeptBytes kept_bytes(const Node& layer, const KeptName& name);

inline bool same_kept(KeptBytes a, KeptBytes b) {
  return a && b ? same_bytes(*a, *b) : !a && !b;
}

/// The version whose bytes to take. `where` gives the place and field of a conflict.
std::size_t choose_bytes(const std::vector<KeptBytes>& versions, const Resolver& resolver,
                         const Resolver::Describe& where);

/// A note holds only while what it lies beside has its length. So this returns the note of
/// version `taken`, with the length of any side that changed that. Null versions have no note.
Kept merged_note(const std::vector<const Kept*>& versions, std::size_t taken);

/// Whether a side changes carried bytes that another's rows may point into.
bool carried_bytes_are_tied(const Layers& layers);

/// Whether a side changes notes or carried bytes that go by the places which `rows` has changed.
bool kept_bytes_are_displaced(const RowTree& tree, const MergedRows& rows);

/// The merged settings, and all that the layer keeps.
Content merge_kept(const RowTree& tree, const MergedRows& rows, const Resolver& resolver);

}  // namespace tor::merging
