#include "codec/layout/run/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {

PageReader::PageReader(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in)
    : plan_(plan),
      schemas_(schemas),
      in_(in),
      itemised_(in.itemised() || in.outline_items() > 0),
      outliner_(in),
      cursor_{.source = in.all(), .limit = in.all().size()},
      slots_(plan.slots[plan.root()].end),
      row_counts_(schemas.size()),
      // More than any sound page takes, unless pieces share their bytes or items have none.
      free_steps_(16 * in.all().size()) {
  // What is reserved counts against the limit on rows, of which this must stay a small part.
  constexpr std::size_t largest_forecast = 1 << 20;
  if (cursor_.limit <= largest_forecast)
    forecast_at_ = std::max<std::size_t>(cursor_.limit / 16, 4096);
}

std::size_t PageReader::run() {
  const std::size_t gaps = plan_.tables.gaps_table;
  spend(schemas_.size() + slots_.size());
  for (std::size_t at = 0; at < schemas_.size(); ++at) {
    tables_.push_back(schemas_[at] != nullptr && at != gaps ? &in_.add_table(*schemas_[at])
                                                            : nullptr);
  }
  outliner_.open(plan_.outline_fields[plan_.root()]);
  outliner_.item().form = Outline::Form::record;
  read_row(plan_.root());
  outliner_.item().size = cursor_.at;
  outliner_.item().is_whole = true;
  length_ = gaps == none
                ? cursor_.at
                : pieces_.carry_gaps(in_, cursor_.at, *schemas_[gaps], plan_.rules.overlap);
  check_pending(0, 0);
  in_.skip(tally_.typed, tally_.derived);
  in_.seek(length_);
  return length_;
}

void PageReader::read(const Field& field) {
  const FieldSlots& slots = plan_.slots[field];
  if (plan_.fast_paths[field].is_plain_number && !itemised_) {
    const NumberType& type = field.number();
    need(field, type.size);
    const Cell cell = type.load(cursor_.data());
    row_.set(plan_.cells(field).column, cell);
    if (slots.value != none) slots_[slots.value] = {{type.value_of(cell)}, cursor_.at};
    cursor_.at += type.size;
    if (cursor_.counts) tally_.typed += type.size;
    return;
  }
  if (plan_.fast_paths[field].is_untracked) return read_content(field);
  if (field.condition && evaluate(plan_.formula(field, Clause::condition)).number == 0) {
    spend(slots.end - slots.first);
    std::fill_n(slots_.data() + slots.first, slots.end - slots.first, Slot{});
    if (!outliner_.is_on()) return;
    const std::uint32_t parent = outliner_.open(plan_.outline_fields[field]);
    outliner_.item().is_whole = true;
    outliner_.go_to(parent);
    return;
  }
  if (const FieldCells& cells = plan_.cells(field); cells.presence_is_flag)
    row_.set(cells.presence_column, 1);
  field.place.at ? read_piece(field, cursor_.source.size()) : read_sized(field);
}

void PageReader::read_piece(const Field& field, std::size_t limit) {
  const Formula& at = plan_.formula(field, Clause::at);
  const Int offset = evaluate(at).number;
  mark_used(at);
  const Cursor outer = cursor_;
  const std::size_t entry_size = outer.source.size();
  const auto refuse_outside = [&] {
    Reader::refuse(at.operands.empty() ? outer.at : slots_[plan_.slot(at.operands.front())].at,
                   path_to(field), plan_.rules.truncated,
                   fmt::format("expected an offset from 0 to {}, found that {} is {}", entry_size,
                               at.text(), offset));
  };
  // An empty piece may lie anywhere, but its offset must fit a cell.
  const auto cell = static_cast<Cell>(offset);
  if (offset != plan_.solution(at).offset_in(cell)) refuse_outside();

  const std::size_t table = plan_.cells(field).table;
  const Row holder = field.is_item() ? Row{tables_[table], row_counts_[table]} : row_;
  const bool is_inside = offset >= 0 && offset <= entry_size;
  const std::size_t start = is_inside ? static_cast<std::size_t>(offset) : entry_size;
  const bool is_first = pieces_.begin(start);
  cursor_ = {outer.source, start, std::max(limit, start), offset - start, is_first};
  try {
    read_sized(field);
  } catch (const Refusal& refusal) {
    if (!is_inside && refusal.rule == plan_.rules.truncated) refuse_outside();
    throw;
  }
  holder.set(plan_.cells(field).found_at_column, cell);
  pieces_.end(in_, field, path_, {start, cursor_.at - start}, is_first);
  cursor_ = outer;
}

void PageReader::read_sized(const Field& field) {
  const std::size_t start = cursor_.at;
  const std::size_t outer_limit = cursor_.limit;
  const Size& stated = plan_.sizes[field];
  remember(plan_.slots[field].offset, {cursor_.offset()});
  if (stated.checks_size) {
    const std::uint64_t size = measure(plan_.formula(field, Clause::size), "size");
    need(field, size);
    cursor_.limit = start + size;
  }
  read_content(field);
  if ((stated.checks_size || stated.takes_rest) && cursor_.left() > 0) {
    refuse(field, start,
           fmt::format("expected it to use all of its {}, found {} left over",
                       counted(cursor_.limit - start, "byte"), cursor_.left()));
  }
  cursor_.limit = outer_limit;
  remember(plan_.slots[field].size, {cursor_.at - start});
}

void PageReader::read_content(const Field& field) {
  using Form = Outline::Form;
  if (!outliner_.is_on() || field.kind == Kind::word) return read_form(field);
  const std::uint32_t parent = outliner_.open(plan_.outline_fields[field]);
  const std::size_t start = outliner_.item().offset = cursor_.at;
  outliner_.item().form = field.kind == Kind::number || field.kind == Kind::bytes ? Form::value
                          : field.kind == Kind::nothing                           ? Form::absent
                          : field.kind == Kind::pad                               ? Form::filler
                          : field.kind == Kind::entry                             ? Form::entry
                          : field.is_array() || field.kind == Kind::columns       ? Form::array
                          : field.heading() != nullptr                            ? Form::record
                                                                                  : Form::wrapper;
  outliner_.item().cell = static_cast<Cell>(entries_);
  read_form(field);
  Outline::Item& item = outliner_.item();
  item.size = cursor_.at - start;
  item.is_whole = true;
  item.use = !plan_.derived[field].is_stored ? Use::derived
             : field.kind == Kind::bytes     ? field.as<model::ByteString>().encoding->use
                                             : Use::typed;
  if (field.kind == Kind::number) item.cell = field.number().load(cursor_.source.data() + start);
  if (field.kind == Kind::bytes) {
    item.bytes = cursor_.source.subspan(start, item.size - field.terminator().size());
    if (field.as<model::ByteString>().is_filled())
      item.bytes = item.bytes.first(length_without_zeros(item.bytes));
  }
  outliner_.go_to(parent);
}

void PageReader::read_form(const Field& field) {
  const bool is_parallel =
      field.kind == Kind::numbers && plan_.parallels[field].main_array != nullptr;
  // A row of the page with no bytes of its own still counts as seen. An item does so by its array.
  if (itemised_ && field.kind != Kind::number && field.kind != Kind::bytes && !is_parallel &&
      !field.is_transparent() && !field.is_item()) {
    mark(*field.source.row);
  }
  switch (field.kind) {
    case Kind::nothing:
      return;
    case Kind::number:
      return read_number(field);
    case Kind::bytes:
      return read_bytes(field);
    case Kind::pad:
      return read_pad(field);
    case Kind::entry:
      return read_entry(field);
    case Kind::variant:
      return read_variant(field);
    case Kind::array:
    case Kind::numbers:
      return is_parallel ? skip_parallel(field) : read_array(field);
    case Kind::row:
    case Kind::group:
    case Kind::word:
    case Kind::columns: {
      const FieldPath::Step step(path_, field);
      return field.kind == Kind::row ? read_row(field) : read_fields(field);
    }
  }
}

void PageReader::read_fields(const Field& record) {
  if (++depth_ > model::deepest_record) {
    Reader::refuse(
        cursor_.at, path_to(record.inner.empty() ? record : record.item()), limit::depth.rule,
        fmt::format("expected records at most {} deep, found more", model::deepest_record));
  }
  spend(record.inner.size());
  const std::size_t start = cursor_.at;
  const std::size_t first_pending = pending_.size();
  for (const Field* field : record.inner) {
    if (plan_.sizes[*field].checks_offset && cursor_.at - start != field->place.offset)
        [[unlikely]] {
      refuse(
          *field, cursor_.at,
          fmt::format("expected it at offset {} of its record, found that the rows above end at {}",
                      *field->place.offset, cursor_.at - start));
    }
    if (record.kind == Kind::word) cursor_.at = start;
    read(*field);
  }
  for (const Field* numbers : plan_.parallels[record].joined_at_end) join_parallel(*numbers);
  if (pending_.size() > first_pending) check_pending(first_pending, record.depth);
  --depth_;
}

PageReader::Row PageReader::add_row(const Field& field) {
  // Growing tables by doubling copies every row once more, so the first bytes foretell the rest.
  if (cursor_.at > forecast_at_) [[unlikely]] {
    forecast_at_ = none;
    for (std::size_t at = 0; at < tables_.size() && !pieces_.any_begun(); ++at) {
      if (tables_[at] != nullptr)
        tables_[at]->reserve(row_counts_[at] * (cursor_.source.size() / cursor_.at + 1));
    }
  }
  const FieldCells& place = plan_.cells(field);
  const TableLayout& layout = plan_.tables.layouts[place.table];
  if (tables_[place.table] == nullptr) return {};
  const Row row{tables_[place.table], row_counts_[place.table]++};
  const MutableRow cells = row.table->add_row();
  for (std::size_t column = 0; column < layout.schema.columns.size(); ++column)
    cells[column] = std::nullopt;
  if (layout.key_column != none) cells[layout.key_column] = static_cast<Cell>(row.index);
  if (const TableLayout::ParentKey* key = layout.parent_key(place.relation)) {
    cells[key->column] = static_cast<Cell>(row_.index);
    if (layout.field_column != none) cells[layout.field_column] = key->field_number;
  }
  return row;
}

void PageReader::read_row(const Field& field) {
  const Field& record = *field.record;
  const Row outer = std::exchange(row_, add_row(field));
  const std::size_t open_arrays = main_items_.size();
  // A record that recurs uses the slots of the one around it.
  const std::span slots =
      std::span(slots_).first(plan_.slots[record].end).subspan(plan_.slots[record].first);
  std::vector<Slot> set_aside;
  if (field.recurs()) {
    spend(slots.size());
    set_aside.assign(slots.begin(), slots.end());
  }
  const std::vector<const Field*>& may_go_unused = plan_.derived[record].unused_at_end;
  for (const Field* number : may_go_unused) slots_[plan_.slots[*number].value].is_pending = false;
  read_fields(record);
  for (const Field* number : may_go_unused) {
    const Slot& slot = slots_[plan_.slots[*number].value];
    if (!slot.is_pending) continue;
    settle_unused({number, static_cast<Cell>(slot.value.number), slot.at, row_, slot.counts},
                  slot.is_used);
  }
  if (const Formula& until = plan_.formula(field, Clause::until))
    was_last_ = evaluate(until).number != 0;
  std::ranges::copy(set_aside, slots.begin());
  main_items_.resize(open_arrays);
  row_ = outer;
}

void PageReader::read_variant(const Field& field) {
  const Formula& selector = plan_.formula(field, Clause::selector);
  const CaseMap& cases = plan_.constants[field].cases;
  const Value value = evaluate(selector);
  const Field* choice = cases.find(value);
  if (choice == nullptr) {
    refuse(field, cursor_.at,
           fmt::format("expected a {} that \"{}\" has a case for, found {}", selector.text(),
                       field.as<model::Switch>().cases->table->heading,
                       cases.of_text ? show_constant(value.as_text())
                                     : fmt::format("{0} ({0:#x})", value.number)));
  }
  spend(1);
  // Part of an item at the end is a fault of the variant's Size, and not an entry that is cut
  // short.
  const bool fills = choice->is_array() && plan_.sizes[*choice].takes_rest && !choice->condition;
  const std::size_t each =
      fills && plan_.sizes[field].checks_size ? plan_.sizes[choice->item()].fixed.value_or(0) : 0;
  if (each > 0 && cursor_.left() % each != 0) {
    refuse(field, cursor_.at,
           fmt::format("expected it to use all of its {} in items of {}, found {} left over",
                       counted(cursor_.left(), "byte"), each, cursor_.left() % each));
  }
  read(*choice);
}

}  // namespace tor::layout
