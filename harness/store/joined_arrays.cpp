#include "harness/store/joined_arrays.hpp"

#include <algorithm>
#include <map>

namespace tor {
namespace {

/// There is only one root, so an edited row need not say which.
Cell parent_of_number(const Table& table, std::size_t row) {
  return table[row].get(0).value_or(0);
}

}  // namespace

JoinedArrays::JoinedArrays(const Table& table) : table_(table), joined_(table.schema()) {
  // Another version of the page may have made no blocks of this array.
  const BlockType type = table.schema().block_type.value_or(BlockType{sizeof(Cell)});
  // For the numbers that have rows of their own. The blocks point into it, so it must not move.
  const auto packed = std::make_shared<Bytes>();
  packed->reserve(table.size() * type.size);
  std::map<Cell, NumberBlock> arrays;
  for (std::size_t row = 0, end = table.size(); row < end; ++row) {
    NumberBlock& array = arrays.try_emplace(parent_of_number(table, row), type).first->second;
    if (const NumberBlock* block = table.block(row)) {
      array.append(*block, 0, block->size());
      continue;
    }
    std::uint8_t* const bytes = packed->extend(type.size);
    store_le(bytes, type.size, static_cast<std::uint64_t>(table[row][block_column]));
    if (type.big_endian) std::reverse(bytes, bytes + type.size);
    array.append({bytes, type.size});
  }
  for (auto& [parent, array] : arrays) {
    if (array.size() == 0) continue;
    array.keep_alive(packed);
    joined_.add_row()[0] = parent;
    joined_.set_block(joined_.size() - 1, std::move(array));
  }
}

JoinedArrays::Origin JoinedArrays::origin(std::size_t row, std::size_t number) const {
  for (std::size_t own = 0, end = table_.size(); own < end; ++own) {
    if (parent_of_number(table_, own) != joined_[row][0]) continue;
    const NumberBlock* const block = table_.block(own);
    const std::size_t count = block != nullptr ? block->size() : 1;
    if (number < count) return {own, block != nullptr ? std::optional(number) : std::nullopt};
    number -= count;
  }
  return {table_.size()};
}

}  // namespace tor
