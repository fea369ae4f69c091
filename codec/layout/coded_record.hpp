#pragma once

#include "codec/core/node.hpp"
#include "codec/core/reader.hpp"
#include "codec/core/writer.hpp"
#include "codec/layout/types/number.hpp"
#include "codec/pages/spec.hpp"

namespace tor::layout {

/// A row of a record that a C++ codec walks itself. The page gives its width, byte order and
/// constant.
struct CodedField {
  std::string_view name;
  std::size_t offset = 0;  ///< In its record, if no row above varies.
  std::size_t size = 0;    ///< Of one item, for an array of numbers.
  NumberType number;
  std::string constant;  ///< The bytes of its Value.
  bool in_hex = false;   ///< How the page writes that.

  std::size_t end() const { return offset + size; }
  Column column() const { return number.column(std::string(name)); }

  std::uint64_t load(const std::uint8_t* at) const { return number.load(at); }
  std::uint64_t load_from(ByteSpan record) const { return load(&record[offset]); }

  std::uint64_t read(Reader& in, Use use = Use::typed) const {
    if (!number.big_endian) return in.number(name, size, use);
    const std::uint64_t value = load(read_bytes(in, use).data());
    if (Range* range = in.last_range()) range->value = static_cast<Cell>(value);
    return value;
  }
  ByteSpan read_bytes(Reader& in, Use use) const { return in.bytes(name, size, use); }

  /// These refuse anything but the constant, which they show as bytes or as a number.
  void expect(Reader& in, Rule rule) const { in.expect(name, constant, rule); }
  void expect_number(Reader& in, Rule rule) const;

  void write(Writer& out, std::uint64_t value, Use use) const {
    out.number(name, size, number.stored(value), use);
  }
  void write_constant(Writer& out) const { out.bytes(constant, Use::derived); }

  /// Fills in a field that was written as zeros, `at` this offset of the output.
  void patch(Writer& out, std::size_t at, std::uint64_t value, Use use = Use::derived) const {
    out.patch(name, at, size, number.stored(value), use);
  }

  /// For a probe: the entry, with this value in the first such field.
  std::optional<Bytes> set_in(const Node& node, std::uint64_t value) const;
};

/// What a codec takes for granted of a row. A page that says otherwise does not load.
struct Assumed {
  std::string_view type;    ///< If empty, the page chooses.
  std::string_view size;    ///< The words of a Size that varies.
  std::string_view offset;  ///< The words of an Offset that is neither a number nor `next`.
  std::string_view bytes;   ///< Those of a constant. If empty, the page chooses.
  bool usually = false;     ///< The codec keeps a departure from the constant.
  bool any_order = false;   ///< The page still chooses the byte order of `type`.
};

/// Matches a record of a page, row by row, with the fields that a codec reads. Derive an aggregate
/// with a member for each row, in order, and make it with coded_record(). All throw PageError.
class CodedRecord {
 public:
  explicit CodedRecord(const PageTable& table) : table_(&table) {}

  /// Up to the first row that varies.
  std::size_t size() const { return size_; }

  void require_no_more_rows() const;

 protected:
  /// With no Value. Where the page chooses, an unsigned number of up to `most_bits`.
  CodedField field(std::string_view name, const Assumed& assumed = {}, std::size_t most_bits = 32);

  /// As many such numbers as the field `count` says.
  CodedField array(std::string_view name, const CodedField& count, std::size_t most_bits = 32);

  /// With a constant Value. Where the page chooses, `raw` bytes.
  CodedField constant(std::string_view name, const Assumed& assumed = {});

 private:
  class Row;

  const PageTable* table_;
  std::size_t rows_ = 0;
  std::size_t size_ = 0;
  bool varies_ = false;
};

template <class Fields>
Fields coded_record(const Spec& spec, std::string_view page, std::string_view heading) {
  Fields fields{CodedRecord(spec.table(page, "record", heading))};
  fields.require_no_more_rows();
  return fields;
}

}  // namespace tor::layout
