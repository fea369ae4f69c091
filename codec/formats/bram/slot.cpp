#include "codec/formats/bram/slot.hpp"

namespace tor::bram {

PlanarRecord::PlanarRecord(const PageTable& table, const Spec& spec) : record_(table, spec) {
  const std::vector<RecordField>& fields = record_.fields();
  for (std::size_t first = 0, end = 0; first < fields.size(); first = end) {
    const RecordField& field = fields[first];
    if (field.is_string) {
      throw PageError(table.file, table.line, "this record cannot hold string offsets");
    }
    while (end < fields.size() && fields[end].name == field.name) ++end;
    if (end == first + 1) {
      pieces_.push_back({first, field.offset, field.first_bit == 0 ? field.size : 0});
      continue;
    }
    for (std::size_t plane = 0; plane < field.size; ++plane) {
      for (std::size_t item = first; item < end; ++item) {
        pieces_.push_back({item, fields[item].offset + plane, 1});
      }
    }
  }
}

void PlanarRecord::read(Reader& in, Table& table, std::initializer_list<Cell> leading) const {
  Bytes plain(record_.size(), 0);
  in.need(record_.heading(), record_.size(), 1);
  in.under(record_.heading());
  for (const Piece& piece : pieces_) {
    const RecordField& field = record_.fields()[piece.field];
    if (piece.size == 0) {
      in.share_last_range(field.column.name);
    } else {
      std::ranges::copy(in.bytes(field.column.name, piece.size, field.use),
                        &plain[piece.plain_offset]);
    }
    if (Range* range = in.last_range()) range->claim = field.name;
    in.held_in(table.schema(), table.size(), leading.size() + piece.field);
  }
  Tally counted_above;
  Reader gathered(plain, {}, counted_above, nullptr);
  record_.read(gathered, table, leading);
}

void PlanarRecord::write(Writer& out, const Table& table, std::size_t row) const {
  Writer plain;
  record_.write(plain, table, row);
  for (const Piece& piece : pieces_) {
    out.bytes(ByteSpan(plain.buffer()).subspan(piece.plain_offset, piece.size));
  }
  out.count(plain.tally());
}

}  // namespace tor::bram
