#include "harness/sql/unknown_names.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

std::optional<Cell> whole_number(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  const std::optional<std::uint64_t> size = parse_number(text.substr(is_negative ? 1 : 0));
  if (!size) return std::nullopt;
  return static_cast<Cell>(is_negative ? 0 - *size : *size);
}

/// `test` is "=", "like" or "glob".
bool can_match(const TableColumn& column, std::string_view test, const std::string& constant) {
  const Names* names = column.rules.names.get();
  if (names == nullptr) return true;
  if (test != "=") {
    return column.is_number || std::ranges::any_of(names->list(), [&](const std::string& name) {
             return (test == "like" ? sqlite3_strlike(constant.c_str(), name.c_str(), 0)
                                    : sqlite3_strglob(constant.c_str(), name.c_str())) == 0;
           });
  }
  const std::optional<Cell> number = whole_number(constant);
  if (column.is_number) return names->open || (number && names->name_of(*number) != nullptr);
  return names->number_of(constant) || (names->open && number);
}

/// The items of a list in parentheses. One of several tokens is Kind::none.
std::vector<const Token*> items_of(const Token& list) {
  if (list[0].is({"select", "with"})) return {};
  std::vector<const Token*> items;
  std::size_t first = list[0].is({"values"}) ? 1 : 0;
  for (std::size_t at = first; at <= list.inside.size(); ++at) {
    if (at < list.inside.size() && !list[at].is({","})) continue;
    items.push_back(&list[at == first + 1 ? first : list.inside.size()]);
    first = at + 1;
  }
  return items;
}

class NameChecker {
 public:
  NameChecker(const Token& statement, const std::vector<const TableShape*>& tables) {
    for (const TableShape* table : tables) {
      for (const TableColumn& column : table->columns)
        columns_[lower(column.name)].push_back(&column);
    }
    find_aliases(statement);
    check(statement);
  }

  std::vector<std::string> messages;

 private:
  void add_alias(const std::string& alias, const std::string& name) {
    if (alias == name) return;
    // A name with two meanings is not checked, since a false alarm would fail a fact.
    const auto found = aliases_.emplace(alias, name).first;
    if (found->second != name || columns_.contains(alias)) found->second.clear();
  }

  void find_aliases(const Token& tokens) {
    for (const ResultColumn& column : result_columns(tokens)) {
      const Token& value = tokens[column.first];
      if (!column.alias.empty())
        add_alias(column.alias, column.first == column.last && value.is_name() ? value.text : "");
    }
    for (std::size_t at = 0; at < tokens.inside.size(); ++at) {
      find_aliases(tokens[at]);
      // WITH t(a, b) AS (...)
      if (!tokens[at + 1].is({"as"}) || !tokens[at + 2].is_parentheses()) continue;
      for (const Token& name : tokens[at].inside) add_alias(name.text, "");
    }
  }

  void check(const Token& tokens) {
    std::vector<const Token*> cases;  // What each open CASE compares.
    for (std::size_t at = 0; at < tokens.inside.size(); ++at) {
      const Token& token = tokens[at];
      const Token& left = tokens[at - 1];
      const Token& right = tokens[at + 1];
      check(token);
      if (token.is({"case"})) cases.push_back(tokens[at + 2].is({"when"}) ? &right : &token);
      if (token.is({"end"}) && !cases.empty()) cases.pop_back();
      if (token.is({"when"}) && tokens[at + 2].is({"then"}) && !cases.empty())
        compare(*cases.back(), right);
      if (!tokens[at - 2].can_precede_operand() || !tokens[at + 2].can_follow_operand()) continue;
      if (token.is({"=", "like", "glob"})) compare(left, right, token.text);
      if (token.is({"="})) compare(right, left);
      if (token.is({"in"})) {
        for (const Token* item : items_of(right)) compare(left, *item);
      }
      if (token.is({"between"}) && tokens[at + 4].can_follow_operand()) {
        compare(left, right);
        compare(left, tokens[at + 3]);
      }
    }
  }

  void compare(const Token& name, const Token& constant, std::string_view test = "=") {
    if (name.is_parentheses() || constant.is_parentheses()) {
      const auto names = name.is_parentheses() ? items_of(name) : std::vector{&name};
      const auto values = constant.is_parentheses() ? items_of(constant) : std::vector{&constant};
      for (std::size_t at = 0; at < std::min(names.size(), values.size()); ++at)
        compare(*names[at], *values[at], test);
      return;
    }
    const bool is_text = constant.kind == Token::Kind::text;
    const bool is_whole = constant.kind == Token::Kind::number && whole_number(constant.text);
    if (!name.is_name() || (!is_text && !is_whole)) return;
    std::string column = name.text;
    for (std::size_t step = 0; step < aliases_.size() && aliases_.contains(column); ++step)
      column = aliases_.at(column);
    // A UNION or a join can put the values of several tables under one name.
    const auto found = columns_.find(column);
    if (found == columns_.end() || std::ranges::any_of(found->second, [&](const TableColumn* one) {
          return can_match(*one, test, constant.text);
        }))
      return;
    const TableColumn& first = *found->second.front();
    std::string message = fmt::format(
        "the pages list no {} {}{}", column, is_text ? quote_text(constant.text) : constant.text,
        first.is_number ? "" : suggestion(constant.text, first.rules.names->list()));
    if (std::ranges::count(messages, message) == 0) messages.push_back(std::move(message));
  }

  std::map<std::string, std::vector<const TableColumn*>> columns_;
  std::map<std::string, std::string> aliases_;  ///< What each stands for; empty if not known.
};

}  // namespace

std::vector<std::string> unknown_names(const Token& statement,
                                       const std::vector<const TableShape*>& tables) {
  return NameChecker(statement, tables).messages;
}

}  // namespace tor::sql
