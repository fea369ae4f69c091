#include "harness/jobs/golden/name_changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/core/stored_cells.hpp"

namespace tor {
namespace {

/// The names that took the place of others, in any table. A name that is among these has moved, and
/// was not just replaced: two records or two lists may have exchanged theirs.
struct NewNames {
  std::set<std::string_view> of_fields;
  std::set<std::string_view> of_numbers;

  NewNames(const Naming& before, const Naming& now) {
    for (std::size_t table = 0; table < std::min(before.size(), now.size()); ++table) {
      const std::vector<FieldNaming>& old = before[table].fields;
      for (std::size_t at = 0; at < std::min(old.size(), now[table].fields.size()); ++at)
        add(old[at], now[table].fields[at]);
    }
  }

  void add(const FieldNaming& before, const FieldNaming& now) {
    if (before.name != now.name) of_fields.insert(now.name);
    for (const auto& [number, name] : now.values) {
      const auto old = before.values.find(number);
      if (old != before.values.end() && old->second != name) of_numbers.insert(name);
    }
  }
};

void compare_values(const FieldNaming& before, const FieldNaming& now, std::size_t table,
                    std::size_t column, const NewNames& given, NameChanges& changes) {
  std::map<std::string_view, Cell> numbers;
  for (const auto& [number, name] : now.values) numbers[name] = number;
  for (const auto& [number, name] : before.values) {
    if (const auto found = numbers.find(name); found == numbers.end()) {
      const auto renamed = now.values.find(number);
      if (renamed == now.values.end()) {
        changes.losses.push_back({name,
                                  fmt::format("{} {} lost its name, {}", now.name, number, name),
                                  table, column, number, number});
      } else if (given.of_numbers.contains(name)) {
        changes.moves.push_back(
            {name,
             fmt::format("the name {} moved from {} {} to another list", name, now.name, number),
             table, column, number, number});
      } else {
        changes.renames[{name, renamed->second}] =
            fmt::format("{} {} -> {}", now.name, name, renamed->second);
      }
    } else if (found->second != number) {
      changes.moves.push_back(
          {name,
           fmt::format("the name {} moved from {} {} to {}", name, now.name, number, found->second),
           table, column, number, found->second});
    }
  }
}

void compare_fields(const TableNaming& before, const TableNaming& now, std::size_t table,
                    const NewNames& given, NameChanges& changes) {
  std::set<std::string_view> names;
  for (const FieldNaming& field : now.fields) names.insert(field.name);
  for (std::size_t at = 0; at < std::min(before.fields.size(), now.fields.size()); ++at) {
    const std::string& old = before.fields[at].name;
    const std::string& name = now.fields[at].name;
    if (old != name && names.contains(old)) {
      changes.moves.push_back(
          {old, fmt::format("the name {} moved to another field of {}", old, now.name), table});
    } else if (old != name && given.of_fields.contains(old)) {
      changes.moves.push_back(
          {old, fmt::format("the name {} moved from {} to another table", old, now.name), table});
    } else if (old != name) {
      changes.renames[{old, name}] = fmt::format("field {} -> {}", old, name);
    }
    compare_values(before.fields[at], now.fields[at], table, at, given, changes);
  }
}

}  // namespace

bool NameMove::shows_in(const Content& content) const {
  const auto tables = stored_tables(content);
  const Table& rows = tables.at(table);
  if (!column) return !rows.empty();
  const std::size_t at = stored_columns(rows.schema()).at(*column);
  for (std::size_t row = 0, end = rows.size(); row < end; ++row) {
    const std::optional<Cell> cell = rows[row].get(at);
    if (cell && (cell == from || cell == to)) return true;
  }
  return false;
}

NameChanges compare_namings(const Naming& before, const Naming& now,
                            std::set<std::string> table_names) {
  for (const TableNaming& table : now) table_names.insert(table.name);
  const NewNames given(before, now);
  NameChanges changes;
  for (std::size_t at = 0; at < std::min(before.size(), now.size()); ++at) {
    const std::string& old = before[at].name;
    const std::string& name = now[at].name;
    if (old != name && table_names.contains(old)) {
      changes.moves.push_back(
          {old, fmt::format("the name {} moved to other rows, and these are {}", old, name), at});
    } else if (old != name) {
      changes.renames[{old, name}] = fmt::format("table {} -> {}", old, name);
    }
    compare_fields(before[at], now[at], at, given, changes);
  }
  return changes;
}

}  // namespace tor
