// How the writer makes arrays, and the arrays of numbers that are parallel to them.
#include <fmt/core.h>

#include "codec/layout/run/flat_items.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {

void PageWriter::write_array(const Field& array) {
  const Field& item = array.item();
  const Children& rows = children_of(array, item);
  links_.take(plan_.cells(array).relation, row_.index);
  state_measure(array, Clause::count, rows.count);
  if (const ExprPtr& until = array.as<model::Array>().until; until && rows.count == 0) {
    row_.at(array).reject(fmt::format("expected at least a last item, which has {}", until->text));
  }
  const bool is_main = !plan_.parallels[array].arrays.empty();
  const FlatItem* flat = depth_ + flat_depth > model::deepest_record
                             ? nullptr
                             : plan_.fast_paths[array].flat_items.get();
  const auto known = [&](std::size_t slot) { return slot != none ? slots_[slot] : Term{}; };
  std::vector<Item> items;
  for (std::size_t index = 0; index < rows.count; ++index) {
    if (flat != nullptr)
      index = write_flat_items(*flat, links_, rows, index, fragment_->bytes, fragment_->tally);
    if (index == rows.count) break;
    is_last_ = index + 1 == rows.count;
    write_item(array, row_of(item, links_.row(rows, index)), index);
    if (is_main) items.push_back({known(plan_.slots[item].offset), known(plan_.slots[item].size)});
  }
  fragment_->add(as_bytes(array.terminator()), Use::derived);
  remember(plan_.slots[array].count, {{rows.count}});
  if (!is_main) return;
  slots_[plan_.slots[array].items] = {{main_items_.size()}};
  main_items_.push_back(std::move(items));
}

void PageWriter::write_item(const Field& array, const Row& row, std::size_t index) {
  const std::vector<const Field*>& parallel = plan_.parallels[array].arrays;
  const std::size_t start = size();
  for (const Field* numbers : parallel) {
    const std::size_t slot = plan_.slots[numbers->element()].value;
    if (slot != none) slots_[slot] = parallel_number(*numbers, row, index);
  }
  write_placed(array.item(), row);
  // Numbers that are not known yet are still zeros, so an item that has some cannot be told here.
  const std::string_view terminator = array.terminator();
  if (!terminator.empty() && starts_with(ByteSpan(fragment_->bytes).subspan(start), terminator) &&
      (fragment_->unknowns.empty() || solver_.offset_of(fragment_->unknowns.back()) < start)) {
    row.at(array.item())
        .reject(fmt::format("it would start with {}, which ends the array",
                            show_bytes(as_bytes(terminator))));
  }
  for (const Field* numbers : parallel) {
    const Field& element = numbers->element();
    if (plan_.derived[element].may_go_unused)
      solver_.settle_unused(slots_[plan_.slots[element].value]);
  }
}

void PageWriter::write_parallel(const Field& numbers) {
  const Field& item = plan_.parallels[numbers].main_array->item();
  const Children& rows = children_of(numbers, item);
  state_measure(numbers, Clause::count, rows.count);
  for (std::size_t index = 0; index < rows.count; ++index) {
    const Term number = put_number(numbers.element(), row_of(item, links_.row(rows, index)));
    // Unknowns are numbered in turn, so the first stands for all.
    if (index == 0) slots_[plan_.slots[numbers].items] = {{number.unknown}};
  }
  fragment_->add(as_bytes(numbers.terminator()), Use::derived);
  slots_[plan_.slots[numbers].count] = {{rows.count}};
}

Term PageWriter::parallel_number(const Field& numbers, const Row& row, std::size_t index) const {
  const Field& element = numbers.element();
  if (plan_.derived[element].is_stored)
    return {{element.number().value_of(required_cell(row, element))}};
  if (const std::optional<Int>& constant = plan_.constants[element].number) return {{*constant}};
  return {.unknown =
              static_cast<std::uint32_t>(slots_[plan_.slots[numbers].items].value.number + index)};
}

/// States the Value of each number, now that the items that it may name have been written.
void PageWriter::join_parallel(const Field& numbers) {
  const Field& array = *plan_.parallels[numbers].main_array;
  const Int count = slots_[plan_.slots[numbers].count].value.number;
  if (count != slots_[plan_.slots[array].count].value.number) {
    row_.at(numbers).reject(fmt::format("it must be there just when {} is", array.name));
  }
  if (numbers.element().value == nullptr) return;
  const Children& rows = links_.children(plan_.cells(numbers).relation, row_.index);
  for (std::size_t index = 0; index < count; ++index) {
    const Item& item =
        main_items_[static_cast<std::size_t>(slots_[plan_.slots[array].items].value.number)][index];
    remember(plan_.slots[array.item()].offset, item.offset);
    remember(plan_.slots[array.item()].size, item.size);
    const Row row = row_of(array.item(), links_.row(rows, index));
    state_value(row.at(numbers.element()), parallel_number(numbers, row, index));
  }
}

}  // namespace tor::layout
