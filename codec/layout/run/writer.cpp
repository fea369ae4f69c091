#include "codec/layout/run/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

std::vector<const Table*> tables_of(const Plan& plan, const std::vector<const Schema*>& schemas,
                                    const Encoder& out) {
  std::vector<const Table*> tables;
  tables.reserve(schemas.size());
  for (std::size_t at = 0; at < schemas.size(); ++at) {
    tables.push_back(schemas[at] == nullptr         ? nullptr
                     : at == plan.tables.gaps_table ? out.content().find(schemas[at]->name)
                                                    : &out.table(*schemas[at]));
  }
  return tables;
}

}  // namespace

FieldOfRow PageWriter::Row::at(const Field& field) const {
  // The root's notes are its own whatever its key.
  const bool has_key = key_column != none && !table->schema().single;
  const Cell key = has_key ? cells.get(key_column).value_or(-1) : 0;
  return {&field, table, index, key < 0 ? std::nullopt : std::optional<std::uint64_t>(key)};
}

PageWriter::PageWriter(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out)
    : plan_(plan),
      out_(out),
      tables_(tables_of(plan, schemas, out)),
      links_(plan.tables, tables_),
      fragments_(1),
      fragment_(&fragments_.front()),
      solver_(plan, out, fragments_),
      slots_(plan.slots[plan.root()].end) {}

void PageWriter::run() {
  fragment_->found_at = 0;
  write_row(plan_.root(), row_of(plan_.root(), 0));
  links_.require_all_taken();
  out_.inner(entries_);
  state_pending(0, 0);
  place_fragments(fragments_, gaps(), solver_, out_);
}

void PageWriter::write(const Field& field) {
  const FieldSlots& slots = plan_.slots[field];
  if (plan_.fast_paths[field].is_plain_number) {
    const NumberType& type = field.number();
    const Cell cell = required_cell(row_, field);
    // Eight bytes are stored in one step, and any other number of them by a call.
    const std::size_t end = size() + type.size;
    store_le(fragment_->bytes.extend(sizeof(Cell)), sizeof(Cell), type.ordered(cell & type.mask()));
    fragment_->bytes.truncate(end);
    fragment_->tally.typed += type.size;
    remember(slots.value, {{type.value_of(cell)}});
  } else if (!field.condition || is_present(field)) {
    write_placed(field, row_);
  } else {
    require_null(plan_.cells(field).null_if_absent,
                 [&] { return field.condition->text + " does not hold"; });
    std::fill_n(slots_.data() + slots.first, slots.end - slots.first, Term{});
  }
}

bool PageWriter::is_present(const Field& field) {
  const Formula& condition = plan_.formula(field, Clause::condition);
  if (!plan_.derived[field].presence_from_rows) return evaluate(condition).number != 0;
  const FieldCells& cells = plan_.cells(field);
  const FieldOfRow place = row_.at(field);
  const bool present =
      cells.presence_column != none
          ? !row_.cells.is_null(cells.presence_column)
          : links_.children(cells.relation, row_.index).count > 0 ||
                (place.key &&
                 out_.content().kept.contains(
                     {KeptKind::note, cells.note + std::string(present_suffix), *place.key}));
  solver_.state(statement_of(present ? Says::holds : Says::fails, condition, place));
  return present;
}

void PageWriter::write_placed(const Field& field, const Row& holder) {
  if (plan_.fast_paths[field].is_untracked) return write_content(field, holder);
  if (!field.place.at) return write_sized(field, holder);
  const Formula& at = plan_.formula(field, Clause::at);
  const auto id = static_cast<std::uint32_t>(fragments_.size());
  Solver::Statement statement = statement_of(Says::offset, at, holder.at(field), {.fragment = id});
  Fragment& piece = fragments_.emplace_back(Fragment{id, statement.place});
  if (const std::optional<Cell> found_at = holder.cells.get(plan_.cells(field).found_at_column)) {
    piece.found_at = plan_.solution(at).offset_in(*found_at);
  }
  Fragment* const outer = std::exchange(fragment_, &piece);
  write_sized(field, holder);
  fragment_ = outer;
  piece.statement = solver_.state(std::move(statement));
}

void PageWriter::write_sized(const Field& field, const Row& holder) {
  const std::size_t start = size();
  remember(plan_.slots[field].offset, {{start}, fragment_->id});
  write_content(field, holder);
  state_measure(field, Clause::size, size() - start);
  remember(plan_.slots[field].size, {{size() - start}});
}

void PageWriter::write_content(const Field& field, const Row& holder) {
  switch (field.kind) {
    case Kind::nothing:
      return;
    case Kind::number:
      return write_number(field);
    case Kind::bytes:
      return write_bytes(field);
    case Kind::pad:
      return write_pad(field);
    case Kind::entry:
      return write_entry(field);
    case Kind::variant:
      return write_variant(field);
    case Kind::array:
    case Kind::numbers:
      return plan_.parallels[field].main_array != nullptr ? write_parallel(field)
                                                          : write_array(field);
    case Kind::row:
      return write_row(field, field.is_item() ? holder : case_row(field));
    case Kind::word:
      fragment_->add_zeros(field.item().number().size, plan_.use_of(field.item()));
      return write_fields(field);
    case Kind::group:
    case Kind::columns:
      return write_fields(field);
  }
}

void PageWriter::write_fields(const Field& record) {
  if (++depth_ > model::deepest_record) {
    row_.at(record.inner.empty() ? record : record.item())
        .reject(fmt::format("records lie more than {} deep", model::deepest_record));
  }
  const std::size_t start = size();
  const std::size_t first_pending = pending_.size();
  for (const Field* field : record.inner) {
    if (plan_.sizes[*field].checks_offset && size() - start != field->place.offset) [[unlikely]] {
      row_.at(*field).reject(
          fmt::format("it must lie at offset {} of its record, but the fields above now end at {}",
                      *field->place.offset, size() - start));
    }
    write(*field);
  }
  for (const Field* numbers : plan_.parallels[record].joined_at_end) join_parallel(*numbers);
  if (pending_.size() > first_pending) state_pending(first_pending, record.depth);
  --depth_;
}

void PageWriter::write_row(const Field& field, const Row& row) {
  const Field& record = *field.record;
  const Row outer = std::exchange(row_, row);
  const bool is_last = is_last_;
  const std::size_t open_arrays = main_items_.size();
  if (const auto& unused = plan_.cells(field).null_in_row; !unused.empty()) {
    require_null(unused, [&] { return "a row of " + field.name + " has none"; });
  }
  // A record that recurs uses the slots of the one around it.
  const std::span slots =
      std::span(slots_).first(plan_.slots[record].end).subspan(plan_.slots[record].first);
  std::vector<Term> set_aside;
  if (field.recurs()) set_aside.assign(slots.begin(), slots.end());
  const std::vector<const Field*>& may_go_unused = plan_.derived[record].unused_at_end;
  for (const Field* number : may_go_unused) slots_[plan_.slots[*number].value] = {};
  write_fields(record);
  for (const Field* number : may_go_unused)
    solver_.settle_unused(slots_[plan_.slots[*number].value]);
  if (const Formula& until = plan_.formula(field, Clause::until)) {
    solver_.state(statement_of(is_last ? Says::holds : Says::fails, until, row_.at(field)));
  }
  std::ranges::copy(set_aside, slots.begin());
  main_items_.resize(open_arrays);
  row_ = outer;
}

void PageWriter::write_variant(const Field& field) {
  const Formula& selector = plan_.formula(field, Clause::selector);
  const CaseMap& cases = plan_.constants[field].cases;
  const Value value = evaluate(selector);
  const Field* choice = cases.find(value);
  const auto chosen = [&] {
    return fmt::format(
        "{} is {}", selector.text(),
        cases.of_text ? show_constant(value.as_text()) : fmt::format("{}", value.number));
  };
  if (choice == nullptr) {
    row_.at(field).reject(fmt::format("{}, which \"{}\" has no case for", chosen(),
                                      field.as<model::Switch>().cases->table->heading));
  }
  if (const auto& unused = plan_.cells(*choice).null_if_chosen; !unused.empty())
    require_null(unused, chosen);
  write(*choice);
}

PageWriter::Row PageWriter::row_of(const Field& field, std::size_t index) const {
  const std::size_t at = plan_.cells(field).table;
  const Table* table = tables_[at];
  return {table, index, table == nullptr ? ConstRow() : (*table)[index],
          plan_.tables.layouts[at].key_column};
}

/// The child rows of a field, which must be in the table of `row`.
const Children& PageWriter::children_of(const Field& field, const Field& row) {
  const Children& rows = links_.children(plan_.cells(field).relation, row_.index);
  if (const std::size_t table = plan_.cells(row).table; rows.count > 0 && rows.table != table) {
    row_.at(field).reject(fmt::format("expected its rows in {}.jsonl, found them in {}.jsonl",
                                      tables_[table]->schema().file,
                                      tables_[rows.table]->schema().file));
  }
  return rows;
}

PageWriter::Row PageWriter::case_row(const Field& field) {
  const FieldCells& cells = plan_.cells(field);
  if (const Children& rows = children_of(field, field); rows.count != 1) {
    const TableLayout& table = plan_.tables.layouts[cells.table];
    row_.at(field).reject(fmt::format(
        "expected one line of {}.jsonl whose \"{}\" is this line's \"row\", found {}",
        table.schema.file, table.schema.columns[table.parent_key(cells.relation)->column].name,
        rows.count));
  }
  return row_of(field, links_.row(links_.take(cells.relation, row_.index), 0));
}

void PageWriter::require_null(const std::vector<std::size_t>& columns,
                              const std::function<std::string()>& why) const {
  for (const std::size_t column : columns) {
    if (row_.cells.is_null(column)) continue;
    row_.table->reject(row_.index, row_.table->schema().columns[column].name,
                       "expected null, as " + why());
  }
}

std::vector<Gap> PageWriter::gaps() const {
  const Table* table = plan_.tables.gaps_table == none ? nullptr : tables_[plan_.tables.gaps_table];
  ByteSpan bytes = out_.carries(gaps_name) ? out_.carried(gaps_name) : ByteSpan();
  std::vector<Gap> found;
  for (std::size_t row = 0; table != nullptr && row < table->size(); ++row) {
    const Cell found_at = (*table)[row].get(0).value_or(-1);
    const auto length = static_cast<std::uint64_t>((*table)[row].get(1).value_or(-1));
    if (found_at < 0 || length > bytes.size())
      table->reject(row, "size", "expected a gap that lies in gaps.bin");
    found.push_back({found_at, bytes.first(length)});
    bytes = bytes.subspan(length);
  }
  if (!bytes.empty()) {
    throw RowError{
        .message = fmt::format("gaps.bin has {} that no gap takes", counted(bytes.size(), "byte"))};
  }
  return found;
}

}  // namespace tor::layout
