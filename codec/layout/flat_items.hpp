#pragma once

#include "codec/core/range.hpp"
#include "codec/core/table.hpp"
#include "codec/layout/plan.hpp"
#include "codec/layout/row_links.hpp"

/// The loops for a FlatItem. Each stops before any item that is not plainly right, and leaves that
/// to the general walk, so that every refusal comes from one place.
namespace tor::layout {

inline constexpr std::size_t word_size = 8;

/// Higher values of a selector are left to the walk.
inline constexpr std::size_t most_flat_cases = 1024;

/// How many items are read or written at a time, so that what is known of them stays in the cache.
inline constexpr std::size_t flat_batch_size = 1024;

/// Reads up to `most` items of `array` from the start of `bytes`, not past `limit`. Returns how
/// many, adds their length to `at`, and counts their bytes in `tally`.
std::size_t read_flat_items(const Field& array, const std::vector<Table*>& tables,
                            std::vector<std::size_t>& row_counts, std::size_t parent,
                            ByteSpan bytes, std::size_t limit, std::size_t most, std::size_t& at,
                            Tally& tally);

/// Writes `items` from the one numbered `first`, and counts their bytes in `tally`. Returns the
/// number of the first that it left.
std::size_t write_flat_items(const Field& array, RowLinks& links, const Children& items,
                             std::size_t first, Bytes& out, Tally& tally);

}  // namespace tor::layout
