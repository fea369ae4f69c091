#include "harness/store/plain_row.hpp"

#include <bit>

#include "codec/core/table.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/escape.hpp"

namespace tor {
namespace {

constexpr std::size_t word_size = 8;
constexpr std::uint64_t each_byte = 0x0101010101010101;

std::uint64_t word_at(const char* at) {
  return load_le(reinterpret_cast<const std::uint8_t*>(at), word_size);
}

std::uint64_t mask_of_first(std::size_t bytes) {
  return bytes == 0 ? 0 : ~std::uint64_t{0} >> 8 * (word_size - std::min(bytes, word_size));
}

/// By its length and its first and last words.
inline std::uint64_t hash_of_name(const char* at, std::size_t size) {
  const std::uint64_t mask = mask_of_first(size);
  const std::uint64_t last = word_at(at + size - std::min(size, word_size)) & mask;
  return mix_hash((word_at(at) & mask) + size, std::rotl(last, 29)) >> 40;
}

/// Whether each byte is not a digit, in its high half.
std::uint64_t non_digits(std::uint64_t values) {
  return (values | (values + 6 * each_byte)) & 0xF0 * each_byte;
}

/// The number whose digits are the first `count` bytes, from 1 to 8.
std::uint64_t number_of_digits(std::uint64_t values, std::size_t count) {
  values <<= 8 * (word_size - count) % 64;
  values = (values * 10 + (values >> 8)) & 0x00FF00FF00FF00FF;
  values = (values * 100 + (values >> 16)) & 0x0000FFFF0000FFFF;
  return (values * 10'000 + (values >> 32)) & 0xFFFFFFFF;
}

}  // namespace

PlainRowReader::PlainRowReader(const Schema& schema) {
  for (const Column& column : schema.columns) {
    Key& key = keys_.emplace_back(Key{key_text(schema, keys_.size())});
    key.text.copy(reinterpret_cast<char*>(key.words.data()), sizeof key.words);
    key.masks = {mask_of_first(key.text.size()),
                 mask_of_first(key.text.size() - std::min(key.text.size(), word_size))};
    key.nullable = column.nullable;
    if (column.type == Type::integer) {
      key.least = column.min;
      key.most = column.max;
    }
    if (!column.names || column.role != Role::data) continue;
    key.names.resize(std::bit_ceil(8 * column.names->by_number().size() + 1));
    for (const auto& [number, name] : column.names->by_number()) {
      std::string quoted;
      append_json_string(quoted, name);
      const std::size_t size = quoted.size();
      std::size_t slot = hash_of_name(quoted.append(word_size, ' ').data(), size);
      while (!key.names[slot &= key.names.size() - 1].text.empty()) ++slot;
      key.names[slot] = {quoted.substr(0, size), number};
    }
  }
}

inline const char* PlainRowReader::read_name(const Key& key, const char* at, const char* end,
                                             Cell& cell) {
  const std::string_view rest(at, end);
  const std::string_view quoted = rest.substr(0, rest.find('"', 1) + 1);
  if (key.names.empty()) return nullptr;
  for (std::size_t slot = hash_of_name(at, quoted.size());; ++slot) {
    const Name& name = key.names[slot & (key.names.size() - 1)];
    if (name.text.empty()) return nullptr;
    cell = name.number;
    if (name.text == quoted) return at + quoted.size();
  }
}

/// Null, or a number. Which it is cannot be predicted, nor can its length, so neither is a branch.
inline const char* PlainRowReader::read_number(const Key& key, const char* at, Cell& cell) {
  const std::uint64_t is_null =
      static_cast<std::uint32_t>(word_at(at)) == word_at("null\0\0\0") ? 1 : 0;
  const std::uint64_t negative = *at == '-' ? 1 : 0;
  at += negative;
  const std::uint64_t values = word_at(at) ^ '0' * each_byte;
  std::size_t digits = std::countr_zero(non_digits(values)) / 8;
  std::uint64_t size = number_of_digits(values, digits);
  constexpr std::size_t most_digits = 15;
  if (digits == word_size) [[unlikely]] {
    for (; digits < most_digits && at[digits] >= '0' && at[digits] <= '9'; ++digits)
      size = 10 * size + (at[digits] - '0');
  }
  const auto value = static_cast<Cell>((size ^ -negative) + negative);
  const auto bit = [](bool truth) { return static_cast<std::uint64_t>(truth); };
  // Only 0 itself starts with a zero.
  const std::uint64_t is_number = bit(digits > 0) &
                                  (bit(*at != '0') | bit(digits + negative == 1)) &
                                  bit(value >= key.least) & bit(value <= key.most);
  cell = static_cast<Cell>((value & (is_null - 1)) | (null_cell & -is_null));
  return (is_number | (is_null & bit(key.nullable))) != 0 ? at + digits + 4 * is_null : nullptr;
}

bool PlainRowReader::read(std::string_view line, Cell* row) const {
  const char* at = line.data();
  const char* const end = at + line.size();
  for (const Key& key : keys_) {
    const std::size_t size = key.text.size();
    if (end - at <= std::ssize(key.text) ||
        (((word_at(at) & key.masks[0]) ^ key.words[0]) |
         ((word_at(at + word_size) & key.masks[1]) ^ key.words[1])) != 0 ||
        (size > sizeof key.words && std::string_view(at, size) != key.text)) {
      return false;
    }
    at += size;
    at = *at == '"' ? read_name(key, at, end, *row) : read_number(key, at, *row);
    if (at == nullptr) return false;
    ++row;
  }
  return end - at == 1 && *at == '}';
}

}  // namespace tor
