#pragma once

#include <vector>

#include "codec/core/range.hpp"
#include "codec/core/table.hpp"
#include "codec/layout/analysis/fast_paths.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/row_links.hpp"

/// The loops for a FlatItem. Each stops before any item that is not plainly right, and leaves that
/// to the general walk, so that every refusal comes from one place.
namespace tor::layout {

/// The most records that lie in each other in a flat item: itself, an item of its list and a case.
inline constexpr std::size_t flat_depth = 3;

/// How many items are read or written at a time, so that what is known of them stays in the cache.
inline constexpr std::size_t flat_batch_size = 1024;

/// Reads up to `most` items as children of the row `parent`, moves the cursor past them and counts
/// their bytes in `tally`. Returns how many.
std::size_t read_flat_items(const FlatItem& flat, const std::vector<Table*>& tables,
                            std::vector<std::size_t>& row_counts, std::size_t parent,
                            Cursor& cursor, std::size_t most, Tally& tally);

/// Writes `items` from the one numbered `first`, and counts their bytes in `tally`. Returns the
/// number of the first that it left.
std::size_t write_flat_items(const FlatItem& flat, RowLinks& links, const Children& items,
                             std::size_t first, Bytes& out, Tally& tally);

}  // namespace tor::layout
