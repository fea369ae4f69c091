// How the reader works out expressions, and the fields and tests that are nothing more.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

PageReader::Found PageReader::find(const Operand& operand, std::size_t item) {
  spend(operand.steps.size() * (1 + operand.others.size()));
  const auto position_of = [&](const Formula& formula) -> std::optional<Int> {
    const std::optional<Value> position = try_evaluate(formula);
    return position ? std::optional(position->number) : std::nullopt;
  };
  return slots_.find(operand, position_of, item);
}

std::optional<Value> PageReader::operand_value(const Operand& operand) {
  if (operand.field == nullptr) {
    switch (operand.aspect) {
      case Aspect::here:
        return Value{cursor_.offset()};
      case Aspect::limit:
        return Value{cursor_.origin + cursor_.limit};
      case Aspect::end:
        return Value{(end_area_ != nullptr ? end_area_->bytes : cursor_.source).size()};
      case Aspect::entry_end:
        return Value{in_.all().size()};
      case Aspect::index:
        return Value{context_.index};
      default:
        return Value{length_};
    }
  }
  const Found found = find(operand);
  if (operand.fold == Fold::no || found.each == nullptr) return value_in(found);
  auto& [count, total] = found.each->folds[&operand];
  for (; count < found.each->count; ++count) {
    const std::optional<Value> next = value_in(find(operand, count));
    const std::optional<Int> folded =
        next ? fold_in(operand.fold, total, next->number) : std::nullopt;
    if (!folded) return std::nullopt;
    total = folded;
  }
  return Value{total.value_or(0)};
}

std::optional<Value> PageReader::value_in(const Found& found) {
  if (found.failed != nullptr) {
    const Field& array = *found.failed->field;
    if (found.failed->is_paired) {
      refuse(array, spot(cursor_.at),
             fmt::format("expected a number for each item of {}, found only {}",
                         found.failed->position->operands.front().field->name, found.count));
    }
    if (found.position)
      why_no_value_ = fmt::format("the index {} into {}, which has {}", *found.position, array.name,
                                  found.count);
    return std::nullopt;
  }
  if (found.route->checksum != nullptr) return checksum_in(found);
  const Slot slot = found[plan_.slot(*found.route)];
  if (!slot.has_failed) return slot.value;
  why_no_value_ = fmt::format("no value for {}", found.route->field->name);
  return std::nullopt;
}

std::optional<Value> PageReader::checksum_in(const Found& found) {
  const Operand& operand = *found.route;
  std::uint64_t state = operand.checksum->initial;
  const auto add = [&](ByteSpan bytes) {
    spend(1 + bytes.size() / 4);
    state = operand.checksum->add(state, bytes, own_bytes_);
  };
  for (const Field* field : operand.covered) {
    const Slot slot = found[plan_.slots[*field].of(operand.covered_as)];
    if (operand.covered_as != Aspect::content) {
      add(slot.value.bytes());
    } else if (slot.at != 0) {
      std::ranges::for_each(watches_[slot.at - 1].spans, add);
    }
  }
  return Value{operand.checksum->finish(state)};
}

std::optional<Value> PageReader::try_evaluate(const Formula& formula) {
  if (const Operand* operand = formula.only_slot()) {
    if (const Slot& slot = slots_[plan_.slot(*operand)]; !slot.has_failed) return slot.value;
  }
  // Working out this many nodes is about as much work as reading one field.
  constexpr std::size_t nodes_per_step = 8;
  spend(formula.nodes / nodes_per_step);
  why_no_value_.clear();
  return layout::evaluate(
      *formula.expr, [&](std::size_t at) { return operand_value(formula.operands[at]); },
      [&](const std::string& text) {
        in_.spend_memory(sizeof(Bytes) + text.size());
        return in_.own(Bytes(as_bytes(text)));
      });
}

Value PageReader::evaluate(const Formula& formula) {
  if (const std::optional<Value> value = try_evaluate(formula)) return *value;
  refuse(*formula.field, spot(cursor_.at),
         fmt::format("expected a value for {}, found {}", formula.text(),
                     why_no_value_.empty() ? "an overflow or a division by zero" : why_no_value_));
}

void PageReader::mark_used(const Formula& formula) {
  const Solution& solution = plan_.solution(formula);
  if (!solution.may_go_unused) return;
  const Found found = find(formula.operands[solution.operand]);
  used_[found[plan_.slot(*found.route)].use] = true;
}

/// The offset of the first field that a formula names, and else that of the cursor.
std::size_t PageReader::where_given(const Formula& formula) {
  for (const Operand& operand : formula.operands) {
    if (operand.aspect != Aspect::value || operand.fold != Fold::no ||
        operand.field->kind == Kind::let)
      continue;
    const Found found = find(operand);
    if (found.failed == nullptr) return found[plan_.slot(*found.route)].at;
  }
  return spot(cursor_.at).offset;
}

std::uint64_t PageReader::measure(const Formula& formula, std::string_view what) {
  const Int value = evaluate(formula).number;
  if (value < 0) {
    refuse(*formula.field, spot(cursor_.at),
           fmt::format("expected a {} of 0 or more, found that {} is {}", what, formula.text(),
                       value));
  }
  mark_used(formula);
  // No entry is that large, so the refusal that follows is the same.
  return static_cast<std::uint64_t>(std::min<Int>(value, std::numeric_limits<Cell>::max()));
}

/// One that cannot be worked out is null, and refuses only what uses it.
void PageReader::read_let(const Field& field) {
  const Formula& formula = plan_.formula(field, Clause::let);
  const std::optional<Value> value = formula ? try_evaluate(formula) : std::nullopt;
  if (const std::size_t slot = plan_.slots[field].value; slot != none)
    slots_[slot] = {.value = value.value_or(Value{}), .has_failed = !value};
  if (field.is_parameter()) return;
  const auto* number = formula.result.as<model::Number>();
  Outline::Item& item = outliner_.item();
  if (!value || (number != nullptr && !number->type.holds(value->number))) {
    item.form = Outline::Form::absent;
    return;
  }
  item.cell = static_cast<Cell>(value->number);
  if (number == nullptr) item.bytes = value->bytes();
  const Row& row = context_.row;
  row.set(plan_.cells(field).column, number != nullptr ? item.cell : row.table->borrow(item.bytes));
}

void PageReader::read_byte_order(const Field& field) {
  context_.big_endian = evaluate(plan_.formula(field, Clause::argument)).number != 0;
  if (const std::size_t column = plan_.cells(field).steering_column; column != none)
    context_.row.set(column, context_.big_endian ? 1 : 0);
}

/// Its `check` and its `depends on`, each as soon as what it names has been read.
void PageReader::run_tests(const Field& field, Spot start) {
  const auto run_at = [&](Timing when, const std::function<void()>& work) {
    when.is_deferred() ? defer(when, work) : work();
  };
  const bool is_joined = field.is_element() && plan_.parallels[field].main_array != nullptr;
  if (field.check && !is_joined)
    run_at(plan_.timings[field].check, [this, &field, start] { run_check(field, start); });
  const Formula& depends = plan_.formula(field, Clause::depends);
  if (!depends) return;
  run_at(plan_.timings[field].depends, [this, &field, &depends] {
    Bytes both;
    for (const Operand& operand : depends.operands)
      store_le(both.extend(4), 4,
               static_cast<std::uint64_t>(operand_value(operand).value_or(Value{}).number));
    keep_note(plan_.note(field, note::depends), in_.own(std::move(both)), 0, context_.row.index);
  });
}

void PageReader::run_check(const Field& field, Spot start, std::size_t item) {
  const Formula& check = plan_.formula(field, Clause::check);
  if (evaluate(check).number != 0) return;
  // Its own value needs no name, unless others stand beside it.
  std::vector<std::string> values;
  for (const Operand& operand : check.operands) {
    const std::optional<Value> value = operand.aspect == Aspect::value && operand.fold == Fold::no
                                           ? operand_value(operand)
                                           : std::nullopt;
    if (!value) continue;
    const std::string shown =
        value->text != nullptr ? show_constant(value->as_text()) : fmt::format("{}", value->number);
    values.push_back(operand.field == &field && check.operands.size() == 1
                         ? shown
                         : fmt::format("that {} is {}", operand.field->name, shown));
  }
  const std::string found = values.empty() ? "that it does not hold" : join(values, " and ");
  Reader::refuse(start.offset, path_to(field, item), field.rule,
                 fmt::format("expected {}, found {}", check.text(), found));
}

}  // namespace tor::layout
