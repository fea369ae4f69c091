#include "codec/layout/parse/type_cell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"

namespace tor::layout {
namespace {

constexpr std::array<std::string_view, 6> keywords{"cstr",    "pad",   "entry",
                                                   "nothing", "str32", "str64"};
constexpr std::array<std::string_view, 5> clause_words{"as", "by", "via", "until", "if"};

/// `u16`, `i32be` or `u8:0..3`. Nothing if `text` is anything else.
std::optional<NumberType> parse_number_type(std::string_view text, bool big_endian) {
  const std::size_t colon = text.find(':');
  std::string word = lower(text.substr(0, colon));
  if (word.ends_with("be") || word.ends_with("le")) {
    big_endian = word.ends_with("be");
    word.resize(word.size() - 2);
  }
  std::optional<NumberType> type = catalog().number(word);
  if (type) type->big_endian = big_endian;
  if (!type || colon == text.npos) return type;

  const std::string_view range = text.substr(colon + 1);
  const std::size_t dots = range.find("..");
  const auto first = parse_number(range.substr(0, dots));
  const auto last = dots == range.npos ? first : parse_number(range.substr(dots + 2));
  if (type->is_float || !first || !last || *first > *last || *last >= type->bits)
    return std::nullopt;
  type->first_bit = static_cast<std::uint8_t>(*first);
  type->bits = static_cast<std::uint8_t>(*last - *first + 1);
  return type;
}

void require(bool holds, const char* message) {
  if (!holds) throw CellError{message};
}

/// A Type cell is a base, then brackets and clauses in any order. This gathers them, and then
/// builds the type from the inside out.
class TypeParser {
 public:
  TypeParser(std::string_view cell, bool big_endian, Headings* headings)
      : rest_(trim(cell)), big_endian_(big_endian), headings_(headings) {}

  TypeCell parse() {
    require(!rest_.empty(), "expected a type, found nothing");
    read_base();
    while (!(rest_ = trim(rest_)).empty()) read_clause();
    check_clauses();
    return {build(), optional_expr(condition_)};
  }

 private:
  static ExprPtr optional_expr(std::string_view text) {
    return text.empty() ? nullptr : parse_expr(text);
  }

  /// The longest heading that starts the rest. Empty if there is none.
  std::string_view heading_ahead() const {
    std::string_view longest;
    if (headings_ == nullptr) return longest;
    for (const std::string& heading : headings_->list()) {
      const bool whole = rest_.size() <= heading.size() ||
                         (!is_name_letter(rest_[heading.size()]) && rest_[heading.size()] != '.');
      if (whole && heading.size() > longest.size() &&
          equal_any_case(rest_.substr(0, heading.size()), heading)) {
        longest = heading;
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

  std::string_view name_ahead() const { return phrase_ahead().substr(0, phrase_ahead().find('[')); }

  void read_base() {
    const std::string_view word = word_ahead();
    const std::string keyword = lower(word);
    const std::string_view heading = heading_ahead();
    const std::optional<NumberType> number = parse_number_type(word, big_endian_);
    const BytesEncoding* encoding = catalog().encoding(keyword);
    const bool built_in =
        number || encoding != nullptr || std::ranges::count(keywords, keyword) > 0;
    // Under a heading "Entry", `Entry` is that record and `entry` is still a nested entry.
    if (!heading.empty() && (!built_in || word != keyword || rest_.starts_with(heading) ||
                             heading.size() > word.size())) {
      heading_ = heading;
      rest_.remove_prefix(heading.size());
      return;
    }
    if (!built_in) refuse_base();
    rest_ = trim(rest_.substr(word.size()));
    if (number) {
      base_.form = model::Number{*number};
    } else if (encoding != nullptr) {
      base_.form = model::ByteString{encoding};
    } else if (keyword == "cstr") {
      base_.form = model::ByteString{.encoding = catalog().encoding("char"), .terminator = {'\0'}};
    } else if (keyword == "pad") {
      base_.form = model::Pad{read_alignment()};
    } else if (keyword == "entry") {
      base_.form = model::Entry{};
    } else if (keyword != "nothing") {
      base_.form = model::Number{.type = *parse_number_type('u' + keyword.substr(3), big_endian_),
                                 .is_string_offset = true};
    }
  }

  [[noreturn]] void refuse_base() const {
    const std::string_view name = trim(name_ahead());
    if (name.find(':') != name.npos && parse_number_type(name.substr(0, name.find(':')), false)) {
      throw CellError{fmt::format(
          "expected bits of a whole number, lowest first, as in u16:3..5 or u16:7, found \"{}\"",
          name)};
    }
    std::vector<std::string> known;
    if (headings_ != nullptr) known = headings_->list();
    for (const NumberFamily* family : catalog().numbers) {
      for (const std::string& word : family->words()) known.push_back(word);
    }
    known.insert(known.end(), {"u16be", "u32be", "u16le", "u32le"});
    for (const BytesEncoding& encoding : catalog().encodings) known.emplace_back(encoding.word);
    known.insert(known.end(), keywords.begin(), keywords.end());
    std::string nearest = suggestion(name, known);
    if (nearest.empty()) nearest = suggestion(word_ahead(), known);
    throw CellError{fmt::format("\"{}\" is neither a type nor a heading{}", name, nearest)};
  }

  std::size_t read_alignment() {
    constexpr std::uint64_t widest = 1 << 16;
    const std::string_view given = phrase_ahead();
    const std::uint64_t alignment = parse_number(given).value_or(0);
    if (alignment == 0 || alignment > widest) {
      throw CellError{
          fmt::format("expected a number from 1 to {} after pad, found \"{}\"", widest, given)};
    }
    rest_.remove_prefix(given.size());
    return alignment;
  }

  void read_clause() {
    if (rest_.starts_with('[')) {
      counts_.push_back(take_bracketed(rest_));
    } else if (take_word(rest_, "as")) {
      take(names_, "as", heading_ahead().empty() ? name_ahead() : heading_ahead());
    } else if (take_word(rest_, "by")) {
      take(selector_, "by", name_ahead());
    } else if (take_word(rest_, "via")) {
      read_transform();
    } else if (take_word(rest_, "until")) {
      take(until_, "until", rest_.substr(0, find_word(rest_, "if")));
    } else if (take_word(rest_, "if")) {
      take(condition_, "if", rest_);
    } else {
      throw CellError{
          fmt::format("expected [, as, by, via, until or if, found \"{}\"{}", rest_,
                      suggestion(word_ahead(), {clause_words.begin(), clause_words.end()}))};
    }
  }

  void take(std::string_view& clause, std::string_view word, std::string_view text) {
    if (!clause.empty()) throw CellError{fmt::format("\"{}\" is repeated", word)};
    clause = trim(text);
    if (clause.empty()) throw CellError{fmt::format("expected something after \"{}\"", word)};
    rest_.remove_prefix(text.size());
  }

  void read_transform() {
    auto* entry = std::get_if<model::Entry>(&base_.form);
    require(entry != nullptr, "\"via\" goes after \"entry\"");
    require(entry->transform == nullptr, "\"via\" is repeated");
    const std::string_view word = word_ahead();
    entry->transform = catalog().transform(lower(word));
    if (entry->transform == nullptr) {
      std::vector<std::string> known;
      known.reserve(catalog().transforms.size());
      for (const auto& transform : catalog().transforms) known.emplace_back(transform->word());
      throw CellError{fmt::format("expected {} or {} after via, found \"{}\"{}",
                                  join({known.begin(), known.end() - 1}, ", "), known.back(), word,
                                  suggestion(word, known))};
    }
    rest_ = trim(rest_.substr(word.size()));
    if (entry->transform->takes_argument()) {
      if (!rest_.starts_with('(')) {
        throw CellError{fmt::format("expected a number in brackets, as in {}(3)", lower(word))};
      }
      entry->argument = parse_expr(take_bracketed(rest_));
    }
    if (rest_.starts_with('[') || rest_.starts_with('(')) {
      entry->plain_size = optional_expr(take_bracketed(rest_));
    }
  }

  void check_clauses() const {
    const auto* number = base_.as<model::Number>();
    require(names_.empty() ||
                (number != nullptr && !number->type.is_float && !number->is_string_offset),
            "only a whole number can be named with \"as\"");
    require(selector_.empty() || !heading_.empty(),
            "\"by\" goes after the heading of a table of cases");
    require(until_.empty() || (!counts_.empty() && counts_.back().empty()),
            "\"until\" goes after empty brackets, as in Step[] until FF FF");
    const bool repeats = number != nullptr
                             ? number->type.fills_word()
                             : !heading_.empty() || (base_.as<model::Pad>() == nullptr &&
                                                     base_.as<model::Nothing>() == nullptr);
    require(counts_.empty() || repeats, "there can be no array of bits, of padding or of nothing");
    if (counts_.size() > model::deepest_record) {
      throw CellError{fmt::format("records lie more than {} deep", model::deepest_record)};
    }
  }

  /// The bytes of `until FF FF`, or of `until 0` for such items. Empty if it is a test of the item.
  std::string terminator(const model::Type& item) const {
    if (const std::optional<std::string> bytes = constant_bytes(until_)) {
      require(!bytes->empty(), "expected some bytes after \"until\"");
      return *bytes;
    }
    const std::optional<Int> number = parse_constant(until_);
    if (!number) return {};
    const NumberType type = item.as<model::Number>() != nullptr ? item.as<model::Number>()->type
                                                                : *catalog().number("u8");
    require(type.holds(*number), "after \"until\", write the bytes, as in FF FF");
    return type.bytes_of(*number);
  }

  model::Type build() {
    model::Type type = std::move(base_);
    if (!selector_.empty()) {
      type.form = model::Switch{&headings_->cases(heading_), parse_expr(selector_)};
    } else if (!heading_.empty()) {
      type.form = model::RecordUse{&headings_->record(heading_)};
    } else if (!names_.empty()) {
      require(headings_ != nullptr, "this record can use no table Number | Name");
      std::get<model::Number>(type.form).name_table = &headings_->names(std::string(names_));
    }
    for (std::size_t at = 0; at < counts_.size(); ++at) {
      const bool ends = at + 1 == counts_.size() && !until_.empty();
      const std::string end = ends ? terminator(type) : "";
      const ExprPtr count = optional_expr(counts_[at]);
      const std::optional<std::size_t> length = stated_number(count);
      // The first brackets after `raw` or `char` give its length, and make no array.
      auto* bytes = std::get_if<model::ByteString>(&type.form);
      if (at == 0 && bytes != nullptr && bytes->terminator.empty()) {
        require(!ends || !end.empty(), "text and raw bytes end at bytes, as in until 0A");
        *bytes = {bytes->encoding, count, length, end};
      } else {
        type = {model::Array{std::make_shared<const model::Type>(std::move(type)), count, end,
                             ends && end.empty() ? parse_expr(until_) : nullptr}};
      }
    }
    if (auto* bytes = std::get_if<model::ByteString>(&type.form)) {
      bytes->length_is_size = counts_.empty() && bytes->terminator.empty();
    }
    return type;
  }

  std::string_view rest_;
  bool big_endian_;
  Headings* headings_;

  model::Type base_;
  std::string heading_;
  std::vector<std::string_view> counts_;  ///< The innermost first. Empty for `[]`.
  std::string_view names_;
  std::string_view selector_;
  std::string_view until_;
  std::string_view condition_;
};

}  // namespace

TypeCell parse_type(std::string_view cell, bool big_endian, Headings* headings) {
  return TypeParser(cell, big_endian, headings).parse();
}

}  // namespace tor::layout
