#include "codec/layout/parse/type_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"

namespace tor::layout {
namespace {

constexpr std::array<std::string_view, 9> keywords{"cstr",  "pad", "entry", "nothing",  "str32",
                                                   "str64", "let", "slack", "substream"};
constexpr std::array<std::string_view, 9> clause_words{"as",    "by",      "via",    "in", "with",
                                                       "until", "through", "before", "if"};

/// `u16`, `i32be` or `u8:0..3`. Nothing if `text` is anything else.
std::optional<NumberType> parse_number_type(std::string_view text, model::Defaults defaults) {
  const std::size_t colon = text.find(':');
  std::string word = lower(text.substr(0, colon));
  const bool has_order = word.ends_with("be") || word.ends_with("le");
  if (has_order) {
    defaults = {.big_endian = word.ends_with("be"), .high_bit_first = word.ends_with("be")};
    word.resize(word.size() - 2);
  }
  std::optional<NumberType> type = catalog().number(word);
  if (!type) return type;
  if (type->form == NumberForm::bits) {
    type->big_endian = defaults.high_bit_first;
  } else if (type->is_word()) {
    type->big_endian = defaults.big_endian;
    type->order_from_data = defaults.order_from_data && type->size > 1;
  } else if (has_order) {
    return std::nullopt;
  }
  if (colon == text.npos) return type;

  const std::string_view range = text.substr(colon + 1);
  const std::size_t dots = range.find("..");
  const auto first = parse_number(range.substr(0, dots));
  const auto last = dots == range.npos ? first : parse_number(range.substr(dots + 2));
  if (type->is_float || !type->is_word() || !first || !last || *first > *last ||
      *last >= type->bits)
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
  TypeParser(std::string_view cell, const model::Defaults& defaults, Headings* headings)
      : rest_(trim(cell)), defaults_(defaults), headings_(headings) {}

  TypeCell parse() {
    require(!rest_.empty(), "expected a type, found nothing");
    read_base();
    while (!(rest_ = trim(rest_)).empty()) read_clause();
    check_clauses();
    return {behind_transforms(build()), optional_expr(condition_)};
  }

 private:
  using MarkUse = model::ByteString::MarkUse;

  static ExprPtr optional_expr(std::string_view text) {
    return text.empty() ? nullptr : parse_expr(text);
  }

  /// The longest heading that starts the rest. Empty if there is none.
  std::string_view heading_ahead() const {
    return headings_ == nullptr ? "" : headings_->at_start_of(rest_);
  }

  std::string_view word_ahead() const { return rest_.substr(0, rest_.find_first_of(" [(")); }

  /// The rest, up to the next clause.
  std::string_view phrase_ahead() const {
    std::size_t end = rest_.size();
    for (const std::string_view word : clause_words) {
      end = std::min(end, word == "if" ? find_word(rest_, word) : find_clause(rest_, word));
    }
    return trim(rest_.substr(0, end));
  }

  std::string_view name_ahead() const { return phrase_ahead().substr(0, phrase_ahead().find('[')); }

  void read_base() {
    const std::string_view word = word_ahead();
    const std::string keyword = lower(word);
    const std::string_view heading = heading_ahead();
    const std::optional<NumberType> number = parse_number_type(word, defaults_);
    const BytesEncoding* encoding = catalog().encoding(keyword);
    const bool built_in =
        number || encoding != nullptr || std::ranges::count(keywords, keyword) > 0;
    // Under a heading "Entry", `Entry` is that record and `entry` is still a nested entry.
    if (!heading.empty() && (!built_in || word != keyword || rest_.starts_with(heading) ||
                             heading.size() > word.size())) {
      heading_ = heading;
      rest_ = trim(rest_.substr(heading.size()));
      if (!rest_.starts_with('(')) return;
      for (const std::string_view argument : comma_list(take_bracketed(rest_)))
        arguments_.push_back(parse_expr(argument));
      return;
    }
    if (!built_in) refuse_base();
    rest_ = trim(rest_.substr(word.size()));
    if (number) {
      base_.form = model::Number{number->form == NumberForm::text ? with_width(*number) : *number};
    } else if (encoding != nullptr) {
      base_.form = model::ByteString{encoding};
    } else if (keyword == "cstr") {
      base_.form = model::ByteString{catalog().encoding("char")};
      is_cstr_ = true;
    } else if (keyword == "pad") {
      base_.form = model::Pad{read_alignment()};
    } else if (keyword == "entry") {
      base_.form = model::Entry{};
    } else if (keyword == "let") {
      base_.form = model::Let{};
    } else if (keyword == "slack") {
      base_.form = model::Slack{};
    } else if (keyword == "substream") {
      require(!std::exchange(is_substream_, true), "\"substream\" is repeated");
      if (!rest_.empty() && std::ranges::count(clause_words, lower(word_ahead())) == 0) read_base();
    } else if (keyword != "nothing") {
      base_.form = model::Number{.type = *parse_number_type('u' + keyword.substr(3), defaults_),
                                 .is_string_offset = true};
    }
  }

  [[noreturn]] void refuse_base() const {
    const std::string_view name = trim(name_ahead());
    if (name.find(':') != name.npos && parse_number_type(name.substr(0, name.find(':')), {})) {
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
    if (nearest.empty() && headings_ != nullptr)
      nearest =
          "; a heading counts only over a table with the columns Type and Name, or Case and Type";
    throw CellError{fmt::format("\"{}\" is neither a type nor a heading{}", name, nearest)};
  }

  NumberType with_width(NumberType type) {
    const Int width =
        rest_.starts_with('[') ? parse_constant(take_bracketed(rest_)).value_or(0) : 0;
    require(width >= 1 && width <= 255, "expected a width of 1 to 255 bytes, as in octal[8]");
    type.size = static_cast<std::uint8_t>(width);
    return type;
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

  /// Brackets at its very end make an array of variants, as in `Body by kind[4]`. So a selector
  /// that ends in a subscript needs round brackets, unless that is `index`.
  std::string_view selector_ahead() const {
    std::string_view selector = phrase_ahead();
    while (selector.ends_with(']') && !lower(selector).ends_with("[index]")) {
      std::size_t open = selector.size() - 1;
      for (int depth = 1; depth > 0 && open > 0;) {
        --open;
        depth += selector[open] == ']' ? 1 : selector[open] == '[' ? -1 : 0;
      }
      selector = trim(selector.substr(0, open));
    }
    return selector;
  }

  void read_clause() {
    if (rest_.starts_with('[')) {
      counts_.push_back(take_bracketed(rest_));
    } else if (take_word(rest_, "as")) {
      take(names_, "as", heading_ahead().empty() ? name_ahead() : heading_ahead());
    } else if (take_word(rest_, "by")) {
      take(selector_, "by", selector_ahead());
    } else if (take_word(rest_, "via")) {
      read_transform();
    } else if (take_word(rest_, "in")) {
      take(charset_, "in", heading_ahead().empty() ? name_ahead() : heading_ahead());
    } else if (take_word(rest_, "with")) {
      take(filling_, "with", name_ahead());
    } else if (take_word(rest_, "through")) {
      require(read_mark(MarkUse::through),
              "expected bytes after raw[] or char[], as in through 0A");
    } else if (take_word(rest_, "before")) {
      require(read_mark(MarkUse::before), "expected bytes after raw[] or char[], as in before 0A");
    } else if (take_word(rest_, "until")) {
      if (!read_mark(MarkUse::until)) take(until_, "until", phrase_ahead());
    } else if (take_word(rest_, "if")) {
      take(condition_, "if", rest_);
    } else {
      throw CellError{
          fmt::format("expected [, as, by, via, in, with, until or if, found \"{}\"{}", rest_,
                      suggestion(word_ahead(), {clause_words.begin(), clause_words.end()}))};
    }
  }

  /// The bytes that end text or raw bytes. False if the clause is not of that kind.
  bool read_mark(MarkUse use) {
    auto* bytes = std::get_if<model::ByteString>(&base_.form);
    if (bytes == nullptr || is_cstr_ || counts_.size() != 1 || !bytes->terminator.empty())
      return false;
    const std::string_view phrase = rest_.starts_with('"') ? phrase_ahead() : name_ahead();
    const std::vector<std::string_view> ends = alternatives(phrase);
    bytes->may_lack_mark = ends.size() == 2 && equal_any_case(ends.back(), "end");
    if (ends.size() != (bytes->may_lack_mark ? 2 : 1)) return false;
    bytes->terminator = terminator(base_, ends.front());
    bytes->mark_use = use;
    if (!bytes->terminator.empty()) rest_.remove_prefix(phrase.size());
    return !bytes->terminator.empty();
  }

  void take(std::string_view& clause, std::string_view word, std::string_view text) {
    if (!clause.empty()) throw CellError{fmt::format("\"{}\" is repeated", word)};
    clause = trim(text);
    if (clause.empty()) throw CellError{fmt::format("expected something after \"{}\"", word)};
    rest_.remove_prefix(text.size());
  }

  void read_transform() {
    require(streams_.size() < 8, "expected at most 8 transforms");
    model::Substream& stream = streams_.emplace_back();
    const std::string_view word = word_ahead();
    stream.transform = catalog().transform(lower(word));
    if (stream.transform == nullptr) {
      std::vector<std::string> known;
      known.reserve(catalog().transforms.size());
      for (const auto& transform : catalog().transforms) known.emplace_back(transform->word());
      throw CellError{fmt::format("expected {} or {} after via, found \"{}\"{}",
                                  join({known.begin(), known.end() - 1}, ", "), known.back(), word,
                                  suggestion(word, known))};
    }
    rest_ = trim(rest_.substr(word.size()));
    if (!stream.transform->compression()) {
      if (!rest_.starts_with('(')) {
        throw CellError{fmt::format("expected a number in brackets, as in {}(3)", lower(word))};
      }
      const std::string_view key = take_bracketed(rest_);
      const std::optional<std::string> bytes =
          parse_number(key) || is_identifier(key) ? std::nullopt : constant_bytes(key);
      stream.argument = bytes ? make_expr(Expr::Text{*bytes}, std::string(key)) : parse_expr(key);
    }
    if (rest_.starts_with('[') || rest_.starts_with('(')) {
      stream.plain_size = optional_expr(take_bracketed(rest_));
    }
  }

  void check_clauses() const {
    const auto* number = base_.as<model::Number>();
    const bool is_bytes = base_.as<model::ByteString>() != nullptr;
    const bool is_entry = base_.as<model::Entry>() != nullptr;
    const bool is_let = base_.as<model::Let>() != nullptr;
    require(names_.empty() || is_entry || is_let ||
                (number != nullptr && !number->type.is_float && !number->is_string_offset),
            "only a whole number can be named with \"as\"");
    require(selector_.empty() || !heading_.empty(),
            "\"by\" goes after the heading of a table of cases");
    require(selector_.empty() || arguments_.empty(),
            "a table of cases takes no arguments; give them in its Type cells");
    require(until_.empty() || (!counts_.empty() && counts_.back().empty()),
            "\"until\" goes after empty brackets, as in Step[] until FF FF");
    require(charset_.empty() || base_.is_text() || (number != nullptr && number->is_string_offset),
            "only text can be \"in\" an encoding");
    require(filling_.empty() || (is_bytes && !is_cstr_) || base_.as<model::Pad>() != nullptr,
            "\"with\" goes after pad, char or raw");
    const bool is_content =
        number != nullptr ? !number->type.shares_word() : !heading_.empty() || is_bytes || is_entry;
    require(counts_.empty() || is_content,
            "there can be no array of bits, of padding or of nothing");
    require((streams_.empty() && !is_substream_) || is_content ||
                (is_substream_ && base_.as<model::Nothing>() != nullptr),
            "only a record, an array, a number, text, raw bytes or an entry can be in a substream");
    if (counts_.size() > model::deepest_record) {
      throw CellError{fmt::format("records lie more than {} deep", model::deepest_record)};
    }
  }

  /// The bytes of `until FF FF`, or of `until 0` for such items. Empty if it is a test of the item.
  static std::string terminator(const model::Type& item, std::string_view until) {
    if (const std::optional<std::string> bytes = constant_bytes(until)) {
      require(!bytes->empty(), "expected some bytes after \"until\"");
      return *bytes;
    }
    const std::optional<Int> number = parse_constant(until);
    if (!number) return {};
    const NumberType type = item.as<model::Number>() != nullptr ? item.as<model::Number>()->type
                                                                : *catalog().number("u8");
    require(type.holds(*number) && type.form != NumberForm::bits,
            "after \"until\", write the bytes, as in FF FF");
    std::string bytes = type.is_word() ? type.bytes_of(*number)
                                       : type.family->spell(type, *number, {}).value_or("");
    require(!type.order_from_data || std::equal(bytes.begin(), bytes.end(), bytes.rbegin()),
            "these bytes depend on the byte order; test the item, as in until kind == 1");
    return bytes;
  }

  std::string filling() const {
    const std::optional<std::string> bytes = constant_bytes(filling_);
    if (bytes && !bytes->empty()) return *bytes;
    const std::optional<std::uint64_t> number = parse_number(filling_);
    require(number && *number <= 0xFF, "expected a byte after \"with\", as in with 20");
    return {static_cast<char>(*number)};
  }

  /// The first `via` is the first that a reader applies, and so the outermost.
  model::Type behind_transforms(model::Type type) {
    if (is_substream_ && streams_.empty()) streams_.emplace_back();
    for (; !streams_.empty(); streams_.pop_back()) {
      streams_.back().content = std::make_shared<const model::Type>(std::move(type));
      type = {std::move(streams_.back())};
    }
    return type;
  }

  /// Brackets after an entry make an array of streams, and not a stream of entries. But one stream
  /// can have no count, so those of `entry[n] via zlib` give its plain size.
  model::Type build_entry(model::Entry entry) {
    entry.format = lower(names_);
    require(names_.empty() || headings_ != nullptr, "this record can hold no entry");
    if (!names_.empty()) headings_->require_format(entry.format);
    if (streams_.empty()) return {std::move(entry)};
    if (!counts_.empty() && !streams_.back().plain_size) {
      streams_.back().plain_size = optional_expr(counts_.front());
      counts_.erase(counts_.begin());
    }
    return behind_transforms({std::move(entry)});
  }

  model::Type build() {
    model::Type type = std::move(base_);
    require(charset_.empty() || headings_ != nullptr, "this record can name no encoding");
    if (auto* offset = std::get_if<model::Number>(&type.form);
        offset != nullptr && !charset_.empty()) {
      offset->charset = headings_->charset(charset_);
      require(!offset->charset || offset->charset->nul().size() == 1,
              "the strings of a sheet end with one NUL, which this encoding's do not");
    }
    if (auto* text = std::get_if<model::ByteString>(&type.form)) {
      if (type.is_text() && headings_ != nullptr) text->charset = headings_->charset(charset_);
      if (is_cstr_) text->terminator = text->nul();
      if (!filling_.empty()) text->filling = filling();
    } else if (!filling_.empty()) {
      require(filling().size() == 1, "expected a byte after \"with\", as in with 20");
      std::get<model::Pad>(type.form).filler = static_cast<std::uint8_t>(filling().front());
    }
    if (!selector_.empty()) {
      type.form = model::Switch{&headings_->cases(heading_), parse_expr(selector_)};
    } else if (!heading_.empty()) {
      type.form = model::RecordUse{&headings_->record(heading_), std::move(arguments_)};
    } else if (const auto* entry = type.as<model::Entry>()) {
      type = build_entry(*entry);
    } else if (!names_.empty()) {
      require(headings_ != nullptr, "this record can use no table Number | Name");
      auto* let = std::get_if<model::Let>(&type.form);
      (let != nullptr ? let->name_table : std::get<model::Number>(type.form).name_table) =
          &headings_->names(std::string(names_));
    }
    for (std::size_t at = 0; at < counts_.size(); ++at) {
      const bool ends = at + 1 == counts_.size() && !until_.empty();
      const std::string end = ends ? terminator(type, until_) : "";
      const ExprPtr count = optional_expr(counts_[at]);
      const std::optional<std::size_t> length = stated_number(count);
      // The first brackets after `raw` or `char` give its length, and make no array.
      auto* bytes = std::get_if<model::ByteString>(&type.form);
      if (at == 0 && bytes != nullptr && !is_cstr_) {
        require(!ends, "text and raw bytes end at bytes, as in until 0A");
        bytes->count = count;
        bytes->length = length;
        if (count) std::swap(bytes->end_mark, bytes->terminator);
        require(bytes->terminator.empty() || filling_.empty(), "\"with\" needs a length");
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
  model::Defaults defaults_;
  Headings* headings_;

  model::Type base_;
  bool is_cstr_ = false;
  bool is_substream_ = false;
  std::string heading_;
  std::vector<ExprPtr> arguments_;
  std::vector<model::Substream> streams_;
  std::string_view charset_;
  std::string_view filling_;
  std::vector<std::string_view> counts_;  ///< The innermost first. Empty for `[]`.
  std::string_view names_;
  std::string_view selector_;
  std::string_view until_;
  std::string_view condition_;
};

}  // namespace

TypeCell parse_type(std::string_view cell, const model::Defaults& defaults, Headings* headings) {
  return TypeParser(cell, defaults, headings).parse();
}

}  // namespace tor::layout
