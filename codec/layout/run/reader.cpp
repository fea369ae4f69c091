#include "codec/layout/run/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

Outline::Form form_of(const Field& field) {
  using Form = Outline::Form;
  switch (field.kind) {
    case Kind::number:
    case Kind::bytes:
    case Kind::let:
      return Form::value;
    case Kind::nothing:
      return Form::absent;
    case Kind::pad:
    case Kind::slack:
      return Form::filler;
    case Kind::entry:
      return Form::entry;
    case Kind::array:
    case Kind::numbers:
    case Kind::columns:
      return Form::array;
    default:
      if (field.kind == Kind::substream && field.item().kind == Kind::nothing) return Form::filler;
      return field.heading() != nullptr ? Form::record : Form::wrapper;
  }
}

}  // namespace

PageReader::PageReader(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in,
                       Misfits& misfits)
    : plan_(plan),
      schemas_(schemas),
      in_(in),
      itemised_(in.itemised() || in.outline_items() > 0),
      outliner_(in),
      areas_(1),
      cursor_{.source = in.all(), .area = &areas_.front(), .limit = in.all().size()},
      slots_(plan.slots, plan.root()),
      misfits_(misfits),
      row_counts_(schemas.size()),
      // More than any sound page takes, unless pieces share their bytes or items have none.
      free_steps_(16 * in.all().size()) {
  areas_.front().bytes = in.all();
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
  align();
  outliner_.item().size = areas_.front().content_size = cursor_.at;
  outliner_.item().is_whole = true;
  for (ReadArea& area : areas_) {
    if (area.field != nullptr && !plan_.timings[*area.field].is_self_contained)
      close_area(area, true);
  }
  length_ = close_area(areas_.front(), false);
  agenda_.run_due(0, 0);
  remark_on_misfits();
  in_.tally() += tally_;
  in_.seek(length_);
  return length_;
}

void PageReader::read(const Field& field) {
  const FastPath& path = plan_.fast_paths[field];
  if (path.is_plain_number && !itemised_ && cursor_.spare_bits == 0) {
    const NumberType& type = field.number();
    need(field, type.size);
    const Cell cell = type.load(cursor_.data());
    context_.row.set(plan_.cells(field).column, cell);
    if (const std::size_t slot = plan_.slots[field].value; slot != none)
      slots_[slot] = {{type.value_of(cell)}, spot(cursor_.at).offset};
    cursor_.at += type.size;
    if (cursor_.counts) tally_.typed += type.size;
    return;
  }
  if (path.is_untracked) return read_content(field);
  plan_.timings[field].start.is_deferred() ? defer_field(field) : read_now(field);
}

void PageReader::defer(Timing when, std::function<void()> work) {
  hold(2 * (sizeof(Agenda<Slot>::Task) + sizeof(Cursor) + sizeof(Context)));
  spend(1 + path_.steps.size());
  agenda_.add({when, [this, task = std::move(work), cursor = cursor_, path = path_,
                      context = context_]() mutable {
                 const auto swap = [&] {
                   std::swap(cursor, cursor_);
                   std::swap(path, path_);
                   std::swap(context, context_);
                 };
                 swap();
                 task();
                 swap();
               }});
}

void PageReader::defer_field(const Field& field) {
  const FieldTiming& timing = plan_.timings[field];
  if (timing.placed.is_deferred()) defer(timing.placed, [this, &field] { announce(field); });
  // It keeps its place among the fields of its record.
  const std::uint32_t item =
      outliner_.is_on() ? outliner_.go_to(outliner_.open(plan_.outline_fields[field])) : 0;
  std::ranges::fill(slots_.of(field), Slot{});
  defer(timing.start, [this, &field, item] {
    if (outliner_.is_on()) outliner_.reopen(item);
    read_now(field);
  });
}

void PageReader::read_now(const Field& field) {
  if (field.place.is_optional) return read_optional(field);
  if (context_.attempt == nullptr || !field.place.at) return read_if_present(field);
  // An optional field answers for its own bytes, and not for the pieces that they lead to.
  try {
    read_if_present(field);
  } catch (const Refusal&) {
    is_beyond_attempt_ = true;
    throw;
  }
}

void PageReader::show_absent(const Field& field) {
  if (!outliner_.is_on()) return;
  const std::uint32_t parent = outliner_.open(plan_.outline_fields[field]);
  outliner_.item().is_whole = true;
  outliner_.go_to(parent);
}

void PageReader::read_if_present(const Field& field) {
  const FieldSlots& slots = plan_.slots[field];
  const FieldCells& cells = plan_.cells(field);
  if (field.condition && evaluate(plan_.formula(field, Clause::condition)).number == 0) {
    spend(slots.end - slots.first);
    std::ranges::fill(slots_.of(field), Slot{});
    if (plan_.derived[field].presence_is_guessed && !is_empty_pad(field, cursor_.offset()))
      keep_note(plan_.note(field, note::absent), {}, 0, context_.row.index);
    return show_absent(field);
  }
  if (cells.presence_is_flag) context_.row.set(cells.presence_column, 1);
  Watch* const outer = context_.watch;
  if (slots.content != none) {
    hold(sizeof(Watch));
    context_.watch = &watches_.emplace_back(Watch{outer});
    slots_[slots.content] = {.at = watches_.size()};
  }
  const std::size_t start = cursor_.at;
  field.place.lies_apart() ? read_piece(field) : read_sized(field);
  if (slots.content != none)
    context_.watch->spans.push_back(cursor_.source.first(cursor_.at).subspan(start));
  context_.watch = outer;
  if (field.check || field.depends) run_tests(field, spot(start));
}

void PageReader::read_sized(const Field& field) {
  const Size& stated = plan_.sizes[field];
  const bool has_end = stated.checks_size || stated.takes_rest;
  if (has_end && (stated.checks_size || !field.is_array())) align();
  const std::size_t start = cursor_.at;
  const auto outer = std::tuple(cursor_.start, cursor_.limit, cursor_.has_fixed_size);
  remember(plan_.slots[field].offset, {cursor_.offset()});
  if (stated.checks_size) {
    const Formula& formula = plan_.formula(field, Clause::size);
    const std::uint64_t size = measure(formula, "size");
    need(field, size);
    cursor_.start = start;
    cursor_.limit = start + size;
    cursor_.has_fixed_size = formula.operands.empty();
  }
  read_content(field);
  if (has_end) align();
  if (has_end && cursor_.left() > 0) {
    refuse(field, spot(start),
           fmt::format("expected it to use all of its {}, found {} left over",
                       counted(cursor_.limit - start, "byte"), cursor_.left()));
  }
  std::tie(cursor_.start, cursor_.limit, cursor_.has_fixed_size) = outer;
  remember(plan_.slots[field].size, Value::of(cursor_.source.first(cursor_.at).subspan(start)));
}

void PageReader::read_content(const Field& field) {
  if (cursor_.spare_bits != 0 && plan_.starts_on_byte(field)) align();
  if (!outliner_.is_on() || field.kind == Kind::word || field.kind == Kind::byte_order ||
      field.is_parameter())
    return read_form(field);
  const std::uint32_t parent = outliner_.open(plan_.outline_fields[field]);
  const std::size_t base = cursor_.area->offset_in_payload;
  const bool is_value = field.kind == Kind::number || field.kind == Kind::bytes;
  Outline::Item* item = &outliner_.item();
  item->form = form_of(field);
  item->is_view = field.in_view || field.kind == Kind::let;
  item->payload = cursor_.area->payload;
  item->offset = base + cursor_.at - (cursor_.spare_bits != 0 ? 1 : 0);
  item->use = field.kind == Kind::bytes && (field.in_view || plan_.derived[field].is_stored)
                  ? field.as<model::ByteString>().encoding->use
              : is_value && (field.in_view || plan_.derived[field].is_stored) ? Use::typed
                                                                              : Use::derived;
  read_form(field);
  // The outline may have grown, and moved.
  item = &outliner_.item();
  item->size = field.kind == Kind::let ? 0 : base + cursor_.at - item->offset;
  item->is_whole = true;
  outliner_.go_to(parent);
}

void PageReader::read_form(const Field& field) {
  // A row of the page with no bytes of its own still counts as seen. An item does so by its array.
  if (itemised_ && field.kind != Kind::number && field.kind != Kind::bytes &&
      field.kind != Kind::byte_order && plan_.parallels[field].main_array == nullptr &&
      !field.is_transparent() && !field.is_item() && !field.is_parameter() &&
      field.outer->kind != Kind::substream) {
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
    case Kind::slack:
      return read_slack(field);
    case Kind::let:
      return read_let(field);
    case Kind::byte_order:
      return read_byte_order(field);
    case Kind::entry:
      return read_entry(field);
    case Kind::substream:
      return read_substream(field);
    case Kind::variant:
      return read_variant(field);
    case Kind::array:
    case Kind::numbers:
      return read_array(field);
    case Kind::row:
    case Kind::group:
    case Kind::word:
    case Kind::columns:
      path_.steps.push_back({&field});
      field.kind == Kind::row ? read_row(field, std::exchange(item_frames_, nullptr))
                              : read_fields(field);
      return path_.steps.pop_back();
  }
}

void PageReader::read_fields(const Field& field) {
  const Field& record = *field.record;
  if (++context_.depth > model::deepest_record) {
    Reader::refuse(
        spot(cursor_.at).offset, path_to(record.inner.empty() ? record : record.item()),
        limit::depth.rule,
        fmt::format("expected records at most {} deep, found more", model::deepest_record));
  }
  spend(record.inner.size());
  const std::size_t start = cursor_.at - (cursor_.spare_bits != 0 ? 1 : 0);
  const std::size_t first_task = agenda_.size();
  const bool outer_order = context_.big_endian;
  const bool has_own_order =
      record.heading() != nullptr && record.as<model::RecordUse>().record->big_if;
  if (has_own_order) context_.big_endian = false;
  // The parameters of a record that recurs have been set.
  for (const Field* inner :
       std::span(record.inner).subspan(field.recurs() ? field.inner.size() : 0)) {
    if (plan_.sizes[*inner].checks_offset) [[unlikely]] {
      const bool goes_on = cursor_.spare_bits != 0 && !plan_.starts_on_byte(*inner);
      const std::size_t offset = cursor_.at - start - (goes_on ? 1 : 0);
      if (offset != inner->place.offset) {
        refuse(*inner, spot(cursor_.at),
               fmt::format(
                   "expected it at offset {} of its record, found that the rows above end at {}",
                   *inner->place.offset, offset));
      }
    }
    if (record.kind == Kind::word) cursor_.at = start;
    read(*inner);
  }
  for (const Field* numbers : plan_.parallels[record].joined_at_end)
    defer(plan_.derived[*numbers].settled, [this, numbers] { join_parallel(*numbers); });
  agenda_.run_due(first_task, record.depth);
  if (has_own_order) context_.big_endian = outer_order;
  --context_.depth;
}

PageReader::Row PageReader::add_row(const Field& field) {
  // Growing tables by doubling copies every row once more, so the first bytes foretell the rest.
  if (cursor_.at > forecast_at_) [[unlikely]] {
    forecast_at_ = none;
    for (std::size_t at = 0; at < tables_.size() && !cursor_.area->pieces.any_begun(); ++at) {
      if (tables_[at] != nullptr)
        tables_[at]->reserve(row_counts_[at] *
                             (std::min(cursor_.source.size(), in_.all().size()) / cursor_.at + 1));
    }
  }
  const FieldCells& place = plan_.cells(field);
  if (place.table == none || tables_[place.table] == nullptr) return {};
  const TableLayout& layout = plan_.tables.layouts[place.table];
  const Row row{tables_[place.table], row_counts_[place.table]++};
  const MutableRow cells = row.table->add_row();
  for (std::size_t column = 0; column < layout.schema.columns.size(); ++column)
    cells[column] = std::nullopt;
  if (layout.key_column != none) cells[layout.key_column] = static_cast<Cell>(row.index);
  if (const TableLayout::ParentKey* key = layout.parent_key(place.relation)) {
    cells[key->column] = static_cast<Cell>(context_.row.index);
    if (layout.field_column != none) cells[layout.field_column] = key->field_number;
  }
  return row;
}

void PageReader::read_row(const Field& field, List* frames) {
  const Field& record = *field.record;
  const std::size_t first_task = agenda_.size();
  // A record that recurs uses the slots of the one around it.
  std::optional<SlotStore<Slot>::SetAside> set_aside;
  if (field.recurs()) {
    for (const Field* argument : field.inner) read(*argument);
    if (!field.is_item()) frames = slots_.begin_list(field, record);
    spend(slots_.of(record).size());
    set_aside.emplace(slots_.of(record));
    for (std::size_t at = 0; at < field.inner.size(); ++at) {
      if (const std::size_t slot = plan_.slots[*record.inner[at]].value; slot != none)
        slots_[slot] = slots_[plan_.slots[*field.inner[at]].value];
    }
  }
  const Row outer = std::exchange(context_.row, add_row(field));
  read_fields(field);
  if (frames != nullptr || (agenda_.size() > first_task && (field.is_item() || field.recurs()))) {
    hold(2 * slots_.of(record).size_bytes());
    spend(agenda_.size() - first_task);
    const auto kept = frames != nullptr ? std::optional(slots_.keep(record, frames)) : std::nullopt;
    agenda_.pass_frame(first_task, [&] { return kept ? *kept : slots_.keep(record, nullptr); });
  }
  if (const Formula& until = plan_.formula(field, Clause::until))
    was_last_ = evaluate(until).number != 0;
  context_.row = outer;
}

void PageReader::read_variant(const Field& field) {
  const Formula& selector = plan_.formula(field, Clause::selector);
  const CaseMap& cases = plan_.constants[field].cases;
  const Value value = evaluate(selector);
  const Field* choice = cases.find(value);
  if (choice == nullptr) {
    refuse(field, spot(cursor_.at),
           fmt::format("expected {} {} that \"{}\" has a case for, found {}",
                       selector.text().find_first_of("aeio") == 0 ? "an" : "a", selector.text(),
                       field.as<model::Switch>().cases->table->heading,
                       cases.of_text ? show_constant(value.as_text())
                                     : fmt::format("{0} ({0:#x})", value.number)));
  }
  spend(1);
  remember(plan_.slots[field].position, {choice->id});
  if (const std::size_t column = plan_.cells(field).steering_column; column != none)
    context_.row.set(column, std::ranges::find(field.inner, choice) - field.inner.begin());
  // Part of an item at the end is a fault of the variant's Size, and not an entry that is cut
  // short.
  const bool fills = choice->is_array() && plan_.sizes[*choice].takes_rest && !choice->condition;
  const std::size_t each =
      fills && plan_.sizes[field].checks_size ? plan_.sizes[choice->item()].fixed.value_or(0) : 0;
  if (each > 0 && cursor_.left() % each != 0) {
    refuse(field, spot(cursor_.at),
           fmt::format("expected it to use all of its {} in items of {}, found {} left over",
                       counted(cursor_.left(), "byte"), each, cursor_.left() % each));
  }
  read(*choice);
}

}  // namespace tor::layout
