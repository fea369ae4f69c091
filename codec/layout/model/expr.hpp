#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/layout/types/number.hpp"

namespace tor::layout {

struct Checksum;
struct Expr;

/// Null where a cell has no expression.
using ExprPtr = std::shared_ptr<const Expr>;

/// What an expression asks of a field, or of the place where it is worked out.
enum class Aspect {
  value,
  count,
  size,
  offset,
  area,      ///< A substream, as the place of a piece or for its plain bytes.
  content,   ///< Its bytes and those of all the pieces inside it, for `depends on`.
  position,  ///< Which item of its array an item is, or which case a variant has.
  items,     ///< Where the slots of an array's items are kept.
  checksum,

  // These name no field.
  here,
  limit,  ///< Where the size around it ends.
  end,
  entry_end,
  index,
};

/// What `sum(runs.length)`, `min(order)` and `max(order)` do with an array. A hash is for
/// `depends on each`.
enum class Fold { no, sum, least, most, hash };

/// A field as an expression names it: `length`, `heads[2].kind`, `size(body)`, `crc32(kind..body)`.
struct Reference {
  Aspect aspect = Aspect::value;
  std::string name;                 ///< With empty brackets, as in "heads[].kind",
  std::vector<ExprPtr> subscripts;  ///< and what stands in each.
  std::string last;                 ///< Ends the range of a checksum.
  std::shared_ptr<const Checksum> checksum;
  Fold fold = Fold::no;
  bool is_plain = false;  ///< `plain(body)`

  /// Whether it is one word and nothing more.
  bool is_bare() const { return aspect == Aspect::value && subscripts.empty() && fold == Fold::no; }
};

enum class Op {
  negate,
  logical_not,
  bit_not,
  length,  ///< Of text.
  number,  ///< That text gives in decimal digits.
  text,    ///< A number in decimal digits. bind() removes it from around raw bytes,
  raw,     ///< and this from around text.
  join,    ///< bind() makes it of a `+` between texts.
  logical_or,
  logical_and,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  bit_or,
  bit_xor,
  bit_and,
  shift_left,
  shift_right,
  add,
  subtract,
  multiply,
  divide,
  remainder,
  minimum,
  maximum,
  choose,        ///< `left ? right : otherwise`
  compare_text,  ///< Below, at or above 0. bind() turns `a < "b"` into `compare_text(a, "b") < 0`.
};

inline bool is_comparison(Op op) {
  return op >= Op::equal && op <= Op::at_least;
}

/// An expression as a tree. Spacing, brackets, letter case and the base of a number leave no trace
/// in it, so two spellings of one expression cannot be told apart.
struct Expr {
  struct Text {
    std::string bytes;
  };
  struct Operation {
    Op op = Op::add;
    ExprPtr left;
    ExprPtr right;  ///< Null for `-a` and `not a`.
    ExprPtr otherwise;
  };
  /// Takes the place of a Reference once bind() has found its field.
  struct Operand {
    std::size_t index = 0;
  };

  std::variant<Int, Text, Reference, Operand, Operation> node;

  /// Of a whole expression: the page's spelling, which only messages may use.
  std::string text;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

inline ExprPtr make_expr(decltype(Expr::node) node, std::string text = {}) {
  return std::make_shared<const Expr>(Expr{std::move(node), std::move(text)});
}

inline ExprPtr make_operation(Op op, ExprPtr left, ExprPtr right = {}, ExprPtr otherwise = {}) {
  return make_expr(Expr::Operation{op, std::move(left), std::move(right), std::move(otherwise)});
}

/// What an expression gives: a number, or text and its length.
struct Value {
  Int number = 0;
  const std::uint8_t* text = nullptr;

  static Value of(ByteSpan bytes) { return {Int{bytes.size()}, bytes.data()}; }
  ByteSpan bytes() const {
    return text == nullptr ? ByteSpan() : ByteSpan(text, static_cast<std::size_t>(number));
  }
  std::string_view as_text() const { return tor::as_text(bytes()); }
};

/// Gives the value of the operand with this index, or nothing if it has none yet.
using ValueOf = std::function<std::optional<Value>(std::size_t index)>;

/// Keeps the text that an expression has put together for as long as its value is needed.
using KeepText = std::function<ByteSpan(std::string text)>;

/// One step of a Fold. Nothing if it overflows.
std::optional<Int> fold_in(Fold fold, std::optional<Int> so_far, Int next);

/// Nothing if an operand that it needs has no value, or if a step overflows or divides by zero.
std::optional<Value> evaluate(const Expr& expr, const ValueOf& value_of, const KeepText& keep);

/// Its value, if it is a number that depends on no field. `expr` may be null.
std::optional<Int> constant_of(const ExprPtr& expr);

/// Whether both are null, or both are the same expression.
bool same_expr(const ExprPtr& a, const ExprPtr& b);

/// Calls `visit` for each node from left to right. `expr` may be null.
void visit_nodes(const ExprPtr& expr, const std::function<void(const Expr&)>& visit);
void visit_references(const ExprPtr& expr, const std::function<void(const Reference&)>& visit);

/// A copy with `change(index)` in the place of each operand.
ExprPtr replace_operands(const ExprPtr& expr, const std::function<ExprPtr(std::size_t)>& change);

/// The `a` of `a × operand + b`, where `a` is a constant and `b` does not hold that operand. Zero
/// if the expression has no such form.
Int factor_of(const ExprPtr& expr, std::size_t operand);

}  // namespace tor::layout
