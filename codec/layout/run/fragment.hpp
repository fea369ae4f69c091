#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codec/core/range.hpp"
#include "codec/core/refusal.hpp"
#include "codec/core/table.hpp"
#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

/// A field of one row, for messages and notes.
struct FieldOfRow {
  const Field* field = nullptr;
  const Table* table = nullptr;  ///< Null for a root that has no columns.
  std::size_t row = 0;
  std::optional<std::uint64_t> key;  ///< Under which its notes are filed. A new row may have none.

  [[noreturn]] void reject(std::string message) const {
    if (table == nullptr) throw RowError{.field = field->name, .message = std::move(message)};
    table->reject(row, field->name, std::move(message));
  }
};

/// Bytes that are written apart and placed afterwards: first the root's own, and then each piece.
struct Fragment {
  std::uint32_t id = 0;
  FieldOfRow place;
  Bytes bytes;
  Tally tally;
  std::uint64_t inner_bytes = 0;  ///< Those that nested entries have counted.
  std::optional<Int> found_at;

  /// Its pads are right wherever it lies a multiple of this from where it was found.
  std::size_t alignment = 1;
  std::size_t statement = none;         ///< What the solver has been told of its offset.
  std::vector<std::uint32_t> unknowns;  ///< Those that lie in it, by offset.
  std::optional<Int> position;          ///< Once it is placed.

  void add(ByteSpan more, Use use) {
    tally[use] += more.size();
    bytes.append(more);
  }
  void add_zeros(std::size_t count, Use use) {
    tally[use] += count;
    bytes.append(count, 0);
  }
};

}  // namespace tor::layout
