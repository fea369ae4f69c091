#include "harness/sql/row_index.hpp"

#include <cmath>
#include <stdexcept>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

/// The same for any two values that SQLite finds equal.
std::uint64_t hash_of(const Value& value, bool loose) {
  const std::hash<std::string_view> hash_text;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return *whole;
  if (const auto* real = std::get_if<double>(&value)) {
    const bool whole = *real == std::floor(*real) && *real >= -0x1p63 && *real < 0x1p63;
    return whole ? static_cast<std::int64_t>(*real) : std::bit_cast<std::int64_t>(*real);
  }
  if (const auto* bytes = std::get_if<ByteSpan>(&value)) return hash_text(as_text(*bytes));
  const auto* text = std::get_if<std::string_view>(&value);
  if (text == nullptr) return std::uint64_t{1} << 63;
  if (!loose) return hash_text(*text);
  const std::string_view start = text->substr(0, text->find('\0'));
  return hash_text(lower(start.substr(0, start.find_last_not_of(' ') + 1)));
}

template <class ValueAt>
std::uint32_t hash_of_key(const std::vector<KeyColumn>& key, ValueAt value_at) {
  std::uint64_t hash = 0;
  for (std::size_t at = 0; at < key.size(); ++at) {
    hash = mix_hash(hash, hash_of(value_at(at), key[at].loose));
  }
  return static_cast<std::uint32_t>(hash >> 32);
}

std::vector<IndexedRow> room_for(const StoredRows& rows) {
  if (rows.size() > std::numeric_limits<std::uint32_t>::max()) {
    throw std::length_error(rows.shape().name + " has too many rows to look any up; use DuckDB");
  }
  std::vector<IndexedRow> room;
  room.reserve(rows.size());
  return room;
}

}  // namespace

KeyIndex::KeyIndex(const StoredRows& rows, std::vector<KeyColumn> key)
    : key_(std::move(key)), rows_(room_for(rows)) {
  StoredRows::Reader reader(rows);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const auto value_at = [&](std::size_t at) { return reader.value(row, key_[at].column); };
    rows_.push_back({hash_of_key(key_, value_at), row});
  }
  std::ranges::sort(rows_);
}

FoundRows KeyIndex::find(const std::vector<Value>& values) const {
  const std::uint32_t hash = hash_of_key(key_, [&](std::size_t at) { return values[at]; });
  return std::ranges::equal_range(rows_, hash, {}, &IndexedRow::hash);
}

TextIndex::TextIndex(const StoredRows& rows, int column)
    : stored_(rows), column_(column), rows_(room_for(rows)) {
  // Neighbours mostly share their text, so whole runs of them are sorted.
  std::vector<std::tuple<std::string, std::uint32_t, std::uint32_t>> runs;
  StoredRows::Reader reader(rows);
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    const auto text = std::get<std::string_view>(reader.value(row, column));
    if (runs.empty() || std::get<0>(runs.back()) != text) runs.emplace_back(text, row, row);
    ++std::get<2>(runs.back());
  }
  std::ranges::sort(runs);
  for (const auto& [text, begin, end] : runs) {
    for (std::uint32_t row = begin; row < end; ++row) rows_.push_back({0, row});
  }
}

std::pair<FoundRows, FoundRows> TextIndex::split(FoundRows rows, std::string_view text,
                                                 bool equal_is_before) const {
  StoredRows::Reader reader(stored_);
  const auto rest = std::ranges::partition_point(rows, [&](const IndexedRow& one) {
    const auto found = std::get<std::string_view>(reader.value(one.row, column_));
    return equal_is_before ? found <= text : found < text;
  });
  return {{rows.begin(), rest}, {rest, rows.end()}};
}

}  // namespace tor::sql
