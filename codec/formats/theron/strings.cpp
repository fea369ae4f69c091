#include "codec/formats/theron/strings.hpp"

#include "codec/base/text.hpp"

namespace tor::theron {
namespace {

namespace string_column {
enum : std::size_t { dungeon, word, text, terminated, padding, high_bits };
}

/// The meanings of 27, 29 and 30 are disputed, so they are written as numbers.
constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ ";
constexpr unsigned line_break = 28;
constexpr unsigned string_end = 31;

std::string spelling(unsigned code) {
  if (code < letters.size()) return {letters[code]};
  return code == line_break ? "\n" : fmt::format("{{{}}}", code);
}

std::vector<unsigned> codes_of(const Table& strings, std::size_t row) {
  std::vector<unsigned> codes;
  for (std::string_view text = strings.text(strings[row][string_column::text]); !text.empty();) {
    unsigned code = 0;
    while (code < string_end && !text.starts_with(spelling(code))) ++code;
    if (code == string_end) {
      strings.reject(
          row, "text",
          fmt::format("expected A to Z, a space, a line break, {{27}}, {{29}} or {{30}}, "
                      "found the byte {}",
                      show_bytes(as_bytes(text.substr(0, 1)))));
    }
    codes.push_back(code);
    text.remove_prefix(spelling(code).size());
  }
  return codes;
}

/// Adds the end code, and fills the last word.
void finish_codes(const Table& strings, std::size_t row, std::vector<unsigned>& codes) {
  const std::optional<Cell> padding = strings[row].get(string_column::padding);
  if (strings[row][string_column::terminated] != 0) {
    codes.push_back(string_end);
  } else if (codes.empty() || codes.size() % 3 != 0) {
    strings.reject(row, "text",
                   fmt::format("expected whole words of 3 codes in a string with no end, found {}",
                               counted(codes.size(), "code")));
  }
  std::size_t spare = (3 - codes.size() % 3) % 3;
  if (padding && spare == 0) {
    strings.reject(
        row, "padding",
        fmt::format("expected null, since the text now fills its last word, found {}", *padding));
  }
  if (padding && *padding >= (Cell{1} << (5 * spare)) - 1) {
    strings.reject(row, "padding",
                   fmt::format("expected null, or other codes than 31 for the {} left, found {}",
                               counted(spare, "place"), *padding));
  }
  while (spare-- > 0) {
    codes.push_back(!padding ? string_end : static_cast<unsigned>(*padding >> (5 * spare) & 31));
  }
}

void write_string(Writer& out, const Table& strings, std::size_t row) {
  std::vector<unsigned> codes = codes_of(strings, row);
  finish_codes(strings, row, codes);
  const std::string_view high = strings.text(strings[row][string_column::high_bits]);
  const std::size_t words = codes.size() / 3;
  if ((!high.empty() && high.size() != words) || high.find_first_not_of("01") != high.npos) {
    strings.reject(
        row, "high_bits",
        fmt::format("expected null, or a 0 or 1 for each of {}, found {}", counted(words, "word"),
                    strings.show(row, string_column::high_bits)));
  }
  for (std::size_t word = 0; word < words; ++word) {
    const unsigned top = !high.empty() && high[word] == '1' ? 0x8000 : 0;
    out.u16("text", top | codes[3 * word] << 10 | codes[3 * word + 1] << 5 | codes[3 * word + 2],
            Use::typed);
  }
}

}  // namespace

std::vector<Column> string_columns(const Column& dungeon) {
  return {dungeon,
          Column::unsigned_bits("word", 16),
          Column::text("text"),
          Column::unsigned_bits("terminated", 1),
          Column::unsigned_bits("padding", 10).or_null(),
          Column::text("high_bits").or_null()};
}

void read_strings(Reader& in, Table& strings, Cell dungeon, std::size_t words) {
  in.need("string", words, 2);
  const std::uint8_t* const block = in.rest().data();
  for (std::size_t first = 0, next = 0; first < words; first = next) {
    std::string text;
    std::string high;
    std::optional<Cell> padding;
    bool terminated = false;
    for (; next < words && !terminated; ++next) {
      const auto word = static_cast<unsigned>(load_le(block + 2 * next, 2));
      high += word >> 15 != 0 ? '1' : '0';
      for (int shift = 10; shift >= 0 && !terminated; shift -= 5) {
        const unsigned code = word >> shift & 31;
        const unsigned rest = (1U << shift) - 1;
        terminated = code == string_end;
        if (!terminated) text += spelling(code);
        if (terminated && (word & rest) != rest) padding = word & rest;
      }
    }
    in.bytes("string", 2 * (next - first));
    in.held_in(strings.schema(), strings.size(), string_column::text);
    strings.add_row({dungeon, static_cast<Cell>(first), strings.store(as_bytes(text)),
                     terminated ? 1 : 0, padding,
                     high.find('1') == high.npos ? std::nullopt
                                                 : std::optional(strings.store(as_bytes(high)))});
  }
}

void write_strings(Writer& out, const Table& strings, const std::vector<std::size_t>& rows,
                   std::string_view dungeon, std::size_t words) {
  const std::size_t start = out.size();
  for (const std::size_t row : rows) {
    // Text records point at words, so a string must not move unless the edit says so.
    const auto word = static_cast<Cell>((out.size() - start) / 2);
    if (strings[row][string_column::word] != word) {
      strings.reject(row, "word",
                     fmt::format("expected {}, where the string before it ends, found {}", word,
                                 strings[row][string_column::word]));
    }
    if (strings[row][string_column::terminated] == 0 && row != rows.back()) {
      strings.reject(row, "terminated", "expected 1 in all but a block's last string, found 0");
    }
    write_string(out, strings, row);
  }
  if (out.size() - start != 2 * words) {
    throw RowError{strings.schema().name, rows.empty() ? std::nullopt : std::optional(rows.back()),
                   "text",
                   fmt::format("expected the strings of {} to fill {}, found {}", dungeon,
                               counted(words, "word"), (out.size() - start) / 2)};
  }
}

}  // namespace tor::theron
