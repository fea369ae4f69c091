#include "harness/store/version_1/spelling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/pages/table_text.hpp"

namespace tor::version_1 {
namespace {

bool is_array_of_numbers(std::string_view type) {
  return type.size() > 1 && type[1] >= '0' && type[1] <= '9' && type.find('[') < type.find(']') &&
         type.find(']') != type.npos;
}

/// `u8[n] if f` becomes `u8[(n) + 0] if (f) or 0`, which means the same but equals no other cell.
std::string set_apart(std::string_view type) {
  const std::size_t open = type.find('[');
  const std::size_t close = type.find(']');
  const std::string_view count = type.substr(open + 1, close - open - 1);
  std::string rest(type.substr(close + 1));
  if (const std::size_t word = lower(rest).find("if"); word != rest.npos)
    rest = fmt::format("{} if ({}) or 0", rest.substr(0, word), rest.substr(word + 2));
  return fmt::format("{}[{}]{}", type.substr(0, open),
                     count.empty() ? "" : fmt::format("({}) + 0", count), rest);
}

void set_cell(const PageTable& table, PageRow& row, std::string_view column, std::string text) {
  const auto at = std::ranges::find_if(
      table.columns, [&](const std::string& own) { return equal_any_case(own, column); });
  row.cells.at(at - table.columns.begin()) = std::move(text);
}

/// Where the brackets of `char[8]` or `char[2 * 0x10]` end. Text whose length is a field's, or its
/// Size, has kept its meaning.
std::optional<std::size_t> end_of_filled_text(std::string_view type) {
  const std::size_t open = type.find('[');
  const std::size_t close = type.find(']');
  if (open > close || close == type.npos || !equal_any_case(trim(type.substr(0, open)), "char"))
    return std::nullopt;
  const std::string_view length = type.substr(open + 1, close - open - 1);
  bool in_number = false;
  for (const char letter : length) {
    if (!in_number && is_identifier({&letter, 1})) return std::nullopt;
    in_number = is_identifier(std::string{'_', letter});
  }
  return trim(length).empty() ? std::nullopt : std::optional(close + 1);
}

PageTable with_inner_nuls(PageTable table) {
  for (PageRow& row : table.rows) {
    std::string type(table.cell(row, "Type"));
    if (const std::optional<std::size_t> end = end_of_filled_text(type))
      set_cell(table, row, "Type", type.insert(*end, " with 00 "));
  }
  return table;
}

/// Such a codec reads `char[8]` as it did.
bool has_own_code(std::string_view page) {
  return std::ranges::any_of(built_in_formats(), [&](const FormatInfo* format) {
    return format->name == page || std::ranges::count(format->other_pages, page) > 0;
  });
}

/// Such a table is named after its page and its field, with a record between them if need be.
PageTable with_own_tables(const PageTable& record, const std::set<std::string>& tables) {
  PageTable changed = record;
  changed.rows.clear();
  for (const PageRow& row : record.rows) {
    changed.rows.push_back(row);
    const std::string name(record.cell(row, "Name"));
    const bool had_table = std::ranges::any_of(
        tables, [&](const std::string& table) { return table.ends_with('_' + lower(name)); });
    if (!had_table || !is_array_of_numbers(record.cell(row, "Type"))) continue;
    set_cell(record, changed.rows.back(), "Type", set_apart(record.cell(row, "Type")));
    // An array of a fixed length is columns, unless an expression counts it.
    PageRow& counter =
        changed.rows.emplace_back(PageRow{row.line, std::vector<std::string>(row.cells.size())});
    set_cell(record, counter, "Type", fmt::format("nothing if count({})", name));
    set_cell(record, counter, "Name", name + "_counted");
  }
  return changed;
}

}  // namespace

std::vector<PageText> converted_pages(const Registry& registry, const std::vector<PageText>& pages,
                                      std::set<std::string> tables) {
  for (const auto& format : registry.formats()) {
    for (const Schema& schema : format->schemas()) tables.erase(schema.name);
  }
  std::vector<PageText> changed = pages;
  bool differs = false;
  for (PageText& page : changed) {
    page.text = registry.spec().codec_tables(page.name);
    if (has_own_code(page.name)) continue;
    for (const PageTable& table : registry.spec().tables()) {
      if (table.page != page.name || !is_layout_table(table)) continue;
      const std::string before = canonical_text(table, false);
      const std::string after = canonical_text(
          with_inner_nuls(table.kind.name == "record" ? with_own_tables(table, tables) : table),
          false);
      if (const std::size_t at = page.text.find(before);
          at != std::string::npos && after != before) {
        page.text.replace(at, before.size(), after);
        differs = true;
      }
    }
  }
  return differs ? changed : std::vector<PageText>();
}

}  // namespace tor::version_1
