#pragma once

#include <array>

#include "codec/core/row.hpp"

namespace tor {

/// Reads a row of small numbers and names that is exactly as write_rows() wrote it, several times
/// faster than a JSON parser can. Nearly every row is. It declines all others, right or wrong.
class PlainRowReader {
 public:
  /// It reads a word at a time, so this many bytes after a line must be readable.
  static constexpr std::size_t padding = 24;

  explicit PlainRowReader(const Schema& schema);

  /// Whether it read the line into a new row. If not, `row` may be partly set.
  bool read(std::string_view line, MutableRow row) const;

 private:
  struct Name {
    std::string text;  ///< With its quotes, and padded. Empty in a free slot.
    Cell number = 0;
  };

  struct Key {
    const Column* column = nullptr;
    std::size_t at = 0;       ///< Its place in a row.
    std::string text;         ///< Its key_text(), padded.
    std::vector<Name> names;  ///< A hash table, whose size is a power of two.

    /// For a column of integers whose key fits two words: those, and which of their bits count.
    bool is_short = false;
    std::array<std::uint64_t, 2> words{};
    std::array<std::uint64_t, 2> masks{};
  };

  static bool read_short(const Key& key, std::string_view& line, MutableRow row);
  static bool read_name(const Key& key, std::string_view& line, Cell& cell);
  static bool read_value(const Key& key, std::string_view& line, Cell& cell);

  std::vector<Key> keys_;
};

}  // namespace tor
