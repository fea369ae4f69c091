#include "codec/pages/table_text.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/pages/settings.hpp"

namespace tor {

std::string codec_text(const std::vector<const PageTable*>& tables) {
  const bool any_big = std::ranges::any_of(tables, &PageTable::big_endian);
  std::string text;
  for (const PageTable* table : tables) {
    if (!text.empty()) text += '\n';
    // The tables of a C++ codec may come from two files, each with a byte order of its own.
    if (any_big && !table->big_endian && !table->page_settings.contains(setting::byte_order))
      text += "Byte order: little\n\n";
    text += canonical_text(*table, false);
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
  text += settings_text(table);
  if (table.padded_to != 0) text += fmt::format("Padded in packs to: {}\n\n", table.padded_to);
  text += line([](std::string_view column) { return column; });
  text += line([](std::string_view) { return "---"; });
  for (const PageRow& row : table.rows) {
    text += line([&](std::string_view column) { return markdown_text(table.cell(row, column)); });
  }
  return text;
}

}  // namespace tor
