#include "harness/sql/mentions.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <set>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

struct Token {
  enum Kind { word, text, number, sign } kind = sign;
  std::string value;  ///< Without quotes. Words are in lower case.

  bool is(std::string_view wanted) const { return kind != text && value == wanted; }
  bool is_constant() const { return kind == text || kind == number; }
  bool compares() const { return is("=") || is("==") || is("!=") || is("<>") || is("is"); }
  bool calculates() const {
    return kind == sign && value.find_first_of("+-*/%&|") != std::string::npos;
  }
};

bool in_word(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) != 0 || letter == '_' || byte >= 0x80;
}

std::string take_quoted(std::string_view& sql) {
  const char close = sql.front() == '[' ? ']' : sql.front();
  std::string value;
  std::size_t at = 1;
  for (; at < sql.size(); ++at) {
    if (sql[at] == close) {
      // A doubled quote stands for one.
      ++at;
      if (at == sql.size() || sql[at] != close) break;
    }
    value += sql[at];
  }
  sql.remove_prefix(at);
  return value;
}

/// Drops the `table.` before a column's name.
std::vector<Token> tokenise(std::string_view sql) {
  std::vector<Token> tokens;
  const auto take = [&](std::size_t length) {
    const std::string_view taken = sql.substr(0, length);
    sql.remove_prefix(taken.size());
    return taken;
  };
  while (!sql.empty()) {
    const char first = sql.front();
    if (std::isspace(static_cast<unsigned char>(first)) != 0) {
      take(1);
    } else if (sql.starts_with("--")) {
      take(sql.find('\n'));
    } else if (sql.starts_with("/*")) {
      take(sql.find("*/", 2));
      take(2);
    } else if (first == '\'') {
      tokens.push_back({Token::text, take_quoted(sql)});
    } else if (first == '"' || first == '`' || first == '[') {
      tokens.push_back({Token::word, lower(take_quoted(sql))});
    } else if (in_word(first)) {
      const bool digit = first >= '0' && first <= '9';
      tokens.push_back({digit ? Token::number : Token::word,
                        lower(take(std::ranges::find_if_not(sql, in_word) - sql.begin()))});
    } else if (first == '.' && !tokens.empty() && tokens.back().kind == Token::word) {
      take(1);
      tokens.pop_back();
    } else {
      const bool pair = sql.starts_with("==") || sql.starts_with("!=") || sql.starts_with("<>") ||
                        sql.starts_with("<=") || sql.starts_with(">=");
      tokens.push_back({Token::sign, std::string(take(pair ? 2 : 1))});
    }
  }
  return tokens;
}

std::set<std::string> words_of(const std::vector<Token>& tokens) {
  std::set<std::string> words;
  for (const Token& token : tokens) words.insert(lower(token.value));
  return words;
}

/// What a column of some name may hold, over all the tables that a statement mentions.
struct Domain {
  std::vector<const Names*> lists;
  bool is_number = false;
  bool any_value = false;
};

class NameCheck {
 public:
  NameCheck(const Catalog& catalog, std::string_view sql) : tokens_(tokenise(sql)) {
    for (const Schema* schema : schemas_mentioned(catalog, sql)) {
      for (const RowColumn& column : columns_of(*schema)) {
        allow(column.name, schema->columns[column.cell].names.get(), column.is_number);
      }
    }
    const std::set<std::string> words = words_of(tokens_);
    for (const NameTable& table : catalog.name_tables) {
      if (!words.contains(lower(table.names->sql_table))) continue;
      allow(table.names->sql_column, table.names, true);
      allow("name", table.names, false);
    }
  }

  std::vector<std::string> run() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      const auto domain = domains_.find(tokens_[at].value);
      if (tokens_[at].kind != Token::word || domain == domains_.end()) continue;
      if (domain->second.any_value || token(at - 1).calculates()) continue;
      column_ = domain->first;
      check_uses(at);
    }
    return std::move(messages_);
  }

 private:
  void allow(const std::string& column, const Names* names, bool is_number) {
    Domain& domain = domains_[lower(column)];
    domain.is_number = is_number;
    domain.any_value = domain.any_value || names == nullptr || (is_number && names->open);
    domain.lists.push_back(names);
  }

  /// Positions before the start wrap around, and so are also past the end.
  const Token& token(std::size_t at) const { return at < tokens_.size() ? tokens_[at] : none_; }

  void check_uses(std::size_t at) {
    if (token(at - 1).compares() && !token(at + 1).calculates()) check(at - 2);
    if (token(at - 1).is("case")) check_branches(at + 1);
    std::size_t next = at + 1;
    if (token(next).compares()) check(next + (token(next + 1).is("not") ? 2 : 1));
    if (token(next).is("not")) ++next;
    if (token(next).is("like") || token(next).is("glob")) check(next + 1, token(next).value);
    if (token(next).is("between")) {
      check(next + 1);
      if (token(next + 2).is("and")) check(next + 3);
    }
    if (token(next).is("in") && token(next + 1).is("(")) {
      for (next += 2; token(next).is_constant(); next += 2) {
        check(next);
        if (!token(next + 1).is(",")) break;
      }
    }
  }

  void check_branches(std::size_t at) {
    for (; at < tokens_.size() && !token(at).is("end") && !token(at).is("case"); ++at) {
      if (token(at).is("when")) check(at + 1);
    }
  }

  void check(std::size_t at, std::string_view pattern_kind = {}) {
    const Token& constant = token(at);
    if (!constant.is_constant() || token(at - 1).calculates() || token(at + 1).calculates() ||
        token(at + 1).is("escape")) {
      return;
    }
    const Domain& domain = domains_.at(column_);
    if (domain.is_number && !pattern_kind.empty()) return;
    const std::optional<std::uint64_t> number = parse_number(constant.value);
    const auto fits_pattern = [&](const std::string& name) {
      return (pattern_kind == "like" ? sqlite3_strlike(constant.value.c_str(), name.c_str(), 0)
                                     : sqlite3_strglob(constant.value.c_str(), name.c_str())) == 0;
    };
    for (const Names* names : domain.lists) {
      if (domain.is_number       ? number && names->name_of(static_cast<Cell>(*number)) != nullptr
          : pattern_kind.empty() ? names->number_of(constant.value) || (names->open && number)
                                 : std::ranges::any_of(names->list(), fits_pattern)) {
        return;
      }
    }
    const std::string message = fmt::format(
        "the pages list no {} {}{}", column_,
        constant.kind == Token::text ? quote_text(constant.value) : constant.value,
        domain.is_number ? "" : suggestion(constant.value, domain.lists.front()->list()));
    if (said_.insert(message).second) messages_.push_back(message);
  }

  std::vector<Token> tokens_;
  Token none_;
  std::map<std::string, Domain> domains_;
  std::string column_;
  std::set<std::string> said_;
  std::vector<std::string> messages_;
};

}  // namespace

// SQLite's authorizer would be exact, but it is not told of a table that only a USING clause reads.
std::vector<const Schema*> schemas_mentioned(const Catalog& catalog, std::string_view sql) {
  const std::set<std::string> words = words_of(tokenise(sql));
  std::vector<const Schema*> schemas = catalog.schemas;
  std::erase_if(schemas, [&](const Schema* one) { return !words.contains(lower(one->name)); });
  return schemas;
}

std::vector<std::string> unknown_names(const Catalog& catalog, std::string_view sql) {
  return NameCheck(catalog, sql).run();
}

}  // namespace tor::sql
