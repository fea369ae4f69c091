#include "codec/layout/run/piece_pool.hpp"

#include <algorithm>

namespace tor::layout {
namespace {

Buffer<Cell> places_found(const std::vector<const Table*>& tables, const WriteArea& entry) {
  Buffer<Cell> places;
  for (const Table* table : tables) {
    if (table == nullptr) continue;
    for (const std::size_t column : table->schema().offset_columns) {
      places.reserve(places.size() + table->size());
      for (std::size_t row = 0, rows = table->size(); row < rows; ++row) {
        if (const auto found_at = (*table)[row].get(column)) places.push_back(*found_at);
      }
    }
  }
  for (const Gap& gap : entry.gaps) places.push_back(static_cast<Cell>(gap.found_at));
  std::ranges::sort(places);
  return places;
}

}  // namespace

/// Those whose piece has bytes, shares its place with no other, and has none inside it.
const std::vector<bool>& PiecePool::rows_that_lie_alone(const Field& piece, const Table& table,
                                                        const WriteArea& entry) {
  const FieldCells& cells = plan_.cells(piece);
  const auto [known, is_new] = alone_.try_emplace({&table, cells.found_at_column});
  std::vector<bool>& alone = known->second;
  if (!is_new) return alone;
  if (places_.empty()) places_ = places_found(tables_, entry);
  const Field& text = piece.wraps_item() ? piece.item() : piece;
  alone.resize(table.size());
  for (std::size_t row = 0; row < alone.size(); ++row) {
    const Cell found_at = table[row].get(cells.found_at_column).value_or(-1);
    const std::optional<Cell> cell = table[row].get(plan_.cells(text).column);
    if (found_at < 0 || found_at > UINT32_MAX || !cell) continue;
    const std::size_t size = table.bytes(*cell).size();
    if (size > model::largest_stated || (size == 0 && plan_.sizes[text].least == 0)) continue;
    // A piece that lies inside another has its place twice, as a mark among the gaps has it too.
    const std::span next(std::ranges::lower_bound(places_, found_at), places_.end());
    const std::span near = next.first(std::min<std::size_t>(next.size(), 3));
    alone[row] = std::ranges::adjacent_find(near) == near.end();
  }
  return alone;
}

std::optional<Term> PiecePool::add_offset(const Field& piece, const FieldOfRow& place,
                                          const Solver::Room& room, const WriteArea& entry) {
  const std::size_t row = place.row;
  if (row == 0 || std::max({row, room.offset, pieces_.size()}) > UINT32_MAX) return std::nullopt;
  // A new or copied row has its piece placed beside that of the row next to it.
  const std::vector<bool>& alone = rows_that_lie_alone(piece, *place.table, entry);
  if (!alone[row - 1] || !alone[row] || (row + 1 < alone.size() && !alone[row + 1]))
    return std::nullopt;
  if (pieces_.empty()) solver_.set_pool([this, &entry] { return store_offsets(entry); });
  const FieldCells& cells = plan_.cells(piece);
  const Piece& added = pieces_.emplace_back(
      Piece{.found_at = static_cast<std::uint32_t>((*place.table)[row][cells.found_at_column]),
            .row = static_cast<std::uint32_t>(row),
            .room_fragment = room.fragment->id,
            .room_offset = static_cast<std::uint32_t>(room.offset)});
  rooms_[added.room_fragment] = room.fragment;
  room.fragment->pooled_offsets.push_back(added.room_offset);
  return Term{.value = {pieces_.size() - 1}, .unknown = Term::pooled};
}

bool PiecePool::is_for_pool(const Solver::Statement& offset) const {
  const std::size_t operand = plan_.solution(*offset.formula).operand;
  return operand != none && offset.operands[operand].unknown == Term::pooled;
}

void PiecePool::add_piece(Solver::Statement offset, std::size_t start) {
  const Term number = std::exchange(offset.operands[plan_.solution(*offset.formula).operand], {});
  Piece& piece = pieces_[static_cast<std::size_t>(number.value.number)];
  OfField& field = fields_[offset.place.field];
  const auto same = [](const Term& a, const Term& b) {
    return a.value.number == b.value.number && a.value.text == b.value.text &&
           a.fragment == b.fragment && a.unknown == b.unknown;
  };
  if (field.statement == none ||
      !std::ranges::equal(statements_[field.statement].operands, offset.operands, same)) {
    field.statement = statements_.size();
    statements_.push_back(std::move(offset));
  }
  field.has_odd_offset = field.has_odd_offset || piece.found_at % 2 != 0;
  piece.statement = static_cast<std::uint32_t>(field.statement);
  piece.start = start;
  piece.size = static_cast<std::uint32_t>(bytes_.bytes.size() - start);
}

/// Whether the placer would put one right after the other, wherever the first comes to lie.
bool PiecePool::follows(const Piece& before, const Piece& next) const {
  return before.statement == next.statement &&
         *std::ranges::upper_bound(places_, Cell{before.found_at}) == next.found_at &&
         (next.found_at - before.found_at == before.size ||
          fields_.at(statements_[next.statement].place.field).has_odd_offset);
}

Solver::Statement PiecePool::statement_of(const Piece& piece) const {
  Solver::Statement statement = statements_[piece.statement];
  statement.place.row = piece.row;
  return statement;
}

Solver::Room PiecePool::room_of(const Piece& piece) const {
  const Field& number = *plan_.solution(*statements_[piece.statement].formula).number;
  return {rooms_.at(piece.room_fragment), piece.room_offset, number.number()};
}

void PiecePool::make_runs(const AddFragment& add_fragment) {
  std::ranges::sort(pieces_, {}, &Piece::found_at);
  for (std::size_t first = 0, end = 0; first < pieces_.size(); first = end) {
    std::size_t size = pieces_[first].size;
    for (++end; end < pieces_.size() && follows(pieces_[end - 1], pieces_[end]); ++end)
      size += pieces_[end].size;
    Solver::Statement statement = statement_of(pieces_[first]);
    Fragment& run = add_fragment(statement.place);
    run.found_at = pieces_[first].found_at;
    run.joined = static_cast<std::uint32_t>(end - first - 1);
    // No run is shared, so it does not matter which of them counts the bytes.
    run.tally = std::exchange(bytes_.tally, {});
    run.bytes.own().reserve(std::min(size, bytes_.bytes.own().size()));
    for (std::size_t at = first; at < end; ++at) {
      run.bytes.append({bytes_.bytes, pieces_[at].start, pieces_[at].size});
      run.joined_offsets |= static_cast<std::uint16_t>(pieces_[at].found_at);
    }
    const Solution& solution = plan_.solution(*statement.formula);
    FieldOfRow number = statement.place;
    number.field = solution.number;
    const Term offset = solver_.add_pooled(number, room_of(pieces_[first]));
    statement.operands[solution.operand] = offset;
    statement.subject = {.fragment = run.id};
    run.statement = solver_.state(std::move(statement));
    runs_.push_back({&run, offset, first});
  }
  bytes_ = {};
  places_ = {};
}

/// The solver gives the first offset of each run, and the others follow from that.
Solver::Outcome PiecePool::store_offsets(const WriteArea& entry) {
  if (!entry.end->position) return {};
  for (const Run& run : runs_) {
    const std::optional<Value> first = solver_.value_of(run.offset).value;
    if (!first) return {};
    Solver::Statement statement = statement_of(pieces_[run.first]);
    const Field& number = *plan_.solution(*statement.formula).number;
    Int position = *run.fragment->position;
    const Int rest = position - first->number;
    for (std::size_t at = run.first + 1; at <= run.first + run.fragment->joined; ++at) {
      position += pieces_[at - 1].size;
      statement.place.row = pieces_[at].row;
      const Int value = solver_.solve(statement, number, position, rest);
      solver_.store(statement.place, room_of(pieces_[at]),
                    std::clamp(value, number.number().least(), number.number().most()));
    }
  }
  return {Value{}};
}

std::size_t PiecePool::memory() const {
  constexpr std::size_t map_entry = 48;
  return pieces_.size() * (sizeof(Piece) + 2 * sizeof(std::uint32_t)) + runs_.size() * sizeof(Run) +
         statements_.size() * 2 * sizeof(Solver::Statement) + rooms_.size() * map_entry +
         places_.capacity() * sizeof(Cell);
}

}  // namespace tor::layout
