#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "codec/base/rope.hpp"
#include "codec/core/range.hpp"
#include "codec/core/refusal.hpp"
#include "codec/core/table.hpp"
#include "codec/layout/analysis/tree.hpp"
#include "codec/layout/run/gaps.hpp"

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

struct WriteArea;

/// Bytes that are written apart and placed afterwards: the content of a substream, or a piece.
struct Fragment {
  std::uint32_t id = 0;
  FieldOfRow place;
  WriteArea* area = nullptr;
  Rope bytes;
  Tally tally;
  std::uint64_t inner_bytes = 0;  ///< Those that nested entries have counted.
  std::optional<Int> found_at;

  /// Its pads are right wherever it lies a multiple of this from where it was found.
  std::size_t alignment = 1;

  /// How many more pieces it holds after its own, and the low bits of where they were found, or-ed.
  std::uint32_t joined = 0;
  std::uint16_t joined_offsets = 0;

  std::size_t statement = none;               ///< What the solver has been told of its offset.
  std::vector<std::uint32_t> unknowns;        ///< Those that lie in it, by offset.
  std::vector<std::uint32_t> pooled_offsets;  ///< Where the numbers of the PiecePool lie in it.

  /// Which field took the first bits of its last byte, and how many are free.
  const Field* bits_field = nullptr;
  std::optional<std::uint64_t> bits_key;
  std::uint8_t spare_bits = 0;

  bool is_open_ended = false;  ///< As Derivation has it.

  // Once it is placed.
  bool is_shared = false;  ///< Its bytes are those of another, so it counts none.
  std::optional<Int> position;

  void add(ByteSpan more, Use use) {
    tally[use] += more.size();
    bytes.own().append(more);
  }
  /// For bytes of the entry's content, which outlive the output.
  void borrow(ByteSpan more, Use use) {
    tally[use] += more.size();
    bytes.borrow(more);
  }
  void add_zeros(std::size_t count, Use use) {
    tally[use] += count;
    bytes.own().append(count, 0);
  }
};

/// Some bytes of a fragment.
struct FragmentSpan {
  const Fragment* fragment = nullptr;
  std::size_t offset = 0;
  std::size_t size = 0;

  RopeView bytes() const {
    static const Rope nothing;
    return size == 0 ? RopeView(nothing) : RopeView(fragment->bytes, offset, size);
  }
};

/// A substream as the writer has it. The entry is the outermost.
struct WriteArea {
  /// A piece or a gap, in the order of the file.
  struct Stretch {
    enum class Side { before, itself, after };

    Int found_at = 0;
    Side side = Side::itself;  ///< A new piece lies beside one that was found.
    Fragment* fragment = nullptr;
    ByteSpan gap;
    std::size_t position = 0;

    std::size_t size() const { return fragment == nullptr ? gap.size() : fragment->bytes.size(); }
  };

  FieldOfRow place;
  const Fragment* host = nullptr;    ///< The one that it lies in. Null for the entry.
  std::vector<Fragment*> fragments;  ///< Its content, and then its pieces.
  Fragment* end = nullptr;           ///< An empty one, which is placed at its end.
  std::vector<Gap> gaps;
  bool is_open_ended = false;      ///< An entry in it would take any zeros at its end for its own.
  std::optional<Int> stated_size;  ///< If its Size is known before its content is written.
  Bytes key;                       ///< Of a ByteTransform.
  std::uint64_t stream_index = 0;  ///< Under which a compressed stream is kept.

  // Once it is placed.
  std::vector<Stretch> order;
  std::size_t size = 0;

  // Once every number in it is known.
  bool is_filled = false;
  Rope plain;
  Tally between;  ///< The bytes that lie in none of its fragments.
  std::size_t stream_size = 0;
};

}  // namespace tor::layout
