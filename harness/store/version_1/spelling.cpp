#include "harness/store/version_1/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::version_1 {
namespace {

/// `u8[n] if f` becomes `u8[(n) + 0] if (f) or 0`, which means the same but equals no other cell.
std::string set_apart(std::string_view type) {
  const std::size_t open = type.find('[');
  const std::size_t close = type.find(']');
  const bool is_numbers = type.size() > 1 && type[1] >= '0' && type[1] <= '9' && open < close;
  if (!is_numbers || close == type.npos) return std::string(type);
  const std::string_view count = type.substr(open + 1, close - open - 1);
  std::string rest(type.substr(close + 1));
  if (const std::size_t word = lower(rest).find("if"); word != rest.npos)
    rest = fmt::format("{} if ({}) or 0", rest.substr(0, word), rest.substr(word + 2));
  return fmt::format("{}[{}]{}", type.substr(0, open),
                     count.empty() ? "" : fmt::format("({}) + 0", count), rest);
}

/// Such a table is named after its page and its field, with a record between them if need be.
PageTable with_own_tables(PageTable record, const std::set<std::string>& tables) {
  const auto type = std::ranges::find_if(
      record.columns, [](const std::string& column) { return equal_any_case(column, "Type"); });
  for (PageRow& row : record.rows) {
    const std::string ending = '_' + lower(record.cell(row, "Name"));
    const bool had_table = std::ranges::any_of(
        tables, [&](const std::string& table) { return table.ends_with(ending); });
    std::string& cell = row.cells.at(type - record.columns.begin());
    if (had_table) cell = set_apart(cell);
  }
  return record;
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
