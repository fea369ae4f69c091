#include "harness/store/shuffled_rows.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "codec/core/stored_cells.hpp"
#include "harness/store/guards.hpp"

namespace tor {
namespace {

/// A row whose number in `column` is below that of one before it.
struct Disorder {
  std::size_t row = 0;
  std::size_t column = 0;
  std::size_t earlier = 0;
};

/// The column that only counts the rows, or the runs of steps.
std::optional<std::size_t> counting_column(const Schema& schema) {
  if (schema.nested) return schema.row_key;
  for (const std::string_view name : {"row", "child", "index", "line", "number"}) {
    const std::optional<std::size_t> column = schema.find(name);
    if (column && schema.columns[*column].role == Role::position) return column;
  }
  return std::nullopt;
}

std::uint64_t hash_of_cells(const Table& table, std::size_t row,
                            const std::vector<std::size_t>& columns) {
  std::uint64_t hash = 0;
  for (const std::size_t column : columns) hash = mix_hash(hash, table.cell_hash(row, column));
  return hash;
}

/// One pass that allocates nothing, as nearly every table is in order.
bool is_as_exported(const Table& table, std::optional<std::size_t> count,
                    std::optional<std::size_t> step) {
  for (std::size_t at = 1, end = table.size(); at < end; ++at) {
    const ConstRow row = table[at];
    const ConstRow before = table[at - 1];
    const bool continues = step && row[*step] != 0;
    if (continues && row[*step] - 1 != before[*step]) return false;
    if (count &&
        (continues ? row.get(*count) != before.get(*count) : row.get(*count) < before.get(*count)))
      return false;
  }
  return !step || table[0][*step] == 0;
}

/// A unit whose steps are just 0 to n, but do not follow each other in that order.
std::optional<Disorder> shuffled_steps(const Table& table, std::optional<std::size_t> count,
                                       std::size_t step) {
  std::vector<std::size_t> naming = table.schema().key;
  if (count) naming.push_back(*count);
  std::vector<std::tuple<std::uint64_t, Cell, std::size_t>> steps;
  steps.reserve(table.size());
  for (std::size_t row = 0; row < table.size(); ++row)
    steps.emplace_back(hash_of_cells(table, row, naming), table[row][step], row);
  std::ranges::sort(steps);
  std::optional<Disorder> first;
  for (std::size_t start = 0, end = 0; start < steps.size(); start = end) {
    bool complete = true;
    std::optional<Disorder> found;
    for (; end < steps.size() && std::get<0>(steps[end]) == std::get<0>(steps[start]); ++end) {
      const auto [unit, number, row] = steps[end];
      complete = complete && number == static_cast<Cell>(end - start);
      const std::size_t before = end > start ? std::get<2>(steps[end - 1]) : row;
      // A new line may take the next number wherever it stands.
      const bool is_last = end + 1 == steps.size() || std::get<0>(steps[end + 1]) != unit;
      const bool may_be_new = is_last && row > std::get<2>(steps[start]);
      if (!found && before > row && !may_be_new) found = {before, step, row};
    }
    if (complete && found && (!first || found->row < first->row)) first = found;
  }
  return first;
}

/// Numbers that go down among rows whose order matters. One that repeats is that of a copied line,
/// which may be pasted anywhere.
std::optional<Disorder> shuffled_counts(const Table& table, std::size_t count,
                                        std::optional<std::size_t> step, std::optional<Cell> next) {
  const Schema& schema = table.schema();
  // Order matters only under one parent, or within the first part of a longer key.
  std::vector<std::size_t> grouping;
  grouping.reserve(schema.links.size() + 1);
  for (const Link& link : schema.links) grouping.push_back(link.column);
  if (step && schema.key.size() > 1) grouping.push_back(schema.key.front());
  const auto is_counted = [&](std::size_t row) {
    return (!step || table[row][*step] == 0) && !table[row].is_null(count);
  };
  std::unordered_map<Cell, std::size_t> uses;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (is_counted(row)) ++uses[table[row][count]];
  }
  // A new row may take an unused number wherever it stands. Unless the export says which were
  // in use, the highest may be such a one.
  const Cell highest = next ? *next - 1 : std::ssize(uses) - 2;
  std::unordered_map<std::uint64_t, std::size_t> latest;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (!is_counted(row) || table[row][count] > highest || uses[table[row][count]] > 1) continue;
    std::size_t& last = latest.try_emplace(hash_of_cells(table, row, grouping), row).first->second;
    if (table[row][count] < table[last][count]) return Disorder{row, count, last};
    last = row;
  }
  return std::nullopt;
}

/// Whether the numbers ascend as text, like 1, 10, 2.
bool is_sorted_as_text(const Table& table, std::size_t count) {
  for (std::size_t row = 1; row < table.size(); ++row) {
    if (std::to_string(table[row][count]) < std::to_string(table[row - 1][count])) return false;
  }
  return true;
}

std::optional<Disorder> disorder_in(const Table& table, std::optional<Cell> next) {
  const std::optional<std::size_t> count = counting_column(table.schema());
  const std::optional<std::size_t> step = table.schema().step_column();
  if (table.size() < 2 || (!count && !step) || is_as_exported(table, count, step))
    return std::nullopt;
  // Moving a line is how a member is moved, so only the mark of a tool's sort counts there.
  if (count && !table.schema().entry_columns.empty() && !is_sorted_as_text(table, *count))
    return std::nullopt;
  const std::optional<Disorder> found = step ? shuffled_steps(table, count, *step) : std::nullopt;
  return found || !count ? found : shuffled_counts(table, *count, step, next);
}

}  // namespace

std::optional<Cell> next_row_number(const Table& table) {
  const std::optional<std::size_t> count = counting_column(table.schema());
  if (!count || table.empty()) return std::nullopt;
  Cell highest = 0;
  for (std::size_t row = 0, end = table.size(); row < end; ++row)
    highest = std::max(highest, table[row][*count]);
  return highest + 1;
}

bool shows_any_sort(const Schema& schema) {
  return counting_column(schema) && schema.entry_columns.empty();
}

void guard_against_sorted_rows(Imported& imported) {
  walk(imported.tree.root, [&](const Node& node, const Node*) {
    for (const Table& table : stored_tables(node.content)) {
      const auto text = imported.texts.find({node.entry, node.layer, table.schema().name});
      const std::optional<Disorder> found = disorder_in(table, text->second.next_number);
      if (!found) continue;
      const Problem where = imported.locate(node, {table.schema().name, found->row});
      imported.guards.push_back(guard::sorted_rows.raise_in(
          where.file, where.line, where.entry,
          fmt::format("{0} {1} comes after {0} {2}, as if the lines were sorted or shuffled, which "
                      "changes their meaning. Put them back{3}",
                      table.schema().columns[found->column].name, table[found->row][found->column],
                      table[found->earlier][found->column],
                      table.schema().entry_columns.empty() ? ", or number them afresh" : "")));
    }
  });
}

}  // namespace tor
