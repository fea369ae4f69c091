#pragma once

#include <array>

#include "codec/core/schema.hpp"

namespace tor {

/// Reads a row of small numbers and names that is exactly as write_rows() wrote it, several times
/// faster than a JSON parser can. Nearly every row is. It declines all others, right or wrong.
class PlainRowReader {
 public:
  /// It reads a word at a time, so this many bytes after a line must be readable.
  static constexpr std::size_t padding = 32;

  explicit PlainRowReader(const Schema& schema);

  /// Whether it read the line. If not, `row` may be partly set.
  bool read(std::string_view line, Cell* row) const;

 private:
  struct Name {
    std::string text;  ///< With its quotes. Empty in a free slot.
    Cell number = 0;
  };

  struct Key {
    std::string text;                      ///< Its key_text().
    std::array<std::uint64_t, 2> words{};  ///< The start of that, and which bits of it there are.
    std::array<std::uint64_t, 2> masks{};
    Cell least = 0;  ///< Above `most` if it takes no number.
    Cell most = -1;
    bool nullable = false;
    std::vector<Name> names;  ///< A hash table, whose size is a power of two.
  };

  // These give the end of what they read, or null.
  static const char* read_name(const Key& key, const char* at, const char* end, Cell& cell);
  static const char* read_number(const Key& key, const char* at, Cell& cell);

  std::vector<Key> keys_;
};

}  // namespace tor
