#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/layout/model/expr.hpp"
#include "codec/layout/model/literal.hpp"
#include "codec/layout/model/source.hpp"
#include "codec/layout/types/catalog.hpp"

/// What a page says. The parser makes it, and nothing changes it afterwards. A record is here once,
/// however many places use it, so the names in its expressions are still only names.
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

  const Names* names() const { return name_table == nullptr ? nullptr : name_table->names.get(); }
  Column column(std::string name) const;
};

/// `raw[6]`, `char[length]`, `cstr`. With neither count nor terminator, it takes all of its size.
struct ByteString {
  const BytesEncoding* encoding = nullptr;
  ExprPtr count;
  std::optional<std::size_t> length;  ///< If the count is a constant.
  std::string terminator;
  bool length_is_size = false;  ///< It has no brackets, so a number in its Size cell is its length.

  bool is_filled() const { return encoding->is_text && length; }
};

/// `Thing`
struct RecordUse {
  const Record* record = nullptr;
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

/// `pad 4`
struct Pad {
  std::size_t alignment = 1;
};

/// `entry`, `entry via zlib[plain_size]`
struct Entry {
  const Transform* transform = nullptr;
  ExprPtr argument;
  ExprPtr plain_size;
};

struct Type {
  std::variant<Nothing, Number, ByteString, RecordUse, Array, Switch, Pad, Entry> form;

  template <class Form>
  const Form* as() const {
    return std::get_if<Form>(&form);
  }

  /// Itself, or the item of its innermost array.
  const Type& leaf() const { return as<Array>() != nullptr ? as<Array>()->item->leaf() : *this; }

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
  ExprPtr at;                         ///< From the start of the entry, as a piece.
  ExprPtr size;
  bool takes_rest = false;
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
  std::string rule;                         ///< By which a wrong one is refused.
  Source source;
};

/// A table `Offset | Size | Type | Name`.
struct Record {
  const PageTable* table = nullptr;
  std::vector<Field> fields;
};

/// One of the comma-separated items of a Case cell.
struct Label {
  Literal whole;
  std::optional<std::pair<Literal, Literal>> range;  ///< The ends of `1..5`.
  bool is_other = false;
};

/// One row of a table of cases. Its field has no name, and a rule only if the row gives one.
struct Case {
  std::vector<Label> labels;
  Field field;
};

/// A table `Case | Type`.
struct CaseTable {
  const PageTable* table = nullptr;
  std::vector<Case> cases;
};

/// A root record, and every table that it leads to. It points into the Spec.
struct Page {
  std::string name;
  std::deque<Record> records;  ///< The root is the first.
  std::deque<CaseTable> case_tables;
  std::deque<NameTable> name_tables;
  std::vector<const PageTable*> sources;  ///< The tables of all three kinds.
};

/// "sub_block" for "SubBlock" or "Sub block": how a heading becomes the name of a table.
std::string snake_case(std::string_view heading);

}  // namespace tor::layout::model
