#include "codec/core/decoder.hpp"

#include <charconv>

#include "codec/base/text.hpp"
#include "codec/formats/cue/cue.hpp"

namespace tor::cue {
namespace {

std::string show_word(std::string_view word) {
  if (word.empty()) return "nothing";
  const bool plain = std::ranges::all_of(word, [](char c) { return c >= ' ' && c <= '~'; });
  return plain ? fmt::format("\"{}\"", word.substr(0, 40)) : show_bytes(as_bytes(word));
}

std::string_view without_final_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Reads one line as a new row.
class LineReader {
 public:
  LineReader(Decoder& in, Table& lines) : in_(in), lines_(lines), row_(lines.size()) {
    const std::string_view text = as_text(in.rest());
    end_ = in.offset() + std::min(text.size(), text.find_first_of("\r\n"));
    lines.add_row();
    lines[row_][column::line] = static_cast<Cell>(row_ + 1);
  }

  /// Returns the command in lower case; nothing for a blank line.
  std::string read(const Cue::Commands& commands, std::string_view missing_parent_of_track,
                   std::string_view missing_parent_of_index) {
    if (in_.offset() == 0 && rest().starts_with(byte_order_mark)) literal(byte_order_mark.size());
    skip_blanks();
    std::string name = lower(word());
    if (!name.empty()) {
      const auto command = commands.find(name);
      if (command == commands.end()) {
        refuse(rule::command, "command", "a CUE command", show_word(word()));
      }
      const std::string_view missing = name == "track"   ? missing_parent_of_track
                                       : name == "index" ? missing_parent_of_index
                                                         : "";
      if (!missing.empty()) refuse(rule::order, "command", missing, show_word(word()));
      store_text(column::command, name.size());
      for (const Argument argument : command->second) {
        skip_blanks();
        read_argument(argument);
      }
      skip_blanks();
    }
    if (!rest().empty()) refuse(rule::argument, "layout", "the end of the line", show_word(rest()));
    literal(starts_with(in_.rest(), "\r\n") ? 2 : std::min<std::size_t>(in_.remaining(), 1));
    lines_[row_][column::layout] = lines_.store(as_bytes(layout_));
    return name;
  }

 private:
  std::string_view rest() const { return as_text(in_.rest().first(end_ - in_.offset())); }
  std::string_view word() const { return rest().substr(0, rest().find_first_of(blanks)); }
  const std::string& name_of(std::size_t at) const { return lines_.schema().columns[at].name; }

  [[noreturn]] void refuse(Rule broken, std::string_view field, std::string_view expected,
                           std::string_view found) const {
    Reader::refuse(in_.offset(), field, broken,
                   fmt::format("line {}: expected {}, found {}", row_ + 1, expected, found));
  }

  void literal(std::size_t size) {
    layout_ += as_text(in_.bytes("layout", size, Use::carried));
    in_.held_in(lines_.schema(), row_, column::layout);
  }

  void skip_blanks() { literal(std::min(rest().size(), rest().find_first_not_of(blanks))); }

  ByteSpan value(std::size_t at, std::size_t size, std::string_view suffix = {}) {
    layout_ += fmt::format("{{{}{}}}", name_of(at), suffix);
    const ByteSpan bytes = in_.bytes(name_of(at), size);
    in_.held_in(lines_.schema(), row_, at);
    return bytes;
  }

  void store_text(std::size_t at, std::size_t size) {
    lines_[row_][at] = lines_.store(value(at, size));
  }

  void store_quoted(std::size_t size) {
    literal(1);
    store_text(column::text, size);
    literal(1);
  }

  void read_number(std::size_t at) {
    const std::string_view digits = rest().substr(0, rest().find_first_not_of("0123456789"));
    const Cell most = lines_.schema().columns[at].max;
    Cell number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (digits.empty() || digits.size() > most_digits || number > most) {
      refuse(rule::argument, name_of(at), fmt::format("a number from 0 to {}", most),
             show_word(word()));
    }
    const bool usual = digits == fmt::format("{:0{}}", number, usual_digits);
    value(at, digits.size(), usual ? "" : fmt::format(":{}", digits.size()));
    lines_[row_][at] = number;
  }

  void read_time() {
    read_number(column::minutes);
    for (const std::size_t at : {column::seconds, column::frames}) {
      if (!rest().starts_with(':')) {
        refuse(rule::argument, name_of(at), "a time like 00:02:74", show_word(word()));
      }
      literal(1);
      read_number(at);
    }
  }

  void read_name() {
    const std::string_view text = without_final_blanks(rest());
    if (text.starts_with('"')) {
      const std::size_t close = text.find('"', 1);
      if (close == text.npos) refuse(rule::argument, "text", "a closing quote", show_word(text));
      store_quoted(close - 1);
      return;
    }
    // Some tools leave out the quotes even if the name has spaces. The last word is the type.
    const std::string_view name = without_final_blanks(text.substr(0, text.find_last_of(blanks)));
    if (name.empty()) refuse(rule::argument, "text", "a file name", "nothing");
    store_text(column::text, name.size());
  }

  void read_argument(Argument argument) {
    if (argument == Argument::name) {
      read_name();
    } else if (argument == Argument::number) {
      read_number(column::number);
    } else if (argument == Argument::time) {
      read_time();
    } else if (argument == Argument::mode) {
      if (word().empty()) refuse(rule::argument, "mode", "a file type or track mode", "nothing");
      store_text(column::mode, word().size());
    } else if (const std::string_view text = without_final_blanks(rest());
               text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
      store_quoted(text.size() - 2);
    } else {
      store_text(column::text, text.size());
    }
  }

  Decoder& in_;
  Table& lines_;
  std::size_t row_;
  std::size_t end_;
  std::string layout_;
};

}  // namespace

void Cue::mark_page_rows(Decoder& in, const std::string& command, std::string_view mode) const {
  if (const auto row = command_rows_.find(command); row != command_rows_.end())
    in.mark(*row->second);
  if (const auto row = mode_rows_.find(lower(mode)); row != mode_rows_.end()) in.mark(*row->second);
}

std::size_t Cue::decode(Decoder& in) const {
  Table& lines = in.add_table(lines_);
  bool has_file = false;
  bool has_track = false;
  while (in.remaining() > 0) {
    const std::string command = LineReader(in, lines).read(
        commands_, has_file ? "" : "a FILE first", has_track ? "" : "a TRACK first");
    mark_page_rows(in, command, lines.text(lines[lines.size() - 1][column::mode]));
    has_file = has_file || command == "file";
    has_track = has_track || command == "track";
  }
  if (!has_track) {
    Reader::refuse(in.offset(), "command", rule::truncated,
                   "expected a TRACK, found the end of the sheet");
  }
  return in.offset();
}

}  // namespace tor::cue
