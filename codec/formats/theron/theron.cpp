#include "codec/formats/theron/theron.hpp"

#include "codec/core/probe.hpp"
#include "codec/formats/theron/edition.hpp"
#include "codec/formats/theron/strings.hpp"
#include "codec/layout/types/text_encodings.hpp"
#include "codec/pages/spec.hpp"

namespace tor::theron {
namespace {

/// In the page's encoding, which goes with its table of groups into an export.
Column item_name_column(const Spec& spec) {
  Column column = Column::text("name");
  const PageTable& groups = spec.table("theron", "groups");
  const auto given = groups.page_settings.find(setting::encoding);
  if (given == groups.page_settings.end()) return column;
  column.encoding = layout::find_text_encoding(given->second.value);
  if (!column.encoding || column.encoding->nul().size() != 1) {
    throw PageError(
        groups.file, given->second.line,
        fmt::format("Encoding: expected one like shift_jis, found \"{}\"", given->second.value));
  }
  return column;
}

}  // namespace

Bytes pointer_table(const std::vector<MapSize>& maps, std::uint64_t base) {
  Writer table;
  std::uint64_t address = base + 2 * maps.size();
  const auto point_past = [&](std::size_t size) {
    table.u16("pointer", address & 0xFFFF);
    address += size;
  };
  for (const MapSize& map : maps) point_past(2 * map.width);
  for (const MapSize& map : maps) {
    for (std::size_t x = 0; x < map.width; ++x) point_past(map.height);
  }
  return std::move(table.buffer());
}

Theron::Theron(const Spec& spec) : Format(theron::info()), layout_(spec) {
  const auto add = [&](const std::string& file, std::string unit, std::size_t key_columns,
                       std::vector<Column> columns) {
    std::vector<std::size_t> key;
    while (key.size() < key_columns) key.push_back(key.size());
    return &add_schema({"theron_" + file, file, std::move(columns), key, std::move(unit)});
  };
  const Column dungeon = Column::named("dungeon", layout_.dungeon_names);
  const Column map = Column::unsigned_bits("map", 8);
  const Column x = Column::unsigned_bits("x", 5);
  const Column y = Column::unsigned_bits("y", 5);

  std::vector<Column> dungeons{dungeon, Column::unsigned_bits("pointer_base", 16).or_null()};
  for (const Category& category : layout_.categories) {
    if (!category.record) dungeons.push_back(Column::unsigned_bits(category.name + "_count", 16));
  }
  tables_.dungeons = add("dungeons", "dungeon", 1, dungeons);

  std::vector<Column> maps = layout_.map_header.columns({dungeon, map});
  for (const std::size_t side : {column::width, column::height}) {
    maps[side].min = 1;
    maps[side].max = longest_side;
  }
  tables_.maps = add("maps", "map", 2, maps);
  tables_.columns =
      add("columns", "column", 3, {dungeon, map, x, Column::unsigned_bits("refs_before", 16)});

  std::vector<Column> tiles = layout_.tile.columns({dungeon, map, x, y});
  tiles.back().type = Type::name;
  tiles.back().names = layout_.family_names;
  tables_.tiles = add("tiles", "tile", 4, tiles);
  tables_.ground_refs =
      add("ground_refs", "reference", 4, layout_.ground_ref.columns({dungeon, map, x, y}));

  for (std::size_t number = 0; number < category_count; ++number) {
    const Category& category = layout_.categories.at(number);
    if (!category.record) continue;
    tables_.records.at(number) =
        add(category.name, "record", 2,
            category.record->columns({dungeon, Column::unsigned_bits("record", 10)}));
  }
  tables_.strings = add("strings", "string", 2, string_columns(dungeon));
  tables_.items = add("items", "item", 2,
                      {dungeon, Column::unsigned_bits("item", 10), Column::unsigned_bits("type", 8),
                       item_name_column(spec)});
}

Match Theron::recognise(const Candidate& candidate) const {
  return could_be_disc(layout_, candidate) ? Match::by_content : Match::no;
}

std::optional<Bytes> Theron::probe(Rule broken, const Node& node) const {
  const auto last_range = [&](std::string_view field) {
    return node.ranges.last([&](const Range& range) { return range.field == field; });
  };
  // The first dungeon's header is what shows the edition, so the other rules are tried in the last.
  const std::string& width = tables_.maps->columns[column::width].name;
  if (broken == rule::edition) return with_field(node, width, 0);
  const std::optional<Range> range =
      last_range(broken == rule::item_names     ? "item_name"
                 : broken == rule::record_count ? "record_counts"
                                                : std::string_view(width));
  if (!range) return std::nullopt;
  if (broken == rule::truncated) return cut_to(node, range->offset);
  if (broken == rule::dimension) return with_number(node, range->offset, 1, longest_side + 1);
  if (broken == rule::record_count) return with_number(node, range->offset, 2, most_records + 1);
  if (broken == rule::item_names) return with_number(node, range->offset + range->size - 1, 1, 'A');

  // Every map of the last dungeon at the largest size, if that is more than there is room for.
  const Dungeon& last = layout_.editions.at(node.content.settings.at("edition")).back();
  if (last.maps * longest_side * longest_side <= last.refs - last.tiles) return std::nullopt;
  Bytes bytes(node.consumed());
  std::fill_n(&bytes[range->offset + 1 - last.maps], 2 * last.maps, longest_side);
  return bytes;
}

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "theron",
      .rules = {rule::edition, rule::dimension, rule::record_count, rule::overflow,
                rule::item_names, rule::truncated},
      .truncated = rule::truncated,
      .tables = table_kinds(),
      .options = {{"edition",
                   "Read a Theron's Quest track that has no published hash as this edition",
                   {"us", "jp"}}},
      .load = load_format<Theron>};
  return info;
}

}  // namespace tor::theron
