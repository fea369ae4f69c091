// How the writer makes arrays, and the arrays of numbers that are parallel to them.
#include <fmt/format.h>

#include "codec/core/number_block.hpp"
#include "codec/layout/run/flat_items.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {

std::size_t PageWriter::count_items(const Children& rows) const {
  std::size_t count = rows.count;
  if (count == 0 || !tables_[rows.table]->has_blocks()) return count;
  for (std::size_t index = 0; index < rows.count; ++index) {
    if (const NumberBlock* block = tables_[rows.table]->block(links_.row(rows, index)))
      count += block->size() - 1;
  }
  return count;
}

void PageWriter::write_array(const Field& array) {
  const Field& item = array.item();
  // The numbers of a parallel array are in the rows of its main array.
  const Field* main_array = plan_.parallels[array].main_array;
  const Field& holder = main_array != nullptr ? main_array->item() : item;
  const Children& rows = children_of(array, holder);
  if (main_array == nullptr) links_.take(plan_.cells(array).relation, context_.row.index);
  const std::size_t count = count_items(rows);
  state_measure(array, Clause::count, count);
  if (const ExprPtr& until = array.as<model::Array>().until; until && rows.count == 0) {
    place_of(array).reject(fmt::format("expected at least a last item, which has {}", until->text));
  }
  const bool has_blocks = rows.count > 0 && tables_[rows.table]->has_blocks();
  const FlatItem* flat =
      has_blocks || context_.depth + flat_depth > model::deepest_record || damage_.field != nullptr
          ? nullptr
          : plan_.fast_paths[array].flat_items.get();
  List* const frames = slots_.begin_list(array, *item.record);
  if (frames != nullptr) frames->reserve(rows.count);
  const std::size_t outer_index = context_.index;
  for (std::size_t index = 0; index < rows.count; ++index) {
    if (flat != nullptr)
      index =
          write_flat_items(*flat, links_, rows, index, fragment().bytes.own(), fragment().tally);
    if (index == rows.count) break;
    if (const NumberBlock* block = tables_[rows.table]->block(links_.row(rows, index))) {
      for (const ByteSpan piece : block->pieces()) fragment().borrow(piece, Use::typed);
      continue;
    }
    is_last_ = index + 1 == rows.count;
    item_frames_ = frames;
    write_item(array, row_of(holder, links_.row(rows, index)), index);
    // Its size was not known when it left its frame.
    if (const std::size_t slot = plan_.slots[item].size; slot != none && frames != nullptr)
      frames->at(index, slot) = slots_[slot];
  }
  context_.index = outer_index;
  if (!array.terminator().empty()) align();
  fragment().add(as_bytes(array.terminator()), Use::derived);
  remember(plan_.slots[array].count, {{count}});
}

void PageWriter::write_item(const Field& array, const Row& row, std::size_t index) {
  const std::string_view terminator = array.terminator();
  if (!terminator.empty()) align();
  const std::size_t start = size();
  context_.index = index;
  remember(plan_.slots[array.item()].position, {{index}});
  write_placed(array.item(), row);
  require_memory(row.table);
  // Numbers that are not known yet are still zeros, so an item that has some cannot be told here.
  const FragmentSpan head{&fragment(), start, std::min(terminator.size(), size() - start)};
  const auto is_terminator = [&] { return same_bytes(head.bytes(), as_bytes(terminator)); };
  if (!terminator.empty() && is_terminator() && solver_.fill_in(head) && is_terminator()) {
    solver_.fail(row.at(array.item()), fmt::format("it would start with {}, which ends the array",
                                                   show_bytes(as_bytes(terminator))));
  }
}

/// States the Value of each number, now that the items that it may name have been written.
void PageWriter::join_parallel(const Field& numbers) {
  const Field& array = *plan_.parallels[numbers].main_array;
  const Field& element = numbers.element();
  List* const own = slots_.list_of(numbers);
  const std::size_t count = own == nullptr ? 0 : own->count;
  if (count != slots_[plan_.slots[array].count].value.number)
    place_of(numbers).reject(fmt::format("it must be there just when {} is", array.name));
  if (count == 0) return;
  const Children& rows = links_.children(plan_.cells(numbers).relation, context_.row.index);
  const std::size_t slot = plan_.slots[element].value;
  for (std::size_t index = 0; index < count; ++index) {
    const Term number = slots_[slot] = own->at(index, slot);
    slots_[plan_.slots[array.item()].position] = {{context_.index = index}};
    context_.row = row_of(array.item(), links_.row(rows, index));
    if (plan_.derived[element].may_go_unused) solver_.settle_unused(number);
    state_value(element, number, {});
    state(Says::holds, element, Clause::check);
  }
}

}  // namespace tor::layout
