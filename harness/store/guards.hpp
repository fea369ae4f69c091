#pragma once

#include "codec/core/encode.hpp"
#include "harness/support/guard.hpp"

/// The guards of every command that makes files from rows. docs/guards.md explains them.
namespace tor::guard {

inline constexpr Guard foreign_file{"output.foreign_file",
                                    "a file in --out that tor did not write, or that changed since",
                                    "overwrites it"};
inline constexpr Guard moves_bytes{
    risk::moves_bytes, "an edit that would move bytes of unknown purpose",
    "keeps and moves them, and --allow build.drops_bytes drops them"};
inline constexpr Guard drops_bytes{risk::drops_bytes, "an edit that would lose such bytes",
                                   "goes on without them"};
inline constexpr Guard stale_size{"build.stale_size", "a size change with no file table to update"};
inline constexpr Guard sorted_rows{"rows.sorted", "rows whose numbers show that they were sorted",
                                   "takes them in line order"};
inline constexpr Guard lost_in_sheet{"rows.lost_in_sheet",
                                     "a CSV file whose letters or last rows a spreadsheet has lost",
                                     "builds it as it is"};
inline constexpr Guard emptied{"rows.emptied", "a file of the export that is now empty"};
inline constexpr Guard line_ends{
    "export.line_ends", "a carried file whose line ends were converted", "builds it in as it is"};
inline constexpr Guard unlisted{"export.unlisted", "rows or bytes that no manifest lists",
                                "leaves them out"};

inline std::vector<Guard> of_building() {
  return {foreign_file,  moves_bytes, drops_bytes, stale_size, sorted_rows,
          lost_in_sheet, emptied,     line_ends,   unlisted};
}

}  // namespace tor::guard
