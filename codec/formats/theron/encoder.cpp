#include "codec/core/encoder.hpp"

#include "codec/base/text.hpp"
#include "codec/formats/theron/arrangement.hpp"
#include "codec/formats/theron/strings.hpp"
#include "codec/formats/theron/theron.hpp"

namespace tor::theron {
namespace {

/// Writes one dungeon. The game finds each part at a fixed offset, so nothing may move.
class DungeonWriter {
 public:
  DungeonWriter(Encoder& out, const Layout& layout, const Schemas& schemas, const Dungeon& dungeon,
                std::size_t origin, std::size_t number)
      : out_(out),
        layout_(layout),
        schemas_(schemas),
        dungeon_(dungeon),
        origin_(origin),
        number_(static_cast<Cell>(number)) {}

  void write() {
    fill_to("before_items", dungeon_.item_types);
    write_items();
    fill_to("after_items", dungeon_.header);
    write_header();
    write_columns();
    write_tiles();
    fill_to("after_tiles", dungeon_.refs);
    write_rows(layout_.ground_ref, *schemas_.ground_refs, flagged_, dungeon_.part_1);
    fill_to("spare_refs", dungeon_.part_1, 0xFF);
    write_records(0, dungeon_.split, dungeon_.part_2);
    fill_to("after_part_1", dungeon_.part_2);
    write_records(dungeon_.split, category_count, dungeon_.text);
    fill_to("after_part_2", dungeon_.text);
    const Table& strings = out_.table(*schemas_.strings);
    write_strings(out_, strings, rows_of(strings, number_), dungeon_.name, dungeon_.text_words);
  }

 private:
  void require_room(const Schema& schema, std::size_t more, std::size_t limit) const {
    if (out_.size() + more <= origin_ + limit) return;
    throw RowError{
        .table = schema.name,
        .message = fmt::format("expected the {} rows of {} to end by offset {:#x}, found "
                               "{} too many",
                               schema.file, dungeon_.name, limit,
                               counted(out_.size() + more - origin_ - limit, "byte"))};
  }

  /// Carried bytes keep their offsets: the rows before them grow over them, or leave `filler`.
  void fill_to(std::string_view name, std::size_t offset, std::uint8_t filler = 0) {
    const std::size_t room = origin_ + offset - out_.size();
    const std::size_t surviving = out_.fill_in_place(name, origin_ + offset, filler, number_);
    const ByteSpan carried = out_.carried(name, number_);
    // Spare slots are known by their filler. Zeros say nothing, as the game may read them.
    const ByteSpan covered = carried.first(carried.size() - surviving);
    if (!covered.empty() &&
        (filler == 0 || std::ranges::count(covered, filler) < std::ssize(covered))) {
      out_.report_risk(
          risk::drops_bytes,
          fmt::format("the rows of {} would cover {} of \"{}\", whose purpose is unknown",
                      dungeon_.name, counted(covered.size(), "carried byte"), name));
    }
    if (surviving < room) {
      out_.warn(fmt::format("{} beside \"{}\" of {} fell free, and now hold {:02X}",
                            counted(room - surviving, "byte"), name, dungeon_.name, filler));
    }
  }

  void write_items() {
    const Table& items = out_.table(*schemas_.items);
    const std::vector<std::size_t> rows = arrange(items, number_, numbered(dungeon_.items));
    for (const std::size_t row : rows) out_.u8("type", items[row][column::item_type], Use::typed);
    fill_to("item_gap", dungeon_.item_types + dungeon_.items + item_gap_size);
    const std::size_t start = out_.size();
    for (const std::size_t row : rows) {
      const std::string_view name = items.text(items[row][column::item_name]);
      if (name.find('\0') != name.npos) items.reject(row, "name", "expected text, found a NUL");
      out_.bytes(name, Use::typed);
      out_.zeros(1, Use::typed);
    }
    if (out_.size() - start != dungeon_.name_bytes) {
      throw RowError{
          .table = items.schema().name,
          .field = "name",
          .message = fmt::format("expected the names of {} to fill {} bytes with their "
                                 "NULs, found {}",
                                 dungeon_.name, dungeon_.name_bytes, out_.size() - start)};
    }
  }

  ConstRow dungeon_row() const {
    const Table& dungeons = out_.table(*schemas_.dungeons);
    return dungeons[arrange(dungeons, number_, {Place()}).front()];
  }

  void write_header() {
    const Table& maps = out_.table(*schemas_.maps);
    const std::vector<std::size_t> rows = arrange(maps, number_, numbered(dungeon_.maps));
    for (const MapArray& array : layout_.map_arrays) {
      if (array.follows_counts) write_counts();
      for (const std::size_t row : rows) {
        for (std::size_t at = array.first_field; at < array.end_field; ++at) {
          const RecordField& field = layout_.map_header.fields()[at];
          out_.number(field.column.name, field.size, maps[row][column::width + at], Use::typed);
        }
      }
    }
    for (const std::size_t row : rows) {
      sizes_.push_back({static_cast<std::size_t>(maps[row][column::width]),
                        static_cast<std::size_t>(maps[row][column::height])});
    }
  }

  void write_counts() {
    const Cell* bare = dungeon_row().cells() + column::bare_counts;
    for (std::size_t number = 0; number < category_count; ++number) {
      const Schema* schema = schemas_.records.at(number);
      counts_.at(number) =
          schema == nullptr ? *bare++
                            : std::min(most_records, rows_of(out_.table(*schema), number_).size());
      out_.u16("record_counts", counts_.at(number), schema == nullptr ? Use::typed : Use::derived);
    }
  }

  void write_columns() {
    std::vector<Place> places;
    for (std::size_t map = 0; map < sizes_.size(); ++map) {
      for (std::size_t x = 0; x < sizes_[map].width; ++x) {
        places.push_back({static_cast<Cell>(map), static_cast<Cell>(x)});
      }
    }
    const Table& columns = out_.table(*schemas_.columns);
    for (const std::size_t row : arrange(columns, number_, places)) {
      out_.u16("refs_before", columns[row][column::refs_before], Use::typed);
    }
    const std::optional<Cell> base = dungeon_row().get(column::pointer_base);
    const Bytes pointers = base ? pointer_table(sizes_, *base) : Bytes();
    require_room(*schemas_.columns, pointers.size(), dungeon_.tiles);
    fill_to("after_header", dungeon_.tiles - pointers.size());
    out_.bytes(pointers, Use::derived);
    if (base) out_.recount(Use::typed, 2);
  }

  void write_tiles() {
    std::vector<Place> places;
    for (std::size_t map = 0; map < sizes_.size(); ++map) {
      const MapSize& size = sizes_[map];
      for (std::size_t at = 0; at < size.width * size.height; ++at) {
        places.push_back({static_cast<Cell>(map), static_cast<Cell>(at / size.height),
                          static_cast<Cell>(at % size.height)});
      }
    }
    const std::vector<std::size_t> rows =
        write_rows(layout_.tile, *schemas_.tiles, places, dungeon_.refs);
    const Table& tiles = out_.table(*schemas_.tiles);
    for (std::size_t at = 0; at < rows.size(); ++at) {
      if (tiles[rows[at]][schemas_.has_things_column()] != 0) flagged_.push_back(places[at]);
    }
  }

  void write_records(std::size_t first, std::size_t end, std::size_t limit) {
    for (std::size_t number = first; number < end; ++number) {
      const Schema* schema = schemas_.records.at(number);
      if (schema == nullptr) continue;
      write_rows(*layout_.categories.at(number).record, *schema, numbered(counts_.at(number)),
                 limit);
    }
  }

  /// Returns the row that each place has.
  std::vector<std::size_t> write_rows(const Record& record, const Schema& schema,
                                      const std::vector<Place>& places, std::size_t limit) {
    require_room(schema, places.size() * record.size(), limit);
    const Table& table = out_.table(schema);
    std::vector<std::size_t> rows = arrange(table, number_, places);
    for (const std::size_t row : rows) record.write(out_, table, row);
    return rows;
  }

  Encoder& out_;
  const Layout& layout_;
  const Schemas& schemas_;
  const Dungeon& dungeon_;
  std::size_t origin_;
  Cell number_;
  std::vector<MapSize> sizes_;
  std::array<std::size_t, category_count> counts_{};
  std::vector<Place> flagged_;
};

}  // namespace

void Theron::encode(Encoder& out) const {
  const auto setting = [&](std::string_view name) {
    const auto found = out.content().settings.find(name);
    return found == out.content().settings.end() ? std::string() : found->second;
  };
  const auto edition = layout_.editions.find(setting("edition"));
  if (edition == layout_.editions.end()) {
    throw RowError{.message =
                       fmt::format("expected the setting edition to be us or jp, found \"{}\"",
                                   setting("edition"))};
  }
  const ByteSpan pregap = out.carried("pregap");
  if (pregap.size() % sector_size != 0 ||
      parse_number(setting("pregap")) != pregap.size() / sector_size) {
    throw RowError{.message = fmt::format("expected a carried pregap of \"{}\" sectors, found {}",
                                          setting("pregap"), counted(pregap.size(), "byte"))};
  }
  out.bytes(pregap, Use::carried);
  for (std::size_t number = 0; number < edition->second.size(); ++number) {
    DungeonWriter(out, layout_, tables_, edition->second[number], pregap.size(), number).write();
  }
  out.bytes(out.carried("rest"), Use::carried);
}

}  // namespace tor::theron
