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

/// Text that is copied often. Copying a fixed size and then cutting it back needs no call.
class Snippet {
 public:
  Snippet() = default;
  explicit Snippet(std::string text) : size_(text.size()), padded_(std::move(text)) {
    padded_.resize(std::max(size_, usual_size));
  }

  bool empty() const { return size_ == 0; }

  void append_to(Bytes& out) const {
    if (size_ > usual_size) return out.append(as_bytes(padded_));
    std::memcpy(out.extend(usual_size), padded_.data(), usual_size);
    out.truncate(out.size() - usual_size + size_);
  }

 private:
  static constexpr std::size_t usual_size = 48;

  std::size_t size_ = 0;
  std::string padded_;
};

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
  /// A column's key, and the key with each of its commonest values, ready to copy.
  struct KeyText {
    static constexpr std::size_t ready_numbers = 256;

    std::string key;
    Snippet alone;
    Snippet with_null;
    std::vector<Snippet> with_number;
  };

  void prepare_keys() {
    const Schema& schema = table_->schema();
    for (std::size_t at = 0; at < schema.columns.size(); ++at) {
      const std::string key = key_text(schema, at);
      const bool repeats = !schema.columns[at].in_heap() && table_->size() > KeyText::ready_numbers;
      keys_.push_back({key, Snippet(key), Snippet(key + "null"),
                       std::vector<Snippet>(repeats ? KeyText::ready_numbers : 0)});
    }
  }

  const std::string& with_key(std::size_t column, Cell cell) {
    append_cell(slow_ = keys_[column].key, *table_, column, cell);
    return slow_;
  }

  void append_row(const Cell* row) {
    const std::span<const Column> columns = table_->schema().columns;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      const Cell cell = row[at];
      KeyText& key = keys_[at];
      if (columns[at].is_null(cell)) {
        key.with_null.append_to(text_);
      } else if (static_cast<std::size_t>(cell) < key.with_number.size()) {
        Snippet& whole = key.with_number[cell];
        if (whole.empty()) whole = Snippet(with_key(at, cell));
        whole.append_to(text_);
      } else if (is_plain_integer(columns[at], cell)) {
        constexpr std::size_t longest = 20;
        key.alone.append_to(text_);
        char* const digits = reinterpret_cast<char*>(text_.extend(longest));
        text_.truncate(text_.size() -
                       (digits + longest - std::to_chars(digits, digits + longest, cell).ptr));
      } else if (const std::string file = suffix_.empty() ? "" : long_cell_file(*table_, row_, at);
                 !file.empty()) {
        append_json_string(slow_ = key.key + "{\"file\":", file + suffix_);
        text_.append(as_bytes(slow_ += '}'));
      } else {
        text_.append(as_bytes(with_key(at, cell)));
      }
    }
    text_.append(as_bytes("}\n"));
  }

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
