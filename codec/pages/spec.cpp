#include "codec/pages/spec.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/record.hpp"

namespace tor {
namespace {

std::vector<TableKind> common_kinds() {
  const auto list = [](std::string_view name, std::vector<std::string_view> columns,
                       std::vector<std::string_view> optional = {}) {
    return TableKind{{}, name, std::move(columns), std::move(optional), false, false, false};
  };
  return {
      {{}, "record", {"Offset", "Size", "Type", "Name"}, {}, true},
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

bool same_slot(const PageTable& a, const PageTable& b) {
  return a.page == b.page && a.kind.name == b.kind.name &&
         (!a.kind.per_heading || equal_any_case(a.heading, b.heading));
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

}  // namespace

Spec::Spec(const std::vector<PageText>& built_in, const std::vector<PageText>& outside,
           std::vector<TableKind> format_kinds) {
  for (TableKind& kind : common_kinds()) format_kinds.push_back(std::move(kind));
  for (const PageText& page : built_in) {
    pages_.push_back(page.name);
    for (PageTable& table : recognise(page, format_kinds)) tables_.push_back(std::move(table));
  }
  for (const PageText& page : outside) {
    if (std::ranges::find(pages_, page.name) == pages_.end()) continue;
    for (PageTable& table : recognise(page, format_kinds)) {
      table.outside = true;
      const auto replaced = std::ranges::find_if(
          tables_, [&](const PageTable& old) { return !old.outside && same_slot(old, table); });
      if (replaced == tables_.end()) {
        tables_.push_back(std::move(table));
      } else {
        *replaced = std::move(table);
      }
    }
  }
  check();
}

std::vector<PageTable> Spec::recognise(const PageText& page, const std::vector<TableKind>& kinds) {
  std::vector<PageTable> recognised;
  for (PageTable& table : parse_tables(page, warnings_)) {
    std::string nearly;
    for (const TableKind& kind : kinds) {
      if ((!kind.page.empty() && kind.page != page.name) || table.columns.empty() ||
          !equal_any_case(table.columns.front(), kind.columns.front())) {
        continue;
      }
      const auto missing =
          std::ranges::find_if(kind.columns, [&](auto c) { return !table.has(c); });
      if (missing == kind.columns.end()) {
        table.kind = kind;
        break;
      }
      nearly = fmt::format("{}:{}: passed over a table that is not a {} table, having no {} column",
                           table.file, table.line, kind.name, *missing);
    }
    if (table.kind.name.empty()) {
      if (!nearly.empty()) warnings_.push_back(nearly);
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

void Spec::check() {
  for (const PageTable& table : tables_) {
    if (table.kind.name == "record") check_record(table);
    if (table.kind.name == "locations") {
      for (Location& location : read_locations(table)) locations_.push_back(std::move(location));
    }
    if (table.kind.name == "builds" || table.kind.name == "published") {
      for (const PageRow& row : table.rows) {
        const auto hash = from_hex(table.cell(row, "SHA-256"));
        if (!hash || hash->size() != 32) table.fail(row, "SHA-256: expected 64 hex digits");
      }
    }
    if (table.kind.makes_claims) {
      for (Claim& claim : read_claims(table, warnings_)) claims_.push_back(std::move(claim));
    }
  }
  check_evidence(tables_, claims_, warnings_);
}

std::vector<const PageTable*> Spec::tables(std::string_view page, std::string_view kind) const {
  std::vector<const PageTable*> found;
  for (const PageTable& table : tables_) {
    if ((page.empty() || table.page == page) && table.kind.name == kind) found.push_back(&table);
  }
  return found;
}

const PageTable* Spec::find(std::string_view page, std::string_view kind,
                            std::string_view heading) const {
  for (const PageTable* table : tables(page, kind)) {
    if (heading.empty() || equal_any_case(table->heading, heading)) return table;
  }
  return nullptr;
}

const PageTable& Spec::table(std::string_view page, std::string_view kind,
                             std::string_view heading) const {
  const PageTable* found = find(page, kind, heading);
  if (found == nullptr) {
    throw PageError(fmt::format("docs/formats/{}.md", page), 1,
                    fmt::format("the {} table {} is missing", kind, heading));
  }
  return *found;
}

std::vector<Placed> Spec::required_in(std::string_view path) const {
  std::vector<Placed> placed;
  for (const Location& location : locations_) {
    if (!location.required || !path_ends_with(path, location.path)) continue;
    for (const std::string& entry : location.entries) {
      if (std::ranges::find(placed, entry, &Placed::entry) == placed.end()) {
        placed.push_back({&location, entry});
      }
    }
  }
  return placed;
}

std::string Spec::codec_tables(std::string_view page) const {
  std::string text;
  for (const PageTable& table : tables_) {
    if (table.page != page || !table.kind.drives_codec) continue;
    text += (text.empty() ? "" : "\n") + canonical_text(table, false);
  }
  return text;
}

std::string canonical_text(const PageTable& table, bool with_evidence) {
  std::vector<std::string_view> columns = table.kind.columns;
  std::vector<std::string_view> optional = table.kind.optional_columns;
  if (with_evidence) optional.insert(optional.end(), {"Confidence", "Build"});
  for (const std::string_view column : optional) {
    if (table.has(column) && std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  const auto line = [&](const auto& cell_of) {
    std::string text = "|";
    for (const std::string_view column : columns) text += fmt::format(" {} |", cell_of(column));
    return text + '\n';
  };
  std::string text = fmt::format(
      "## {}\n\n", table.kind.per_heading ? markdown_text(table.heading) : table.kind.name);
  if (with_evidence && !table.build.empty()) text += fmt::format("Build: `{}`\n\n", table.build);
  text += line([](std::string_view column) { return column; });
  text += line([](std::string_view) { return "---"; });
  for (const PageRow& row : table.rows) {
    text += line([&](std::string_view column) { return markdown_text(table.cell(row, column)); });
  }
  return text;
}

}  // namespace tor
