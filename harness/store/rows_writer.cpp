#include <array>
#include <charconv>

#include "codec/base/text.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/escape.hpp"

namespace tor {
namespace {

bool is_plain_integer(const Column& column, Cell cell) {
  const Cell least = column.type == Type::u64 ? 0 : -largest_json_integer;
  return (column.type == Type::integer || column.type == Type::u64) && cell >= least &&
         cell <= largest_json_integer;
}

/// Text that is copied often. Copying a fixed size and then moving on by less needs no call.
class Snippet {
 public:
  static constexpr std::size_t room = 48;

  Snippet() = default;

  /// Empty if the text does not fit.
  explicit Snippet(std::string_view text) : size_(text.size() <= room ? text.size() : 0) {
    text.copy(text_.data(), size_);
  }

  bool empty() const { return size_ == 0; }

  char* copy_to(char* out) const {
    std::memcpy(out, text_.data(), room);
    return out + size_;
  }

 private:
  std::size_t size_ = 0;
  std::array<char, room> text_{};
};

constexpr Cell largest_short_number = 99'999'999;

/// Writes null, or a number of up to eight digits. Which it is cannot be predicted, nor can its
/// length, so this has no branch.
inline char* write_short_number(char* out, Cell cell) {
  const std::uint64_t if_number = -static_cast<std::uint64_t>(cell != null_cell);
  const auto number = static_cast<Cell>(cell & if_number);
  *out = '-';
  out += number < 0 ? 1 : 0;
  // Splits it into halves, quarters and digits, side by side in one word.
  const auto size = static_cast<std::uint64_t>(std::abs(number));
  const std::uint64_t halves = size / 10'000 | size % 10'000 << 32;
  const std::uint64_t hundreds = halves * 10'486 >> 20 & 0x0000007F0000007F;
  const std::uint64_t quarters = (halves - 100 * hundreds) << 16 | hundreds;
  const std::uint64_t tens = quarters * 103 >> 10 & 0x000F000F000F000F;
  const std::uint64_t digits = (quarters - 10 * tens) << 8 | tens;
  const std::uint64_t zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
  const std::uint64_t text = (digits | 0x3030303030303030) >> 8 * zeros;
  const std::uint64_t null_text = load_le(as_bytes("null").data(), 4);
  store_le(reinterpret_cast<std::uint8_t*>(out), 8, (text & if_number) | (null_text & ~if_number));
  return out + 8 - zeros + (3 & ~if_number);
}

class RowWriter {
 public:
  RowWriter(const Table& table, std::string_view suffix) : table_(&table), suffix_(suffix) {}

  ByteSpan operator()() {
    // Not before, because a tree's writers can all be waiting at once.
    if (keys_.empty()) prepare_keys();
    text_.truncate(0);
    for (const std::size_t end = table_->size(); row_ < end && text_.size() < piece_size; ++row_) {
      append_row((*table_)[row_]);
    }
    return text_;
  }

 private:
  /// A column's key, and the key with each of its commonest names, ready to copy.
  struct KeyText {
    static constexpr std::size_t ready_names = 256;

    std::string key;
    Snippet before_number;  ///< Empty for any other column.
    Cell null_or_zero = 0;
    std::vector<Snippet> with_name;
  };

  void prepare_keys() {
    const Schema& schema = table_->schema();
    for (std::size_t at = 0; at < schema.columns.size(); ++at) {
      const Column& column = schema.columns[at];
      const std::string key = key_text(schema, at);
      const bool repeats = column.type == Type::name && table_->size() > KeyText::ready_names;
      keys_.push_back({key, Snippet(column.type == Type::integer ? key : ""),
                       column.nullable ? null_cell : 0,
                       std::vector<Snippet>(repeats ? KeyText::ready_names : 0)});
    }
  }

  /// Room for a row's snippets and numbers.
  char* make_room() {
    return reinterpret_cast<char*>(
        text_.extend(keys_.size() * (Snippet::room + longest_number) + 2));
  }

  void keep_up_to(const char* end) { text_.truncate(end - as_text(text_).data()); }

  void append_row(const Cell* row) {
    char* out = make_room();
    for (KeyText& key : keys_) {
      const Cell cell = *row++;
      const std::uint64_t number = cell & -static_cast<Cell>(cell != key.null_or_zero);
      if (!key.before_number.empty() && number + largest_short_number <= 2 * largest_short_number) {
        out = write_short_number(key.before_number.copy_to(out), cell);
      } else if (static_cast<std::size_t>(cell) < key.with_name.size() &&
                 !key.with_name[cell].empty()) {
        out = key.with_name[cell].copy_to(out);
      } else {
        out = append_other(out, key, cell);
      }
    }
    *out++ = '}';
    *out++ = '\n';
    keep_up_to(out);
  }

  [[gnu::noinline]] char* append_other(char* out, KeyText& key, Cell cell) {
    const std::size_t column = &key - keys_.data();
    if (!key.before_number.empty() && is_plain_integer(table_->schema().columns[column], cell)) {
      out = key.before_number.copy_to(out);
      return std::to_chars(out, out + longest_number, cell).ptr;
    }
    slow_ = key.key;
    if (const std::string file = suffix_.empty() ? "" : long_cell_file(*table_, row_, column);
        !file.empty()) {
      append_json_string(slow_ += "{\"file\":", file + suffix_);
      slow_ += '}';
    } else {
      append_cell(slow_, *table_, column, cell);
    }
    if (static_cast<std::size_t>(cell) < key.with_name.size()) key.with_name[cell] = Snippet(slow_);
    keep_up_to(out);
    text_.append(as_bytes(slow_));
    return make_room();
  }

  static constexpr std::size_t longest_number = 20;

  const Table* table_;
  std::string suffix_;
  std::size_t row_ = 0;
  std::vector<KeyText> keys_;
  Bytes text_;
  std::string slow_;
};

}  // namespace

std::string key_text(const Schema& schema, std::size_t column) {
  std::string text = column == 0 ? "{" : ",";
  append_json_string(text, schema.columns[column].name);
  return text + ':';
}

void append_cell(std::string& out, const Table& table, std::size_t column, Cell cell) {
  const Column& rules = table.schema().columns[column];
  if (rules.is_null(cell)) {
    out += "null";
  } else if (is_plain_integer(rules, cell)) {
    out += std::to_string(cell);
  } else if (rules.type == Type::text && is_utf8(table.text(cell))) {
    append_json_string(out, table.text(cell));
  } else if (rules.in_heap()) {
    out += rules.type == Type::text ? "{\"hex\":\"" : "\"";
    out += to_hex(table.bytes(cell));
    out += rules.type == Type::text ? "\"}" : "\"";
  } else if (rules.type == Type::f32 || rules.type == Type::f64) {
    const std::string text = float_text(rules.type, cell);
    out += text.find('n') == std::string::npos ? text : '"' + text + '"';
  } else if (const std::string* name = rules.names ? rules.names->name_of(cell) : nullptr) {
    append_json_string(out, *name);
  } else {
    const bool is_unsigned = rules.type == Type::u64;
    append_json_string(
        out, is_unsigned ? std::to_string(static_cast<std::uint64_t>(cell)) : std::to_string(cell));
  }
}

Pieces write_rows(const Table& table, std::string_view suffix) {
  return RowWriter(table, suffix);
}

std::string long_cell_file(const Table& table, std::size_t row, std::size_t column) {
  const Column& rules = table.schema().columns[column];
  if (rules.longest_inline == 0 || table.bytes(table[row][column]).size() <= rules.longest_inline)
    return {};
  return table.schema().file + '.' + rules.name + '/' + std::to_string(row);
}

}  // namespace tor
