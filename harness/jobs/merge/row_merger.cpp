#include "harness/jobs/merge/row_merger.hpp"

#include <fmt/core.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor::merging {

RowMerger::RowMerger(std::vector<const Table*> tables, const MergeRules& rules,
                     std::vector<std::size_t> key)
    : tables_(std::move(tables)), element_sizes_(rules.element_sizes), key_(std::move(key)) {
  const std::vector<Column>& columns = schema().columns;
  std::vector<std::size_t> leaders(columns.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  for (const std::vector<std::size_t>& tied : rules.tied) {
    for (const std::size_t column : tied)
      std::ranges::replace(leaders, std::size_t{leaders[column]},
                           std::size_t{leaders[tied.front()]});
  }
  std::map<std::size_t, std::vector<std::size_t>> by_leader;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (columns[column].role != Role::data) continue;
    data_.push_back(column);
    by_leader[leaders[column]].push_back(column);
    if (std::ranges::count(key_, column) > 0) label_.push_back(column);
  }
  for (auto& [leader, tied] : by_leader) cells_.push_back(std::move(tied));
  if (label_.empty() && !data_.empty()) label_ = {data_.front()};
  std::ranges::set_difference(data_, label_, std::back_inserter(body_));
}

std::uint64_t RowMerger::hash_of(const std::vector<std::size_t>& columns, std::size_t version,
                                 std::size_t row) const {
  std::uint64_t hash = 0;
  for (const std::size_t column : columns)
    hash = mix_hash(hash, cell_hash(table(version), row, column));
  return hash;
}

Item RowMerger::item(std::size_t version, std::size_t first, std::size_t count,
                     std::uint64_t below) const {
  Item made{.key = hash_of(label_, version, first), .body = below};
  for (std::size_t row = first; row < first + count; ++row)
    made.body = mix_hash(made.body, hash_of(body_, version, row));
  // The key is mixed once more, or it could cancel a body that has the same numbers.
  made.content = mix_hash(mix_hash(made.key, 1), made.body);
  if (!label_.empty())
    made.rank = table(version)[first].get(label_.back()).value_or(std::numeric_limits<Cell>::min());
  return made;
}

std::string RowMerger::name(std::size_t version, std::size_t row, std::size_t number) const {
  std::vector<std::string> words;
  if (schema().file != "rows" && !schema().nested) words.push_back(schema().name);
  for (const std::size_t column : key_) {
    const Column& key = schema().columns[column];
    const std::string value = excerpt(table(version).show(row, column), 200);
    words.push_back(key.type == Type::name || key.type == Type::text ? value
                                                                     : key.name + ' ' + value);
  }
  if (schema().single || (!key_.empty() && !schema().nested)) return join(words, " ");
  if (!key_.empty()) return schema().unit + ' ' + join(words, " ");
  words.push_back(fmt::format("{} {}", schema().unit, number));
  if (schema().nested && !label_.empty() && schema().columns[label_[0]].type == Type::text)
    words.push_back(fmt::format("({})", excerpt(show_cells(table(version), row, label_), 60)));
  return join(words, " ");
}

std::string RowMerger::content(std::size_t version, std::size_t first, std::size_t count) const {
  constexpr std::size_t most = 8;
  std::vector<std::string> rows;
  for (std::size_t row = first; row < first + std::min(count, most); ++row)
    rows.push_back(show_cells(table(version), row, key_.empty() ? data_ : body_));
  if (count > most) rows.push_back(fmt::format("and {} more", count - most));
  return join(rows, "; ");
}

std::vector<std::size_t> RowMerger::differing(const std::vector<std::size_t>& columns,
                                              std::size_t base_row, std::size_t version,
                                              std::size_t row) const {
  std::vector<std::size_t> found;
  for (const std::size_t column : columns) {
    if (cell_hash(table(0), base_row, column) != cell_hash(table(version), row, column))
      found.push_back(column);
  }
  return found;
}

std::string RowMerger::edit(std::size_t base_row, std::size_t version, std::size_t row) const {
  std::vector<std::string> cells;
  for (const std::size_t column : differing(data_, base_row, version, row)) {
    cells.push_back(fmt::format("{}: {}", schema().columns[column].name,
                                show_transition(table(0), base_row, table(version), row, column)));
  }
  return cells.empty() ? "changes what it holds" : excerpt(join(cells, ", "), 600);
}

bool RowMerger::edits_only(const std::vector<std::size_t>& columns, std::size_t base_row,
                           std::size_t version, std::size_t row) const {
  return std::ranges::all_of(differing(data_, base_row, version, row), [&](std::size_t column) {
    return std::ranges::count(columns, column) > 0;
  });
}

std::optional<Cell> RowMerger::cell_for(Table& out, std::size_t version, std::size_t row,
                                        std::size_t column) const {
  const std::optional<Cell> cell = table(version)[row].get(column);
  if (!cell || !schema().columns[column].in_heap()) return cell;
  return out.borrow(table(version).bytes(*cell));
}

void RowMerger::copy(std::size_t version, std::size_t row, Table& out) const {
  const MutableRow cells = out.add_row();
  for (std::size_t column = 0; column < schema().columns.size(); ++column)
    cells[column] = cell_for(out, version, row, column);
}

void RowMerger::merge(Slot rows, std::size_t frame, const Court& court,
                      const std::function<std::string()>& place, Table& out) const {
  std::size_t source = none;
  bool contested = false;
  std::uint64_t before = 0;
  for (std::size_t version = 0; version < rows.size(); ++version) {
    if (rows[version] == none) continue;
    const std::uint64_t hash = hash_of(data_, version, rows[version]);
    if (version == 0) before = hash;
    if (version > 0 && rows[0] != none && hash == before) continue;
    contested = contested || (source != none && source != 0);
    source = version;
  }
  copy(source, rows[source], out);
  const MutableRow cells = out[out.size() - 1];
  for (std::size_t column = 0; column < schema().columns.size(); ++column) {
    const Role role = schema().columns[column].role;
    if (role == Role::data) continue;
    if (rows[frame] != none) {
      cells[column] = cell_for(out, frame, rows[frame], column);
    } else if (role == Role::position) {
      cells[column] = std::nullopt;
    }
  }
  if (!contested || rows[0] == none) return;
  for (const std::vector<std::size_t>& columns : cells_)
    merge_cells(columns, rows, court, place, out);
}

void RowMerger::merge_cells(std::vector<std::size_t> columns, Slot rows, const Court& court,
                            const std::function<std::string()>& place, Table& out) const {
  std::erase_if(
      columns, [&](std::size_t column) { return merge_elements(column, rows, court, place, out); });
  const std::uint64_t before = hash_of(columns, 0, rows[0]);
  std::vector<Claim> claims;
  for (std::size_t version = 1; version < rows.size(); ++version) {
    const std::uint64_t hash =
        rows[version] == none ? before : hash_of(columns, version, rows[version]);
    if (hash != before) claims.push_back({version, hash});
  }
  const auto deed = [&](std::size_t version) {
    std::vector<std::string> words;
    for (const std::size_t column : differing(columns, rows[0], version, rows[version])) {
      words.push_back((columns.size() > 1 ? schema().columns[column].name + ": " : "") +
                      show_transition(table(0), rows[0], table(version), rows[version], column));
    }
    return join(words, ", ");
  };
  const std::size_t source =
      court
          .decide(claims,
                  [&] {
                    if (columns.size() > 1)
                      return Dispute{place(), "", "cells that go together are changed differently",
                                     deed};
                    return Dispute{place(), schema().columns[columns[0]].name,
                                   "changed differently", deed};
                  })
          .version;
  for (const std::size_t column : columns)
    out[out.size() - 1][column] = cell_for(out, source, rows[source], column);
}

/// False if the column is not such an array, or its length changed.
bool RowMerger::merge_elements(std::size_t column, Slot rows, const Court& court,
                               const std::function<std::string()>& place, Table& out) const {
  const auto size = element_sizes_.find(column);
  if (size == element_sizes_.end()) return false;
  const auto bytes_of = [&](std::size_t version) {
    const std::size_t from = rows[version] == none ? 0 : version;
    return table(from).bytes(table(from)[rows[from]][column]);
  };
  const ByteSpan before = bytes_of(0);
  for (std::size_t version = 0; version < rows.size(); ++version) {
    if (bytes_of(version).empty() || bytes_of(version).size() != before.size()) return false;
  }
  Bytes merged;
  for (std::size_t at = 0; at < before.size(); at += size->second) {
    const auto element = [&](std::size_t version) {
      return bytes_of(version).subspan(at, std::min(size->second, before.size() - at));
    };
    std::vector<Claim> claims;
    for (std::size_t version = 1; version < rows.size(); ++version) {
      if (!same_bytes(element(version), element(0)))
        claims.push_back({version, std::hash<std::string_view>()(as_text(element(version)))});
    }
    const auto deed = [&](std::size_t version) {
      return fmt::format("{} -> {}", show_bytes(element(0)), show_bytes(element(version)));
    };
    const Claim standing = court.decide(claims, [&] {
      return Dispute{place(),
                     fmt::format("{}[{}]", schema().columns[column].name, at / size->second),
                     "changed differently", deed};
    });
    merged.append(element(standing.version));
  }
  out[out.size() - 1][column] = out.store(merged);
  return true;
}

}  // namespace tor::merging
