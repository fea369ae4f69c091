#include "harness/store/golden/compact_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "codec/base/text.hpp"
#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/short_texts.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/json.hpp"
#include "harness/support/lines.hpp"

namespace tor {
namespace {

constexpr std::string_view pin_mark = "sha256:";

/// Up to this size, the hex of raw bytes is no longer than their hash.
constexpr std::size_t longest_unpinned = 32;

bool is_pinned(const Column& column, ByteSpan bytes) {
  if (column.type == Type::bytes) return bytes.size() > longest_unpinned;
  return column.longest_inline > 0 && bytes.size() > column.longest_inline;
}

bool is_pinned(const KeptName& name, const Kept& kept) {
  return name.kind != KeptKind::note || kept.bytes.size() > longest_unpinned;
}

/// Text that says where a row was found is made of names, and no encoder reads it.
bool is_place_text(const Column& column) {
  return column.in_heap() && column.role == Role::position;
}

/// What stands before the pin of a block.
std::string block_mark(const Schema& schema) {
  return block_type_name(schema) + ':';
}

std::string table_heading(const Schema& schema) {
  std::string text = "# " + schema.name + ':';
  for (const std::size_t at : stored_columns(schema)) text += ' ' + schema.columns[at].name;
  return escape_controls(text);
}

template <class Number, class... Base>
std::optional<Number> word_as(std::string_view word, Base... base) {
  Number value{};
  const char* const last = word.data() + word.size();
  const auto [end, error] = std::from_chars(last - word.size(), last, value, base...);
  if (error != std::errc() || end != last) return std::nullopt;
  return value;
}

std::optional<Cell> number_of_word(Type type, std::string_view word) {
  if (type == Type::u64) return word_as<std::uint64_t>(word);
  if (!is_float(type)) return word_as<Cell>(word);
  if (word.starts_with("0x")) return word_as<std::uint64_t>(word.substr(2), 16);
  const std::optional<double> real = word_as<double>(word);
  if (!real) return std::nullopt;
  return float_bits(type, *real);
}

Json::Error unexpected_word(std::string_view word) {
  return {fmt::format("\"{:.60}\" is not a value of its field", word)};
}

Bytes bytes_of_word(std::string_view word) {
  std::optional<Bytes> bytes = word.starts_with('x') ? from_hex(word.substr(1)) : std::nullopt;
  if (!bytes) throw unexpected_word(word);
  return std::move(*bytes);
}

bool is_stored_whole_number(const Column& column) {
  return is_stored(column) && (column.type == Type::integer || column.type == Type::name);
}

class CompactWriter {
 public:
  explicit CompactWriter(const Content& content) : tables_(stored_tables(content)) {}

  ByteSpan operator()() {
    text_.truncate(0);
    while (table_ < tables_.size() && text_.size() < piece_size) {
      const Table& table = tables_[table_];
      if (row_ == 0) {
        columns_ = stored_columns(table.schema());
        all_whole_ = !table.has_blocks() &&
                     std::ranges::all_of(table.schema().columns, is_stored_whole_number);
        text_.append(as_bytes(table_heading(table.schema()) + '\n'));
      }
      const std::size_t end = table.size();
      // At least one row, so that the heading is not written again.
      while (row_ < end) {
        if (all_whole_) {
          append_whole_numbers(table, std::min(end - row_, piece_size / 64 / columns_.size() + 1));
        } else if (table.block(row_) != nullptr) {
          append_block(table, row_++);
        } else {
          append_row(table, table[row_++]);
        }
        if (text_.size() >= piece_size) return text_;
      }
      ++table_;
      row_ = 0;
    }
    return text_;
  }

 private:
  static constexpr std::size_t longest_number = 20;

  /// Room for a row of numbers, each with the space or line end after it.
  char* make_room(std::size_t rows = 1) {
    return reinterpret_cast<char*>(text_.extend(rows * columns_.size() * (longest_number + 1) + 1));
  }

  void keep_up_to(const char* end) { text_.truncate(end - as_text(text_).data()); }

  void append_block(const Table& table, std::size_t row) {
    text_.append(as_bytes(fmt::format("{} {}{}\n", table[row][0], block_mark(table.schema()),
                                      pin_of(table.block(row)->bytes()))));
  }

  /// As append_row() would write the next `count`, for a table that has nothing else.
  void append_whole_numbers(const Table& table, std::size_t count) {
    static const std::vector<ShortText> all_texts = short_texts_with({{"-"}, 1});
    const ShortText* const texts = all_texts.data();
    const std::size_t width = columns_.size();
    const Cell* cell = table[row_].cells();
    const std::uint8_t* nulls = table[row_].nulls();
    char* out = make_room(count);
    for (const Cell* const end = cell + count * width; cell != end; out[-1] = '\n') {
      for (std::size_t left = width; left > 0;) {
        // A null cell holds 0, so its bit, once shifted, is all that it adds.
        std::size_t bits = *nulls++ * ready_numbers;
        const std::size_t in_byte = std::min<std::size_t>(left, 8);
        left -= in_byte;
        for (const Cell* const last = cell + in_byte; cell != last; ++cell, bits >>= 1) {
          const auto value = static_cast<std::size_t>(*cell);
          if (value < ready_numbers) [[likely]] {
            out = texts[value + (bits & ready_numbers)].copy_to(out);
          } else {
            out = std::to_chars(out, out + longest_number, *cell).ptr;
          }
          *out++ = ' ';
        }
      }
    }
    keep_up_to(out);
    row_ += count;
  }

  void append_row(const Table& table, ConstRow row) {
    const Column* const columns = table.schema().columns.data();
    char* out = make_room();
    for (const std::size_t at : columns_) {
      const Column& column = columns[at];
      if (row.is_null(at) || is_place_text(column)) {
        *out++ = '-';
      } else if (column.type == Type::integer || column.type == Type::name) {
        out = std::to_chars(out, out + longest_number, row[at]).ptr;
      } else {
        keep_up_to(out);
        text_.append(as_bytes(other_word(table, column, row[at])));
        out = make_room();
      }
      *out++ = ' ';
    }
    if (!columns_.empty()) --out;
    *out++ = '\n';
    keep_up_to(out);
  }

  static std::string other_word(const Table& table, const Column& column, Cell cell) {
    const auto bits = static_cast<std::uint64_t>(cell);
    if (column.type == Type::u64) return std::to_string(bits);
    if (is_float(column.type)) {
      std::string text = float_text(column.type, cell);
      return number_of_word(column.type, text) == cell ? text : fmt::format("0x{:x}", bits);
    }
    const ByteSpan bytes = table.bytes(cell);
    if (is_pinned(column, bytes)) return pin_of(bytes);
    std::string buffer;
    const auto text =
        column.type == Type::text ? readable_text(column, bytes, buffer) : std::nullopt;
    if (!text) return 'x' + to_hex(bytes);
    std::string word;
    append_json_string(word, *text);
    return word;
  }

  std::vector<std::reference_wrapper<const Table>> tables_;
  std::size_t table_ = 0;
  std::size_t row_ = 0;
  std::vector<std::size_t> columns_;
  bool all_whole_ = false;
  Bytes text_;
};

/// Takes the first cell of `line`, and the space after it.
std::string_view take_cell_word(std::string_view& line) {
  std::size_t end = 0;
  if (line.starts_with('"')) {
    for (end = 1; end < line.size() && line[end] != '"';) end += line[end] == '\\' ? 2 : 1;
  }
  const std::string_view word = line.substr(0, line.find(' ', end));
  line.remove_prefix(std::min(line.size(), word.size() + 1));
  return word;
}

Cell cell_of_word(Table& table, const Column& column, std::string_view word,
                  const PinSource& pins) {
  if (!column.in_heap()) {
    const std::optional<Cell> number = number_of_word(column.type, word);
    if (!number) throw unexpected_word(word);
    return *number;
  }
  if (word.starts_with(pin_mark)) return table.borrow(pins(word));
  if (column.type != Type::text || !word.starts_with('"')) return table.store(bytes_of_word(word));
  std::string buffer;
  return table.store(stored_text(column, Json::parse(word).string(), buffer));
}

void read_compact_row(std::string_view line, Table& table, const PinSource& pins) {
  const std::vector<Column>& columns = table.schema().columns;
  const MutableRow row = table.add_row();
  for (std::size_t at = 0; at < columns.size(); ++at) {
    const Column& column = columns[at];
    if (!is_stored(column)) continue;
    const std::string_view word = take_cell_word(line);
    if (word == "-" && column.nullable) continue;
    if (is_place_text(column)) throw unexpected_word(word);
    if (const Schema& schema = table.schema();
        schema.block_type && at == block_column && word.starts_with(block_mark(schema))) {
      const ByteSpan bytes = pins(word.substr(block_mark(schema).size()));
      if (bytes.size() % schema.block_type->size != 0) throw unexpected_word(word);
      table.set_block(table.size() - 1, NumberBlock(*schema.block_type, bytes));
      continue;
    }
    const Cell cell = cell_of_word(table, column, word, pins);
    row[at] = cell;
    const bool plainly_fits =
        column.type == Type::integer && cell >= column.min && cell <= column.max;
    if (!plainly_fits && column.role != Role::position && !table.misfit(at, cell).empty())
      throw unexpected_word(word);
  }
  if (!line.empty()) throw Json::Error{"the row has more cells than its table has columns"};
}

const Schema& schema_of_heading(std::string_view line, const Node& node) {
  for (const Schema& schema : node.format->schemas()) {
    if (!schema.computed && line == table_heading(schema) &&
        node.content.find(schema.name) == nullptr)
      return schema;
  }
  throw Json::Error{
      fmt::format("expected the heading of a {} table as it was accepted", node.format->name())};
}

}  // namespace

std::string pin_of(ByteSpan bytes) {
  return fmt::format("{}{}/{}", pin_mark, sha256(bytes), bytes.size());
}

void for_pinned_bytes(const Content& content, const std::function<void(ByteSpan)>& visit) {
  for (const auto& [name, kept] : content.kept) {
    if (is_pinned(name, kept)) visit(kept.bytes);
  }
  for (const Table& table : stored_tables(content)) {
    for (std::size_t row = 0, end = table.has_blocks() ? table.size() : 0; row < end; ++row) {
      if (const NumberBlock* block = table.block(row)) visit(block->bytes());
    }
    for (const std::size_t at : stored_columns(table.schema())) {
      const Column& column = table.schema().columns[at];
      for (std::size_t row = 0, end = column.in_heap() ? table.size() : 0; row < end; ++row) {
        const std::optional<Cell> cell = table[row].get(at);
        if (cell && is_pinned(column, table.bytes(*cell))) visit(table.bytes(*cell));
      }
    }
  }
}

std::string kept_text(const KeptName& name, const Kept& kept) {
  return is_pinned(name, kept) ? pin_of(kept.bytes) : 'x' + to_hex(kept.bytes);
}

ByteSpan read_kept_text(std::string_view text, const PinSource& pins, Tree& tree) {
  return text.starts_with(pin_mark) ? pins(text) : tree.own(bytes_of_word(text));
}

Pieces write_compact_rows(const Content& content) {
  return CompactWriter(content);
}

bool is_compact_text_of(const Content& content, Pieces saved) {
  saved = normalised(std::move(saved));
  const Pieces written = write_compact_rows(content);
  ByteSpan expected = written();
  for (ByteSpan found = saved(); !found.empty(); found = saved()) {
    while (!found.empty()) {
      const std::size_t size = std::min(found.size(), expected.size());
      if (size == 0 || !same_bytes(found.first(size), expected.first(size))) return false;
      found = found.subspan(size);
      expected = size == expected.size() ? written() : expected.subspan(size);
    }
  }
  return expected.empty();
}

void read_compact_rows(Pieces text, Node& node, const Limits& limits, const PinSource& pins) {
  const auto budget = std::make_shared<std::uint64_t>(limits.row_memory);
  std::vector<Table>& tables = node.content.tables;
  Lines lines(std::move(text), limits.line_length);
  std::size_t number = 0;
  try {
    while (const std::optional<std::string_view> line = lines.next()) {
      ++number;
      if (line->size() > limits.line_length)
        throw Json::Error{limit::line_length.refusal(limits, "more").message};
      if (tables.empty() || line->starts_with('#')) {
        tables.emplace_back(schema_of_heading(*line, node), budget);
      } else {
        read_compact_row(*line, tables.back(), pins);
      }
    }
  } catch (const Json::Error& error) {
    throw Json::Error{error.message, number};
  } catch (const TextEncoding::Error& error) {
    throw Json::Error{error.message, number};
  } catch (const TableFull&) {
    throw Json::Error{limit::row_memory.refusal(limits, "more").message, number};
  }
}

}  // namespace tor
