#include "harness/sql/catalog.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/model/model.hpp"
#include "harness/support/escape.hpp"

namespace tor::sql {
namespace {

std::string quoted_with(char mark, std::string_view text) {
  std::string quoted(1, mark);
  for (const char letter : text) quoted.append(letter == mark ? 2 : 1, letter);
  return quoted + mark;
}

/// From the format's page table that has a row for each of the names.
std::map<std::string, Confidence> grades_of(const Names& names, const Format& format,
                                            const Spec& spec) {
  std::map<const PageTable*, std::map<std::string, Confidence>> by_table;
  for (const Claim& claim : spec.claims()) {
    const std::string& page = claim.table->page;
    if (page != format.name() && std::ranges::count(format.info().other_pages, page) == 0) continue;
    if (!names.number_of(claim.name)) continue;
    auto& grades = by_table[claim.table];
    grades.emplace(claim.name, claim.confidence);
    if (grades.size() == names.by_number().size()) return grades;
  }
  return {};
}

}  // namespace

std::vector<RowColumn> columns_of(const Schema& schema) {
  std::vector<RowColumn> columns;
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    const Column& column = schema.columns[at];
    columns.push_back({column.name, at});
    if (column.type != Type::name || column.names->sql_column.empty()) continue;
    std::string name = column.names->sql_column;
    // "number" alone would not say of what.
    if (name == "number" || schema.find(name) ||
        std::ranges::count(columns, name, &RowColumn::name) > 0) {
      name = column.name + '_' + name;
    }
    columns.push_back({name, at, true});
  }
  // A page may name a field as it likes, but SQL needs names that differ in more than letter case.
  std::set<std::string> taken{"file", "entry", "_rowid_"};
  for (RowColumn& column : columns) {
    while (!taken.insert(lower(column.name)).second) column.name += '_';
  }
  return columns;
}

Catalog::Catalog(const Registry& registry, std::string_view sql) {
  const std::string text = lower(sql);
  const auto has = [&](std::string_view word) { return text.find(word) != text.npos; };
  for (const auto& format : registry.formats()) {
    // The name of each of a page's tables starts with the page's own. SQLite can list them all.
    if (!format->is_deferred() || has(layout::model::snake_case(format->name())) ||
        has("sqlite_") || has("pragma_"))
      formats.push_back(format.get());
  }
  registry.compile(formats);
  std::set<std::string> listed;
  for (const Format* format : formats) {
    for (const Schema& schema : format->schemas()) {
      schemas.push_back(&schema);
      for (const Column& column : schema.columns) {
        const Names* names = column.names.get();
        if (names == nullptr || names->sql_table.empty()) continue;
        if (!listed.insert(names->sql_table).second) continue;
        name_tables.push_back({names, grades_of(*names, *format, registry.spec())});
      }
    }
  }
}

std::string quote_name(std::string_view name) {
  return quoted_with('"', name);
}

std::string quote_text(std::string_view text) {
  return quoted_with('\'', text);
}

std::string name_in_sql(std::string_view path) {
  return is_utf8(path) ? std::string(path) : escape_controls(path);
}

}  // namespace tor::sql
