#include "codec/base/text.hpp"
#include "codec/formats/zone/walker.hpp"
#include "codec/formats/zone/zone.hpp"

namespace tor::zone {
namespace {

bool is_reference(std::string_view pointer) {
  return pointer.starts_with(marker::absolute) || pointer.starts_with(marker::relative);
}

class ZoneEncoder final : public Walker {
 public:
  ZoneEncoder(const Layouts& layouts, Encoder& out) : Walker(layouts), out_(out) {
    for (const auto& [name, layout] : layouts.records) {
      sources_.push_back({out.content().find(layout.schema->name)});
    }
  }

  void encode() {
    const std::optional<Untabulated> asset = walk();
    reject_unused_rows();
    check_references();
    if (asset) {
      append_rest(*asset);
    } else if (has_rest()) {
      throw RowError{.message = "the rows no longer lead to the carried, undecoded bytes"};
    }
    out_.set_footprint(memory_.footprint());
  }

 private:
  /// The rows of one record, which are taken in order.
  struct Source {
    const Table* table = nullptr;
    std::size_t next = 0;
    const Field* last_array = nullptr;

    std::size_t left() const { return table == nullptr ? 0 : table->size() - next; }
  };

  struct Reference {
    const Table* table = nullptr;
    std::size_t row = 0;
    std::size_t column = 0;
    bool resolved = false;
  };

  const Table& table_of(const Site& site) const { return *sources_[site.owner.layout->id].table; }
  Cell cell_of(const Site& site, std::size_t column) const {
    return table_of(site)[site.owner.row][column];
  }
  bool has_rest() const { return out_.carries(kept::undecoded); }

  [[noreturn]] static void reject(const Table& table, std::size_t row, std::size_t column,
                                  std::string message) {
    table.reject(row, table.schema().columns[column].name, std::move(message));
  }

  [[noreturn]] void fail(const Site& site, Rule /*rule*/, std::string message) override {
    table_of(site).reject(site.owner.row, site.field.name, std::move(message));
  }

  const std::uint8_t* body() override { return out_.buffer().data(); }
  std::size_t offset() const override { return out_.size(); }

  static std::string count_name(const Field& array) {
    return array.count_column ? array.name + "_count" : array.count.expression->text;
  }

  std::size_t open_rows(const Run& run) override {
    Source& source = sources_[run.layout.id];
    const bool array = run.site != nullptr && run.site->field.kind == Kind::array;
    if (array) source.last_array = &run.site->field;
    if (run.count == 0) return source.next;
    std::size_t found = std::min<std::size_t>(source.left(), 1);
    while (found < source.left() && (*source.table)[source.next + found][element_column] != 0) {
      ++found;
    }
    if (found != run.count) reject_run(run, found, array);
    if ((*source.table)[source.next][element_column] != 0) {
      reject(*source.table, source.next, element_column, "expected 0 in the first row");
    }
    note_moved_rows(run, source);
    return std::exchange(source.next, source.next + found);
  }

  [[noreturn]] void reject_run(const Run& run, std::size_t found, bool array) {
    std::string message = fmt::format("expected {} of {} for {}, found {}",
                                      counted(run.count, "row"), run.layout.name, run.path, found);
    if (run.site == nullptr) throw RowError{.message = message};
    if (array && !parse_number(count_name(run.site->field))) {
      message += fmt::format(": make {} {}", count_name(run.site->field), found);
    }
    if (found < run.count && found < sources_[run.layout.id].left()) {
      message += " (a row with element 0 starts another array)";
    }
    fail(*run.site, rule::count, std::move(message));
  }

  /// References name their targets by path, so a row that has moved could take another's place.
  /// The recorded paths serve only to catch that.
  void note_moved_rows(const Run& run, const Source& source) {
    for (std::size_t element = 0; element < run.count; ++element) {
      const ConstRow row = (*source.table)[source.next + element];
      if (row.is_null(path_column)) continue;
      const std::string_view recorded = source.table->text(row[path_column]);
      if (recorded == run.path && row[element_column] == static_cast<Cell>(element)) continue;
      const std::string was = run.indexed ? fmt::format("{}[{}]", recorded, row[element_column])
                                          : std::string(recorded);
      const std::string now = run.path_of(element);
      const std::string move =
          fmt::format("the {} row that says it is {} is now {}", run.layout.name, was, now);
      for (const std::string& path : {was, now, run.path + '+'}) moved_.emplace(path, move);
    }
  }

  void move_piece(const Layout& layout, std::size_t row, const Piece& piece) override {
    const Table& table = *sources_[layout.id].table;
    const Cell cell = table[row][piece.column];
    if (piece.kind == Kind::gap) {
      out_.bytes(table.bytes(cell).subspan(piece.rest_at, piece.size), Use::carried);
    } else if (piece.kind == Kind::number || piece.kind == Kind::type) {
      store_le(out_.buffer().extend(piece.size), piece.size, cell);
      out_.count(Use::typed, piece.size);
    } else {
      write_pointer(table, row, *piece.field);
    }
  }

  void write_pointer(const Table& table, std::size_t row, const Field& field) {
    const std::string_view text = table.text(table[row][field.column]);
    std::optional<std::uint64_t> value;
    if (table[row].is_null(field.column)) value = 0;
    for (const auto& [number, word] : marker::words) {
      if (text == word) value = number;
    }
    if (text.starts_with(marker::unvisited)) {
      value = parse_number(text.substr(marker::unvisited.size()));
    } else if (is_reference(text)) {
      // Anything but a marker will do until the walk comes to it.
      value = 1;
      references_[offset()] = {&table, row, field.column};
    }
    if (!value) {
      reject(table, row, field.column,
             fmt::format("expected null, \"follows\", \"shared\", \"insert\", \"ref:PATH\" or "
                         "\"rel:PATH\", found \"{:.60}\"",
                         text));
    }
    if (*value < marker::insert && field.content_column &&
        !table[row].is_null(*field.content_column)) {
      reject(table, row, *field.content_column,
             "expected null, since its pointer is not \"follows\"");
    }
    out_.u64(field.name, *value, Use::typed);
  }

  void move_zeros(std::size_t count) override { out_.zeros(count); }

  Cell required_cell(const Site& site, std::size_t column) const {
    if (table_of(site)[site.owner.row].is_null(column)) {
      reject(table_of(site), site.owner.row, column,
             "expected a value, since its pointer says that one follows, found null");
    }
    return cell_of(site, column);
  }

  void move_string(const Site& site) override {
    const std::string_view text =
        table_of(site).text(required_cell(site, *site.field.content_column));
    if (text.find('\0') != text.npos) fail(site, rule::pointer, "a string cannot hold a NUL");
    out_.bytes(text, Use::typed);
    out_.zeros(1, Use::typed);
  }

  ByteSpan large_array(const Site& site) const {
    const std::size_t column = site.field.file_column;
    if (!table_of(site)[site.owner.row].is_null(*site.field.content_column)) {
      reject(table_of(site), site.owner.row, *site.field.content_column,
             fmt::format("expected null: an array over 1 MiB must be one of the export's {} files, "
                         "with its number in {}",
                         kept::large_array, table_of(site).schema().columns[column].name));
    }
    const Cell number = required_cell(site, column);
    if (!out_.carries(kept::large_array, number)) {
      reject(table_of(site), site.owner.row, column,
             fmt::format("expected the number of one of the export's {} files, found {}",
                         kept::large_array, number));
    }
    return out_.carried(kept::large_array, number);
  }

  void move_bytes(const Site& site, std::uint64_t size) override {
    const std::size_t column = *site.field.content_column;
    const ByteSpan bytes = size > longest_inline_array
                               ? large_array(site)
                               : table_of(site).bytes(required_cell(site, column));
    if (bytes.size() != size) {
      reject(table_of(site), site.owner.row, column,
             fmt::format("expected {}, being {} elements of {}, found {}", counted(size, "byte"),
                         count_name(site.field), site.field.stride, bytes.size()));
    }
    out_.bytes(bytes, Use::carried);
  }

  std::uint64_t move_count(const Site& site) override {
    const Cell count = required_cell(site, *site.field.count_column);
    out_.u32(site.field.name, count, Use::typed);
    return count;
  }

  void move_reference(const Site& site, Shape wanted) override {
    const std::string_view text = table_of(site).text(cell_of(site, site.field.column));
    const std::optional<Address> target =
        is_reference(text) ? memory_.find(text.substr(marker::absolute.size()), wanted)
                           : std::nullopt;
    if (!target) {
      fail(site, rule::reference,
           fmt::format("expected a reference to {} loaded earlier, found \"{:.200}\"",
                       describe(wanted), text));
    }
    std::uint64_t value = target->block << 32 | (target->offset + 1);
    if (text.starts_with(marker::relative)) {
      const Memory::Cursors* base = reference_base();
      if (base == nullptr || (*base)[target->block] > target->offset) {
        fail(site, rule::reference,
             "\"rel:\" reaches only into the outermost open asset; use \"ref:\"");
      }
      value = (value - (*base)[target->block]) | marker::relative_bit;
    }
    out_.patch(site.field.name, site.at(), pointer_size, value);
    references_.at(site.at()).resolved = true;
  }

  bool stub_follows(const Site& /*site*/, const AssetType& /*type*/) override {
    return sources_[layouts_.stub->id].left() > 0 || !has_rest();
  }

  void reject_unused_rows() const {
    for (const Source& source : sources_) {
      if (source.left() == 0) continue;
      std::string message = "no pointer leads to this row";
      if (source.last_array != nullptr) {
        message += fmt::format(
            "; to add it to {}, number its element on from the row before and "
            "raise {}",
            source.last_array->name, count_name(*source.last_array));
      }
      reject(*source.table, source.next, element_column, std::move(message));
    }
  }

  void check_references() const {
    for (const auto& [at, reference] : references_) {
      const auto& [table, row, column, resolved] = reference;
      if (!resolved) {
        reject(*table, row, column,
               "the walk does not follow this pointer, so it can name nothing");
      }
      std::string name(table->text((*table)[row][column]).substr(marker::absolute.size()));
      name = name.substr(0, name.find('+')) + '+';
      for (std::size_t end = 1; end <= name.size() && !moved_.empty(); ++end) {
        if (end < name.size() && std::string_view(".[#+").find(name[end]) == name.npos) continue;
        if (const auto moved = moved_.find(name.substr(0, end)); moved != moved_.end()) {
          reject(*table, row, column,
                 fmt::format("this may no longer name the same thing: {:.400}. Correct the "
                             "references, then set path to null in the rows that moved",
                             moved->second));
        }
      }
    }
  }

  void append_rest(const Untabulated& asset) {
    const ByteSpan recorded = out_.carried(kept::fingerprint);
    if (recorded.size() != 8 || load_le(recorded.data(), 8) != fingerprint()) {
      throw RowError{
          .message = fmt::format(
              "the edit changes a size, count, pointer or type that the bytes from {} on "
              "depend on. They are only carried, and cannot be corrected. Undo it, or "
              "export again with a --docs table for the type {}",
              asset.path, layouts_.types.at(asset.type).name)};
    }
    out_.bytes(out_.carried(kept::undecoded), Use::carried);
  }

  Encoder& out_;
  std::vector<Source> sources_;                  ///< By Layout::id.
  std::map<std::size_t, Reference> references_;  ///< By body offset.
  std::map<std::string, std::string> moved_;     ///< What happened at each path.
};

}  // namespace

void encode_zone(const Layouts& layouts, Encoder& out) {
  ZoneEncoder(layouts, out).encode();
}

}  // namespace tor::zone
