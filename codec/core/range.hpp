#pragma once

#include <functional>

#include "codec/core/schema.hpp"

namespace tor {

struct PageRow;

/// How a byte gets back into the rebuilt file.
enum class Use {
  typed,    ///< From a named field of a row.
  derived,  ///< Worked out by the encoder: a magic, count, offset, size, padding or checksum.
  carried,  ///< Kept verbatim, which proves nothing about it.
};

std::string_view name_of(Use use);

/// Bytes by use. Each counts once, in the innermost layer that owns it.
struct Tally {
  std::uint64_t typed = 0;
  std::uint64_t derived = 0;
  std::uint64_t carried = 0;

  std::uint64_t& operator[](Use use) {
    return use == Use::typed ? typed : use == Use::derived ? derived : carried;
  }
  Tally& operator+=(const Tally& other) {
    typed += other.typed;
    derived += other.derived;
    carried += other.carried;
    return *this;
  }
  std::uint64_t total() const { return typed + derived + carried; }
  bool operator==(const Tally&) const = default;
};

/// Adjacent carried bytes of one field, or of that field in row after row.
struct CarriedSpan {
  static constexpr std::size_t large = 1024;  ///< Smaller ones are counted, but not listed.

  std::string field;
  std::size_t offset = 0;
  std::size_t size = 0;
};

/// One field that a decoder read. Ranges are recorded only on request, in the order of reading.
/// They overlap only where bit fields share a word, or pieces of a scattered layout share bytes.
struct Range {
  std::size_t offset = 0;
  std::size_t size = 0;
  Use use = Use::typed;
  std::string field;
  std::optional<Cell> value;

  /// The row of the page that describes it: the heading of its table (empty for any), and its name
  /// there (empty for `field`). Both point into the registry.
  std::string_view heading;
  std::string_view claim;

  /// The cell that holds it, if any.
  const Schema* schema = nullptr;
  std::size_t row = 0;
  std::size_t column = 0;

  const PageRow* page_row = nullptr;  ///< In place of `heading` and `claim`, for Reader::mark().

  bool operator==(const Range&) const = default;
};

/// Sees each range once it is complete, and says whether to keep it.
using RangeFilter = std::function<bool(const Range&)>;

}  // namespace tor
