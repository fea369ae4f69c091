#include "codec/base/text.hpp"
#include "codec/formats/zone/walker.hpp"
#include "codec/formats/zone/zone.hpp"

namespace tor::zone {
namespace {

class ZoneDecoder final : public Walker {
 public:
  ZoneDecoder(const Layouts& layouts, const Schema& reads, Decoder& in)
      : Walker(layouts), in_(in), reads_(in.add_table(reads)), tables_(layouts.records.size()) {}

  void decode() {
    if (const std::optional<Untabulated> asset = walk()) {
      carry_rest(*asset);
    } else if (in_.remaining() != 0) {
      Reader::refuse(offset(), "end", rule::trailing_bytes,
                     fmt::format("expected the body to end after its last asset, found {} more",
                                 counted(in_.remaining(), "byte")));
    }
    in_.set_footprint(memory_.footprint());
  }

 private:
  void carry_rest(const Untabulated& asset) {
    in_.remark("undecoded",
               fmt::format("decoded up to offset {} of {}: {} is of type {} ({}), which has no "
                           "load-order table, so the other {} bytes are only carried",
                           offset(), in_.all().size(), asset.path,
                           layouts_.types.at(asset.type).name, asset.type, in_.remaining()));
    in_.under({});
    in_.carry(kept::undecoded, in_.remaining());
    Writer hash;
    hash.u64(kept::fingerprint, fingerprint());
    in_.keep(kept::fingerprint, in_.own(std::move(hash.buffer())));
  }

  Table& table_of(const Layout& layout) {
    Table*& table = tables_[layout.id];
    if (table == nullptr) table = &in_.add_table(*layout.schema);
    return *table;
  }

  const std::uint8_t* body() override { return in_.all().data(); }
  std::size_t offset() const override { return in_.offset(); }

  [[noreturn]] void fail(const Site& site, Rule rule, std::string message) override {
    Reader::refuse(site.at(), site.path, rule, std::move(message));
  }

  /// Puts what was last read in a cell, and ties it to its row of the page.
  void hold(const Layout& layout, std::size_t row, std::size_t column, const Field* field,
            std::optional<Cell> cell) {
    table_of(layout)[row][column] = cell;
    if (Range* range = in_.last_range()) {
      range->heading = layout.table->heading;
      if (field != nullptr) range->claim = field->name;
      in_.held_in(*layout.schema, row, column);
    }
  }

  void hold_content(const Site& site, ByteSpan bytes) {
    const Layout& layout = *site.owner.layout;
    hold(layout, site.owner.row, *site.field.content_column, &site.field,
         table_of(layout).store(bytes));
  }

  std::size_t open_rows(const Run& run) override {
    const Layout& layout = run.layout;
    in_.need(run.path, run.count * layout.size, 1);
    Table& table = table_of(layout);
    const std::size_t first = table.size();
    const Cell path = table.store(as_bytes(run.path));
    for (std::size_t element = 0; element < run.count; ++element) {
      const MutableRow row = table.add_row();
      row[path_column] = path;
      row[element_column] = static_cast<Cell>(element);
      if (!layout.rest_column) continue;
      const ByteSpan record = in_.rest().subspan(element * layout.size);
      rest_.truncate(0);
      for (const Piece& piece : layout.pieces) {
        if (piece.kind == Kind::gap) rest_.append(record.subspan(piece.at, piece.size));
      }
      row[*layout.rest_column] = table.store(rest_);
    }
    return first;
  }

  void move_piece(const Layout& layout, std::size_t row, const Piece& piece) override {
    Table& table = table_of(layout);
    const Column& column = layout.columns[piece.column];
    if (piece.kind == Kind::gap) {
      in_.bytes(column.name, piece.size, Use::carried);
      return hold(layout, row, piece.column, nullptr, table[row].get(piece.column));
    }
    const std::uint64_t value = in_.number(column.name, piece.size);
    std::optional<Cell> cell = static_cast<Cell>(value);
    if (piece.kind == Kind::type) {
      in_.require(layouts_.types.contains(*cell), rule::type,
                  "expected an asset type that has a loader, found {}", value);
    } else if (piece.kind != Kind::number) {
      cell = pointer_cell(table, value);
    } else if (column.min < 0) {
      const std::uint64_t sign = std::uint64_t{1} << (8 * piece.size - 1);
      cell = static_cast<Cell>((value ^ sign) - sign);
      if (Range* range = in_.last_range()) range->value = cell;
    }
    hold(layout, row, piece.column, piece.field, cell);
  }

  /// A back reference stays a raw number until the walk comes to it.
  static std::optional<Cell> pointer_cell(Table& table, std::uint64_t value) {
    if (value == 0) return std::nullopt;
    for (const auto& [number, word] : marker::words) {
      if (value == number) return table.store(as_bytes(word));
    }
    return table.store(as_bytes(fmt::format("{}{:#x}", marker::unvisited, value)));
  }

  void move_zeros(std::size_t count) override {
    if (count == 0) return;
    in_.bytes("stub_zeros", count, Use::derived);
  }

  void move_string(const Site& site) override {
    const std::size_t length = as_text(in_.rest()).find('\0');
    if (length == std::string_view::npos) {
      Reader::refuse(offset(), site.path, rule::truncated,
                     "expected a NUL to end the string, found the end of the body");
    }
    hold_content(site, in_.bytes(site.path, length + 1).first(length));
  }

  void move_bytes(const Site& site, std::uint64_t size) override {
    if (size > longest_inline_array) {
      in_.need(site.path, size, 1);
      table_of(*site.owner.layout)[site.owner.row][site.field.file_column] =
          static_cast<Cell>(large_arrays_);
      in_.carry(kept::large_array, size, large_arrays_++);
    } else {
      hold_content(site, in_.bytes(site.path, size, Use::carried));
    }
  }

  std::uint64_t move_count(const Site& site) override {
    const std::uint32_t count = in_.u32(site.path);
    hold(*site.owner.layout, site.owner.row, *site.field.count_column, &site.field, count);
    return count;
  }

  void move_reference(const Site& site, Shape wanted) override {
    const std::uint64_t value = load_le(body() + site.at(), pointer_size);
    const bool relative = (value & marker::relative_bit) != 0;
    Address address{value >> 32 & 0xF, (value & 0xFFFFFFFF) - 1};
    if (value >> 37 != 0 || (value & 0xFFFFFFFF) == 0 || address.block >= block_count) {
      fail(site, rule::pointer,
           fmt::format("expected a marker or a back reference, found {:#x}", value));
    }
    if (relative) {
      if (reference_base() == nullptr) {
        fail(site, rule::reference,
             "expected a relative reference only inside an asset, found one outside");
      }
      address.offset += (*reference_base())[address.block];
    }
    const std::optional<std::string> name = memory_.name_of(address, wanted);
    if (!name || memory_.find(*name, wanted) != address) {
      fail(site, rule::reference,
           fmt::format("expected {} loaded earlier at offset {} of block {}, found none",
                       describe(wanted), address.offset, address.block));
    }
    Table& table = table_of(*site.owner.layout);
    table[site.owner.row][site.field.column] =
        table.store(as_bytes(std::string(relative ? marker::relative : marker::absolute) + *name));
  }

  bool stub_follows(const Site& site, const AssetType& type) override {
    in_.need(site.path, type.size, 1);
    return all_zero(in_.rest().first(type.size).subspan(layouts_.stub->size));
  }

  void on_read(const std::string& path, std::size_t body_offset, std::optional<Address> address,
               std::uint64_t size) override {
    const bool in_file = !path.ends_with("#slot") && (!address || address->block != runtime_block);
    const auto bytes = static_cast<Cell>(size);
    reads_.add_row(
        {reads_.store(as_bytes(path)), static_cast<Cell>(body_offset), in_file ? bytes : 0,
         address ? std::optional<Cell>(address->block) : std::nullopt,
         address ? std::optional<Cell>(address->offset) : std::nullopt, address ? bytes : 0});
  }

  /// An export then has the file to which the array's first row can be added.
  void on_array_of(const Layout& element) override { table_of(element); }

  /// A row that describes no bytes of its own gets an empty range, so that reports see it used.
  void on_claim(const PageTable& table, const std::string& name) override {
    in_.mark(table.heading, name);
  }

  Decoder& in_;
  Table& reads_;
  std::vector<Table*> tables_;
  Bytes rest_;
  std::size_t large_arrays_ = 0;
};

}  // namespace

void decode_zone(const Layouts& layouts, const Schema& reads, Decoder& in) {
  ZoneDecoder(layouts, reads, in).decode();
}

}  // namespace tor::zone
