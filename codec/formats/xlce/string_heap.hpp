#pragma once

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/layout/record.hpp"

// Rows whose string cells are offsets into a heap of NUL-ended strings that follows them.
namespace tor::xlce {

/// Where a carried heap lay. Rows that no page describes may point into it, so it must not move.
inline constexpr std::string_view heap_setting = "heap_offset";

bool has_strings(const Record& record);

/// The end of the last string that a column of these rows seems to point to, though no page says
/// so; 0 if none does. Such a string may be empty, and so look like padding. `record` is null for
/// hex rows.
std::size_t end_of_undescribed_strings(ByteSpan all, std::size_t first_row, std::size_t count,
                                       std::size_t row_size, const Record* record, bool big_endian);

/// Where the strings of `count` rows at the cursor lie, or else why they cannot be strings.
struct Strings {
  std::vector<Extent> extents;  ///< With their NULs, in the order of the cells.
  std::string fault;
};
Strings find_strings(const Reader& in, const Record& record, std::size_t count);

/// Reads the rows and their heap. Any layout but one string after another is kept as a note.
void read_with_strings(Decoder& in, const Record& record, std::size_t count,
                       const std::vector<Extent>& strings, bool big_endian, Table& rows);

/// Writes nothing if no heap is carried.
void write_carried_heap(Encoder& out, const Table& rows);

void write_with_strings(Encoder& out, const Record& record, const Table& rows);

}  // namespace tor::xlce
