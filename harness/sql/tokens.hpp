#pragma once

#include <string>
#include <string_view>
#include <vector>

/// The words of a statement that SQLite has accepted, for the checks that it has no interface for.
/// https://sqlite.org/lang_expr.html has the grammar.
namespace tor::sql {

struct Token {
  enum class Kind { none, word, quoted_name, text, number, symbol, parentheses };

  Kind kind = Kind::none;

  /// Without quotes, and a name in lower case. Operators that the checks treat alike are spelt
  /// alike: "=" is also `<>` and `IS NOT`, "<" is also `>=`, and "in" is also `NOT IN`.
  std::string text;
  std::size_t start = 0;
  std::size_t end = 0;
  std::vector<Token> inside;

  /// What is inside at that place. Before the start and past the end there is Kind::none.
  const Token& operator[](std::size_t at) const;

  /// Whether it is one of these keywords or symbols.
  bool is(std::initializer_list<std::string_view> spellings) const;
  bool is_name() const { return kind == Kind::word || kind == Kind::quoted_name; }
  bool is_parentheses() const { return kind == Kind::parentheses; }

  /// Whether what follows it can be a whole side of a comparison, unlike what follows `+`.
  bool can_precede_operand() const;

  /// Whether what stands before it can be one.
  bool can_follow_operand() const;
};

/// The whole statement, as if it were in parentheses. `t.op` is just `op`. Throws Error.
Token tokens_of(std::string_view sql);

/// An item of the list after SELECT.
struct ResultColumn {
  std::size_t first = 0;  ///< The place of its expression's first token.
  std::size_t last = 0;
  std::string alias;
  std::size_t position = 0;     ///< From 1. It is 0 from a `*` on.
  bool is_after_union = false;  ///< Or INTERSECT or EXCEPT. It then has the first SELECT's name.
};

/// Of each SELECT that stands directly inside.
std::vector<ResultColumn> result_columns(const Token& parentheses);

}  // namespace tor::sql
