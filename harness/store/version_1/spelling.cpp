#include "harness/store/version_1/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"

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

/// Such a table is named after its page and its field, with a record between them if need be.
PageTable with_own_tables(const PageTable& record, const std::set<std::string>& tables) {
  const auto set = [&](PageRow& row, std::string_view column, std::string text) {
    const auto at = std::ranges::find_if(
        record.columns, [&](const std::string& own) { return equal_any_case(own, column); });
    row.cells.at(at - record.columns.begin()) = std::move(text);
  };
  PageTable changed = record;
  changed.rows.clear();
  for (const PageRow& row : record.rows) {
    changed.rows.push_back(row);
    const std::string name(record.cell(row, "Name"));
    const bool had_table = std::ranges::any_of(
        tables, [&](const std::string& table) { return table.ends_with('_' + lower(name)); });
    if (!had_table || !is_array_of_numbers(record.cell(row, "Type"))) continue;
    set(changed.rows.back(), "Type", set_apart(record.cell(row, "Type")));
    // An array of a fixed length is columns, unless an expression counts it.
    PageRow& counter =
        changed.rows.emplace_back(PageRow{row.line, std::vector<std::string>(row.cells.size())});
    set(counter, "Type", fmt::format("nothing if count({})", name));
    set(counter, "Name", name + "_counted");
  }
  return changed;
}

}  // namespace

std::vector<PageText> pages_with_own_tables(const Registry& registry,
                                            const std::vector<PageText>& pages,
                                            std::set<std::string> tables) {
  for (const auto& format : registry.formats()) {
    for (const Schema& schema : format->schemas()) tables.erase(schema.name);
  }
  if (tables.empty()) return {};
  std::vector<PageText> changed = pages;
  for (PageText& page : changed) {
    page.text = registry.spec().codec_tables(page.name);
    for (const PageTable* record : registry.spec().tables(page.name, "record")) {
      const std::string before = canonical_text(*record, false);
      if (const std::size_t at = page.text.find(before); at != std::string::npos)
        page.text.replace(at, before.size(),
                          canonical_text(with_own_tables(*record, tables), false));
    }
  }
  return changed;
}

}  // namespace tor::version_1
