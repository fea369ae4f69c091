#include "harness/sql/wide_numbers.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "codec/base/text.hpp"
#include "harness/sql/connection.hpp"

namespace tor::sql {
namespace {

/// A number from 2^63 up is rounded if it is decimal or a power(), and negative if it is hex. In
/// quotes, anything but the digits of such a number equals no cell.
bool has_inexact_constant(const Token& token) {
  const std::optional<std::uint64_t> number = parse_number(token.text);
  const bool is_wide = number && *number >> 63 != 0;
  if (token.kind == Token::Kind::text)
    return number && (!is_wide || std::to_string(*number) != token.text);
  if (token.kind == Token::Kind::number)
    return number ? is_wide : std::strtod(token.text.c_str(), nullptr) >= 0x1p63;
  return token.is({"pow", "power"}) || std::ranges::any_of(token.inside, has_inexact_constant);
}

/// Whether a column or a subquery could give such a number in a form that compares wrongly: as the
/// REAL of a sum that overflowed, from JSON, or as text without the collation of a u64.
bool may_make_wide_number(const Token& tokens) {
  for (std::size_t at = 0; at < tokens.inside.size(); ++at) {
    const Token& token = tokens[at];
    const bool calculates = token.is({"+", "-", "*", "/", "->", "->>"}) && at > 0 &&
                            !tokens[at - 1].can_precede_operand();
    if (calculates || token.is({"sum", "total", "exp"}) || token.text.starts_with("json") ||
        (token.kind == Token::Kind::text && parse_number(token.text)) ||
        may_make_wide_number(token))
      return true;
  }
  return false;
}

/// Whether it has a form in which the checks below cannot follow a value.
bool hides_values(const Token& tokens) {
  for (std::size_t at = 0; at < tokens.inside.size(); ++at) {
    const Token& token = tokens[at];
    const Token& next = tokens[at + 1];
    // A full join's shared column has no collation, and "h:1" is SQLite's name for a second h.
    if (token.is({"full"}) || (token.is({"in"}) && next.is_name()) ||
        (token.is({"range"}) && (next.is({"between"}) || next.kind == Token::Kind::number)) ||
        (token.kind == Token::Kind::quoted_name && token.text.find(':') != token.text.npos) ||
        hides_values(token))
      return true;
  }
  return false;
}

/// The value of an expression, if it may be a number from 2^63 up.
struct WideValue {
  std::string column;          ///< Where it comes from. Empty if it is no such value.
  bool has_collation = true;   ///< max(h) has none, so it would sort by its first digit.
  bool has_known_name = true;  ///< As the result column of a subquery.

  explicit operator bool() const { return !column.empty(); }
  bool operator==(const WideValue&) const = default;

  void add(const WideValue& other) {
    if (!other) return;
    *this = {other.column, has_collation && other.has_collation,
             has_known_name && other.has_known_name};
  }

  void require(bool is_exact) const {
    if (is_exact) return;
    throw Error{fmt::format(
        "{0} has numbers from 2^63 up, which SQLite could get wrong here. Put only such numbers in "
        "quotes, use as_i64({0}) for its bits, or use DuckDB on an export",
        column)};
  }
};

class UseChecker {
 public:
  UseChecker(const Token& statement, const std::set<std::string>& columns)
      : columns_(columns),
        has_inexact_constant_(has_inexact_constant(statement)),
        may_make_wide_number_(may_make_wide_number(statement)) {
    WideValue{*columns.begin()}.require(!hides_values(statement));
    // An alias can be used before the place that gives it.
    std::map<std::size_t, Alias> known;
    do {
      known = aliases_;
      check(statement);
    } while (aliases_ != known);
  }

 private:
  struct Alias {
    std::string name;
    std::size_t end = 0;  ///< Of its expression, in which the name has its earlier meaning.
    WideValue value;

    bool operator==(const Alias&) const = default;
  };

  /// For a name, or for the `*` of a SELECT.
  WideValue look_up(const Token& name) const {
    WideValue value;
    for (const std::string& column : columns_) {
      if (name.is({"*"}) || name.text == column) value.add({column});
    }
    for (const auto& [start, alias] : aliases_) {
      const bool is_in_it = name.start >= start && name.start < alias.end;
      if (!is_in_it && (name.is({"*"}) || name.text == alias.name)) value.add(alias.value);
    }
    return value;
  }

  /// What the parentheses at `at` give, with their function. Moves `first` back to its name.
  WideValue check_parentheses(const Token& tokens, std::size_t& first, bool in_from) {
    const Token& inner = tokens[first];
    const Token& before = tokens[first - 1];
    WideValue value = check(inner);
    if (!value || before.is({"exists", "using", "as_i64", "count", "typeof", "length", "substr",
                             "instr", "group_concat"}))
      return {};
    if (before.is({"from", "join", "as"}) || (in_from && before.is({","}))) {
      // A table's values are followed by their names, which WITH t(a, b) AS would change.
      value.require(value.has_known_name &&
                    !(before.is({"as"}) && tokens[first - 2].is_parentheses()));
      return {};
    }
    if (before.is({"min", "max"})) {
      const auto is_comma = [](const Token& token) { return token.is({","}); };
      value.require(value.has_collation && std::ranges::none_of(inner.inside, is_comma));
    }
    const bool is_call = before.is({"min", "max", "coalesce", "ifnull"});
    if (is_call) --first;
    if (is_call || !result_columns(inner).empty()) value.has_collation = false;
    return value;
  }

  /// Whether the tokens from `first` to `last` are a side of a comparison, which must be exact.
  bool check_comparison(const WideValue& value, const Token& tokens, std::size_t first,
                        std::size_t last) const {
    const Token& before = tokens[first - 1];
    const Token& after = tokens[last + 1];
    const bool is_right_side = before.is({"=", "<", "in", "between"});
    if (!is_right_side && !after.is({"=", "<", "in", "between"}))
      return after.is({"like", "glob", "isnull", "notnull"});
    const Token& other = is_right_side ? tokens[first - 2] : tokens[last + 2];
    value.require(!has_inexact_constant_ || other.is({"null"}));
    const bool is_whole_side = is_right_side ? tokens[first - 3].can_precede_operand()
                                             : tokens[last + 3].can_follow_operand();
    const auto is_constant = [](const Token& token) {
      return token.kind == Token::Kind::number || token.kind == Token::Kind::text ||
             token.is({"null", ","});
    };
    const bool is_plain =
        other.is_parentheses()
            ? std::ranges::all_of(other.inside, is_constant)
            : is_constant(other) || (other.is_name() && columns_.contains(other.text));
    const bool has_plain_end = !after.is({"between"}) || (is_constant(tokens[last + 4]) &&
                                                          tokens[last + 5].can_follow_operand());
    value.require(!may_make_wide_number_ || (is_plain && is_whole_side && has_plain_end));
    const Token& test = is_right_side ? before : after;
    value.require(value.has_collation || test.is({"=", "in"}) ||
                  (test.is({"<"}) && other.kind == Token::Kind::number));
    return true;
  }

  /// `results` are those of the SELECT so far, by position.
  void add_result(WideValue value, const Token& tokens, const ResultColumn& column,
                  std::map<std::size_t, WideValue>& results) {
    if (column.is_after_union) {
      // It takes the name and collation of the first SELECT's column.
      const bool fits = column.position > 0 && results.contains(column.position);
      value = {value.column, value.has_collation && fits, value.has_collation && fits};
    } else if (!column.alias.empty()) {
      value.has_known_name = true;
      aliases_[tokens[column.first].start] = {column.alias, tokens[column.last].end, value};
    } else {
      value.has_known_name = !tokens[column.last].is_parentheses();
    }
    results[column.position].add(value);
  }

  /// Returns what the parentheses pass on.
  WideValue check(const Token& tokens) {
    const std::vector<ResultColumn> selected = result_columns(tokens);
    std::map<std::size_t, WideValue> results;
    std::string clause;
    for (std::size_t at = 0; at < tokens.inside.size(); ++at) {
      const Token& token = tokens[at];
      const Token& after = tokens[at + 1];
      if (token.is({"select", "from", "where", "by", "having", "limit"})) clause = token.text;
      if (clause == "by" && tokens[at - 1].is({"by", ","}))
        check_sort_key(token, selected, results);
      const auto column = std::ranges::lower_bound(selected, at, {}, &ResultColumn::last);
      const bool is_selected = column != selected.end() && column->first <= at;
      const bool is_alias = column != selected.begin() && !std::prev(column)->alias.empty() &&
                            std::prev(column)->last + 1 == at;
      std::size_t first = at;
      WideValue value;
      if (token.is_parentheses()) {
        value = check_parentheses(tokens, first, clause == "from");
      } else if (token.is({"*"}) ? is_selected && column->first == at
                                 : token.is_name() && !is_alias && !after.is_parentheses() &&
                                       !tokens[at - 1].is({"as", "from", "join", "with"})) {
        value = look_up(token);
      }
      if (!value) continue;
      const Token& before = tokens[first - 1];
      value.require(before.can_precede_operand() && after.can_follow_operand());
      if (check_comparison(value, tokens, first, at)) continue;
      if (is_selected && column->first == first && column->last == at) {
        add_result(value, tokens, *column, results);
      } else if (clause == "by") {
        value.require(value.has_collation && before.is({"by", ","}));
      } else {
        // What is left is an argument, or an item of a list.
        value.require(clause.empty() && (first == 0 || before.is({",", "distinct"})));
        if (!after.is({"as"}) || !tokens[at + 2].is({"text"})) results[0].add(value);
      }
    }
    WideValue passed_on;
    for (const auto& [position, value] : results) passed_on.add(value);
    return passed_on;
  }

  /// ORDER BY can name a result column by its position, or by the first SELECT's name for it.
  static void check_sort_key(const Token& key, const std::vector<ResultColumn>& selected,
                             const std::map<std::size_t, WideValue>& results) {
    if (key.is_parentheses() && key.inside.size() == 1)
      return check_sort_key(key[0], selected, results);
    for (const auto& [position, value] : results) {
      const bool may_be_it = key.kind == Token::Kind::number
                                 ? position == 0 || parse_number(key.text) == position
                                 : !selected.empty() && selected.back().is_after_union;
      value.require(value.has_collation || !may_be_it);
    }
  }

  const std::set<std::string>& columns_;
  bool has_inexact_constant_;
  bool may_make_wide_number_;
  std::map<std::size_t, Alias> aliases_;  ///< By where the expression of each starts.
};

}  // namespace

void require_exact_uses(const Token& statement, const std::set<std::string>& columns) {
  const UseChecker checked(statement, columns);
}

}  // namespace tor::sql
