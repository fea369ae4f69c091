#include "harness/sql/unknown_names.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <charconv>
#include <set>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

bool can_match(const TableColumn& column, const Comparison& comparison) {
  const Names* names = column.rules.names.get();
  if (names == nullptr) return true;
  const std::string& constant = comparison.constant;
  if (comparison.kind != Comparison::Kind::value) {
    return std::ranges::any_of(names->list(), [&](const std::string& name) {
      return (comparison.kind == Comparison::Kind::like
                  ? sqlite3_strlike(constant.c_str(), name.c_str(), 0)
                  : sqlite3_strglob(constant.c_str(), name.c_str())) == 0;
    });
  }
  Cell number = 0;
  const char* const end = constant.data() + constant.size();
  const auto [stop, error] = std::from_chars(constant.data(), end, number);
  const bool is_number = error == std::errc() && stop == end;
  if (column.is_number) return names->open || (is_number && names->name_of(number) != nullptr);
  return names->number_of(constant) || (names->open && is_number);
}

}  // namespace

std::vector<std::string> unknown_names(const std::vector<Comparison>& comparisons,
                                       const std::vector<const TableShape*>& tables) {
  // A UNION can put the values of several tables under one name.
  std::map<std::string, std::vector<const TableColumn*>> by_name;
  for (const TableShape* table : tables) {
    for (const TableColumn& column : table->columns) by_name[lower(column.name)].push_back(&column);
  }
  std::vector<std::string> messages;
  std::set<std::string> said;
  for (const Comparison& comparison : comparisons) {
    const std::vector<const TableColumn*>& columns = by_name[comparison.column];
    const auto matches = [&](const TableColumn* column) { return can_match(*column, comparison); };
    if (columns.empty() || std::ranges::any_of(columns, matches)) continue;
    const TableColumn& first = *columns.front();
    std::string message = fmt::format(
        "the pages list no {} {}{}", comparison.column,
        comparison.is_text ? quote_text(comparison.constant) : comparison.constant,
        first.is_number ? "" : suggestion(comparison.constant, first.rules.names->list()));
    if (said.insert(message).second) messages.push_back(std::move(message));
  }
  return messages;
}

}  // namespace tor::sql
