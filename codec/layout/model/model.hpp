#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/core/text_encoding.hpp"
#include "codec/layout/model/expr.hpp"
#include "codec/layout/model/literal.hpp"
#include "codec/layout/model/source.hpp"
#include "codec/layout/types/catalog.hpp"

/// What a page says. The parser makes it, and nothing changes it afterwards. A record is here once
/// for all places that use it with the same Defaults, so the names in its expressions are still
/// only names.
namespace tor::layout::model {

/// How deep records may lie inside each other. The passes, the reader and the writer all call
/// themselves, so this bounds their stack.
inline constexpr std::size_t deepest_record = 64;

/// Of an offset, size or count that a page gives as a number.
inline constexpr std::size_t largest_stated = 1 << 30;

/// The most items of an array of numbers that can each have a column.
inline constexpr std::size_t most_array_columns = 1000;

struct Record;
struct CaseTable;
struct Type;

/// A table `Number | Name`.
struct NameTable {
  const PageTable* table = nullptr;
  std::shared_ptr<const Names> names;
  std::map<Cell, const PageRow*> claims;  ///< The row of each number, if the rows have evidence.
};

/// `nothing`
struct Nothing {};

/// `u16`, `u16:3..5`, `u8 as Kinds`
struct Number {
  NumberType type;
  const NameTable* name_table = nullptr;
  bool is_string_offset = false;  ///< `str32` or `str64`, which only a C++ codec can follow.
  std::shared_ptr<const TextEncoding> charset;  ///< Of that string. Null for UTF-8.

  const Names* names() const { return name_table == nullptr ? nullptr : name_table->names.get(); }
  Column column(std::string name) const;
};

/// `let`
struct Let {
  ExprPtr expr;
  const NameTable* name_table = nullptr;
  bool is_parameter = false;  ///< Its expression is an argument of its record.
};

/// `raw[6]`, `char[length]`, `cstr`. With neither count nor terminator, it takes all of its size.
struct ByteString {
  const BytesEncoding* encoding = nullptr;
  ExprPtr count;
  std::optional<std::size_t> length;  ///< If the count is a constant.
  std::string terminator;
  bool length_is_size = false;  ///< It has no brackets, so a number in its Size cell is its length.
  std::shared_ptr<const TextEncoding> charset;  ///< Null for raw bytes and UTF-8.
  std::string filling;   ///< After `with`: it is dropped from the end, as often as it stands there.
  std::string end_mark;  ///< The terminator, where there is a count too. Slack follows it.

  /// What becomes of either: with `until` it is dropped, with `through` it is part of the content,
  /// and with `before` it is left for the next field.
  enum class MarkUse { until, through, before };
  MarkUse mark_use = MarkUse::until;
  bool may_lack_mark = false;  ///< `until 00 or end`

  std::string_view nul() const { return charset ? charset->nul() : std::string_view("\0", 1); }

  /// What ends the content inside its length. Empty if nothing does.
  std::string_view inner_end() const {
    return end_mark.empty() && filling.empty() && encoding->is_text && length ? nul() : end_mark;
  }

  /// Whether its content may be shorter than it is.
  bool is_filled() const { return !filling.empty() || !inner_end().empty(); }

  /// Where `mark` first stands on a character's boundary, or npos.
  std::size_t find(ByteSpan bytes, std::string_view mark) const {
    return charset ? charset->find(bytes, mark) : as_text(bytes).find(mark);
  }

  /// The part of a field's bytes that its cell holds.
  ByteSpan content_of(ByteSpan bytes) const;

  /// The `size` bytes that usually follow the content.
  std::string stock_tail(std::size_t size) const;

  /// What the cell holds for text that stands in quotes on the page. Throws CellError.
  std::string content_for(const std::string& quoted) const;

  Column column(std::string name) const;
};

/// `Thing`, `Row(width, depth)`
struct RecordUse {
  const Record* record = nullptr;
  std::vector<ExprPtr> arguments;
};

/// `Thing[count]`, `Thing[] until FF`, `Thing[] until kind == 0`. With none of the three, it takes
/// all of its size.
struct Array {
  std::shared_ptr<const Type> item;
  ExprPtr count;
  std::string terminator;
  ExprPtr until;
};

/// `Body by kind`
struct Switch {
  const CaseTable* cases = nullptr;
  ExprPtr selector;
};

/// `pad 4`, `pad 4 with 20`
struct Pad {
  std::size_t alignment = 1;
  std::uint8_t filler = 0;
};

/// `slack`
struct Slack {};

/// `entry`, `entry as nbt`
struct Entry {
  std::string format;
};

/// `substream Thing`, `substream`, `Thing via zlib[plain_size]`
struct Substream {
  std::shared_ptr<const Type> content;
  const Transform* transform = nullptr;
  ExprPtr argument;
  ExprPtr plain_size;
};

/// The place in a record from which `Byte order: big if mark == "MM"` holds.
struct ByteOrder {
  ExprPtr is_big;
};

struct Type {
  std::variant<Nothing, Number, ByteString, RecordUse, Array, Switch, Pad, Entry, Substream, Slack,
               Let, ByteOrder>
      form;

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }

  /// Itself, or what its innermost array or substream holds.
  const Type& leaf() const {
    if (const auto* substream = as<Substream>()) return substream->content->leaf();
    return as<Array>() != nullptr ? as<Array>()->item->leaf() : *this;
  }

  /// Whether it is a number, raw bytes, text or one array of numbers, with no `until`. Only such
  /// rows can be handed to a C++ codec.
  bool is_simple() const;

  /// What stands in its outermost brackets. Null if nothing does.
  ExprPtr count() const;

  /// The type of its number or numbers, of size 0 if it has none. A single byte has no order here.
  NumberType word() const;
  bool is_text() const {
    return as<ByteString>() != nullptr && as<ByteString>()->encoding->is_text;
  }
};

/// The Offset and Size cells. With neither, a field follows the one above and takes what it needs.
struct Place {
  std::optional<std::size_t> offset;  ///< From the start of its record.
  ExprPtr at;                         ///< From the start of a substream, as a piece.
  ExprPtr area;                       ///< After `in`: which, if not the innermost.
  std::size_t alignment = 1;
  bool may_overlap = false;  ///< `overlapping`
  bool is_fixed = false;     ///< `fixed`: its offset is never derived, and no gap around it moves.
  bool is_optional = false;  ///< `optional`: it is absent if its bytes do not fit it.
  bool is_view = false;      ///< `peek`
  ExprPtr size;
  bool takes_rest = false;
  bool is_of_each = false;  ///< `size each`: it is that of each item.
  bool to_next = false;     ///< That rest ends where the next piece starts.

  /// Whether the next field does not follow it.
  bool lies_apart() const { return at != nullptr || is_view; }
};

/// A Value cell. For an array it holds of each item.
struct Constraint {
  bool usually = false;
  std::vector<Int> numbers;    ///< The constants that a number may be.
  std::vector<Literal> bytes;  ///< Those that raw bytes or text may be.

  /// What a number must equal. A word such as `ab` has this and a constant too: it is a field if
  /// there is one of that name, and otherwise the byte 0xAB.
  ExprPtr expr;

  std::string text;     ///< For messages,
  bool in_hex = false;  ///< which show numbers as the page does.
};

/// One row of a record.
struct Field {
  std::string name;
  Type type;
  Place place;
  ExprPtr condition;
  std::shared_ptr<const Constraint> value;  ///< Null if any value will do.
  ExprPtr check;                            ///< After `check`, or made from ranges.
  ExprPtr depends;                          ///< After `depends on`: a checksum of those fields.
  std::string rule;                         ///< By which a wrong one is refused.
  Source source;
};

/// What a table is read with, unless a cell says otherwise. It comes from the paragraphs of its
/// page, of its heading and of the records around it.
struct Defaults {
  bool big_endian = false;
  bool order_from_data = false;
  bool high_bit_first = true;
  const PageSetting* encoding = nullptr;

  bool operator==(const Defaults&) const = default;
};

/// A table `Offset | Size | Type | Name`.
struct Record {
  const PageTable* table = nullptr;
  Defaults defaults;
  std::vector<std::string> parameters;
  ExprPtr big_if;     ///< From `Byte order: big if`,
  PageRow order_row;  ///< whose line this has.
  std::vector<Field> fields;
};

/// One of the comma-separated items of a Case cell.
struct Label {
  Literal whole;
  std::optional<std::pair<Literal, Literal>> range;  ///< The ends of `1..5`.
  bool is_other = false;
  bool is_prefix = false;  ///< `starts "DS"`
};

/// One row of a table of cases. Its field has no name, and a rule only if the row gives one.
struct Case {
  std::vector<Label> labels;
  Field field;
};

/// A table `Case | Type`.
struct CaseTable {
  const PageTable* table = nullptr;
  Defaults defaults;
  std::vector<Case> cases;
};

/// A root record, and every table that it leads to. It points into the Spec.
struct Page {
  std::string name;
  std::deque<Record> records;  ///< The root is the first.
  std::deque<CaseTable> case_tables;
  std::deque<NameTable> name_tables;
  std::vector<const PageTable*> sources;  ///< The tables of all kinds, alphabets too.
};

/// "sub_block" for "SubBlock" or "Sub block": how a heading becomes the name of a table.
std::string snake_case(std::string_view heading);

}  // namespace tor::layout::model
