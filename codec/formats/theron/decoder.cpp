#include "codec/core/decoder.hpp"

#include "codec/base/text.hpp"
#include "codec/formats/theron/edition.hpp"
#include "codec/formats/theron/strings.hpp"
#include "codec/formats/theron/theron.hpp"

namespace tor::theron {
namespace {

using OpenTables = std::map<const Schema*, Table*>;

/// Reads one dungeon, in the order of the disc. What lies between its parts is carried.
class DungeonReader {
 public:
  DungeonReader(Decoder& in, const Layout& layout, const Schemas& schemas, const OpenTables& tables,
                const Placement& placement, std::size_t number)
      : in_(in),
        layout_(layout),
        schemas_(schemas),
        tables_(tables),
        dungeon_((*placement.dungeons)[number]),
        origin_(placement.pregap_bytes),
        number_(static_cast<Cell>(number)) {}

  void read() {
    in_.mark(*dungeon_.group_row);
    in_.mark(*dungeon_.offsets_row);
    carry_to("before_items", dungeon_.item_types);
    read_items();
    carry_to("after_items", dungeon_.header);
    read_header();
    read_columns();
    read_pointers();
    read_tiles();
    carry_to("after_tiles", dungeon_.refs);
    read_ground_refs();
    carry_to("spare_refs", dungeon_.part_1);
    read_records(0, dungeon_.split, dungeon_.part_2);
    carry_to("after_part_1", dungeon_.part_2);
    read_records(dungeon_.split, category_count, dungeon_.text);
    carry_to("after_part_2", dungeon_.text);
    read_strings(in_, table(schemas_.strings), number_, dungeon_.text_words);
  }

 private:
  Table& table(const Schema* schema) const { return *tables_.at(schema); }
  std::size_t room_before(std::size_t limit) const { return origin_ + limit - in_.offset(); }

  void carry_to(std::string_view name, std::size_t offset) {
    in_.under({});
    in_.carry_in_place(name, room_before(offset), number_);
  }

  /// `cause` is the offset of the field that asks for so much.
  void require_room(std::size_t size, std::size_t limit, std::string_view what, std::size_t cause,
                    std::string_view field) const {
    if (size <= room_before(limit)) return;
    Reader::refuse(cause, field, rule::overflow,
                   fmt::format("expected at most {} bytes of {} in {}, found {}",
                               room_before(limit), what, dungeon_.name, size));
  }

  void require_room_for_maps(std::size_t size, std::size_t limit, std::string_view what) const {
    require_room(size, limit, what, origin_ + dungeon_.header,
                 schemas_.maps->columns[column::width].name);
  }

  void read_items() {
    Table& items = table(schemas_.items);
    const std::size_t first = items.size();
    for (std::size_t item = 0; item < dungeon_.items; ++item) {
      items.add_row({number_, static_cast<Cell>(item), in_.u8("item_type"), 0});
      in_.held_in(items.schema(), first + item, column::item_type);
    }
    in_.carry_in_place("item_gap", item_gap_size, number_);
    in_.need("item_name", dungeon_.name_bytes, 1);
    const std::string_view names = as_text(in_.rest().first(dungeon_.name_bytes));
    const auto ends = static_cast<std::size_t>(std::ranges::count(names, '\0'));
    const bool unfinished = !names.empty() && names.back() != '\0';
    if (ends != dungeon_.items || unfinished) {
      Reader::refuse(in_.offset(), "item_name", rule::item_names,
                     fmt::format("expected {} in the {} bytes for {}, found {}{}",
                                 counted(dungeon_.items, "name"), names.size(), dungeon_.name, ends,
                                 unfinished ? " and one with no end" : ""));
    }
    for (std::size_t row = first; row < items.size(); ++row) {
      const std::size_t length = as_text(in_.rest()).find('\0');
      items[row][column::item_name] = items.store(in_.bytes("item_name", length + 1).first(length));
      in_.held_in(items.schema(), row, column::item_name);
    }
  }

  void read_header() {
    Table& maps = table(schemas_.maps);
    const Record& header = layout_.map_header;
    require_room_for_maps(dungeon_.maps * header.size() + 2 * category_count, dungeon_.tiles,
                          "map headers");
    const std::size_t first = maps.size();
    for (std::size_t map = 0; map < dungeon_.maps; ++map) {
      const MutableRow row = maps.add_row();
      row[column::dungeon] = number_;
      row[column::map] = static_cast<Cell>(map);
    }
    for (const MapArray& array : layout_.map_arrays) {
      if (array.follows_counts) read_counts();
      in_.under(header.heading());
      for (std::size_t row = first; row < maps.size(); ++row) {
        for (std::size_t at = array.first_field; at < array.end_field; ++at) {
          read_map_field(maps, row, at);
        }
      }
    }
    for (std::size_t row = first; row < maps.size(); ++row) {
      sizes_.push_back({static_cast<std::size_t>(maps[row][column::width]),
                        static_cast<std::size_t>(maps[row][column::height])});
    }
  }

  void read_map_field(Table& maps, std::size_t row, std::size_t field_number) {
    const RecordField& field = layout_.map_header.fields()[field_number];
    const std::size_t at = column::width + field_number;
    const std::uint64_t value = in_.number(field.column.name, field.size);
    in_.require(at > column::height || (value >= 1 && value <= longest_side), rule::dimension,
                "expected 1 to {} for map {} of {}, found {}", longest_side, maps[row][column::map],
                dungeon_.name, value);
    maps[row][at] = static_cast<Cell>(value);
    if (Range* range = in_.last_range()) range->claim = field.name;
    in_.held_in(maps.schema(), row, at);
  }

  void read_counts() {
    Table& dungeons = table(schemas_.dungeons);
    const MutableRow row = dungeons.add_row();
    row[column::dungeon] = number_;
    std::size_t bare = column::bare_counts;
    counts_offset_ = in_.offset();
    in_.under({});
    for (std::size_t number = 0; number < category_count; ++number) {
      const Category& category = layout_.categories.at(number);
      if (!category.record) {
        row[bare] = in_.u16("bare_count");
        in_.held_in(dungeons.schema(), number_, bare);
        if (row[bare++] != 0) in_.mark(*category.row);
        continue;
      }
      const std::size_t count = counts_.at(number) = in_.u16("record_counts", Use::derived);
      in_.require(count <= most_records, rule::record_count,
                  "expected at most {} {} records in {}, found {}", most_records, category.name,
                  dungeon_.name, count);
    }
  }

  void read_columns() {
    Table& columns = table(schemas_.columns);
    std::size_t count = 0;
    for (const MapSize& size : sizes_) count += size.width;
    require_room_for_maps(2 * count, dungeon_.tiles, "column counts");
    in_.under({});
    for (std::size_t map = 0; map < sizes_.size(); ++map) {
      for (std::size_t x = 0; x < sizes_[map].width; ++x) {
        columns.add_row(
            {number_, static_cast<Cell>(map), static_cast<Cell>(x), in_.u16("refs_before")});
        in_.held_in(columns.schema(), columns.size() - 1, column::refs_before);
      }
    }
  }

  /// Only one of the disc's pointer tables is confirmed, so one that breaks the rule is carried.
  void read_pointers() {
    const std::size_t room = room_before(dungeon_.tiles);
    const std::size_t size = pointer_table(sizes_, 0).size();
    in_.need("after_header", room, 1);
    if (size <= room) {
      const ByteSpan found = in_.rest().subspan(room - size, size);
      const std::uint64_t base = (load_le(found.data(), 2) - 2 * sizes_.size()) & 0xFFFF;
      if (same_bytes(found, pointer_table(sizes_, base))) {
        carry_to("after_header", dungeon_.tiles - size);
        table(schemas_.dungeons)[number_][column::pointer_base] = static_cast<Cell>(base);
        in_.u16("pointer_base");
        in_.held_in(*schemas_.dungeons, number_, column::pointer_base);
        in_.bytes("pointers", size - 2, Use::derived);
        return;
      }
    }
    carry_to("after_header", dungeon_.tiles);
    in_.remark("pointer_table",
               fmt::format("the pointer table of {} does not follow from its map sizes, and is "
                           "carried",
                           dungeon_.name));
  }

  void read_tiles() {
    Table& tiles = table(schemas_.tiles);
    std::size_t count = 0;
    for (const MapSize& size : sizes_) count += size.width * size.height;
    require_room_for_maps(count, dungeon_.refs, "tiles");
    for (std::size_t map = 0; map < sizes_.size(); ++map) {
      for (Cell x = 0; x < static_cast<Cell>(sizes_[map].width); ++x) {
        for (Cell y = 0; y < static_cast<Cell>(sizes_[map].height); ++y) {
          layout_.tile.read(in_, tiles, {number_, static_cast<Cell>(map), x, y});
          const std::size_t row = tiles.size() - 1;
          if (tiles[row][schemas_.has_things_column()] != 0) flagged_rows_.push_back(row);
          const auto family = static_cast<std::size_t>(tiles[row][schemas_.family_column()]);
          if (family < layout_.family_rows.size()) in_.mark(*layout_.family_rows[family]);
        }
      }
    }
  }

  void read_ground_refs() {
    require_room(2 * flagged_rows_.size(), dungeon_.part_1, "ground references",
                 origin_ + dungeon_.tiles,
                 schemas_.tiles->columns[schemas_.has_things_column()].name);
    for (const std::size_t row : flagged_rows_) {
      const ConstRow tile = table(schemas_.tiles)[row];
      layout_.ground_ref.read(in_, table(schemas_.ground_refs),
                              {number_, tile[column::map], tile[column::x], tile[column::y]});
    }
  }

  void read_records(std::size_t first, std::size_t end, std::size_t limit) {
    for (std::size_t number = first; number < end; ++number) {
      const Category& category = layout_.categories.at(number);
      if (!category.record) continue;
      require_room(counts_.at(number) * category.record->size(), limit, category.name + " records",
                   counts_offset_ + 2 * number, "record_counts");
      Table& records = table(schemas_.records.at(number));
      for (std::size_t record = 0; record < counts_.at(number); ++record) {
        category.record->read(in_, records, {number_, static_cast<Cell>(record)});
        in_.mark(*category.row);
      }
    }
  }

  Decoder& in_;
  const Layout& layout_;
  const Schemas& schemas_;
  const OpenTables& tables_;
  const Dungeon& dungeon_;
  std::size_t origin_;
  Cell number_;
  std::vector<MapSize> sizes_;
  std::array<std::size_t, category_count> counts_{};
  std::size_t counts_offset_ = 0;
  std::vector<std::size_t> flagged_rows_;
};

}  // namespace

std::size_t Theron::decode(Decoder& in) const {
  const Placement placement = settle_edition(layout_, in);
  OpenTables tables;
  for (const Schema& schema : schemas()) tables[&schema] = &in.add_table(schema);
  in.carry("pregap", placement.pregap_bytes);
  for (std::size_t number = 0; number < placement.dungeons->size(); ++number) {
    DungeonReader(in, layout_, tables_, tables, placement, number).read();
  }
  in.under({});
  in.carry("rest", in.remaining());
  return in.offset();
}

}  // namespace tor::theron
