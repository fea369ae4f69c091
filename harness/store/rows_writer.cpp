#include <array>
#include <charconv>

#include "codec/base/text.hpp"
#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/store/short_texts.hpp"
#include "harness/support/escape.hpp"

namespace tor {
namespace {

bool is_plain_integer(const Column& column, Cell cell) {
  const Cell least = column.type == Type::u64 ? 0 : -largest_json_integer;
  return (column.type == Type::integer || column.type == Type::u64) && cell >= least &&
         cell <= largest_json_integer;
}

/// Text that is copied often. Copying a fixed size and then moving on by less needs no call.
template <std::size_t Room>
class Snippet {
 public:
  Snippet() = default;

  /// Empty if the text does not fit.
  explicit Snippet(std::string_view text) : size_(text.size() <= Room ? text.size() : 0) {
    text.copy(text_.data(), size_);
  }

  bool empty() const { return size_ == 0; }

  char* copy_to(char* out) const {
    std::memcpy(out, text_.data(), Room);
    return out + size_;
  }

 private:
  std::size_t size_ = 0;
  std::array<char, Room> text_{};
};

using KeySnippet = Snippet<32>;
using NameSnippet = Snippet<64>;

class RowWriter {
 public:
  RowWriter(const Table& table, std::string_view suffix, RowKeys wanted)
      : table_(&table), suffix_(suffix), wanted_(wanted) {}

  ByteSpan operator()() {
    // Not before, because a tree's writers can all be waiting at once.
    if (keys_.empty()) prepare_keys();
    text_.truncate(0);
    static const std::vector<ShortText> texts = short_texts_with({{"null"}, 4});
    for (const std::size_t end = table_->size(); row_ < end && text_.size() < piece_size;) {
      const NumberBlock* const block = suffix_.empty() ? table_->block(row_) : nullptr;
      if (block == nullptr) {
        append_row((*table_)[row_], texts.data());
      } else if (number_ < block->size()) {
        append_number((*block)[number_++]);
        continue;
      }
      number_ = 0;
      ++row_;
    }
    return text_;
  }

 private:
  /// A column's key, and the key with each of its names, ready to copy.
  struct KeyText {
    std::size_t column = 0;
    std::string key;
    KeySnippet before_number;            ///< Empty for any other column.
    std::size_t ready = 0;               ///< The cells below this are among short_texts().
    std::vector<NameSnippet> with_name;  ///< By number. Each is made when it is first met.
  };

  void prepare_keys() {
    const Schema& schema = table_->schema();
    for (std::size_t at = 0; at < schema.columns.size(); ++at) {
      const Column& column = schema.columns[at];
      if (wanted_ == RowKeys::stored && !is_stored(column)) continue;
      KeyText& text = keys_.emplace_back(KeyText{at, key_text(column, keys_.empty())});
      if (column.type == Type::integer) text.before_number = KeySnippet(text.key);
      if (at == block_column && table_->has_blocks()) text.before_number = {};
      if (!text.before_number.empty()) text.ready = ready_numbers;
      if (column.type == Type::name)
        text.with_name.resize(std::min<std::size_t>(table_->size() / 4, 1024));
    }
  }

  /// Room for a row's snippets and numbers.
  char* make_room() {
    return reinterpret_cast<char*>(text_.extend(keys_.size() * sizeof(NameSnippet) + 3));
  }

  void keep_up_to(const char* end) { text_.truncate(end - as_text(text_).data()); }

  void append_number(Cell number) {
    append_cell(slow_ = keys_[0].key, *table_, row_, 0);
    append_cell(slow_ += keys_[block_column].key, table_->schema().columns[block_column], number,
                {});
    text_.append(as_bytes(slow_ += "}\n"));
  }

  void append_row(ConstRow row, const ShortText* texts) {
    char* out = make_room();
    if (keys_.empty()) *out++ = '{';
    for (KeyText& key : keys_) {
      const auto cell = static_cast<std::uint64_t>(row[key.column]);
      const auto null = static_cast<std::uint64_t>(row.is_null(key.column));
      if (cell < key.ready) {
        // A null cell holds 0.
        out = texts[cell + null * ready_numbers].copy_to(key.before_number.copy_to(out));
      } else if (null == 0 && cell < key.with_name.size() && !key.with_name[cell].empty()) {
        out = key.with_name[cell].copy_to(out);
      } else {
        out = append_other(out, key, static_cast<Cell>(cell));
      }
    }
    *out++ = '}';
    *out++ = '\n';
    keep_up_to(out);
  }

  [[gnu::noinline]] char* append_other(char* out, KeyText& key, Cell cell) {
    const std::size_t column = key.column;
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
      append_cell(slow_, *table_, row_, column);
    }
    if (static_cast<std::size_t>(cell) < key.with_name.size() && !(*table_)[row_].is_null(column))
      key.with_name[cell] = NameSnippet(slow_);
    keep_up_to(out);
    text_.append(as_bytes(slow_));
    return make_room();
  }

  static constexpr std::size_t longest_number = 20;
  static_assert(sizeof(KeySnippet) + longest_number <= sizeof(NameSnippet));

  const Table* table_;
  std::string suffix_;
  RowKeys wanted_;
  std::size_t row_ = 0;
  std::size_t number_ = 0;  ///< In the block of that row.
  std::vector<KeyText> keys_;
  Bytes text_;
  std::string slow_;
};

}  // namespace

std::string key_text(const Column& column, bool is_first) {
  std::string text = is_first ? "{" : ",";
  append_json_string(text, column.name);
  return text + ':';
}

void append_cell(std::string& out, const Table& table, std::size_t row, std::size_t column) {
  const Column& rules = table.schema().columns[column];
  if (const std::optional<Cell> cell = table[row].get(column)) {
    append_cell(out, rules, *cell, rules.in_heap() ? table.bytes(*cell) : ByteSpan());
  } else {
    out += "null";
  }
}

void append_cell(std::string& out, const Column& column, Cell cell, ByteSpan bytes) {
  if (is_plain_integer(column, cell)) {
    out += std::to_string(cell);
  } else if (column.type == Type::text) {
    std::string buffer;
    if (const auto text = readable_text(column, bytes, buffer))
      return append_json_string(out, *text);
    out.append("{\"hex\":\"").append(to_hex(bytes)).append("\"}");
  } else if (column.type == Type::bytes) {
    out.append("\"").append(to_hex(bytes)).append("\"");
  } else if (is_float(column.type)) {
    const std::string text = float_text(column.type, cell);
    out += text.find('n') == std::string::npos ? text : '"' + text + '"';
  } else if (const std::string* name = column.names ? column.names->name_of(cell) : nullptr) {
    append_json_string(out, *name);
  } else {
    append_json_string(out, column.digits(cell));
  }
}

Pieces write_rows(const Table& table, std::string_view suffix, RowKeys keys) {
  return RowWriter(table, suffix, keys);
}

std::string long_cell_file(const Table& table, std::size_t row, std::size_t column) {
  const Column& rules = table.schema().columns[column];
  const bool is_block = block_in(table, row, column) != nullptr;
  if (!is_block &&
      (rules.longest_inline == 0 || table.bytes(table[row][column]).size() <= rules.longest_inline))
    return {};
  if (!is_stored(rules) || table.schema().computed) return {};
  return table.schema().file + '.' + rules.name + '/' + std::to_string(row) +
         (is_block ? '.' + block_type_name(table.schema()) : "");
}

}  // namespace tor
