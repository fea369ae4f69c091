// Records, arrays and variants.
#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/flat_items.hpp"
#include "codec/layout/writing.hpp"

namespace tor::layout {
namespace {

std::vector<const Table*> tables_of(const Plan& plan, const std::vector<const Schema*>& schemas,
                                    const Encoder& out) {
  std::vector<const Table*> tables;
  tables.reserve(schemas.size());
  for (std::size_t at = 0; at < schemas.size(); ++at) {
    tables.push_back(schemas[at] == nullptr  ? nullptr
                     : at == plan.gaps_table ? out.content().find(schemas[at]->name)
                                             : &out.table(*schemas[at]));
  }
  return tables;
}

}  // namespace

Writing::Writing(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out)
    : plan_(plan),
      out_(out),
      tables_(tables_of(plan, schemas, out)),
      links_(plan, tables_),
      pieces_(1),
      piece_(&pieces_.front()),
      solver_(out, pieces_),
      slots_(plan.variables.size()) {}

void Writing::run() {
  piece_->found_at = 0;
  write_row(*plan_.root, 0);
  links_.require_all_taken();
  out_.inner(entries_);
  settle_values(0, 0);
  place_pieces(pieces_, gaps(), solver_, out_);
}

bool Writing::is_present(const Field& field) {
  if (!field.presence_from_rows) return evaluate(field, field.condition).number != 0;
  const Place place = here(field);
  const bool present =
      field.witness_column != none
          ? !row_.cells.is_null(field.witness_column)
          : links_.children(field.socket, row_.index).count > 0 ||
                (place.key &&
                 out_.content().kept.contains(
                     {KeptKind::note, field.note + std::string(present_suffix), *place.key}));
  solver_.state(statement_of(present ? Says::holds : Says::fails, field.condition, place));
  return present;
}

inline void Writing::write(const Field& field) {
  if (field.plain) {
    const Cell cell = required_cell(row_, field);
    // Eight bytes are stored in one step, and any other number by a call.
    const std::size_t end = size() + field.number.size;
    std::uint8_t* const word = piece_->bytes.extend(sizeof(Cell));
    store_le(word, sizeof(Cell), field.number.ordered(cell & field.number.mask()));
    piece_->bytes.truncate(end);
    piece_->tally.typed += field.number.size;
    if (field.value_slot != none) slots_[field.value_slot] = {{cell}};
  } else if (field.bare && field.kind == Kind::array) {
    write_array(field);
  } else {
    write_if_present(field);
  }
}

void Writing::write_if_present(const Field& field) {
  if (field.condition && !is_present(field)) {
    require_null(field.columns_within, [&] { return field.condition.text + " does not hold"; });
    for (const std::size_t slot : field.slots_within) slots_[slot] = {};
  } else {
    write_placed(field, row_);
  }
}

void Writing::write_placed(const Field& field, const Row& holder) {
  if (!field.at) return write_sized(field, holder);
  const auto id = static_cast<std::uint32_t>(pieces_.size());
  Solver::Statement statement =
      statement_of(Says::offset, field.at, place_in(holder, field), {.piece = id});
  Piece& piece = pieces_.emplace_back(Piece{statement.place});
  if (const std::optional<Cell> found_at = holder.cells.get(field.found_at_column)) {
    piece.found_at =
        field.at.is_wide() ? Int{static_cast<std::uint64_t>(*found_at)} : Int{*found_at};
  }
  const auto outer = std::pair(std::exchange(piece_, &piece), std::exchange(piece_id_, id));
  write_sized(field, holder);
  std::tie(piece_, piece_id_) = outer;
  piece.statement = solver_.state(std::move(statement));
}

void Writing::write_sized(const Field& field, const Row& holder) {
  const std::size_t start = size();
  if (field.offset_slot != none) slots_[field.offset_slot] = {{start}, piece_id_};
  switch (field.kind) {
    case Kind::number:
      write_number(field, row_, field.scope->is_word ? start - field.number.size : start);
      break;
    case Kind::bytes:
      write_bytes(field);
      break;
    case Kind::group:
      write_fields(*field.record);
      break;
    case Kind::row:
      write_row(field, field.outer->item == &field ? holder.index : case_row(field));
      break;
    case Kind::array:
      write_array(field);
      break;
    case Kind::numbers:
      write_numbers(field);
      break;
    case Kind::variant:
      write_variant(field);
      break;
    case Kind::pad:
      write_pad(field);
      break;
    case Kind::entry:
      write_inner(field);
      break;
    case Kind::nothing:
      break;
  }
  if (field.size) state_measure(field, field.size, size() - start);
  if (field.size_slot != none) slots_[field.size_slot] = {{size() - start}};
}

void Writing::write_fields(const Scope& scope) {
  if (++depth_ > deepest_record)
    here(*scope.fields.front())
        .reject(fmt::format("records lie more than {} deep", deepest_record));
  const std::size_t start = size();
  const std::size_t first_waiting = waiting_.size();
  const std::size_t first_host = hosts_.size();
  if (scope.is_word) {
    add_zeros(scope.fields.front()->number.size,
              std::ranges::any_of(scope.fields, &Field::stored) ? Use::typed : Use::derived);
  }
  for (const Field* field : scope.fields) {
    if (field->stated_offset && size() - start != *field->stated_offset) [[unlikely]] {
      here(*field).reject(
          fmt::format("it must lie at offset {} of its record, but the fields above now end at {}",
                      *field->stated_offset, size() - start));
    }
    write(*field);
  }
  for (const Field* guest : scope.guests) state_guest_values(*guest);
  if (waiting_.size() > first_waiting) settle_values(first_waiting, scope.depth);
  if (scope.opener->kind == Kind::row && hosts_.size() > first_host) hosts_.resize(first_host);
  --depth_;
}

void Writing::write_row(const Field& field, std::size_t index) {
  const Scope& scope = *field.record;
  const Row outer = std::exchange(row_, row_of(scope, index));
  const bool is_last = is_last_;
  if (!field.idle_row_columns.empty())
    require_null(field.idle_row_columns, [&] { return "a row of " + field.name + " has none"; });
  std::vector<Term> set_aside;
  if (field.recurs) {
    for (const std::size_t slot : scope.opener->slots_within) set_aside.push_back(slots_[slot]);
  }
  for (const Field* number : scope.may_go_unused) slots_[number->value_slot] = {};
  write_fields(scope);
  for (const Field* number : scope.may_go_unused) solver_.settle_unused(slots_[number->value_slot]);
  if (field.until)
    solver_.state(statement_of(is_last ? Says::holds : Says::fails, field.until, here(field)));
  for (std::size_t at = 0; at < set_aside.size(); ++at)
    slots_[scope.opener->slots_within[at]] = set_aside[at];
  row_ = outer;
}

const Children& Writing::children_of(const Field& field, const Field& opener) {
  const Children& rows = links_.children(field.socket, row_.index);
  if (rows.count > 0 && rows.table != opener.record->rows) {
    here(field).reject(fmt::format("expected its rows in {}.jsonl, found them in {}.jsonl",
                                   plan_.tables[opener.record->rows].schema.file,
                                   plan_.tables[rows.table].schema.file));
  }
  return rows;
}

std::size_t Writing::case_row(const Field& field) {
  const Children& rows = children_of(field, field);
  if (rows.count != 1) {
    const TablePlan& table = plan_.tables[field.record->rows];
    here(field).reject(fmt::format(
        "expected one line of {}.jsonl whose \"{}\" is this line's \"row\", found {}",
        table.schema.file, table.schema.columns[table.attachment(field.socket)->link_column].name,
        rows.count));
  }
  return links_.row(links_.take(field.socket, row_.index), 0);
}

void Writing::write_array(const Field& field) {
  const Field& item = *field.item;
  const Children& rows = children_of(field, item);
  links_.take(field.socket, row_.index);
  if (field.count) state_measure(field, field.count, rows.count);
  if (item.until && rows.count == 0)
    here(field).reject(fmt::format("expected at least a last item, which has {}", item.until.text));
  std::vector<Item> items;
  for (std::size_t index = 0; index < rows.count; ++index) {
    if (field.flat && depth_ + 3 <= deepest_record) {
      index = write_flat_items(field, links_, rows, index, piece_->bytes, piece_->tally);
      if (index == rows.count) break;
    }
    const Row row = row_of(*item.record, links_.row(rows, index));
    const std::size_t start = size();
    for (const Field* guest : field.guests) {
      if (guest->value_slot != none) slots_[guest->value_slot] = guest_number(*guest, row, index);
    }
    is_last_ = index + 1 == rows.count;
    item.bare ? write_row(item, row.index) : write_placed(item, row);
    if (!field.terminator.empty() &&
        starts_with(ByteSpan(piece_->bytes).subspan(start), field.terminator) &&
        (piece_->unknowns.empty() || !item_has_unknowns(start))) {
      place_in(row, item).reject(fmt::format("it would start with {}, which ends the array",
                                             show_bytes(as_bytes(field.terminator))));
    }
    if (field.guests.empty()) continue;
    for (const Field* guest : field.guests) {
      if (guest->may_go_unused) solver_.settle_unused(slots_[guest->value_slot]);
    }
    items.push_back({item.offset_slot != none ? slots_[item.offset_slot] : Term{},
                     item.size_slot != none ? slots_[item.size_slot] : Term{}});
  }
  add_bytes(as_bytes(field.terminator), Use::derived);
  if (field.count_slot != none) slots_[field.count_slot] = {{rows.count}};
  if (field.guests.empty()) return;
  slots_[field.items_slot] = {{hosts_.size()}};
  hosts_.push_back(std::move(items));
}

bool Writing::item_has_unknowns(std::size_t start) const {
  return solver_.offset_of(piece_->unknowns.back()) >= start;
}

void Writing::write_variant(const Field& field) {
  const Value value = evaluate(field, field.selector);
  const Field* choice = field.cases.find(value);
  const auto chosen = [&] {
    return fmt::format(
        "{} is {}", field.selector.text,
        field.cases.of_text ? show_constant(value.as_text()) : fmt::format("{}", value.number));
  };
  if (choice == nullptr)
    here(field).reject(
        fmt::format("{}, which \"{}\" has no case for", chosen(), field.cases.table->heading));
  if (!choice->idle_columns.empty()) require_null(choice->idle_columns, chosen);
  write(*choice);
}

}  // namespace tor::layout
