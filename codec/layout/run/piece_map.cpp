#include "codec/layout/run/piece_map.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/tables.hpp"

namespace tor::layout {

std::string PieceMap::Piece::path() const {
  if (field == nullptr) return "the first record";
  if (array == nullptr) return field->name;
  const std::string path = fmt::format("{}[{}]", array->name, item);
  return field->outer == array ? path : path + '.' + field->name;
}

void PieceMap::end(Decoder& in, const Field& field, const FieldPath& path, Extent extent,
                   bool was_first) {
  if (extent.size == 0) {
    if (was_first) starts_.erase(extent.offset);
    return;
  }
  const FieldPath::Step* array = path.last();
  while (array != nullptr && array->item == none) array = array->outer;
  in.spend_memory(4 * sizeof(Piece));
  pieces_.push_back(array == nullptr ? Piece{extent, &field}
                                     : Piece{extent, &field, &array->field, array->item});
}

std::size_t PieceMap::carry_gaps(Decoder& in, std::size_t root_size, const Schema& gaps_schema,
                                 Rule overlap) {
  std::ranges::stable_sort(pieces_, {}, [](const Piece& piece) { return piece.extent.offset; });
  Table* table = nullptr;
  Bytes gaps;
  Piece last{{0, root_size}};
  for (const Piece& piece : pieces_) {
    const auto [offset, size] = piece.extent;
    if (offset < last.end() && (offset != last.extent.offset || size != last.extent.size)) {
      Reader::refuse(offset, piece.path(), overlap,
                     fmt::format("expected a piece that is clear of the others or the same as one, "
                                 "found {} at {} that overlap the {} at {} of {}",
                                 counted(size, "byte"), offset, last.extent.size,
                                 last.extent.offset, last.path()));
    }
    if (offset > last.end()) {
      if (table == nullptr) table = &in.add_table(gaps_schema);
      table->add_row({static_cast<Cell>(last.end()), static_cast<Cell>(offset - last.end())});
      in.seek(last.end());
      gaps.append(in.bytes("gap", offset - last.end(), Use::carried));
    }
    last = piece;
  }
  if (table != nullptr) in.keep(gaps_name, in.own(std::move(gaps)));
  return last.end();
}

}  // namespace tor::layout
