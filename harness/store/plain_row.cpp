#include "harness/store/plain_row.hpp"

#include <bit>

#include "codec/core/stored_cells.hpp"
#include "codec/core/table.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/escape.hpp"

namespace tor {
namespace {

constexpr std::size_t word_size = 8;
constexpr std::uint64_t one_in_each_byte = 0x0101010101010101;

/// The word at `at`, less the bytes past the first `size`.
std::uint64_t first_bytes(const char* at, std::size_t size) {
  const std::uint64_t word = load_le(reinterpret_cast<const std::uint8_t*>(at), word_size);
  return size >= word_size ? word : word & ((std::uint64_t{1} << 8 * size) - 1);
}

std::string padded(std::string text) {
  return std::move(text.append(word_size, ' '));
}

/// Takes `padded_text` off the line, if it starts so. A call of memcmp costs more than this.
inline bool skip(std::string_view& line, const std::string& padded_text) {
  const std::size_t size = padded_text.size() - word_size;
  if (line.size() < size) return false;
  for (std::size_t at = 0; at < size; at += word_size) {
    if (first_bytes(&line[at], size - at) != first_bytes(&padded_text[at], size - at)) return false;
  }
  line.remove_prefix(size);
  return true;
}

/// A hash of the quoted name that `text` starts with.
inline std::uint64_t hash_of_name(std::string_view text) {
  constexpr std::uint64_t ones = one_in_each_byte;
  std::uint64_t hash = 0;
  for (std::size_t at = 1; at < text.size(); at += word_size) {
    const std::uint64_t others = first_bytes(&text[at], word_size) ^ '"' * ones;
    const std::uint64_t quotes = (others - ones) & ~others & 0x80 * ones;
    hash = mix_hash(hash, first_bytes(&text[at], std::countr_zero(quotes) / 8));
    if (quotes != 0) break;
  }
  return hash >> 32;
}

}  // namespace

PlainRowReader::PlainRowReader(const Schema& schema) {
  for (const std::size_t at : stored_columns(schema)) {
    const Column& column = schema.columns[at];
    Key& key = keys_.emplace_back(Key{&column, at, padded(key_text(column, keys_.empty()))});
    const std::size_t size = key.text.size() - word_size;
    key.is_short = column.type == Type::integer && size <= 2 * word_size;
    for (std::size_t word = 0; key.is_short && word * word_size < size; ++word) {
      key.words[word] = first_bytes(&key.text[word * word_size], size - word * word_size);
      key.masks[word] = first_bytes("\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", size - word * word_size);
    }
    if (!column.names || column.role != Role::data) continue;
    key.names.resize(std::bit_ceil(4 * column.names->by_number().size() + 1));
    for (const auto& [number, name] : column.names->by_number()) {
      std::string quoted;
      append_json_string(quoted, name);
      quoted = padded(std::move(quoted));
      std::size_t slot = hash_of_name(quoted);
      while (!key.names[slot &= key.names.size() - 1].text.empty()) ++slot;
      key.names[slot] = {std::move(quoted), number};
    }
  }
}

/// Takes the key, and null or a number of up to seven digits; or else nothing. It has no branch on
/// which, or on the number's length, as neither can be predicted.
inline bool PlainRowReader::read_short(const Key& key, std::string_view& line, MutableRow row) {
  constexpr std::uint64_t ones = one_in_each_byte;
  const auto bit = [](bool holds) { return static_cast<std::uint64_t>(holds); };
  const char* const start = line.data();
  const std::size_t key_size = key.text.size() - word_size;
  std::uint64_t wrong = ((first_bytes(start, word_size) & key.masks[0]) ^ key.words[0]) |
                        ((first_bytes(start + word_size, word_size) & key.masks[1]) ^ key.words[1]);
  const std::uint64_t word = first_bytes(start + key_size, word_size);
  const std::uint64_t null = bit((word & 0xFFFFFFFF) == first_bytes("null    ", 4));
  std::uint64_t value = word ^ '0' * ones;
  const std::uint64_t not_digits = (((value & 0x7F * ones) + 0x76 * ones) | value) & 0x80 * ones;
  const std::size_t digits = std::countr_zero(not_digits | std::uint64_t{1} << 63) / 8;
  wrong |= bit(not_digits == 0) | (bit(digits > 1) & bit((value & 0xFF) == 0));
  // Each step joins neighbours: two digits, then four, then eight.
  value = value << 8 << (56 - 8 * digits);
  value = (value * 10 + (value >> 8)) & 0x00FF00FF00FF00FF;
  value = (value * 100 + (value >> 16)) & 0x0000FFFF0000FFFF;
  const auto cell = static_cast<Cell>((value * 10000 + (value >> 32)) & 0xFFFFFFFF);
  const Column& column = *key.column;
  const std::uint64_t fits = bit(digits > 0) & bit(cell >= column.min) & bit(cell <= column.max);
  const std::size_t size = key_size + digits + 4 * null;
  wrong |= ((fits | (null & bit(column.nullable))) ^ 1) | bit(size > line.size());
  if (wrong != 0) return false;
  line.remove_prefix(size);
  const std::size_t at = key.at;
  row.cells()[at] = cell;
  // A new row is null wherever it can be.
  row.nulls()[at / 8] &= static_cast<std::uint8_t>(~((null ^ 1) << at % 8));
  return true;
}

inline bool PlainRowReader::read_name(const Key& key, std::string_view& line, Cell& cell) {
  if (key.names.empty()) return false;
  for (std::size_t slot = hash_of_name(line);; ++slot) {
    const Name& name = key.names[slot & (key.names.size() - 1)];
    if (name.text.empty()) return false;
    cell = name.number;
    if (skip(line, name.text)) return true;
  }
}

inline bool PlainRowReader::read_value(const Key& key, std::string_view& line, Cell& cell) {
  const Column& column = *key.column;
  if (line.starts_with('"')) return read_name(key, line, cell);
  constexpr std::size_t most_digits = 15;
  std::size_t digits = 0;
  Cell value = 0;
  for (; digits < std::min(line.size(), most_digits) && line[digits] >= '0' && line[digits] <= '9';
       ++digits) {
    value = 10 * value + (line[digits] - '0');
  }
  const bool well_formed = digits == 1 || (digits > 1 && line[0] != '0');
  line.remove_prefix(digits);
  cell = value;
  return well_formed && column.type == Type::integer && value >= column.min && value <= column.max;
}

bool PlainRowReader::read(std::string_view line, MutableRow row) const {
  for (const Key& key : keys_) {
    if (key.is_short && read_short(key, line, row)) continue;
    if (!skip(line, key.text)) return false;
    if (line.size() >= 4 && std::memcmp(line.data(), "null", 4) == 0) {
      // A new row is null wherever it can be.
      if (!key.column->nullable) return false;
      line.remove_prefix(4);
    } else {
      Cell cell = 0;
      if (!read_value(key, line, cell)) return false;
      row[key.at] = cell;
    }
  }
  return !keys_.empty() && line.size() == 1 && line[0] == '}';
}

}  // namespace tor
