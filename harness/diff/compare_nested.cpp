// Tables that form a tree are compared as one, so that a key that only moved is no change.
#include <fmt/core.h>

#include <unordered_map>

#include "harness/diff/align.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/changes.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/diff/row_tree.hpp"

namespace tor {
namespace {

std::vector<std::size_t> data_columns(const Schema& schema) {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    if (schema.columns[at].role == Role::data) columns.push_back(at);
  }
  return columns;
}

/// The column that people would know a row by, if one is: its first, if that is an id or a name.
std::optional<std::size_t> label_column(const Schema& schema) {
  const std::vector<std::size_t> columns = data_columns(schema);
  if (columns.empty() || (columns.size() == 1 && !schema.row_key)) return std::nullopt;
  const Column& first = schema.columns[columns.front()];
  return first.type == Type::text || first.name == "id" ? std::optional(columns.front())
                                                        : std::nullopt;
}

class NestedComparison {
 public:
  NestedComparison(const RowTree& a, const RowTree& b, Changes& changes)
      : sides_{&a, &b}, changes_(changes) {}

  void compare(std::uint32_t table, std::uint32_t a, std::uint32_t b, const std::string& place) {
    const Table& before = *sides_[0]->tables[table];
    const Table& after = *sides_[1]->tables[table];
    for (const std::size_t column : data_columns(after.schema())) {
      if (cell_hash(before, a, column) == cell_hash(after, b, column)) continue;
      changes_.add([&] {
        return Change{sides_[0]->node.entry,
                      place,
                      after.schema().columns[column].name,
                      show_transition(before, a, after, b, column),
                      {ChangeSite{&sides_[0]->node, &before, a, column},
                       ChangeSite{&sides_[1]->node, &after, b, column}}};
      });
    }
    std::array children{sides_[0]->children({table, a}), sides_[1]->children({table, b})};
    for (const auto& [inner, rows] : children[1]) children[0][inner];
    for (const auto& [inner, rows] : children[0])
      compare_lists(inner, {&rows, &children[1][inner]}, place);
  }

 private:
  using Lists = std::array<const std::vector<std::uint32_t>*, 2>;

  /// Of each row: all that it holds, its own cells, its label, and nothing.
  std::vector<std::vector<std::uint64_t>> hashes(std::size_t side, std::uint32_t table,
                                                 const std::vector<std::uint32_t>& rows) const {
    const Table& cells = *sides_[side]->tables[table];
    const std::optional<std::size_t> label = label_column(cells.schema());
    std::vector<std::vector<std::uint64_t>> lists(4);
    for (const std::uint32_t row : rows) {
      lists[0].push_back(sides_[side]->hash({table, row}));
      lists[1].push_back(cells.row_hash(row));
      lists[2].push_back(label ? cell_hash(cells, row, *label) : lists[1].back());
      lists[3].push_back(0);
    }
    return lists;
  }

  std::string name(std::size_t side, std::uint32_t table, const Lists& lists, std::size_t item,
                   const std::string& place) const {
    const Table& cells = *sides_[side]->tables[table];
    std::string words = fmt::format("{}{}{}", place, place.empty() ? "" : " ", cells.schema().unit);
    if (lists[0]->size() > 1 || lists[1]->size() > 1) words += fmt::format(" {}", item);
    const std::optional<std::size_t> label = label_column(cells.schema());
    return label ? fmt::format("{} ({})", words,
                               excerpt(show_cells(cells, (*lists[side])[item], {*label}), 60))
                 : words;
  }

  void compare_lists(std::uint32_t table, const Lists& lists, const std::string& place) {
    const std::array all{hashes(0, table, *lists[0]), hashes(1, table, *lists[1])};
    const std::vector<Pairing> pairs = pair_up(all[0], all[1]);
    // A row that is removed here and inserted there has only moved.
    std::unordered_map<std::uint64_t, std::array<std::size_t, 2>> lone;
    for (const auto [a, b] : pairs) {
      if (b == Pairing::none) ++lone[all[0][0][a]][0];
      if (a == Pairing::none) ++lone[all[1][0][b]][1];
    }
    for (const Pairing pair : pairs) {
      if (pair.a != Pairing::none && pair.b != Pairing::none) {
        compare(table, (*lists[0])[pair.a], (*lists[1])[pair.b],
                changes_.full() ? "" : name(0, table, lists, pair.a, place));
        continue;
      }
      const std::size_t side = pair.a == Pairing::none ? 1 : 0;
      const std::size_t item = std::min(pair.a, pair.b);
      const auto [removed, inserted] = lone[all[side][0][item]];
      const std::string_view what = removed == inserted ? "moved"
                                    : side == 0         ? "removed"
                                                        : "inserted";
      if (side == 0 && removed == inserted) continue;
      changes_.add([&] {
        const Table& cells = *sides_[side]->tables[table];
        const std::uint32_t row = (*lists[side])[item];
        Change change{.entry = sides_[0]->node.entry,
                      .place = name(side, table, lists, item, place),
                      .message = fmt::format("{} {} ({})", what, cells.schema().unit,
                                             show_cells(cells, row, data_columns(cells.schema())))};
        change.sites[side] = {&sides_[side]->node, &cells, row};
        return change;
      });
    }
  }

  std::array<const RowTree*, 2> sides_;
  Changes& changes_;
};

}  // namespace

bool has_nested_rows(const Node& node) {
  return !node.content.tables.empty() && node.content.tables.front().schema().nested;
}

bool compare_nested(const Node& a, const Node& b, Changes& changes) {
  if (!has_nested_rows(a) || !has_nested_rows(b)) return false;
  const RowTree before(a);
  const RowTree after(b);
  const bool alike =
      std::ranges::equal(before.tables, after.tables, [](const Table* one, const Table* other) {
        return data_columns(one->schema()) == data_columns(other->schema());
      });
  if (!alike || !before.is_whole() || !after.is_whole()) return false;
  NestedComparison(before, after, changes).compare(0, 0, 0, "");
  return true;
}

}  // namespace tor
