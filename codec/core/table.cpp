#include "codec/core/table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

#include "codec/base/text.hpp"
#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/refusal.hpp"

namespace tor {

void Table::add_row(std::initializer_list<std::optional<Cell>> cells) {
  if (cells.size() != width_) throw std::logic_error("a row does not fit " + schema_->name);
  const MutableRow row = add_row();
  for (std::size_t at = 0; at < width_; ++at) row[at] = cells.begin()[at];
}

void Table::reserve(std::size_t rows) {
  const std::size_t room = spare().size() / width_;
  if (rows > room) grow(rows - room);
}

void Table::grow(std::size_t rows) {
  const std::size_t row_size = width_ * sizeof(Cell) + null_bytes_;
  // Half is left for the file's other tables, so that spare room does not use up the budget.
  if (budget_) rows = std::min<std::uint64_t>(rows, *budget_ / row_size / 2);
  rows = std::max<std::size_t>(rows, 1);
  charge(rows * row_size);
  cells_.reserve(cells_.capacity() + rows * width_);
  nulls_.reserve(cells_.capacity() / width_ * null_bytes_);
  if (!nullable_.empty()) return;
  nullable_.append(null_bytes_, 0);
  for (std::size_t at = 0; at < width_; ++at) {
    if (schema_->columns[at].nullable) nullable_[at / 8] |= static_cast<std::uint8_t>(1U << at % 8);
  }
}

void Table::charge(std::size_t bytes) {
  if (!budget_) return;
  if (bytes > *budget_) throw TableFull{};
  *budget_ -= bytes;
}

Cell Table::store(ByteSpan bytes) {
  constexpr std::size_t largest_heap = std::numeric_limits<std::int32_t>::max();
  if (bytes.size() > largest_heap - heap_.size()) throw TableFull{};
  charge(bytes.size());
  const auto cell = static_cast<Cell>(heap_.size() << 32 | bytes.size());
  heap_.append(bytes);
  return cell;
}

Cell Table::borrow(ByteSpan bytes) {
  charge(sizeof(ByteSpan));
  borrowed_.push_back(bytes);
  return -static_cast<Cell>(borrowed_.size());
}

ByteSpan Table::bytes(Cell cell) const {
  if (cell < 0) return borrowed_[~cell];
  return ByteSpan(heap_).subspan(cell >> 32, cell & 0xFFFFFFFF);
}

const NumberBlock* Table::find_block(std::size_t row) const {
  const auto found = blocks_.find(row);
  return found == blocks_.end() ? nullptr : found->second.get();
}

void Table::set_block(std::size_t row, NumberBlock block) {
  charge(4 * sizeof(NumberBlock));
  (*this)[row][block_column] = std::nullopt;
  blocks_[row] = std::make_shared<const NumberBlock>(std::move(block));
}

std::size_t Table::item_count() const {
  std::size_t count = size() - blocks_.size();
  for (const auto& [row, numbers] : blocks_) count += numbers->size();
  return count;
}

std::string Table::misfit(std::size_t column, Cell cell) const {
  const Column& rules = schema_->columns[column];
  if (rules.role != Role::data) return {};
  if (rules.in_heap()) {
    const auto length = static_cast<Cell>(bytes(cell).size());
    if (length >= rules.min && length <= rules.max) return {};
    return fmt::format("expected {} {} bytes{}, found {}",
                       rules.min == rules.max ? "exactly" : "at most", rules.max,
                       rules.encoding ? fmt::format(" in {}", rules.encoding->name()) : "", length);
  }
  if (rules.type == Type::name && !rules.names->open) {
    if (rules.names->name_of(cell) != nullptr) return {};
    return fmt::format("expected a number that the page names, found {}", cell);
  }
  const bool ranged = rules.type == Type::integer || rules.type == Type::name;
  if (!ranged || (cell >= rules.min && cell <= rules.max)) return {};
  return fmt::format("{} is out of range: expected {} to {}", cell, rules.min, rules.max);
}

std::string Table::show(std::size_t row, std::size_t column) const {
  const Column& rules = schema_->columns[column];
  const Cell cell = (*this)[row][column];
  if (const NumberBlock* numbers = block_in(*this, row, column))
    return counted(numbers->size(), "number");
  if ((*this)[row].is_null(column)) return "null";
  if (std::string buffer; rules.type == Type::text) {
    if (const auto letters = readable_text(rules, bytes(cell), buffer))
      return fmt::format("\"{}\"", *letters);
  }
  if (rules.in_heap()) return show_bytes(bytes(cell));
  if (is_float(rules.type)) return float_text(rules.type, cell);
  const std::string* name = rules.names ? rules.names->name_of(cell) : nullptr;
  return name != nullptr ? *name : rules.digits(cell);
}

std::uint64_t Table::cell_hash(std::size_t row, std::size_t column) const {
  // A number is its own hash, so this is one that no field is likely to hold.
  constexpr std::uint64_t hash_of_null = 0xC6A4A7935BD1E995U;
  const std::optional<Cell> cell = (*this)[row].get(column);
  if (const NumberBlock* numbers = block_in(*this, row, column)) return numbers->hash();
  if (!cell) return hash_of_null;
  return schema_->columns[column].in_heap() ? std::hash<std::string_view>()(text(*cell)) : *cell;
}

std::uint64_t Table::row_hash(std::size_t row) const {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < width_; ++at) {
    const Column& column = schema_->columns[at];
    if (column.role == Role::step) {
      hash = mix_hash(hash, (*this)[row][at] == 0 ? 0 : 1);
    } else if (column.role == Role::data) {
      hash = mix_hash(hash, cell_hash(row, at));
    }
  }
  return hash;
}

void Table::reject(std::size_t row, std::string_view field, std::string message) const {
  throw RowError{schema_->name, row, std::string(field), std::move(message)};
}

std::string float_text(Type type, Cell bits) {
  const double value = float_value(type, bits);
  if (std::isnan(value)) return fmt::format("nan:{:#x}", static_cast<std::uint64_t>(bits));
  const std::string text = type == Type::f32 ? fmt::format("{}", static_cast<float>(value))
                                             : fmt::format("{}", shortest_value(type, bits));
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

}  // namespace tor
