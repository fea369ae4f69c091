#include "codec/layout/writing.hpp"

#include <fmt/core.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/layout/flat_items.hpp"
#include "codec/layout/placement.hpp"

namespace tor::layout {
namespace {

using Says = Solver::Says;

std::vector<const Table*> tables_of(const Plan& plan, const std::vector<const Schema*>& schemas,
                                    const Encoder& out) {
  std::vector<const Table*> tables;
  for (std::size_t at = 0; at < schemas.size(); ++at) {
    tables.push_back(schemas[at] == nullptr  ? nullptr
                     : at == plan.gaps_table ? out.content().find(schemas[at]->name)
                                             : &out.table(*schemas[at]));
  }
  return tables;
}

/// The walk of Reading, from the other side.
class Writing {
 public:
  Writing(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out)
      : plan_(plan),
        out_(out),
        tables_(tables_of(plan, schemas, out)),
        links_(plan, tables_),
        pieces_(1),
        piece_(&pieces_.front()),
        solver_(out, pieces_),
        slots_(plan.variables.size()) {}

  void run() {
    piece_->found_at = 0;
    write_row(*plan_.root, 0);
    links_.require_all_taken();
    out_.inner(entries_);
    settle_values(0, 0);
    place_pieces(pieces_, gaps(), solver_, out_);
  }

 private:
  struct Row {
    const Table* table = nullptr;
    std::size_t index = 0;
    const Cell* cells = nullptr;
    std::size_t key_column = none;
  };

  /// What the columns of an array need of its items.
  struct Item {
    Term offset;
    Term size;
  };

  static Place place_in(const Row& row, const Field& field) {
    const Cell key = row.key_column == none ? 0 : row.cells[row.key_column];
    // The root's notes are its own whatever its key.
    const bool is_root = row.table == nullptr || row.table->schema().single;
    return {&field, row.table, row.index,
            is_root   ? std::optional<std::uint64_t>(0)
            : key < 0 ? std::nullopt
                      : std::optional<std::uint64_t>(key)};
  }
  Place here(const Field& field) const { return place_in(row_, field); }

  Row row_of(const Scope& scope, std::size_t index) const {
    const Table* table = tables_[scope.rows];
    return {table, index, table == nullptr ? nullptr : (*table)[index],
            plan_.tables[scope.rows].key_column};
  }

  std::size_t size() const { return piece_->bytes.size(); }

  std::uint8_t* add_zeros(std::size_t count, Use use) {
    piece_->tally[use] += count;
    piece_->bytes.append(count, 0);
    return piece_->bytes.end() - count;
  }

  void add_bytes(ByteSpan bytes, Use use) {
    piece_->tally[use] += bytes.size();
    piece_->bytes.append(bytes);
  }

  Cell required_cell(const Row& row, const Field& field) const {
    const Cell cell = row.cells[field.column];
    if (cell != null_cell || !row.table->schema().columns[field.column].nullable) return cell;
    if (field.number.bits == 64 && out_.content().settings.contains(null_is_value)) return cell;
    row.table->reject(row.index, row.table->schema().columns[field.column].name,
                      fmt::format("missing: this row has a {}", field.name));
  }

  void require_null(const std::vector<std::size_t>& columns,
                    const std::function<std::string()>& why) const {
    for (const std::size_t column : columns) {
      if (row_.cells[column] == null_cell) continue;
      row_.table->reject(row_.index, row_.table->schema().columns[column].name,
                         "expected null, as " + why());
    }
  }

  Term term_of(std::size_t slot) {
    const Variable& variable = plan_.variables[slot];
    if (variable.field == nullptr) return {.piece = Solver::whole_entry};
    if (!is_checksum(variable.aspect)) return slots_[slot];
    std::vector<Term> spans;
    for (const Field* field : variable.covered)
      spans.insert(spans.end(), {slots_[field->offset_slot], slots_[field->size_slot]});
    return solver_.add_checksum(variable.aspect, std::move(spans));
  }

  /// With the operands that come before it.
  Solver::Statement statement_of(Says says, const Formula& formula, const Place& place,
                                 const Term& subject = {}) {
    Solver::Statement statement{says, &formula, place, subject,
                                std::vector<Term>(formula.operand_count())};
    for (std::size_t at = 0; at < statement.operands.size(); ++at) {
      if (formula.known_at_depth[at] == none) statement.operands[at] = term_of(formula.slot(at));
    }
    return statement;
  }

  void state_measure(const Field& field, const Formula& formula, std::size_t measure) {
    if (formula.expression.is_operand()) {
      const Term& term = slots_[formula.slot(0)];
      if (term.unknown == 0 && term.piece == 0 && term.value.number == measure) return;
    }
    solver_.state(statement_of(Says::measure, formula, here(field), {{measure}}));
  }

  void state_value(const Place& place, const Term& number) {
    const Formula& formula = place.field->value;
    Solver::Statement statement = statement_of(Says::value, formula, place, number);
    if (std::ranges::count(formula.known_at_depth, none) == std::ssize(statement.operands)) {
      solver_.state(std::move(statement));
    } else {
      waiting_.push_back(std::move(statement));
    }
  }

  void settle_values(std::size_t first, std::size_t depth) {
    std::size_t kept = first;
    for (std::size_t at = first; at < waiting_.size(); ++at) {
      Solver::Statement& statement = waiting_[at];
      const Formula& formula = *statement.formula;
      for (std::size_t operand = 0; operand < statement.operands.size(); ++operand) {
        const std::size_t known = formula.known_at_depth[operand];
        if (known >= depth && known < statement.bound_to_depth)
          statement.operands[operand] = term_of(formula.slot(operand));
      }
      statement.bound_to_depth = std::min(statement.bound_to_depth, depth);
      if (std::ranges::min(formula.known_at_depth) >= depth) {
        solver_.state(std::move(statement));
      } else if (kept++ != at) {
        waiting_[kept - 1] = std::move(statement);
      }
    }
    waiting_.resize(kept);
  }

  /// Of an expression that the plan has found to be known by now.
  Value evaluate(const Field& field, const Formula& formula) {
    const auto operand = [&](std::size_t at) { return solver_.value_of(slots_[formula.slot(at)]); };
    std::optional<Value> value;
    if (formula.expression.is_operand()) {
      value = operand(0);
    } else if (const std::optional<Int> number = formula.expression.evaluate(operand)) {
      value = {*number};
    }
    if (!value) here(field).reject(fmt::format("{} overflows or divides by zero", formula.text));
    return *value;
  }

  bool is_present(const Field& field) {
    if (!field.presence_from_rows) return evaluate(field, field.condition).number != 0;
    const Place place = here(field);
    const bool present =
        field.witness_column != none
            ? row_.cells[field.witness_column] != null_cell
            : links_.children(field.socket, row_.index).count > 0 ||
                  (place.key &&
                   out_.content().kept.contains(
                       {KeptKind::note, field.note + std::string(present_suffix), *place.key}));
    solver_.state(statement_of(present ? Says::holds : Says::fails, field.condition, place));
    return present;
  }

  void write(const Field& field) {
    if (field.plain) {
      const Cell cell = required_cell(row_, field);
      field.number.store(add_zeros(field.number.size, Use::typed), cell);
      if (field.value_slot != none) slots_[field.value_slot] = {{cell}};
    } else if (field.condition && !is_present(field)) {
      require_null(field.columns_within, [&] { return field.condition.text + " does not hold"; });
      for (const std::size_t slot : field.slots_within) slots_[slot] = {};
    } else {
      write_placed(field, row_);
    }
  }

  /// `holder` is the row that says where it was found, which for an item is its own.
  void write_placed(const Field& field, const Row& holder) {
    if (!field.at) return write_sized(field, holder);
    const auto id = static_cast<std::uint32_t>(pieces_.size());
    Solver::Statement statement =
        statement_of(Says::offset, field.at, place_in(holder, field), {.piece = id});
    Piece& piece = pieces_.emplace_back(Piece{statement.place});
    if (const Cell found_at = holder.cells[field.found_at_column]; found_at != null_cell) {
      piece.found_at =
          field.at.is_wide() ? Int{static_cast<std::uint64_t>(found_at)} : Int{found_at};
    }
    const auto outer = std::pair(std::exchange(piece_, &piece), std::exchange(piece_id_, id));
    write_sized(field, holder);
    std::tie(piece_, piece_id_) = outer;
    piece.statement = solver_.state(std::move(statement));
  }

  void write_sized(const Field& field, const Row& holder) {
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

  void write_fields(const Scope& scope) {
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
        here(*field).reject(fmt::format(
            "it must lie at offset {} of its record, but the fields above now end at {}",
            *field->stated_offset, size() - start));
      }
      write(*field);
    }
    for (const Field* guest : scope.guests) state_guest_values(*guest);
    if (waiting_.size() > first_waiting) settle_values(first_waiting, scope.depth);
    if (scope.opener->kind == Kind::row && hosts_.size() > first_host) hosts_.resize(first_host);
    --depth_;
  }

  void write_row(const Field& field, std::size_t index) {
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
    for (const Field* number : scope.may_go_unused)
      solver_.settle_unused(slots_[number->value_slot]);
    if (field.until)
      solver_.state(statement_of(is_last ? Says::holds : Says::fails, field.until, here(field)));
    for (std::size_t at = 0; at < set_aside.size(); ++at)
      slots_[scope.opener->slots_within[at]] = set_aside[at];
    row_ = outer;
  }

  /// The rows of a field, which must be of its own table.
  const Children& children_of(const Field& field, const Field& opener) {
    const Children& rows = links_.children(field.socket, row_.index);
    if (rows.count > 0 && rows.table != opener.record->rows) {
      here(field).reject(fmt::format("expected its rows in {}.jsonl, found them in {}.jsonl",
                                     plan_.tables[opener.record->rows].schema.file,
                                     plan_.tables[rows.table].schema.file));
    }
    return rows;
  }

  std::size_t case_row(const Field& field) {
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

  void write_array(const Field& field) {
    const Field& item = *field.item;
    const Children& rows = children_of(field, item);
    links_.take(field.socket, row_.index);
    if (field.count) state_measure(field, field.count, rows.count);
    if (item.until && rows.count == 0)
      here(field).reject(
          fmt::format("expected at least a last item, which has {}", item.until.text));
    std::vector<Item> items;
    for (std::size_t index = 0; index < rows.count; ++index) {
      if (field.flat && depth_ + 2 <= deepest_record) {
        const std::size_t before = size();
        index = write_flat_items(field, links_, rows, index, piece_->bytes);
        piece_->tally.typed += size() - before;
        if (index == rows.count) break;
      }
      const Row row = row_of(*item.record, links_.row(rows, index));
      const std::size_t start = size();
      for (const Field* guest : field.guests) {
        if (guest->value_slot != none) slots_[guest->value_slot] = guest_number(*guest, row, index);
      }
      is_last_ = index + 1 == rows.count;
      write_placed(item, row);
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

  /// Their bytes are still zeros.
  bool item_has_unknowns(std::size_t start) const {
    return solver_.offset_of(piece_->unknowns.back()) >= start;
  }

  Term guest_number(const Field& guest, const Row& row, std::size_t index) const {
    if (guest.stored) return {{guest.number.value_of(required_cell(row, guest))}};
    if (guest.constant) return {{*guest.constant}};
    return {.unknown = static_cast<std::uint32_t>(slots_[guest.items_slot].value.number + index)};
  }

  void write_numbers(const Field& field) {
    const Field& item = *field.host->item;
    const Children& rows = children_of(field, item);
    if (field.count) state_measure(field, field.count, rows.count);
    for (std::size_t index = 0; index < rows.count; ++index) {
      const Term number = put_number(field, row_of(*item.record, links_.row(rows, index)), size());
      if (index == 0) slots_[field.items_slot] = {{number.unknown}};
    }
    add_bytes(as_bytes(field.terminator), Use::derived);
    slots_[field.count_slot] = {{rows.count}};
  }

  void state_guest_values(const Field& guest) {
    const Field& host = *guest.host;
    const Field& item = *host.item;
    const Int count = slots_[guest.count_slot].value.number;
    if (count != slots_[host.count_slot].value.number)
      here(guest).reject(fmt::format("it must be there just when {} is", host.name));
    if (!guest.value || (guest.constant && !guest.stored)) return;
    const Children& rows = links_.children(guest.socket, row_.index);
    for (std::size_t index = 0; index < count; ++index) {
      const Item& found =
          hosts_[static_cast<std::size_t>(slots_[host.items_slot].value.number)][index];
      if (item.offset_slot != none) slots_[item.offset_slot] = found.offset;
      if (item.size_slot != none) slots_[item.size_slot] = found.size;
      const Row row = row_of(*item.record, links_.row(rows, index));
      state_value(place_in(row, guest), guest_number(guest, row, index));
    }
  }

  void write_number(const Field& field, const Row& row, std::size_t offset) {
    const Term number = put_number(field, row, offset);
    if (field.value_slot != none) slots_[field.value_slot] = number;
    if (field.value && (field.stored || !field.constant)) state_value(here(field), number);
  }

  Term put_number(const Field& field, const Row& row, std::size_t offset) {
    if (!field.scope->is_word)
      add_zeros(field.number.size, field.stored ? Use::typed : Use::derived);
    if (!field.stored && !field.constant && field.measured == nullptr)
      return solver_.add_unknown(place_in(row, field), piece_id_, offset);
    const Int value = field.stored     ? field.number.value_of(required_cell(row, field))
                      : field.constant ? *field.constant
                                       : measured_value(field);
    if (!field.allowed_numbers.empty() && !field.usually &&
        std::ranges::count(field.allowed_numbers, value) == 0) {
      place_in(row, field)
          .reject(
              fmt::format("expected {}, found {}", field.table->cell(*field.row, "Value"), value));
    }
    field.number.store(piece_->bytes.data() + offset, static_cast<Cell>(value));
    return {{value}};
  }

  /// From the count or size that the rows show of the field that uses it.
  Int measured_value(const Field& field) {
    const Field& user = *field.measured;
    const bool counts = user.count.derived == &field;
    const Formula& formula = counts ? user.count : user.size;
    Int measure = 0;
    if (user.kind == Kind::bytes) {
      measure = user.length.value_or(row_.table->bytes(required_cell(row_, user)).size());
    } else {
      const std::size_t each =
          user.kind == Kind::numbers ? user.number.size : user.item->fixed_size.value_or(0);
      measure = Int{links_.children(user.socket, row_.index).count} * (counts ? 1 : each);
    }
    if (!counts) measure += user.terminator.size();
    if (formula.expression.is_operand() && field.number.holds(measure)) return measure;
    const Solver::Statement statement{Says::measure, &formula, here(user)};
    return Solver::solve(
        statement, measure,
        formula.expression.evaluate([](std::size_t) { return Value{}; }).value_or(0), field);
  }

  void write_variant(const Field& field) {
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

  void write_bytes(const Field& field) {
    const Place place = here(field);
    ByteSpan content = field.stored ? row_.table->bytes(required_cell(row_, field))
                                    : as_bytes(field.allowed_bytes.front());
    Use use = !field.stored ? Use::derived : field.is_text ? Use::typed : Use::carried;
    if (!field.stored && field.usually && place.key) {
      if (const std::optional<ByteSpan> note = out_.note(field.note, 0, *place.key))
        std::tie(content, use) = std::pair(*note, Use::carried);
    } else if (!field.usually && !field.allowed_bytes.empty() &&
               std::ranges::count(field.allowed_bytes, as_text(content)) == 0) {
      place.reject(fmt::format("expected {}, found {}", field.table->cell(*field.row, "Value"),
                               show_constant(as_text(content))));
    }
    const std::size_t length = field.length.value_or(content.size());
    if (field.drops_nuls ? content.size() > length : content.size() != length) {
      place.reject(fmt::format("expected {} {}, found {}", field.drops_nuls ? "at most" : "exactly",
                               counted(length, "byte"), content.size()));
    }
    const std::size_t start = size();
    add_bytes(content, use);
    add_zeros(length - content.size(), use);
    add_bytes(as_bytes(field.terminator), Use::derived);
    if (!field.terminator.empty() &&
        as_text(piece_->bytes).find(field.terminator, start) < start + length) {
      place.reject(
          fmt::format("it holds {}, which would end it", show_bytes(as_bytes(field.terminator))));
    }
    if (field.count) state_measure(field, field.count, length);
    if (field.value_slot != none) slots_[field.value_slot] = {Value::of(content)};
    if (field.count_slot != none) slots_[field.count_slot] = {{length}};
  }

  void write_pad(const Field& field) {
    const Int alignment{field.alignment};
    piece_->alignment = std::lcm(piece_->alignment, field.alignment);
    const Int position = piece_->found_at.value_or(0) + size();
    const auto count = static_cast<std::size_t>((alignment - position % alignment) % alignment);
    const Place place = here(field);
    const std::optional<ByteSpan> note = place.key && !out_.content().kept.empty()
                                             ? out_.note(field.note, count, *place.key)
                                             : std::nullopt;
    if (note && note->size() == count) {
      add_bytes(*note, Use::carried);
    } else {
      add_zeros(count, Use::derived);
    }
  }

  void write_inner(const Field& field) {
    const std::size_t index = entries_++;
    if (field.column != none && row_.cells[field.column] != static_cast<Cell>(index)) {
      here(field).reject(
          fmt::format("expected {}: nested entries keep their numbers, so their rows cannot be "
                      "added, removed or moved",
                      index));
    }
    if (index >= out_.inner_count()) out_.inner(index + 1);
    const ByteSpan payload = out_.inner(out_.inner_count())[index].bytes;
    if (field.count) state_measure(field, field.count, payload.size());
    piece_->bytes.append(field.via ? out_.stream(*field.via, payload, index) : payload);
    if (!field.via) piece_->inner_bytes += payload.size();
  }

  std::vector<Gap> gaps() const {
    const Table* table = plan_.gaps_table == none ? nullptr : tables_[plan_.gaps_table];
    ByteSpan bytes = out_.carries(gaps_name) ? out_.carried(gaps_name) : ByteSpan();
    std::vector<Gap> found;
    for (std::size_t row = 0; table != nullptr && row < table->size(); ++row) {
      const Cell found_at = (*table)[row][0];
      const auto length = static_cast<std::uint64_t>((*table)[row][1]);
      if (found_at < 0 || length > bytes.size())
        table->reject(row, "size", "expected a gap that lies in gaps.bin");
      found.push_back({found_at, bytes.first(length)});
      bytes = bytes.subspan(length);
    }
    if (!bytes.empty())
      throw RowError{.message = fmt::format("gaps.bin has {} that no gap takes",
                                            counted(bytes.size(), "byte"))};
    return found;
  }

  const Plan& plan_;
  Encoder& out_;
  const std::vector<const Table*> tables_;
  RowLinks links_;
  std::deque<Piece> pieces_;
  Piece* piece_;
  std::uint32_t piece_id_ = 0;
  Solver solver_;
  std::vector<Term> slots_;
  Row row_;
  std::size_t depth_ = 0;
  bool is_last_ = false;  ///< Of the item that is about to be written.
  std::vector<Solver::Statement> waiting_;
  std::vector<std::vector<Item>> hosts_;
  std::size_t entries_ = 0;
};

}  // namespace

void write_entry(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out) {
  Writing(plan, schemas, out).run();
}

}  // namespace tor::layout
