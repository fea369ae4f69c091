#include "harness/sql/tokens.hpp"

#include <algorithm>
#include <cctype>

#include "codec/base/text.hpp"
#include "harness/sql/connection.hpp"

namespace tor::sql {
namespace {

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
}

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view sql) : sql_(sql.substr(0, sql.find('\0'))) {}

  Token read_parentheses(std::size_t depth) {
    constexpr std::size_t deepest = 1000;
    if (depth > deepest) throw Error{"expected at most 1000 parentheses inside each other"};
    Token group{.kind = Token::Kind::parentheses, .start = at_};
    while (skip_blanks() && !take(")"))
      add(group, take("(") ? read_parentheses(depth + 1) : read());
    group.end = at_;
    return group;
  }

 private:
  unsigned char peek(std::size_t ahead = 0) const {
    return at_ + ahead < sql_.size() ? sql_[at_ + ahead] : '\0';
  }

  bool take(std::string_view text) {
    if (!sql_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  std::string_view take_through(std::string_view closing) {
    const std::string_view text = sql_.substr(at_, sql_.find(closing, at_) - at_);
    at_ = std::min(sql_.size(), at_ + text.size() + closing.size());
    return text;
  }

  /// False at the end.
  bool skip_blanks() {
    while (at_ < sql_.size()) {
      if (take("--")) {
        take_through("\n");
      } else if (take("/*")) {
        take_through("*/");
      } else if (std::isspace(peek()) != 0 || peek() == ';') {
        ++at_;
      } else if (!take("\xEF\xBB\xBF")) {
        return true;
      }
    }
    return false;
  }

  Token read() {
    Token token{.kind = Token::Kind::symbol, .start = at_};
    if (std::string_view("'\"`[").find(sql_[at_]) != std::string_view::npos) {
      const std::string quote(1, sql_[at_++] == '[' ? ']' : sql_[token.start]);
      token.text = take_through(quote);
      while (quote != "]" && take(quote)) token.text.append(quote).append(take_through(quote));
      token.kind = quote == "'" ? Token::Kind::text : Token::Kind::quoted_name;
    } else if (take("x'") || take("X'")) {
      take_through("'");
      token.kind = Token::Kind::quoted_name;
    } else if (std::isdigit(peek(peek() == '.' ? 1 : 0)) != 0) {
      token.kind = Token::Kind::number;
      while (is_word_letter(peek()) || peek() == '.' || is_exponent_sign(token.text))
        token.text += sql_[at_++];
      std::erase(token.text, '_');
    } else if (is_word_letter(peek())) {
      token.kind = Token::Kind::word;
      while (is_word_letter(peek())) token.text += sql_[at_++];
    } else if (take("==") || take("!=") || take("<>")) {
      token.text = "=";
    } else if (take("<<") || take(">>") || take("->>") || take("->")) {
      token.text = sql_.substr(token.start, at_ - token.start);
    } else if (take("<=") || take(">=") || take(">")) {
      token.text = "<";
    } else {
      token.text = sql_[at_++];
    }
    if (token.kind != Token::Kind::text) token.text = lower(token.text);
    token.end = at_;
    return token;
  }

  bool is_exponent_sign(const std::string& number) const {
    return (peek() == '+' || peek() == '-') && lower(number).ends_with('e') &&
           !lower(number).starts_with("0x");
  }

  static void add(Token& group, Token token) {
    std::vector<Token>& tokens = group.inside;
    const auto before = [&](std::size_t back) -> const Token& {
      return group[tokens.size() - back];
    };
    if (token.is({"is"})) token.text = "=";
    if (token.is({"not", "distinct", "from"}) && before(1).is({"="}) && before(1).is_name()) return;
    if (token.is({"in", "like", "glob", "between"}) && before(1).is({"not"})) tokens.pop_back();
    if (before(1).is({"."}) && tokens.size() > 1) {
      tokens.resize(tokens.size() - 2);
      if (token.kind != Token::Kind::symbol) token.kind = Token::Kind::quoted_name;
    } else if (token.kind == Token::Kind::number && before(1).is({"-"}) &&
               before(2).can_precede_operand()) {
      tokens.pop_back();
      token.text.insert(0, "-");
    }
    tokens.push_back(std::move(token));
  }

  std::string_view sql_;
  std::size_t at_ = 0;
};

/// Whether the last token of a result column names it, as in `count(*) n`.
bool is_alias(const Token& before, const Token& last) {
  return (last.is_name() || last.kind == Token::Kind::text) &&
         !last.is({"end", "isnull", "notnull"}) && before.kind != Token::Kind::symbol &&
         !before.can_precede_operand() && !before.is({"collate", "escape", "over"});
}

}  // namespace

const Token& Token::operator[](std::size_t at) const {
  static const Token nothing;
  return at < inside.size() ? inside[at] : nothing;
}

bool Token::is(std::initializer_list<std::string_view> spellings) const {
  return (kind == Kind::word || kind == Kind::symbol) && std::ranges::count(spellings, text) > 0;
}

bool Token::can_precede_operand() const {
  return kind == Kind::none || is({",",   "=",      "<",   "in",     "like",     "glob", "between",
                                   "and", "or",     "not", "select", "distinct", "all",  "where",
                                   "on",  "having", "by",  "case",   "when",     "then", "else"});
}

bool Token::can_follow_operand() const {
  return kind == Kind::symbol ? is({",", "=", "<"})
                              : !is_parentheses() && !is({"collate", "escape", "over", "filter"});
}

Token tokens_of(std::string_view sql) {
  return Tokenizer(sql).read_parentheses(0);
}

std::vector<ResultColumn> result_columns(const Token& parentheses) {
  std::vector<ResultColumn> columns;
  bool is_after_union = false;
  for (std::size_t at = 0; at < parentheses.inside.size(); ++at) {
    is_after_union = is_after_union || parentheses[at].is({"union", "intersect", "except"});
    if (!parentheses[at].is({"select"})) continue;
    if (parentheses[at + 1].is({"distinct", "all"})) ++at;
    bool is_after_star = false;
    for (std::size_t position = 1; position == 1 || parentheses[at].is({","}); ++position) {
      ResultColumn column{.first = ++at, .is_after_union = is_after_union};
      while (at < parentheses.inside.size() &&
             !parentheses[at].is({",", "from", "where", "group", "having", "order", "limit",
                                  "union", "intersect", "except"}))
        ++at;
      column.last = at - 1;
      if (column.last > column.first && is_alias(parentheses[at - 2], parentheses[at - 1])) {
        column.alias = lower(parentheses[at - 1].text);
        column.last -= parentheses[at - 2].is({"as"}) ? 2 : 1;
      }
      is_after_star = is_after_star || parentheses[column.first].is({"*"});
      column.position = is_after_star ? 0 : position;
      columns.push_back(std::move(column));
    }
    --at;
  }
  return columns;
}

}  // namespace tor::sql
