#include "codec/pages/location.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {
namespace {

/// Reads "#7, #11-#19, #0#3", or "file".
std::vector<std::string> read_entries(const PageTable& table, const PageRow& row) {
  constexpr std::uint64_t longest_run = 1000;
  std::vector<std::string> entries;
  const auto fail = [&] {
    table.fail(row, fmt::format("Entries: expected \"file\" or a list like \"#7, #11-#19\", found "
                                "\"{}\"",
                                table.cell(row, "Entries")));
  };
  for (const std::string_view item : split(table.cell(row, "Entries"), ',')) {
    if (item == "file") {
      entries.emplace_back();
      continue;
    }
    const std::size_t dash = item.find('-');
    std::string outer;
    std::optional<std::uint64_t> first;
    for (const std::string_view index : split(item.substr(0, dash), '#')) {
      if (first) outer += fmt::format("#{}", *first);
      first = parse_number(index);
      if (!first) fail();
    }
    const auto last = dash == item.npos ? first : parse_number(item.substr(item.rfind('#') + 1));
    if (!item.starts_with('#') || !first || !last || *last < *first ||
        *last - *first > longest_run) {
      fail();
    }
    for (std::uint64_t step = 0; step <= *last - *first; ++step) {
      entries.push_back(fmt::format("{}#{}", outer, *first + step));
    }
  }
  if (entries.empty()) fail();
  return entries;
}

}  // namespace

std::vector<Location> read_locations(const PageTable& table) {
  std::vector<Location> locations;
  for (const PageRow& row : table.rows) {
    Location location{&table, &row, table.page, std::string(table.cell(row, "Path")),
                      read_entries(table, row)};
    if (location.path.empty()) table.fail(row, "Path: expected a path, found nothing");
    for (const std::string_view layer : split(table.cell(row, "Layers"), ',')) {
      location.layers.push_back(lower(layer));
    }
    location.required = !equal_any_case(table.cell(row, "Required"), "no");
    locations.push_back(std::move(location));
  }
  return locations;
}

}  // namespace tor
