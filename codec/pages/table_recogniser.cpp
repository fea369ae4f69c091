#include "codec/pages/table_recogniser.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {
namespace {

std::vector<TableKind> common_kinds() {
  const auto list = [](std::string_view name, std::vector<std::string_view> columns,
                       std::vector<std::string_view> optional = {}) {
    return TableKind{{}, name, std::move(columns), std::move(optional), false, false, false};
  };
  return {
      {{}, "record", {"Offset", "Size", "Type", "Name"}, {"Value", "Rule"}, true},
      {{}, "cases", {"Case", "Type"}, {"Rule"}, true},
      {{}, "names", {"Number", "Name"}, {}, true},
      {{}, "alphabet", {"Bytes", "Text"}, {"Arguments", "Role"}, true},
      {{}, "claims", {"Claim", "Confidence"}, {}, false, true, false},
      list("rules", {"Rule"}),
      list("locations", {"Path", "Entries"}, {"Layers", "Required"}),
      list("facts", {"Fact", "Query"}, {"Tested on", "Applies to"}),
      list("builds", {"Build", "SHA-256"}, {"Role"}),
      list("published", {"Real entry", "Bytes", "SHA-256"}),
      list("superseded", {"Superseded", "Replacement"}),
      list("gates", {"Gate"}),
  };
}

/// Adds the rows of `more`, whose columns may be other ones or in another order.
void append_rows(PageTable& table, const PageTable& more) {
  for (const std::string& column : more.columns) {
    if (!table.has(column)) table.columns.push_back(column);
  }
  if (more.build != table.build && !table.build.empty()) {
    // The joined table has no one build, so each row keeps its own.
    const PageTable earlier = table;
    table.rows.clear();
    table.build.clear();
    append_rows(table, earlier);
  }
  if (more.build != table.build && !table.has("Build")) table.columns.emplace_back("Build");
  for (const PageRow& row : more.rows) {
    PageRow& added = table.rows.emplace_back(PageRow{row.line});
    for (const std::string& column : table.columns) {
      const bool inherited = equal_any_case(column, "Build") && !more.has(column);
      added.cells.emplace_back(inherited ? more.build : more.cell(row, column));
    }
  }
}

/// Gives the table its kind, if it has one. If not, says what it lacks to be of the kind that its
/// first column suggests.
std::string find_kind(PageTable& table, const std::vector<TableKind>& kinds) {
  std::string nearly;
  for (const TableKind& kind : kinds) {
    if ((!kind.page.empty() && kind.page != table.page) || table.columns.empty() ||
        !equal_any_case(table.columns.front(), kind.columns.front())) {
      continue;
    }
    const auto missing = std::ranges::find_if(kind.columns, [&](auto c) { return !table.has(c); });
    if (missing == kind.columns.end()) {
      table.kind = kind;
      return {};
    }
    nearly = fmt::format("that is not a {} table, having no {} column", kind.name, *missing);
  }
  return nearly;
}

/// Whether a Type cell has this word, as in `Thing[4]` or `substream wad.Thing`.
bool names_in_type(const PageTable& table, const std::string& word) {
  const auto is_letter = [](char one) { return is_identifier(std::string{'a', one}); };
  return std::ranges::any_of(table.rows, [&](const PageRow& row) {
    const std::string type = ' ' + lower(table.cell(row, "Type")) + ' ';
    for (std::size_t at = 0; (at = type.find(' ' + word, at)) != type.npos; ++at) {
      if (word.ends_with('.') || !is_letter(type[at + word.size() + 1])) return true;
    }
    return false;
  });
}

/// What a table of no kind may have been meant to replace, by its heading or its other columns.
const PageTable* likely_original(const PageTable& table, const std::list<PageTable>& built_in) {
  const PageTable* alike = nullptr;
  for (const PageTable& old : built_in) {
    if (old.page != table.page || old.outside) continue;
    const bool has_the_rest =
        old.kind.columns.size() > 1 &&
        std::ranges::all_of(std::span(old.kind.columns).subspan(1),
                            [&](std::string_view column) { return table.has(column); });
    if (equal_any_case(old.heading, table.heading)) {
      if (has_the_rest) return &old;
      alike = &old;
    } else if (has_the_rest && alike == nullptr && !old.kind.per_heading) {
      alike = &old;
    }
  }
  return alike;
}

}  // namespace

bool same_slot(const PageTable& a, const PageTable& b) {
  return a.page == b.page && a.kind.name == b.kind.name &&
         (!a.kind.per_heading || equal_any_case(a.heading, b.heading));
}

TableRecogniser::TableRecogniser(std::vector<TableKind> format_kinds,
                                 const std::vector<PageText>& outside,
                                 const std::vector<std::string_view>& coded)
    : kinds_(std::move(format_kinds)), outside_(outside), coded_(coded) {
  std::ranges::move(common_kinds(), std::back_inserter(kinds_));
}

bool TableRecogniser::is_record_in_use(const PageTable& table,
                                       const std::vector<PageTable>& of_its_page) {
  if (!is_short_record(table) || std::ranges::count(coded_, table.page) > 0) return false;
  const auto named_in = [](const std::vector<PageTable>& tables, const std::string& word) {
    return std::ranges::any_of(
        tables, [&](const PageTable& one) { return names_in_type(one, lower(word)); });
  };
  if (table.has("Value") || named_in(of_its_page, table.heading)) return true;
  // This is rare, so the other pages are only now read for it.
  for (std::vector<std::string> unused; pages_parsed_ < outside_.size(); ++pages_parsed_)
    std::ranges::move(parse_tables(outside_[pages_parsed_], unused),
                      std::back_inserter(outside_tables_));
  return named_in(outside_tables_, table.page + '.' + table.heading);
}

std::vector<PageTable> TableRecogniser::read(const PageText& page,
                                             std::vector<std::string>& warnings,
                                             std::vector<PageTable>& unknown) {
  std::vector<PageTable> recognised;
  std::vector<PageTable> tables = parse_tables(page, warnings);
  for (PageTable& table : tables) {
    if (is_record_in_use(table, tables))
      table.kind = *std::ranges::find(kinds_, "record", &TableKind::name);
  }
  for (PageTable& table : tables) {
    if (const std::string nearly = table.kind.name.empty() ? find_kind(table, kinds_) : "";
        !nearly.empty()) {
      warnings.push_back(
          fmt::format("{}:{}: passed over a table {}", table.file, table.line, nearly));
      continue;
    }
    if (table.kind.name.empty()) {
      unknown.push_back(std::move(table));
      continue;
    }
    const auto earlier =
        std::ranges::find_if(recognised, [&](const auto& old) { return same_slot(old, table); });
    if (earlier != recognised.end() && !table.kind.per_heading) {
      append_rows(*earlier, table);
    } else {
      recognised.push_back(std::move(table));
    }
  }
  return recognised;
}

std::vector<PageTable> TableRecogniser::read_built_in(const PageText& page,
                                                      std::vector<std::string>& warnings) {
  return read(page, warnings, prose_);
}

std::vector<PageTable> TableRecogniser::read_outside(const PageText& page,
                                                     const std::list<PageTable>& built_in,

                                                     std::vector<std::string>& warnings) {
  std::vector<PageTable> unknown;
  std::vector<PageTable> recognised = read(page, warnings, unknown);
  for (const PageTable& table : unknown) {
    if (std::ranges::count(prose_, table.columns, &PageTable::columns) > 0) continue;
    const PageTable* original = likely_original(table, built_in);
    const auto replaces = [&](const PageTable& other) { return same_slot(*original, other); };
    if (original == nullptr && (table.columns.empty() || table.columns.front().empty())) continue;
    std::string& warning = warnings.emplace_back(
        fmt::format("{}:{}: passed over the table under \"{}\", as no kind has its columns ({})",
                    table.file, table.line, table.heading, join(table.columns, ", ")));
    if (original == nullptr) continue;
    warning += fmt::format(
        "; a {} table has {}{}", original->kind.name,
        join({original->kind.columns.begin(), original->kind.columns.end()}, ", "),
        std::ranges::any_of(recognised, replaces) ? "" : ", so the built-in one is used");
  }
  return recognised;
}

}  // namespace tor
