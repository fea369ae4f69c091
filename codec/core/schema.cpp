#include "codec/core/schema.hpp"

namespace tor {

bool Names::add(Cell number, const std::string& name) {
  if (names_.contains(number) || numbers_.contains(name)) return false;
  names_.emplace(number, name);
  numbers_.emplace(name, number);
  return true;
}

const std::string* Names::name_of(Cell number) const {
  const auto found = names_.find(number);
  return found == names_.end() ? nullptr : &found->second;
}

std::optional<Cell> Names::number_of(std::string_view name) const {
  const auto found = numbers_.find(name);
  if (found == numbers_.end()) return std::nullopt;
  return found->second;
}

std::vector<std::string> Names::list() const {
  std::vector<std::string> names;
  names.reserve(names_.size());
  for (const auto& [number, name] : names_) names.push_back(name);
  return names;
}

Column Column::unsigned_bits(std::string name, std::size_t bits) {
  if (bits == 64) return {std::move(name), Type::u64};
  return {std::move(name), Type::integer, 0, static_cast<Cell>((std::uint64_t{1} << bits) - 1)};
}

Column Column::signed_bits(std::string name, std::size_t bits) {
  const auto max = static_cast<Cell>((std::uint64_t{1} << (bits - 1)) - 1);
  return {std::move(name), Type::integer, -max - 1, max};
}

Column Column::named(std::string name, std::shared_ptr<const Names> names) {
  return {.name = std::move(name), .type = Type::name, .names = std::move(names)};
}

Column Column::text(std::string name, Cell longest) {
  return {std::move(name), Type::text, 0, longest};
}

Column Column::bytes(std::string name, Cell longest) {
  return {std::move(name), Type::bytes, 0, longest};
}

Column Column::position(std::string name, Type type) {
  return {.name = std::move(name), .type = type, .nullable = true, .role = Role::position};
}

Column Column::step(std::string name) {
  return {.name = std::move(name), .min = std::numeric_limits<Cell>::min(), .role = Role::step};
}

Column Column::or_null() const {
  Column column = *this;
  column.nullable = true;
  return column;
}

std::optional<std::size_t> Schema::find(std::string_view column) const {
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at].name == column) return at;
  }
  return std::nullopt;
}

bool Schema::only_positions() const {
  return computed || std::ranges::all_of(columns, [](const Column& column) {
           return column.role == Role::position || column.role == Role::computed;
         });
}

std::optional<std::size_t> Schema::step_column() const {
  for (std::size_t at = 0; at < columns.size(); ++at) {
    if (columns[at].role == Role::step) return at;
  }
  return std::nullopt;
}

}  // namespace tor
