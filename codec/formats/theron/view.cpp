#include "codec/base/text.hpp"
#include "codec/formats/theron/theron.hpp"

namespace tor::theron {
namespace {

/// A string for each y. A tile that was not read stays blank.
using Grid = std::vector<std::string>;

void draw(const Grid& grid, std::vector<std::string>& lines) {
  std::string ruler = "   ";
  for (std::size_t x = 0; x < grid.front().size(); ++x) ruler += fmt::format(" {}", x % 10);
  lines.push_back(std::move(ruler));
  for (std::size_t y = 0; y < grid.size(); ++y) {
    std::string& line = lines.emplace_back(fmt::format("{:3}", y));
    for (const char symbol : grid[y]) line.append({' ', symbol});
  }
}

}  // namespace

std::vector<std::string> Theron::view(const Surroundings& around) const {
  const Table* maps = around.node.content.find(tables_.maps->name);
  const Table* tiles = around.node.content.find(tables_.tiles->name);
  if (maps == nullptr || tiles == nullptr || tiles->empty()) return {};

  std::map<std::pair<Cell, Cell>, Grid> grids;
  for (std::size_t row = 0; row < maps->size(); ++row) {
    const ConstRow map = (*maps)[row];
    grids[{map[column::dungeon], map[column::map]}].assign(map[column::height],
                                                           std::string(map[column::width], ' '));
  }
  for (std::size_t row = 0; row < tiles->size(); ++row) {
    const ConstRow tile = (*tiles)[row];
    const auto symbol = layout_.family_symbols.find(tile[tables_.family_column()]);
    grids.at({tile[column::dungeon], tile[column::map]}).at(tile[column::y]).at(tile[column::x]) =
        symbol == layout_.family_symbols.end() ? '?' : symbol->second;
  }

  std::vector<std::string> legend;
  legend.reserve(layout_.family_symbols.size());
  for (const auto& [family, symbol] : layout_.family_symbols) {
    legend.push_back(fmt::format("{} {}", symbol, *layout_.family_names->name_of(family)));
  }
  std::vector<std::string> lines{join(legend, "  ")};
  for (const auto& [key, grid] : grids) {
    if (grid.empty() || trim(grid.front()).empty()) continue;
    lines.emplace_back();
    lines.push_back(fmt::format("{} map {}: {} x {}", *layout_.dungeon_names->name_of(key.first),
                                key.second, grid.front().size(), grid.size()));
    draw(grid, lines);
  }
  return lines;
}

}  // namespace tor::theron
