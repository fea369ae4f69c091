#include "codec/layout/run/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"
#include "codec/core/limits.hpp"
#include "codec/layout/run/cursor.hpp"

namespace tor::layout {
namespace {

std::vector<const Table*> tables_of(const Plan& plan, const std::vector<const Schema*>& schemas,
                                    const Encoder& out) {
  std::vector<const Table*> tables;
  tables.reserve(schemas.size());
  // Tables that were just decoded are in the plan's order, and need no search by name.
  const std::vector<Table>& given = out.content().tables;
  auto next = given.begin();
  for (std::size_t at = 0; at < schemas.size(); ++at) {
    const bool is_next = next != given.end() && &next->schema() == schemas[at];
    tables.push_back(schemas[at] == nullptr || schemas[at]->computed ? nullptr
                     : is_next                                       ? &*next
                     : at == plan.tables.gaps_table ? out.content().find(schemas[at]->name)
                                                    : &out.table(*schemas[at]));
    if (is_next) ++next;
  }
  return tables;
}

}  // namespace

FieldOfRow PageWriter::Row::at(const Field& field) const {
  // The root's notes are its own whatever its key, and a row with no key has them by its position.
  const Cell key = table == nullptr || table->schema().single ? 0
                   : key_column != none                       ? cells.get(key_column).value_or(-1)
                                                              : static_cast<Cell>(index);
  return {&field, table, index, key < 0 ? std::nullopt : std::optional<std::uint64_t>(key)};
}

void write_page(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out,
                const Damage& damage) {
  for (Guesses guesses; guesses.begin_pass(); out.restart()) {
    PageWriter(plan, schemas, out, guesses, damage).run();
    if (guesses.are_right()) return;
  }
  throw RowError{.message = "the sizes in this entry depend on each other, and do not settle"};
}

PageWriter::PageWriter(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out,
                       Guesses& guesses, const Damage& damage)
    : plan_(plan),
      out_(out),
      guesses_(guesses),
      tables_(tables_of(plan, schemas, out)),
      links_(plan.tables, tables_),
      solver_(plan, out, fragments_, guesses),
      slots_(plan.slots, plan.root()),
      damage_(damage) {}

void PageWriter::run() {
  const Row root = row_of(plan_.root(), 0);
  WriteArea& entry = add_area(root.at(plan_.root().item()));
  entry.gaps = gaps_of_entry();
  context_.fragment = entry.fragments.front();
  context_.bounds.limit = end_of(entry);
  write_row(plan_.root(), root);
  align();
  links_.require_all_taken();
  agenda_.run_due(0, 0);
  solver_.end_walk();
  slots_.drop_frames();
  pool_.make_runs([&](const FieldOfRow& place) -> Fragment& {
    require_memory(place.table);
    return *entry.fragments.emplace_back(&add_fragment(entry, place));
  });
  for (WriteArea& area : areas_) {
    if (!area.end->position) place_fragments(area, solver_, guesses_);
    require_unmoved(area);
  }
  solver_.finish();
  if (guesses_.are_right()) join_fragments(entry, solver_, guesses_, /*consumes=*/true);
  if (!guesses_.are_right()) return;
  solver_.throw_if_failed();
  flip_damaged(entry);
  out_.rope() = std::move(entry.plain);
  count_bytes();
}

void PageWriter::write(const Field& field) {
  if (plan_.fast_paths[field].is_plain_number && fragment().spare_bits == 0 &&
      damage_.field == nullptr) {
    const NumberType& type = field.number();
    const Cell cell = required_cell(context_.row, field);
    // Eight bytes are stored in one step, and any other number of them by a call.
    Bytes& own = fragment().bytes.own();
    const std::size_t end = own.size() + type.size;
    store_le(own.extend(sizeof(Cell)), sizeof(Cell), type.ordered(cell & type.mask()));
    own.truncate(end);
    fragment().tally.typed += type.size;
    return remember(plan_.slots[field].value, {{type.value_of(cell)}});
  }
  if (plan_.fast_paths[field].is_untracked && damage_.field == nullptr)
    return write_content(field, context_.row);
  if (field.in_view) return;
  const Timing when = plan_.timings[field].start;
  if (!when.is_deferred()) return write_now(field);
  std::ranges::fill(slots_.of(field), Term{});
  defer(when, [this, &field] { write_now(field); });
}

void PageWriter::defer(Timing when, std::function<void()> work) {
  Context saved = context_;
  if (saved.here == none) saved.here = size();
  agenda_.add({when, [this, task = std::move(work), saved] {
                 const Context outer = std::exchange(context_, saved);
                 task();
                 context_ = outer;
               }});
}

void PageWriter::write_now(const Field& field) {
  const bool is_misfit =
      field.place.is_optional && solver_.find_note(place_of(field), note::misfit) != nullptr;
  if (is_misfit || (field.condition && field.kind != Kind::let && !is_present(field))) {
    require_null(plan_.cells(field).null_if_absent, [&] {
      return is_misfit ? field.name + " did not fit" : field.condition->text + " does not hold";
    });
    std::ranges::fill(slots_.of(field), Term{});
    return;
  }
  const std::size_t slot = plan_.slots[field].content;
  Watch* const outer = context_.watch;
  if (slot != none) {
    context_.watch = &watches_.emplace_back(Watch{outer});
    slots_[slot] = {{watches_.size()}};
  }
  const std::size_t start = size();
  write_placed(field, context_.row);
  if (slot != none) context_.watch->spans.push_back({&fragment(), start, size() - start});
  context_.watch = outer;
  if (field.check || field.depends) state_tests(field);
}

bool PageWriter::is_present(const Field& field) {
  const Formula& condition = plan_.formula(field, Clause::condition);
  const FieldOfRow place = place_of(field);
  if (plan_.derived[field].presence_is_guessed) {
    Solver::Statement statement = statement_of(Says::holds, condition, place);
    const std::size_t guess = statement.guess =
        guesses_.add(solver_.find_note(place, note::absent) == nullptr ? 1 : 0);
    if (is_empty_pad(field, fragment().found_at.value_or(0) + size())) return true;
    solver_.state(std::move(statement));
    return guesses_[guess] != 0;
  }
  if (!plan_.derived[field].presence_from_rows) return evaluate(condition).number != 0;
  const FieldCells& cells = plan_.cells(field);
  const bool present = cells.presence_column != none
                           ? !context_.row.cells.is_null(cells.presence_column)
                           : links_.children(cells.relation, context_.row.index).count > 0 ||
                                 solver_.find_note(place, note::present) != nullptr;
  state(present ? Says::holds : Says::fails, field, Clause::condition);
  return present;
}

void PageWriter::write_placed(const Field& field, const Row& holder) {
  if (plan_.fast_paths[field].is_untracked && damage_.field == nullptr)
    return write_content(field, holder);
  field.place.at ? write_piece(field, holder) : write_sized(field, holder);
}

void PageWriter::write_sized(const Field& field, const Row& holder) {
  const Size& stated = plan_.sizes[field];
  const bool has_end = stated.checks_size || stated.takes_rest;
  if (has_end && (stated.checks_size || !field.is_array())) align();
  const std::size_t start = size();
  remember(plan_.slots[field].offset, {{start}, fragment().id});
  // The Size is worked out where the field starts, as `rest - 4` must be.
  const Formula& formula = plan_.formula(field, Clause::size);
  std::optional<Solver::Statement> statement;
  if (formula && !is_unseen(field, Clause::size))
    statement = statement_of(Says::measure, formula, place_of(field));
  const Bounds outer = context_.bounds;
  const bool has_limit = plan_.needs_limits && (stated.checks_size || field.place.to_next);
  if (has_limit) {
    const std::optional<Value> known =
        statement ? solver_.work_out(*statement).value : std::nullopt;
    context_.bounds = {start, known ? std::optional(known->number) : std::nullopt,
                       solver_.add_computed({})};
  }
  constexpr std::size_t longest_varint = 20;
  add_damage(field, Damage::Fault::too_long, longest_varint);
  write_content(field, holder);
  if (has_end) align();
  add_damage(field, Damage::Fault::left_over, 1);
  if (has_limit)
    solver_.equate(std::exchange(context_.bounds, outer).limit, {{size()}, fragment().id});
  if (statement) {
    statement->subject = {{size() - start}};
    solver_.state(std::move(*statement));
  }
  remember(plan_.slots[field].size, {{size() - start}});
  if (&field == damage_.field && !has_grown_ && damaged_.size == 0 && size() > 0) {
    const bool is_last = damage_.fault == Damage::Fault::last_byte || size() == start;
    damaged_ = {&fragment(), is_last ? size() - 1 : start, 1};
  }
}

void PageWriter::flip_damaged(WriteArea& area) const {
  if (damaged_.size == 0 || damaged_.fragment->area != &area) return;
  area.plain = Rope(std::move(area.plain).joined());
  *area.plain.at(static_cast<std::size_t>(*damaged_.fragment->position) + damaged_.offset) ^=
      damage_.bits;
}

void PageWriter::add_damage(const Field& field, Damage::Fault fault, std::size_t count) {
  if (&field != damage_.field || fault != damage_.fault || std::exchange(has_grown_, true)) return;
  align();
  fragment().bytes.own().append(count, damage_.bits);
}

void PageWriter::write_content(const Field& field, const Row& holder) {
  if (fragment().spare_bits != 0 && plan_.starts_on_byte(field)) align();
  switch (field.kind) {
    case Kind::nothing:
      return;
    case Kind::number:
      return write_number(field);
    case Kind::bytes:
      return write_bytes(field);
    case Kind::pad:
      return write_pad(field);
    case Kind::slack:
      write_slack(field, size() - context_.bounds.start, context_.bounds.size, Use::derived);
      return;
    case Kind::let:
      return write_let(field);
    case Kind::byte_order:
      context_.big_endian =
          plan_.derived[field].steered_by_rows
              ? required_cell(context_.row, field, plan_.cells(field).steering_column) != 0
              : evaluate(plan_.formula(field, Clause::argument)).number != 0;
      return;
    case Kind::entry:
      return write_entry(field);
    case Kind::substream:
      return write_substream(field);
    case Kind::variant:
      return write_variant(field);
    case Kind::array:
    case Kind::numbers:
      return write_array(field);
    case Kind::row:
      return write_row(field, field.is_item() ? holder : case_row(field));
    case Kind::word:
      fragment().add_zeros(field.item().number().size, plan_.use_of(field.item()));
      return write_fields(field);
    case Kind::group:
    case Kind::columns:
      return write_fields(field);
  }
}

void PageWriter::write_fields(const Field& field) {
  const Field& record = *field.record;
  if (++context_.depth > model::deepest_record) {
    place_of(record.inner.empty() ? record : record.item())
        .reject(fmt::format("records lie more than {} deep", model::deepest_record));
  }
  const std::size_t start = size() - (fragment().spare_bits != 0 ? 1 : 0);
  const std::size_t first_task = agenda_.size();
  const bool outer_order = context_.big_endian;
  const bool has_own_order =
      record.heading() != nullptr && record.as<model::RecordUse>().record->big_if;
  if (has_own_order) context_.big_endian = false;
  // The parameters of a record that recurs have been set.
  for (const Field* inner :
       std::span(record.inner).subspan(field.recurs() ? field.inner.size() : 0)) {
    if (plan_.sizes[*inner].checks_offset) [[unlikely]] {
      const bool goes_on = fragment().spare_bits != 0 && !plan_.starts_on_byte(*inner);
      const std::size_t offset = size() - start - (goes_on ? 1 : 0);
      if (offset != inner->place.offset) {
        solver_.fail(
            place_of(*inner),
            fmt::format(
                "it must lie at offset {} of its record, but the fields above now end at {}",
                *inner->place.offset, offset));
      }
    }
    write(*inner);
  }
  for (const Field* numbers : plan_.parallels[record].joined_at_end) {
    if (!numbers->in_view)
      defer(plan_.derived[*numbers].settled, [this, numbers] { join_parallel(*numbers); });
  }
  agenda_.run_due(first_task, record.depth);
  if (has_own_order) context_.big_endian = outer_order;
  --context_.depth;
}

void PageWriter::write_row(const Field& field, const Row& row) {
  const Field& record = *field.record;
  const bool is_last = is_last_;
  List* frames = std::exchange(item_frames_, nullptr);
  const std::size_t first_task = agenda_.size();
  // A record that recurs uses the slots of the one around it.
  std::optional<SlotStore<Term>::SetAside> set_aside;
  if (field.recurs()) {
    for (const Field* argument : field.inner) write(*argument);
    if (!field.is_item()) frames = slots_.begin_list(field, record);
    set_aside.emplace(slots_.of(record));
    for (std::size_t at = 0; at < field.inner.size(); ++at)
      remember(plan_.slots[*record.inner[at]].value, slots_[plan_.slots[*field.inner[at]].value]);
  }
  const Row outer = std::exchange(context_.row, row);
  if (const auto& unused = plan_.cells(field).null_in_row; !unused.empty()) {
    require_null(unused, [&] { return "a row of " + field.name + " has none"; });
  }
  write_fields(field);
  if (frames != nullptr || (agenda_.size() > first_task && (field.is_item() || field.recurs()))) {
    const auto kept = frames != nullptr ? std::optional(slots_.keep(record, frames)) : std::nullopt;
    agenda_.pass_frame(first_task, [&] { return kept ? *kept : slots_.keep(record, nullptr); });
  }
  state(is_last ? Says::holds : Says::fails, field, Clause::until);
  context_.row = outer;
}

/// Holds all that the pass keeps for its items against what the tables have left of their limit.
void PageWriter::require_memory(const Table* table) const {
  // While it is placed, a fragment also has two stretches and an entry in some lists.
  constexpr std::size_t per_fragment = sizeof(Fragment) + 3 * sizeof(WriteArea::Stretch);
  constexpr std::size_t per_task = 2 * sizeof(Agenda<Term>::Task) + 2 * sizeof(Context);
  const std::size_t held = fragments_.size() * per_fragment + areas_.size() * sizeof(WriteArea) +
                           solver_.memory() + agenda_.size() * per_task + slots_.memory() +
                           watches_.size() * sizeof(Watch) + pool_.memory();
  if (table == nullptr || held <= table->memory_left()) return;
  throw RowError{.table = table->schema().name,
                 .message = fmt::format("expected rows that can be written within the limit on "
                                        "their memory, found more; {} raises the limit",
                                        limit::row_memory.flag),
                 .is_over_limit = true};
}

PageWriter::Row PageWriter::row_of(const Field& field, std::size_t index) const {
  const std::size_t at = plan_.cells(field).table;
  const Table* table = tables_[at];
  return {table, index, table == nullptr ? ConstRow() : (*table)[index],
          plan_.tables.layouts[at].key_column};
}

/// The child rows of a field, which must be in the table of `row`.
const Children& PageWriter::children_of(const Field& field, const Field& row) {
  const Children& rows = links_.children(plan_.cells(field).relation, context_.row.index);
  if (const std::size_t table = plan_.cells(row).table; rows.count > 0 && rows.table != table) {
    place_of(field).reject(fmt::format("expected its rows in {}.jsonl, found them in {}.jsonl",
                                       tables_[table]->schema().file,
                                       tables_[rows.table]->schema().file));
  }
  return rows;
}

/// By default in the field's own column.
Cell PageWriter::required_cell(const Row& row, const Field& field, std::size_t column) const {
  if (column == none) column = plan_.cells(field).column;
  if (!row.cells.is_null(column)) return row.cells[column];
  row.table->reject(row.index, row.table->schema().columns[column].name,
                    fmt::format("missing: this row has a {}", field.name));
}

void PageWriter::require_null(const std::vector<std::size_t>& columns,
                              const std::function<std::string()>& why) const {
  const Row& row = context_.row;
  for (const std::size_t column : columns) {
    if (row.cells.is_null(column)) continue;
    row.table->reject(row.index, row.table->schema().columns[column].name,
                      "expected null, as " + why());
  }
}

}  // namespace tor::layout
