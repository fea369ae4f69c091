#include "codec/formats/xlce/string_heap.hpp"

#include "codec/core/text_encoding.hpp"

namespace tor::xlce {
namespace {

/// A shared string is stored once for each cell, so a small sheet could stand for a vast table.
constexpr std::size_t most_sharing = 32;

/// The length of the string that starts `bytes`, or npos. A NUL that is an argument does not end
/// it.
std::size_t string_length(const Column& column, ByteSpan bytes) {
  return column.encoding ? column.encoding->find(bytes, column.encoding->nul())
                         : as_text(bytes).find('\0');
}

bool follow_each_other(const std::vector<Extent>& strings, std::size_t start, std::size_t filled) {
  for (const Extent& string : strings) {
    if (string.offset != start) return false;
    start += string.size;
  }
  return start >= filled;
}

/// Whether the heap holds text that none of `strings` covers.
bool holds_other_text(ByteSpan all, std::size_t heap, std::vector<Extent> strings) {
  std::ranges::sort(strings, {}, &Extent::offset);
  for (const Extent& string : strings) {
    if (string.offset > heap && !all_zero(all.subspan(heap, string.offset - heap))) return true;
    heap = std::max(heap, string.offset + string.size);
  }
  return !all_zero(all.subspan(heap));
}

/// The greatest value of a column of four bytes, if each is 0 or the start of a string; else 0.
std::size_t last_pointer(ByteSpan all, std::size_t first, std::size_t row_size, std::size_t heap,
                         bool big_endian) {
  const layout::NumberType word{.size = 4, .bits = 32, .big_endian = big_endian};
  std::size_t last = 0;
  for (std::size_t at = first; at < heap; at += row_size) {
    const std::size_t offset = word.load(&all[at]);
    if (offset == 0) continue;
    if (offset < heap || offset >= all.size() || (offset > heap && all[offset - 1] != 0)) return 0;
    last = std::max(last, offset);
  }
  return last;
}

}  // namespace

std::size_t end_of_undescribed_strings(ByteSpan all, std::size_t first_row, std::size_t count,
                                       std::size_t row_size, const Record* record,
                                       bool big_endian) {
  if (count == 0) return 0;
  std::size_t last = 0;
  const auto scan = [&](std::size_t start, std::size_t size) {
    for (std::size_t at = start; at + 4 <= start + size; ++at)
      last = std::max(last, last_pointer(all, first_row + at, row_size,
                                         first_row + count * row_size, big_endian));
  };
  if (record == nullptr) {
    scan(0, row_size);
  } else {
    for (const RecordField& field : record->fields()) {
      if (!field.is_string) scan(field.offset, field.size);
    }
  }
  return last == 0 ? 0 : std::min(as_text(all).find('\0', last), all.size() - 1) + 1;
}

bool has_strings(const Record& record) {
  return std::ranges::any_of(record.fields(), &RecordField::is_string);
}

Strings find_strings(const Reader& in, const Record& record, std::size_t count) {
  const std::string_view all = as_text(in.all());
  const std::size_t heap = in.offset() + count * record.size();
  Strings found;
  std::size_t total = 0;
  for (std::size_t row = 0; row < count; ++row) {
    for (const RecordField& field : record.fields()) {
      if (!field.is_string) continue;
      const std::uint64_t offset =
          field.number.load(in.rest().data() + row * record.size() + field.offset);
      if (offset == 0) continue;
      const std::size_t length = offset < heap || offset >= all.size()
                                     ? all.npos
                                     : string_length(field.column, in.all().subspan(offset));
      if (length == all.npos) {
        return {.fault = fmt::format("{} of row {} is {}, where no string of the heap lies",
                                     field.column.name, row, offset)};
      }
      found.extents.push_back({offset, length + 1});
      total += length;
      if (total > most_sharing * all.size()) {
        return {.fault =
                    fmt::format("its shared strings come to over {} times its size", most_sharing)};
      }
    }
  }
  return found;
}

void read_with_strings(Decoder& in, const Record& record, std::size_t count,
                       const std::vector<Extent>& strings, bool big_endian, Table& rows) {
  const std::size_t heap = in.offset() + count * record.size();
  const std::size_t pointed_to =
      end_of_undescribed_strings(in.all(), in.offset(), count, record.size(), &record, big_endian);
  const std::size_t filled = length_without_zeros(in.all());
  std::size_t end =
      std::max(pointed_to, filled > heap ? std::min(filled + 1, in.all().size()) : heap);
  const bool stock = pointed_to == 0 && follow_each_other(strings, heap, end);
  if (!stock) in.allow_rereading();
  auto next = strings.begin();
  const Record::ReadString read_string = [&](const RecordField& field,
                                             std::uint64_t offset) -> std::optional<Cell> {
    if (offset == 0) return std::nullopt;
    if (!stock) in.replayed(field.size);
    const std::size_t column = 1 + (&field - record.fields().data());
    in.seek(offset);
    const Cell cell = rows.store(in.bytes(field.column.name, (next++)->size - 1));
    if (Range* range = in.last_range()) range->claim = field.name;
    in.held_in(rows.schema(), rows.size() - 1, column);
    in.bytes("terminator", 1, Use::derived);
    end = std::max(end, in.offset());
    return cell;
  };
  for (std::size_t row = 0; row < count; ++row) {
    record.read(in, rows, {static_cast<Cell>(row)}, read_string);
  }
  in.under({});
  if (stock) {
    in.seek(end);
    return;
  }
  in.note_placement("strings", strings, heap, end);
  if (pointed_to == 0 && !holds_other_text(in.all(), heap, strings)) {
    in.remark("layout", "its strings do not just follow each other, in the order of the cells");
    return;
  }
  in.settle(heap_setting, std::to_string(heap));
  in.keep("heap", in.all().subspan(heap, end - heap));
  in.remark("layout", "its heap holds strings that may belong to a column that no page describes");
}

void write_carried_heap(Encoder& out, const Table& rows) {
  const auto offset = out.content().settings.find(heap_setting);
  const bool pinned = offset != out.content().settings.end();
  if (pinned && offset->second != std::to_string(out.size())) {
    throw RowError{.table = rows.schema().name,
                   .message =
                       "adding or removing a row would move the strings that the rows "
                       "point to; describe the sheet's string columns in a page first"};
  }
  if (pinned || out.carries("heap")) out.bytes(out.carried("heap"), Use::carried);
}

void write_with_strings(Encoder& out, const Record& record, const Table& rows) {
  struct Pointer {
    const RecordField* field;
    std::size_t at;
    Extent string;
  };
  std::vector<Pointer> pointers;
  Writer heap;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t start = out.size();
    record.write(
        out, rows, row, [&](const RecordField& field, std::optional<Cell> cell) -> std::uint64_t {
          if (!cell) return 0;
          const std::string_view text = rows.text(*cell);
          const std::size_t first = heap.size();
          heap.bytes(text, Use::typed);
          heap.zeros(1);
          const std::size_t length =
              string_length(field.column, ByteSpan(heap.buffer()).subspan(first));
          if (length != text.size()) {
            rows.reject(
                row, field.column.name,
                length == text.npos
                    ? "expected whole controls, found one that lacks its last bytes"
                    : fmt::format("expected no NUL, which ends a string, found one at byte {}",
                                  length));
          }
          pointers.push_back({&field, start + field.offset, {first, text.size() + 1}});
          return 0;
        });
  }
  std::vector<ByteSpan> pieces;
  pieces.reserve(pointers.size());
  for (const Pointer& pointer : pointers) {
    pieces.push_back(ByteSpan(heap.buffer()).subspan(pointer.string.offset, pointer.string.size));
  }
  // The bytes between the strings are in the carried heap too, and stay there.
  if (out.content().settings.contains(heap_setting)) out.describes_layout("strings");
  const auto placed = out.place("strings", pieces, [&](std::size_t piece, std::size_t at) {
    return at + 1 < pieces[piece].size() ? Use::typed : Use::derived;
  });
  if (!placed && out.content().settings.contains(heap_setting)) {
    write_carried_heap(out, rows);
    if (out.buffer()[out.size() - 1] != 0) out.zeros(1);
    out.warn(
        "the old heap is kept, because a column that no page describes may point into it; the "
        "described strings follow it");
  }
  const std::size_t start = out.size();
  if (!placed) out.append(heap);
  for (std::size_t at = 0; at < pointers.size(); ++at) {
    const Pointer& pointer = pointers[at];
    pointer.field->patch(out, pointer.at, placed ? (*placed)[at] : start + pointer.string.offset,
                         placed ? Use::carried : Use::derived);
  }
}

}  // namespace tor::xlce
