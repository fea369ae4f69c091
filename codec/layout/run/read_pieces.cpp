// How the reader takes pieces and views, and keeps what lies between the pieces.
#include <fmt/format.h>

#include <algorithm>

#include "codec/layout/run/reader.hpp"

namespace tor::layout {
namespace {

Tally difference(const Tally& a, const Tally& b) {
  return {a.typed - b.typed, a.derived - b.derived, a.carried - b.carried};
}

}  // namespace

ReadArea& PageReader::area_of(const Field& piece) {
  const Formula& named = plan_.formula(piece, Clause::area);
  if (!named) return *cursor_.area;
  if (named.operands.front().field == nullptr) return areas_.front();
  evaluate(named);
  const Found found = find(named.operands.front());
  const std::size_t number = found[plan_.slot(*found.route)].at;
  if (number == 0) {
    refuse(piece, spot(cursor_.at),
           fmt::format("expected it to lie in {}, found that to be absent", named.text()));
  }
  return areas_[number - 1];
}

Int PageReader::offset_of(const Field& piece, const ReadArea& area) {
  end_area_ = &area;
  const Int offset = evaluate(plan_.formula(piece, Clause::at)).number;
  end_area_ = nullptr;
  return offset;
}

/// Says where a piece whose Size is `to next` starts, or each of an array of them.
void PageReader::announce(const Field& field) {
  if (field.condition && evaluate(plan_.formula(field, Clause::condition)).number == 0) return;
  const Field& piece = field.is_scattered() ? field.item() : field;
  const std::size_t count = field.is_scattered() ? count_of(field) : 1;
  for (std::size_t index = 0; index < count; ++index) {
    if (field.is_scattered()) begin_item(piece, index);
    ReadArea& area = area_of(piece);
    hold(4 * sizeof(Extent));
    const Int offset = offset_of(piece, area);
    if (offset >= 0 && offset <= area.bytes.size())
      area.pieces.announce(static_cast<std::size_t>(offset));
  }
}

void PageReader::read_piece(const Field& field, std::size_t limit) {
  const Cursor outer = cursor_;
  if (!field.place.at) {
    cursor_.counts = false;
    cursor_.is_view = true;
    read_sized(field);
    cursor_ = outer;
    return;
  }
  const Formula& at = plan_.formula(field, Clause::at);
  ReadArea& area = area_of(field);
  const std::size_t area_size = area.bytes.size();
  const Int offset = offset_of(field, area);
  mark_used(at);
  const auto refuse_outside = [&](std::size_t depth) {
    cursor_ = outer;
    path_.steps.resize(depth);
    Reader::refuse(where_given(at), path_to(field), plan_.rules.truncated,
                   fmt::format("expected an offset from 0 to {}, found that {} is {}", area_size,
                               at.text(), offset));
  };
  // An empty piece may lie anywhere, but its offset must fit a cell.
  const auto cell = static_cast<Cell>(offset);
  const std::size_t depth = path_.steps.size();
  if (offset != plan_.solution(at).offset_in(cell)) refuse_outside(depth);

  const Attempt* const outer_attempt = context_.attempt;
  if (field.place.is_optional) begin_attempt(field, area, offset);

  const std::size_t table = plan_.cells(field).table;
  const Row holder = field.is_item() ? Row{tables_[table], row_counts_[table]} : context_.row;
  const bool is_inside = offset >= 0 && offset <= area_size;
  const std::size_t start = is_inside ? static_cast<std::size_t>(offset) : area_size;
  if (field.place.to_next)
    limit = area.pieces.next_after(start, plan_.sizes[field].least == 0, area_size);
  const bool is_first = !field.in_view && area.pieces.begin(start);
  cursor_ = {.source = area.bytes,
             .area = &area,
             .at = start,
             .start = start,
             .limit = std::clamp(limit, start, area_size),
             .origin = offset - start,
             .counts = is_first && area.start.counts,
             .is_view = field.in_view};
  const auto counted_so_far = [&] {
    return difference(Tally(tally_) += in_.tally(), piece_tally_);
  };
  const Tally before = counted_so_far();
  try {
    read_sized(field);
  } catch (const Refusal& refusal) {
    if (!is_inside && refusal.rule == plan_.rules.truncated) refuse_outside(depth);
    throw;
  }
  align();
  if (!field.in_view) {
    holder.set(plan_.cells(field).found_at_column, cell);
    const auto array = std::find_if(path_.steps.rbegin(), path_.steps.rend(),
                                    [](const FieldPath::Step& step) { return step.item != none; });
    const PieceMap::Piece piece{{start, cursor_.at - start},
                                &field,
                                array == path_.steps.rend() ? FieldPath::Step{} : *array,
                                difference(counted_so_far(), before)};
    piece_tally_ += piece.tally;
    // At worst a model of its own, and then its place in the list and among the starts.
    hold(2 * sizeof(piece));
    area.pieces.end(piece, is_first);
    for (Watch* watch = context_.watch; watch != nullptr; watch = watch->outer)
      watch->spans.push_back(area.bytes.subspan(start, piece.extent.size));
  }
  cursor_ = outer;
  context_.attempt = outer_attempt;
}

/// Returns where the last of its bytes ends.
std::size_t PageReader::close_area(ReadArea& area, bool to_the_end) {
  const auto [gaps, filler, correction, end] =
      area.pieces.finish(area, to_the_end, plan_.rules.overlap);
  const auto count = [&](std::size_t offset, std::size_t size, Use use) {
    if (!area.start.counts || size == 0) return;
    if (!area.start.is_in_entry) return void(tally_[use] += size);
    in_.seek(area.spot(offset, true).offset);
    in_.bytes("gap", size, use);
  };
  if (area.start.counts) tally_ += correction;
  for (const Extent& zeros : filler) count(zeros.offset, zeros.size, Use::derived);
  for (const Gap& gap : gaps)
    count(static_cast<std::size_t>(gap.found_at), gap.bytes.size(), Use::carried);
  if (area.has_misfit) keep_note(plan_.pinned_note(area.field), {}, end, area.row);
  if (gaps.empty() || (area.field != nullptr && area.field->in_view)) return end;
  if (area.field != nullptr) {
    keep_note(plan_.note(*area.field, note::gaps), in_.own(pack_gaps(gaps)), 0, area.row);
    return end;
  }
  Table& table = in_.add_table(*schemas_[plan_.tables.gaps_table]);
  Rope bytes;
  for (const Gap& gap : gaps) {
    table.add_row({static_cast<Cell>(gap.found_at), static_cast<Cell>(gap.bytes.size())});
    bytes.borrow(gap.bytes);
  }
  if (!bytes.empty()) in_.keep(note::gaps_file, in_.own(std::move(bytes)));
  return end;
}

}  // namespace tor::layout
