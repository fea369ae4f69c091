#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "codec/core/node.hpp"
#include "codec/core/reader.hpp"
#include "codec/core/table.hpp"
#include "codec/core/writer.hpp"
#include "codec/layout/types/number.hpp"
#include "codec/pages/page_table.hpp"

namespace tor {

class Spec;

/// One field of a record that a C++ codec reads. The page gives its width, byte order and constant.
struct RecordField {
  Column column;
  std::string name;  ///< Its name on the page. The items of an array share one.
  std::size_t offset = 0;
  std::size_t size = 0;
  std::size_t stride = 1;  ///< From each of its bytes to the next. More than 1 in byte planes.
  std::size_t first_bit = 0;
  std::size_t bits = 0;    ///< Zero for bytes and characters.
  bool is_string = false;  ///< The offset of a string that lies outside the record.
  Use use = Use::typed;
  layout::NumberType number;  ///< Of a number or a string offset.
  std::string constant;       ///< The bytes of its Value.
  bool in_hex = false;        ///< How the page writes that.

  std::size_t end() const { return offset + size; }
  std::uint64_t load(const std::uint8_t* at) const { return number.load(at); }
  std::uint64_t load_from(ByteSpan record) const { return load(&record[offset]); }

  // For a field that is read and written by itself, as those of NamedFields are.
  std::uint64_t read(Reader& in, Use as = Use::typed) const;
  ByteSpan read_bytes(Reader& in, Use as) const { return in.bytes(name, size, as); }
  void write(Writer& out, std::uint64_t value, Use as) const {
    out.number(name, size, number.stored(value), as);
  }
  void write_constant(Writer& out) const { out.bytes(constant, Use::derived); }

  /// These refuse anything but the constant, which they show as bytes or as a number.
  void expect(Reader& in, Rule rule) const { in.expect(name, constant, rule); }
  void expect_number(Reader& in, Rule rule) const;

  /// For a probe: the entry, with this value in the first such field.
  std::optional<Bytes> set_in(const Node& node, std::uint64_t value) const;

  /// Fills in a whole word that was written as zeros, `at` this offset of the output.
  void patch(Writer& out, std::size_t at, std::uint64_t value, Use as = Use::derived) const {
    out.patch(column.name, at, size, number.stored(value), as);
  }
};

/// A fixed record, from a table `Offset | Size | Type | Name`. The types are:
///
///   u8 u16 u24 u32 u64 i8 i16 i32 i64 f32 f64    in the page's byte order, or as in u32be
///   u8 as Names  named by a table `Number | Name` of the same page
///   u16[4]       the columns name_0 to name_3
///   u16:3..5     bits 3 to 5 of that word; `u16:7` is one bit. Each bit needs a row
///   raw[6]       bytes of unknown meaning, which count as carried
///   char[10]     text, less the NULs that fill it
///   str32 str64  the offset of a string, which the format resolves; `str64 in Glyphs`
class Record {
 public:
  /// Gives the cell for a string offset, and the offset for a string cell.
  using ReadString = std::function<std::optional<Cell>(const RecordField&, std::uint64_t offset)>;
  using WriteString = std::function<std::uint64_t(const RecordField&, std::optional<Cell>)>;

  /// Throws PageError unless every row has a known type, a fixed size and no Value.
  explicit Record(const PageTable& table);

  /// The same, and `as` can name a table of `spec`.
  Record(const PageTable& table, const Spec& spec);

  /// Lays out each array as the first byte of every item, then the second of every item, and so on.
  void put_arrays_in_byte_planes();

  const PageTable& table() const { return *table_; }
  const std::string& heading() const { return heading_; }
  std::size_t size() const { return size_; }
  const std::vector<RecordField>& fields() const { return fields_; }

  /// The `leading` columns, which the format fills itself, then one for each field.
  std::vector<Column> columns(std::vector<Column> leading = {}) const;

  /// Reads one record as a new row of `table`, after the `leading` cells.
  void read(Reader& in, Table& table, std::initializer_list<Cell> leading = {},
            const ReadString& read_string = {}) const;

  /// Writes the last cells of a row as one record.
  void write(Writer& out, const Table& table, std::size_t row,
             const WriteString& write_string = {}) const;

 private:
  Record(const PageTable& table, std::vector<RecordField> fields);

  const PageTable* table_;
  std::string heading_;
  std::size_t size_ = 0;
  std::vector<RecordField> fields_;
};

}  // namespace tor
