#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "codec/layout/model/model.hpp"

/// The first pass: the model as a tree, with a copy of each record at each place that uses it. A
/// name in an expression then stands for one field, and the later passes can say what they find
/// field by field.
namespace tor::layout {

/// No index.
inline constexpr std::size_t none = SIZE_MAX;

enum class Kind {
  nothing,
  number,
  bytes,
  pad,
  slack,
  let,         ///< A parameter of a record is one too.
  byte_order,  ///< Where a byte order that the data gives takes effect.
  entry,
  substream,  ///< Its inner field is its content.
  variant,    ///< Its inner fields are its cases.
  array,      ///< Its inner field is its item, which is a row.
  numbers,    ///< An array of plain numbers, which may become a column of another array.

  // The kinds of record, whose inner fields are read in turn.
  row,      ///< One with a row of its own. An item that is no record gets one made around it.
  group,    ///< One whose cells lie in its parent's row.
  word,     ///< The bit fields that share a word.
  columns,  ///< `u16[4]`, as the fields name_0 to name_3.
};

/// The expressions that a field can have. The first three are its measures.
enum class Clause {
  at,
  size,
  count,
  area,
  condition,
  selector,
  argument,  ///< The key of a transform, or the test for a byte order.
  let,
  until,

  // These are tested once the field is read, so they can name later fields.
  value,
  check,
  depends,
};

inline constexpr std::array measure_clauses{Clause::at, Clause::size, Clause::count};
inline constexpr std::array all_clauses{
    Clause::condition, Clause::area, Clause::at,    Clause::size,  Clause::count, Clause::selector,
    Clause::argument,  Clause::let,  Clause::value, Clause::until, Clause::check, Clause::depends};

inline bool is_test_after(Clause clause) {
  return clause >= Clause::value;
}

/// A field of the model at one place. A row of the page can make several: `cstr[3]` is an array,
/// its item's row and the text in that.
struct Field : model::Field {
  Kind kind = Kind::nothing;
  std::size_t id = 0;      ///< Fields are numbered in the order of reading,
  std::size_t end = none;  ///< and those inside this one run up to here.
  const Field* outer = nullptr;
  std::vector<const Field*> inner;

  const Field* scope = nullptr;  ///< The nearest record around it.

  bool in_view = false;  ///< It is a `peek`, or lies in one.

  const Field* offsets = nullptr;  ///< Of an array whose items each lie `at` a number of this one.

  /// Of a record: itself, or else the row around it that it repeats, whose fields it shares. Its
  /// own inner fields are then only its arguments.
  const Field* record = nullptr;
  std::size_t depth = 0;  ///< Of a record: 1 for the root, so that 0 can stand for the entry.

  /// Its type, which must be of this form.
  template <class Form>
  const Form& as() const {
    return std::get<Form>(type.form);
  }
  const NumberType& number() const { return as<model::Number>().type; }
  const Field& item() const { return *inner.front(); }
  /// Of an array of numbers: the number in its item.
  const Field& element() const { return item().item(); }

  bool is_record() const { return kind >= Kind::row; }
  bool is_inline_record() const { return kind >= Kind::group; }
  /// Whether its fields are named as those of the record around it.
  bool is_transparent() const { return kind >= Kind::word; }
  bool is_array() const { return kind == Kind::array || kind == Kind::numbers; }
  bool is_item() const { return outer != nullptr && outer->is_array(); }
  bool is_element() const {
    return outer != nullptr && outer->is_item() && outer->outer->kind == Kind::numbers;
  }
  bool is_bit_field() const { return outer != nullptr && outer->kind == Kind::word; }
  /// Whether it is an array whose items each lie at an offset of their own.
  bool is_scattered() const { return offsets != nullptr; }
  bool is_piece() const { return place.at != nullptr && !in_view; }
  bool is_parameter() const { return kind == Kind::let && as<model::Let>().is_parameter; }
  /// Whether it is the row that was made around an item that is no record.
  bool wraps_item() const { return kind == Kind::row && heading() == nullptr; }
  bool recurs() const { return record != nullptr && record != this; }
  bool usually() const { return value != nullptr && value->usually; }

  bool is_before(const Field& other) const { return end <= other.id; }
  bool holds(const Field& other) const { return id <= other.id && other.id < end; }

  /// Itself, or what lies behind all of its substreams.
  const Field& content() const { return kind == Kind::substream ? item().content() : *this; }

  /// Null unless it is a substream behind one.
  const Transform* transform() const {
    return kind == Kind::substream ? as<model::Substream>().transform : nullptr;
  }

  /// The table of the page that a record stands for. Null for one that was made here.
  const PageTable* heading() const;

  /// The bytes that end an array or a text. Empty if there are none.
  std::string_view terminator() const;

  /// Null if it has none. An item has the `until` of its array, and a substream's count is its
  /// plain size.
  ExprPtr expr(Clause clause) const;
};

/// Its fields are in the order of their ids, the root first.
using FieldTree = std::deque<Field>;

/// Throws PageError.
FieldTree build_tree(const model::Page& page);

/// A much smaller tree, for find_sizes() and find_marks() alone. A field that can have no fixed
/// size or place, such as `Thing[count]`, is an entry here, with nothing inside. Throws PageError.
FieldTree build_shallow_tree(const model::Page& page);

/// What a pass has found for each field.
template <class Facts>
class PerField {
 public:
  explicit PerField(const FieldTree& tree) : facts_(tree.size()) {}

  Facts& operator[](const Field& field) { return facts_[field.id]; }
  const Facts& operator[](const Field& field) const { return facts_[field.id]; }

 private:
  std::vector<Facts> facts_;
};

/// The column of a page that holds a clause, for messages.
std::string_view column_of(const Field& field, Clause clause);

/// The innermost field that holds both.
const Field& common_outer(const Field& a, const Field& b);

/// Whether `inner` is read exactly once whenever the content of `outer` is.
bool is_certain_in(const Field& inner, const Field& outer);

/// The depth of the innermost record that holds both.
std::size_t common_depth(const Field& a, const Field& b);

/// The row that holds this field's cells.
const Field& row_around(const Field& field);

}  // namespace tor::layout
