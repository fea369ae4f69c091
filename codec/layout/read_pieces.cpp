#include "codec/base/text.hpp"
#include "codec/layout/reading.hpp"

namespace tor::layout {

void Reading::read_piece(const Field& field, std::size_t bound) {
  const Int offset = evaluate(field, field.at);
  if (field.at.solves != none) slots_[field.at.slot(field.at.solves)].used = true;
  const bool is_item = field.outer->item == &field;
  const Row row =
      is_item ? Row{tables_[field.record->rows], row_counts_[field.record->rows]} : row_;
  const auto outer = std::tuple(at_, limit_, skew_, counting_);
  const bool inside = offset >= 0 && offset <= bytes_.size();
  const auto refuse_outside = [&] {
    Reader::refuse(field.at.operand_count() == 0 ? std::get<0>(outer) : slots_[field.at.slot(0)].at,
                   path_to(field), plan_.truncated_rule,
                   fmt::format("expected an offset from 0 to {}, found that {} is {}",
                               bytes_.size(), field.at.text, offset));
  };
  // The cell that keeps the offset of an empty piece has 64 bits.
  const auto cell = static_cast<Cell>(offset);
  if (offset != (field.at.is_wide() ? Int{static_cast<std::uint64_t>(cell)} : Int{cell}))
    refuse_outside();

  const std::size_t start = at_ = inside ? static_cast<std::size_t>(offset) : bytes_.size();
  limit_ = std::max(bound, start);
  skew_ = offset - start;
  // A piece that starts where another does is that piece again, or will be refused.
  const bool first_here = counting_ = piece_starts_.insert(start).second;
  try {
    read_sized(field);
  } catch (const Refusal& refusal) {
    if (!inside && refusal.rule == plan_.truncated_rule) refuse_outside();
    throw;
  }
  row[field.found_at_column] = cell;
  if (at_ > start) {
    const Trail* array = trail_;
    while (array != nullptr && array->item == none) array = array->outer;
    in_.spend_memory(4 * sizeof(Piece));
    pieces_.push_back({start, at_ - start, &field, array != nullptr ? &array->field : nullptr,
                       array != nullptr ? array->item : none});
  } else if (first_here) {
    piece_starts_.erase(start);
  }
  std::tie(at_, limit_, skew_, counting_) = outer;
}

std::vector<std::size_t> Reading::sorted_offsets(const Field& array, std::size_t count) {
  std::vector<std::size_t> offsets;
  for (std::size_t index = 0; index < count; ++index) {
    take_guest_numbers(array, index);
    const Int offset = evaluate(*array.item, array.item->at);
    offsets.push_back(static_cast<std::size_t>(std::clamp<Int>(offset, 0, bytes_.size())));
  }
  std::ranges::sort(offsets);
  return offsets;
}

/// Refuses pieces that overlap, keeps what lies between them, and returns where the last ends.
std::size_t Reading::carry_gaps() {
  std::ranges::stable_sort(pieces_, {}, &Piece::offset);
  const auto path_of = [](const Piece& piece) -> std::string {
    if (piece.field == nullptr) return "the first record";
    if (piece.array == nullptr) return piece.field->name;
    const std::string item = fmt::format("{}[{}]", piece.array->name, piece.item);
    return piece.array->item == piece.field ? item : item + '.' + piece.field->name;
  };
  Table* table = nullptr;
  Bytes gaps;
  Piece last{0, at_};
  for (const Piece& piece : pieces_) {
    const std::size_t end = last.offset + last.size;
    if (piece.offset < end && (piece.offset != last.offset || piece.size != last.size)) {
      Reader::refuse(piece.offset, path_of(piece), plan_.overlap_rule,
                     fmt::format("expected a piece that is clear of the others or the same as one, "
                                 "found {} at {} that overlap the {} at {} of {}",
                                 counted(piece.size, "byte"), piece.offset, last.size, last.offset,
                                 path_of(last)));
    }
    if (piece.offset > end) {
      if (table == nullptr) table = &in_.add_table(*schemas_[plan_.gaps_table]);
      table->add_row({static_cast<Cell>(end), static_cast<Cell>(piece.offset - end)});
      in_.seek(end);
      gaps.append(in_.bytes("gap", piece.offset - end, Use::carried));
    }
    last = piece;
  }
  if (table != nullptr) in_.keep(gaps_name, in_.own(std::move(gaps)));
  return last.offset + last.size;
}

}  // namespace tor::layout
