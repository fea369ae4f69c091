#include "codec/layout/type_syntax.hpp"

#include <fmt/core.h>

#include <array>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

using Base = TypeSyntax::Base;

constexpr std::array<std::pair<std::string_view, Base>, 9> type_words{
    {{"raw", Base::raw},
     {"bytes", Base::raw},
     {"char", Base::characters},
     {"cstr", Base::cstr},
     {"pad", Base::pad},
     {"entry", Base::entry},
     {"nothing", Base::nothing},
     {"str32", Base::string_offset},
     {"str64", Base::string_offset}}};

constexpr std::array<std::string_view, 5> clause_words{"as", "by", "via", "until", "if"};

class TypeParser {
 public:
  TypeParser(std::string_view cell, bool big_endian, const std::vector<std::string>& headings)
      : rest_(trim(cell)), big_endian_(big_endian), headings_(headings) {}

  TypeSyntax parse() {
    if (rest_.empty()) throw SyntaxError{"expected a type, found nothing"};
    read_base();
    while (!(rest_ = trim(rest_)).empty()) read_clause();
    check();
    return std::move(type_);
  }

 private:
  /// The longest heading that starts the rest.
  const std::string* heading_ahead() const {
    const std::string* longest = nullptr;
    for (const std::string& heading : headings_) {
      const bool whole = rest_.size() <= heading.size() ||
                         (!is_name_letter(rest_[heading.size()]) && rest_[heading.size()] != '.');
      if (!heading.empty() && whole && equal_any_case(rest_.substr(0, heading.size()), heading) &&
          (longest == nullptr || heading.size() > longest->size())) {
        longest = &heading;
      }
    }
    return longest;
  }

  std::string_view word_ahead() const { return rest_.substr(0, rest_.find_first_of(" [(")); }

  /// The rest, up to the next clause.
  std::string_view phrase_ahead() const {
    std::size_t end = rest_.size();
    for (const std::string_view word : clause_words) end = std::min(end, find_word(rest_, word));
    return trim(rest_.substr(0, end));
  }

  void read_base() {
    const std::string_view word = word_ahead();
    const std::string* heading = heading_ahead();
    const auto* const keyword =
        std::ranges::find(type_words, lower(word), [](const auto& known) { return known.first; });
    const std::optional<NumberType> number = parse_number_type(word, big_endian_);
    // Under a heading "Entry", `Entry` is that record and `entry` is still a nested entry.
    const bool built_in = keyword != type_words.end() || number;
    if (heading != nullptr && (!built_in || word != lower(word) || rest_.starts_with(*heading) ||
                               heading->size() > word.size())) {
      type_.base = Base::heading;
      type_.heading = *heading;
      rest_.remove_prefix(heading->size());
      return;
    }
    if (!built_in) refuse_base();
    rest_.remove_prefix(word.size());
    type_.base = number ? Base::number : keyword->second;
    if (number) type_.number = *number;
    if (type_.base == Base::string_offset) {
      type_.number = *parse_number_type(word.ends_with("32") ? "u32" : "u64", big_endian_);
    }
    if (type_.base == Base::pad) read_alignment();
  }

  [[noreturn]] void refuse_base() const {
    const std::string_view phrase = phrase_ahead();
    const std::string_view name = trim(phrase.substr(0, phrase.find('[')));
    if (name.find(':') != name.npos && parse_number_type(name.substr(0, name.find(':')))) {
      throw SyntaxError{fmt::format(
          "expected bits of a whole number, lowest first, as in u16:3..5 or u16:7, found \"{}\"",
          name)};
    }
    std::vector<std::string> known = headings_;
    for (const char* number : {"u8", "u16", "u24", "u32", "u64", "i8", "i16", "i32", "i64", "f32",
                               "f64", "u16be", "u32be", "u16le", "u32le"}) {
      known.emplace_back(number);
    }
    for (const auto& [word, base] : type_words) known.emplace_back(word);
    std::string nearest = suggestion(name, known);
    if (nearest.empty()) nearest = suggestion(word_ahead(), known);
    throw SyntaxError{fmt::format("\"{}\" is neither a type nor a heading{}", name, nearest)};
  }

  void read_alignment() {
    constexpr std::uint64_t widest = 1 << 16;
    rest_ = trim(rest_);
    const std::string_view given = phrase_ahead();
    type_.alignment = parse_number(given).value_or(0);
    if (type_.alignment == 0 || type_.alignment > widest) {
      throw SyntaxError{
          fmt::format("expected a number from 1 to {} after pad, found \"{}\"", widest, given)};
    }
    rest_.remove_prefix(given.size());
  }

  void read_clause() {
    if (rest_.starts_with('[')) {
      type_.counts.emplace_back(take_bracketed(rest_));
    } else if (take_word(rest_, "as")) {
      const std::string* heading = heading_ahead();
      const std::string_view phrase = phrase_ahead();
      take(type_.names, "as", heading != nullptr ? *heading : phrase.substr(0, phrase.find('[')));
    } else if (take_word(rest_, "by")) {
      const std::string_view phrase = phrase_ahead();
      take(type_.selector, "by", phrase.substr(0, phrase.find('[')));
    } else if (take_word(rest_, "via")) {
      read_compression();
    } else if (take_word(rest_, "until")) {
      take(type_.until, "until", rest_.substr(0, find_word(rest_, "if")));
    } else if (take_word(rest_, "if")) {
      take(type_.condition, "if", rest_);
    } else {
      throw SyntaxError{
          fmt::format("expected [, as, by, via, until or if, found \"{}\"{}", rest_,
                      suggestion(word_ahead(), {clause_words.begin(), clause_words.end()}))};
    }
  }

  void take(std::string& clause, std::string_view word, std::string_view text) {
    if (!clause.empty()) throw SyntaxError{fmt::format("\"{}\" is repeated", word)};
    clause = trim(text);
    if (clause.empty()) throw SyntaxError{fmt::format("expected something after \"{}\"", word)};
    rest_.remove_prefix(text.size());
  }

  void read_compression() {
    const std::vector<std::string> methods{"deflate", "zlib", "lz4"};
    const std::string_view word = word_ahead();
    const auto found = std::ranges::find(methods, lower(word));
    if (found == methods.end()) {
      throw SyntaxError{fmt::format("expected deflate, zlib or lz4 after via, found \"{}\"{}", word,
                                    suggestion(word, methods))};
    }
    type_.via = static_cast<Compression>(found - methods.begin());
    rest_ = trim(rest_.substr(word.size()));
    if (rest_.starts_with('[') || rest_.starts_with('(')) type_.plain_size = take_bracketed(rest_);
  }

  void check() const {
    const auto require = [](bool holds, std::string_view message) {
      if (!holds) throw SyntaxError{std::string(message)};
    };
    require(type_.names.empty() || (type_.base == Base::number && !type_.number.is_float),
            "only a whole number can be named with \"as\"");
    require(type_.selector.empty() || type_.base == Base::heading,
            "\"by\" goes after the heading of a table of cases");
    require(!type_.via || type_.base == Base::entry, "\"via\" goes after \"entry\"");
    require(type_.until.empty() || (!type_.counts.empty() && type_.counts.back().empty()),
            "\"until\" goes after empty brackets, as in Step[] until FF FF");
    require(type_.counts.empty() || (type_.base != Base::pad && type_.base != Base::nothing &&
                                     type_.number.fills_word()),
            "there can be no array of bits, of padding or of nothing");
  }

  std::string_view rest_;
  bool big_endian_;
  const std::vector<std::string>& headings_;
  TypeSyntax type_;
};

}  // namespace

std::optional<NumberType> parse_number_type(std::string_view text, bool big_endian) {
  const std::size_t colon = text.find(':');
  std::string word = lower(text.substr(0, colon));
  if (word.ends_with("be") || word.ends_with("le")) {
    big_endian = word.ends_with("be");
    word.resize(word.size() - 2);
  }
  constexpr std::array<std::string_view, 5> widths{"8", "16", "24", "32", "64"};
  const bool is_float = word == "f32" || word == "f64";
  if (!is_float &&
      (word.find_first_of("uis") != 0 || std::ranges::count(widths, word.substr(1)) == 0)) {
    return std::nullopt;
  }
  const auto bits = static_cast<std::uint8_t>(*parse_number(word.substr(1)));
  NumberType type{static_cast<std::uint8_t>(bits / 8), 0,        bits,
                  word[0] == 'i' || word[0] == 's',    is_float, big_endian};
  if (colon == text.npos) return type;

  const std::string_view range = text.substr(colon + 1);
  const std::size_t dots = range.find("..");
  const auto first = parse_number(range.substr(0, dots));
  const auto last = dots == range.npos ? first : parse_number(range.substr(dots + 2));
  if (is_float || !first || !last || *first > *last || *last >= bits) return std::nullopt;
  type.first_bit = static_cast<std::uint8_t>(*first);
  type.bits = static_cast<std::uint8_t>(*last - *first + 1);
  return type;
}

TypeSyntax parse_type(std::string_view cell, bool big_endian,
                      const std::vector<std::string>& headings) {
  return TypeParser(cell, big_endian, headings).parse();
}

}  // namespace tor::layout
