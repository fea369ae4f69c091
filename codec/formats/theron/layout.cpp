#include "codec/formats/theron/layout.hpp"

#include <set>

#include "codec/base/text.hpp"

namespace tor::theron {
namespace {

constexpr std::uint64_t farthest = 16 << 20;
constexpr std::size_t counts_position = 9;

[[noreturn]] void fail_table(const PageTable& table, const std::string& message) {
  throw PageError(table.file, table.line, message);
}

/// The row's name, which is added to `names` under the row's place in its table.
std::string numbered_name(const PageTable& table, const PageRow& row, std::string_view column,
                          Names& names) {
  const std::size_t place = names.by_number().size();
  if (const std::uint64_t number = table.number(row, column, 63); number != place) {
    table.fail(row, fmt::format("{}: expected {}, found {}", column, place, number));
  }
  std::string name = table.identifier(row, "Name");
  if (!names.add(static_cast<Cell>(place), name)) {
    table.fail(row, fmt::format("the name \"{}\" is repeated", name));
  }
  return name;
}

std::vector<Dungeon> read_dungeons(const PageTable& table, Names& names) {
  std::vector<Dungeon> dungeons;
  for (const PageRow& row : table.rows) {
    dungeons.push_back({.name = numbered_name(table, row, "Group", names),
                        .maps = table.number(row, "Maps", 64),
                        .split = table.number(row, "Split", category_count),
                        .items = table.number(row, "Items", 1024),
                        .group_row = &row});
    if (dungeons.back().maps == 0) table.fail(row, "Maps: expected at least 1, found 0");
  }
  if (dungeons.empty()) fail_table(table, "the table lists no group");
  return dungeons;
}

/// Fills in the offsets, and returns where the dungeon's fixed parts end.
std::size_t read_offsets(const PageTable& table, const PageRow& row, std::size_t least,
                         Dungeon& dungeon) {
  const auto next = [&](std::string_view column, std::size_t size = 0) {
    const std::size_t offset = table.number(row, column, farthest);
    if (offset < least) {
      table.fail(row, fmt::format("{}: expected at least {:#x}, where the part before ends, found "
                                  "{:#x}",
                                  column, least, offset));
    }
    least = offset + size;
    return offset;
  };
  dungeon.offsets_row = &row;
  dungeon.name_bytes = table.number(row, "Name bytes", 0xFFFF);
  dungeon.item_types = next("Item types", dungeon.items + item_gap_size + dungeon.name_bytes);
  dungeon.header = next("Header");
  dungeon.tiles = next("Tiles");
  dungeon.refs = next("Refs");
  dungeon.part_1 = next("Part 1");
  dungeon.part_2 = next("Part 2");
  dungeon.text_words = table.number(row, "Words", 0xFFFF);
  dungeon.text = next("Text", 2 * dungeon.text_words);
  return least;
}

std::vector<Dungeon> read_edition(const PageTable& table, std::string_view edition,
                                  std::vector<Dungeon> dungeons) {
  std::size_t count = 0;
  std::size_t end = 0;
  for (const PageRow& row : table.rows) {
    if (table.cell(row, "Edition") != edition) continue;
    if (count == dungeons.size() || table.number(row, "Group", 63) != count) {
      table.fail(row, fmt::format("Group: expected 0 to {} in order, found {}", dungeons.size() - 1,
                                  table.cell(row, "Group")));
    }
    end = read_offsets(table, row, end, dungeons[count++]);
  }
  if (count != dungeons.size()) {
    fail_table(table, fmt::format("expected {} for the edition {}, found {}",
                                  counted(dungeons.size(), "row"), edition, count));
  }
  return dungeons;
}

void read_images(const PageTable& table, Layout& layout) {
  for (const PageRow& row : table.rows) {
    const Image& image = layout.images.emplace_back(
        Image{std::string(table.cell(row, "Identity")), std::string(table.cell(row, "Edition")),
              table.number(row, "Bytes", 1 << 30), table.number(row, "Pregap", 400),
              lower(table.cell(row, "MD5")), &row});
    if (image.identity.empty()) table.fail(row, "Identity: expected a name, found nothing");
    if (!layout.editions.contains(image.edition)) {
      table.fail(row, fmt::format("Edition: expected us or jp, found \"{}\"", image.edition));
    }
    if (const auto hash = from_hex(image.md5); !hash || image.md5.size() != 32) {
      table.fail(row, fmt::format("MD5: expected 32 hex digits, found \"{}\"", image.md5));
    }
  }
}

Record fixed_record(const Spec& spec, const PageTable& table, std::size_t least_size,
                    std::size_t most_size) {
  Record record(table, spec);
  if (std::ranges::any_of(record.fields(), &RecordField::is_string)) {
    fail_table(table, "this record cannot hold string offsets");
  }
  // The codec follows references, and reads map headers, a word at a time.
  if (std::ranges::any_of(record.fields(),
                          [](const RecordField& field) { return field.number.big_endian; })) {
    fail_table(table, "expected little-endian numbers, as the theron codec assumes");
  }
  if (record.size() < least_size || record.size() > most_size) {
    fail_table(table, fmt::format("expected a record of {} to {} bytes, found {}", least_size,
                                  most_size, record.size()));
  }
  return record;
}

void read_categories(const Spec& spec, Layout& layout) {
  const PageTable& table = spec.table("theron", "categories");
  if (table.rows.size() != category_count) {
    fail_table(table, fmt::format("expected {} rows, found {}", category_count, table.rows.size()));
  }
  // A category's name becomes that of a table and of a file, in any letter case.
  std::set<std::string> taken{"dungeons",    "maps",    "columns", "tiles",
                              "ground_refs", "strings", "items"};
  Names names;
  for (std::size_t number = 0; number < category_count; ++number) {
    const PageRow& row = table.rows[number];
    Category& category = layout.categories.at(number);
    category.row = &row;
    category.name = numbered_name(table, row, "Category", names);
    if (!taken.insert(lower(category.name)).second) {
      table.fail(row, fmt::format("the name \"{}\" is taken", category.name));
    }
    const std::string_view heading = table.cell(row, "Record");
    if (heading.empty()) continue;
    const PageTable* record = spec.find("theron", "record", heading);
    if (record == nullptr) {
      table.fail(row, fmt::format("Record: expected a record's heading, found \"{}\"", heading));
    }
    category.record = fixed_record(spec, *record, 2, 256);
    if (!table.cell(row, "Contents at").empty()) {
      category.contents = table.number(row, "Contents at", category.record->size() - 2);
    }
  }
}

std::vector<MapArray> read_map_arrays(const PageTable& table, const Record& record) {
  const std::vector<RecordField>& fields = record.fields();
  std::vector<MapArray> arrays;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    const RecordField& field = fields[at];
    if (field.column.type != Type::integer || field.column.min != 0 ||
        field.bits != 8 * field.size) {
      fail_table(table, fmt::format("\"{}\": expected u8, u16, u24 or u32", field.name));
    }
    if (at == 0 || field.name != fields[at - 1].name) {
      arrays.push_back({at, at, field.offset == counts_position});
    }
    ++arrays.back().end_field;
  }
  if (std::ranges::none_of(arrays, &MapArray::follows_counts) || arrays.size() < 3 ||
      fields[arrays[2].first_field].offset != 2) {
    fail_table(table, fmt::format("expected a byte each for the width and the height, and a row "
                                  "that starts at offset {}, where the record counts lie",
                                  counts_position));
  }
  return arrays;
}

void read_families(const PageTable& table, Layout& layout) {
  layout.family_names->open = true;
  for (const PageRow& row : table.rows) {
    const auto number = static_cast<Cell>(layout.family_symbols.size());
    numbered_name(table, row, "Family", *layout.family_names);
    const std::string_view symbol = table.cell(row, "Symbol");
    if (symbol.size() != 1 || symbol[0] <= ' ' || symbol[0] > '~') {
      table.fail(row, fmt::format("Symbol: expected one ASCII character, found \"{}\"", symbol));
    }
    layout.family_symbols[number] = symbol[0];
    layout.family_rows.push_back(&row);
  }
}

}  // namespace

Layout::Layout(const Spec& spec)
    : map_header(fixed_record(spec, spec.table("theron", "record", "Map header"), 2, 256)),
      map_arrays(read_map_arrays(spec.table("theron", "record", "Map header"), map_header)),
      tile(fixed_record(spec, spec.table("theron", "record", "Tile"), 1, 1)),
      ground_ref(fixed_record(spec, spec.table("theron", "record", "Reference"), 2, 2)) {
  if (tile.fields().size() < 2) {
    fail_table(spec.table("theron", "record", "Tile"),
               "expected bit fields that end with the thing-list flag and the family");
  }
  const std::vector<Dungeon> dungeons =
      read_dungeons(spec.table("theron", "groups"), *dungeon_names);
  for (const char* edition : {"us", "jp"}) {
    editions[edition] = read_edition(spec.table("theron", "offsets"), edition, dungeons);
  }
  read_images(spec.table("theron", "images"), *this);
  read_categories(spec, *this);
  read_families(spec.table("theron", "families"), *this);
}

std::vector<TableKind> table_kinds() {
  return {{"theron", "images", {"Identity", "Edition", "Bytes", "Pregap", "MD5"}},
          {"theron", "groups", {"Group", "Name", "Maps", "Split", "Items"}},
          {"theron",
           "offsets",
           {"Edition", "Group", "Item types", "Name bytes", "Header", "Tiles", "Refs", "Part 1",
            "Part 2", "Text", "Words"}},
          {"theron", "categories", {"Category", "Name", "Record"}, {"Contents at"}},
          {"theron", "families", {"Family", "Name", "Symbol"}}};
}

}  // namespace tor::theron
