// A game's own alphabet, from a page's table `Bytes | Text`.
#include <fmt/format.h>

#include <array>
#include <deque>
#include <unordered_map>

#include "codec/base/text.hpp"
#include "codec/layout/types/control_roles.hpp"
#include "codec/layout/types/standard_encoding.hpp"
#include "codec/layout/types/text_encodings.hpp"

namespace tor::layout {
namespace {

constexpr std::string_view doubled_brace = "{{";

struct AlphabetRow {
  std::string bytes;
  std::string text;  ///< As it is shown, without arguments: "A", "{{" or "{colour}".
  std::size_t arguments = 0;
  std::size_t line = 0;

  /// So many more arguments follow, for as long as the last group started with an odd one.
  std::size_t more_arguments = 0;
};

/// Rows by their bytes, or by their text.
class AlphabetIndex {
 public:
  /// Returns the row that has this key, which is the first that was added with it.
  const AlphabetRow& add(std::string_view key, const AlphabetRow& row) {
    std::size_t& longest = longest_[static_cast<std::uint8_t>(key.front())];
    longest = std::max(longest, key.size());
    return *rows_.emplace(key, &row).first->second;
  }

  const AlphabetRow* exactly(std::string_view key) const {
    const auto found = rows_.find(key);
    return found == rows_.end() ? nullptr : found->second;
  }

  /// The row with the longest key that starts `input`, which is not empty.
  const AlphabetRow* longest_match(std::string_view input) const {
    std::size_t size = std::min(longest_[static_cast<std::uint8_t>(input.front())], input.size());
    for (; size > 0; --size) {
      if (const AlphabetRow* row = exactly(input.substr(0, size))) return row;
    }
    return nullptr;
  }

 private:
  std::unordered_map<std::string_view, const AlphabetRow*> rows_;
  std::array<std::size_t, 256> longest_{};  ///< Of the keys that start with each byte.
};

/// The byte that a text such as "{x1F}" stands for.
std::optional<char> escaped_byte(std::string_view text) {
  if (text.size() != 5 || !text.starts_with("{x") || text.back() != '}') return std::nullopt;
  const std::optional<Bytes> byte = from_hex(text.substr(2, 2));
  return byte && byte->size() == 1 ? std::optional(as_text(*byte).front()) : std::nullopt;
}

AlphabetRow parse_alphabet_row(const PageTable& table, const PageRow& row) {
  const std::optional<Bytes> bytes = from_hex(table.cell(row, "Bytes"));
  if (!bytes || bytes->empty()) {
    table.fail(row, fmt::format("Bytes: expected bytes in hex, such as FF 82, found \"{}\"",
                                table.cell(row, "Bytes")));
  }
  std::string_view text = table.cell(row, "Text");
  // Markdown drops the spaces at the ends of a cell, so one that is only a space arrives empty,
  // and a text such as "the " needs its quotes.
  if (text.size() > 2 && text.front() == '"' && text.back() == '"')
    text = text.substr(1, text.size() - 2);
  if (text.empty()) text = " ";
  if (text == "{") text = doubled_brace;
  const bool is_control = text != doubled_brace && text.find('{') != text.npos;
  if (is_control && (text.rfind('{') != 0 || text.find('}') != text.size() - 1 ||
                     trim(text.substr(1, text.size() - 2)).empty())) {
    table.fail(row, fmt::format("Text: expected one control, such as {{colour}}, or a brace by "
                                "itself, found \"{}\"",
                                text));
  }
  if (escaped_byte(text)) {
    table.fail(row, fmt::format("Text: {} is how a byte with no row reads; give the control "
                                "another name",
                                text));
  }
  const std::vector<std::string_view> words = split(table.cell(row, "Arguments"), ' ');
  std::size_t arguments = 0;
  std::size_t more = 0;
  if (words.size() > 1) {
    const bool fits =
        words.size() == 5 && words[1] == "then" && words[3] == "while" && words[4] == "odd";
    arguments = parse_number(words[0]).value_or(0);
    more = fits ? parse_number(words[2]).value_or(0) : 0;
    if (std::min(arguments, more) == 0 || std::max(arguments, more) > 255) {
      table.fail(
          row, fmt::format(
                   "Arguments: expected a number, or one like \"5 then 6 while odd\", found \"{}\"",
                   table.cell(row, "Arguments")));
    }
  } else if (!words.empty()) {
    arguments = table.number(row, "Arguments", 255);
  }
  if (arguments > 0 && !is_control) {
    table.fail(row, fmt::format("Arguments: only a control has them, and \"{}\" is not in braces",
                                table.cell(row, "Text")));
  }
  return {std::string(as_text(*bytes)), std::string(text), arguments, row.line, more};
}

class Alphabet final : public TextEncoding {
 public:
  explicit Alphabet(const PageTable& table) : name_(lower(table.heading)) {
    if (const auto found = table.settings.find(setting::otherwise); found != table.settings.end()) {
      const PageSetting& named = found->second;
      otherwise_ = find_standard_encoding(named.value);
      if (!otherwise_) {
        throw PageError(
            table.file, named.line,
            fmt::format("Otherwise: expected an encoding, such as utf8, found \"{}\"{}",
                        named.value, suggestion(lower(named.value), text_encoding_names())));
      }
    }
    if (table.rows.empty() && !otherwise_)
      throw PageError(table.file, table.line, "an alphabet needs at least one row");
    for (const PageRow& source : table.rows) {
      const AlphabetRow& row = rows_.emplace_back(parse_alphabet_row(table, source));
      if (const AlphabetRow& first = by_bytes_.add(row.bytes, row); &first != &row) {
        table.fail(source, fmt::format("Bytes: {} has a row already, on line {}",
                                       show_bytes(as_bytes(row.bytes)), first.line));
      }
      const AlphabetRow& first = by_text_.add(row.text, row);
      roles_.add(table, source, row.text, row.bytes.size(), row.arguments);
      if (first.arguments != row.arguments || first.more_arguments != row.more_arguments) {
        table.fail(source, fmt::format("Arguments: {} has {} on line {}; give this control "
                                       "another name",
                                       row.text, first.arguments, first.line));
      }
    }
  }

  const ControlRoles& roles() const { return roles_; }
  std::string_view name() const override { return name_; }

  std::string_view nul() const override {
    return otherwise_ ? otherwise_->nul() : TextEncoding::nul();
  }

  /// Never fails. A character is shown as its bytes, {x1F}, wherever its text would be written as
  /// other bytes: that of a second row with the same Text, or a "t" before an "h" if "th" has a
  /// row.
  std::optional<std::string> decode(ByteSpan bytes) const override {
    const std::string_view raw = as_text(bytes);
    std::string text;
    std::vector<Extent> characters;
    for (std::size_t at = 0; at < raw.size(); at += characters.back().bytes) {
      const std::size_t before = text.size();
      const std::size_t size = read(raw.substr(at), text);
      characters.push_back({size, text.size() - before});
    }
    std::string shown;
    std::string again;
    Extent at;
    for (const Extent& character : characters) {
      const std::string_view own = raw.substr(at.bytes, character.bytes);
      const std::string_view rest = std::string_view(text).substr(at.text);
      again.clear();
      if (character.text > 0 && try_write(rest, again) == character.text && again == own) {
        shown += rest.substr(0, character.text);
      } else {
        for (const std::uint8_t byte : as_bytes(own)) shown += fmt::format("{{x{:02X}}}", byte);
      }
      at = {at.bytes + character.bytes, at.text + character.text};
    }
    return shown;
  }

  std::string encode(std::string_view utf8) const override {
    require_utf8_text(utf8);
    std::string bytes;
    std::vector<Extent> characters;
    for (std::size_t at = 0; at < utf8.size(); at += characters.back().text) {
      const std::size_t before = bytes.size();
      const std::size_t size = write(utf8.substr(at), bytes);
      characters.push_back({bytes.size() - before, size});
    }
    require_same_reading(utf8, bytes, characters);
    return bytes;
  }

  std::size_t find(ByteSpan bytes, std::string_view mark) const override {
    for (std::size_t at = 0; at < bytes.size();) {
      const std::string_view rest = as_text(bytes).substr(at);
      const AlphabetRow* row = by_bytes_.longest_match(rest);
      // The longest match wins here too, so that a row `00 41` does not end a string.
      if (rest.starts_with(mark) && (row == nullptr || row->bytes.size() <= mark.size())) return at;
      at += size_of(row, rest);
    }
    return std::string_view::npos;
  }

 private:
  /// The length of a character, or where it starts, in both forms.
  struct Extent {
    std::size_t bytes = 0;
    std::size_t text = 0;
  };

  /// Of the character that starts `bytes`, and has this row or none. It may reach past their end.
  std::size_t size_of(const AlphabetRow* row, std::string_view bytes) const {
    if (row == nullptr) return otherwise_ ? otherwise_->character_size(as_bytes(bytes)) : 1;
    std::size_t size = row->bytes.size() + row->arguments;
    for (std::size_t group = row->bytes.size();
         row->more_arguments > 0 && group < bytes.size() && (bytes[group] & 1) != 0;) {
      group = size;
      size += row->more_arguments;
    }
    return size;
  }

  /// Appends the text of the character that starts `bytes`, if it has one, and returns its length
  /// in bytes.
  std::size_t read(std::string_view bytes, std::string& text) const {
    const AlphabetRow* row = by_bytes_.longest_match(bytes);
    const std::size_t size = size_of(row, bytes);
    if (size > bytes.size()) return bytes.size();
    if (row != nullptr) {
      text += row->text;
      if (row->arguments == 0) return size;
      text.pop_back();
      for (const std::uint8_t byte : as_bytes(bytes.substr(0, size).substr(row->bytes.size())))
        text += fmt::format(" {}", byte);
      text += '}';
    } else if (otherwise_) {
      const std::string other = otherwise_->decode(as_bytes(bytes.substr(0, size))).value_or("");
      text += other == "{" ? doubled_brace : other;
    }
    return size;
  }

  /// Appends the bytes of the character that starts `text`, and returns its length in `text`.
  std::size_t write(std::string_view text, std::string& bytes) const {
    const bool is_brace = text.starts_with(doubled_brace);
    if (text.front() == '{' && !is_brace) {
      const std::size_t end = text.find('}');
      if (end == text.npos) throw Error{"a { has no } after it; write a real brace as {{"};
      write_control(text.substr(0, end + 1), bytes);
      return end + 1;
    }
    if (const AlphabetRow* row = by_text_.longest_match(text)) {
      bytes += row->bytes;
      return row->text.size();
    }
    if (!otherwise_) throw missing_character(name_, text);
    bytes += otherwise_->encode(text.substr(0, utf8_length(text)));
    return is_brace ? doubled_brace.size() : utf8_length(text);
  }

  /// As write(), giving 0 for an error.
  std::size_t try_write(std::string_view text, std::string& bytes) const {
    try {
      return write(text, bytes);
    } catch (const Error&) {
      return 0;
    }
  }

  /// `control` has its braces.
  void write_control(std::string_view control, std::string& bytes) const {
    if (const std::optional<char> byte = escaped_byte(control)) {
      bytes += *byte;
      return;
    }
    // A name may have spaces in it, so words are taken off the end until what is left is a name.
    const std::string_view open = control.substr(0, control.size() - 1);
    std::size_t end = open.size();
    const AlphabetRow* row = by_text_.exactly(control);
    for (int words = 0; row == nullptr; ++words) {
      end = open.rfind(' ', end - 1);
      if (end == open.npos || words > 255) throw unknown_control(control);
      row = by_text_.exactly(std::string(open.substr(0, end)) + '}');
    }
    const std::vector<std::string_view> arguments = split(open.substr(end), ' ');
    std::string own = row->bytes;
    for (const std::string_view argument : arguments) {
      const std::optional<std::uint64_t> value = parse_number(argument);
      if (!value || *value > 255) {
        throw Error{
            fmt::format("{}: expected a number from 0 to 255, found \"{}\"", control, argument)};
      }
      own += static_cast<char>(*value);
    }
    if (const std::size_t size = size_of(row, own); size != own.size()) {
      throw Error{fmt::format("{} takes {}, found {}", row->text,
                              counted(size - row->bytes.size(), "argument"), control)};
    }
    bytes += own;
  }

  Error unknown_control(std::string_view control) const {
    std::vector<std::string> controls;
    for (const AlphabetRow& row : rows_) {
      if (row.text.front() == '{' && row.text != doubled_brace) controls.push_back(row.text);
    }
    const std::string name = std::string(control.substr(0, control.find_first_of(" }"))) + '}';
    const std::string hint = suggestion(name, controls);
    return {fmt::format("{} has no control {}{}", name_, control,
                        hint.empty() ? "; write a real brace as {{" : hint)};
  }

  /// The bytes of one character may join those beside it into another, or have a row that gives
  /// them another text. Only those written as {x1F} may be read as anything.
  void require_same_reading(std::string_view text, std::string_view bytes,
                            const std::vector<Extent>& characters) const {
    Extent at;
    std::size_t read_from = 0;
    std::size_t read_to = 0;
    std::string reading;
    for (const Extent& character : characters) {
      while (read_to <= at.bytes) {
        reading.clear();
        read_from = read_to;
        read_to += read(bytes.substr(read_from), reading);
      }
      const std::string_view written = text.substr(at.text, character.text);
      // The arguments of a control may be spelt in several ways, so its extent must do.
      const bool is_control = written.front() == '{' && written != doubled_brace;
      const bool is_same = read_from == at.bytes && read_to == at.bytes + character.bytes &&
                           (is_control ? names_control(reading, written) : reading == written);
      if (!is_same && !escaped_byte(written)) {
        throw Error{fmt::format("in {}, \"{}\" would not be read back: the bytes {} are {}", name_,
                                written,
                                show_bytes(as_bytes(bytes.substr(read_from, read_to - read_from))),
                                reading.empty() ? "no whole character" : '"' + reading + '"')};
      }
      at = {at.bytes + character.bytes, at.text + character.text};
    }
  }

  static bool names_control(std::string_view reading, std::string_view written) {
    const auto first_word = [](std::string_view control) {
      return control.substr(0, control.find_first_of(" }"));
    };
    return first_word(reading) == first_word(written);
  }

  std::string name_;
  std::deque<AlphabetRow> rows_;
  AlphabetIndex by_bytes_;
  AlphabetIndex by_text_;
  ControlRoles roles_;
  std::shared_ptr<const StandardEncoding> otherwise_;
};

}  // namespace

std::shared_ptr<const TextEncoding> make_alphabet(const PageTable& table) {
  const auto alphabet = std::make_shared<const Alphabet>(table);
  return with_roles(alphabet, alphabet->roles(), table);
}

}  // namespace tor::layout
