#pragma once

#include <bitset>
#include <deque>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/field_path.hpp"
#include "codec/layout/run/gaps.hpp"

namespace tor::layout {

/// Where the reader has found the pieces of one substream.
class PieceMap {
 public:
  struct Piece {
    Extent extent;
    const Field* field = nullptr;  ///< Null for the substream's own content.
    FieldPath::Step array;         ///< The innermost around it.
    Tally tally;                   ///< What was counted for its own bytes.

    std::size_t end() const { return extent.offset + extent.size; }
    std::string path() const;
  };

  /// What no piece owns, or more than one.
  struct Remainder {
    std::vector<Gap> gaps;
    std::vector<Extent> filler;  ///< The zeros before `aligned` pieces, which need no gap.
    Tally correction;            ///< To add, modulo 2^64, so that each byte counts once.
    std::size_t end = 0;
  };

  /// For the start of a piece. False if another starts there, whose bytes have been counted.
  bool begin(std::size_t offset);

  /// For its end. `was_first` is what begin() gave.
  void end(const Piece& piece, bool was_first);

  bool any_begun() const { return !pieces_.empty() || !starts_.empty(); }

  /// For each piece whose Size is `to next`, before any of them is read.
  void announce(std::size_t offset) { ++announced_[offset]; }

  /// Where such a piece ends. Of several that start together, all but the last are empty if they
  /// can be.
  std::size_t next_after(std::size_t offset, bool may_be_empty, std::size_t end);

  /// Once all are read. Refuses pieces that overlap. With `to_the_end`, what follows the last is a
  /// gap too.
  Remainder finish(const ReadArea& area, bool to_the_end, Rule overlap);

 private:
  /// A bit for each offset. Pieces mostly lie close together, so many share an entry.
  using Starts = std::bitset<128>;

  /// Pieces of one array mostly differ in no more than this.
  struct Packed {
    Extent extent;
    std::uint32_t item = 0;
    std::uint32_t like = 0;  ///< In `models_`. Any difference in size is typed bytes.
  };

  Piece unpack(const Packed& packed) const;

  std::deque<Packed> pieces_;
  std::deque<Piece> models_;
  std::size_t last_empty_piece_ = 0;
  std::unordered_map<std::size_t, Starts> starts_;
  std::map<std::size_t, std::size_t> announced_;  ///< How many pieces are still to start at each.
  std::size_t pieces_announced_ = 0;
};

/// A substream as the reader has it. The entry is the outermost.
struct ReadArea {
  ByteSpan bytes;
  Spot start;
  const Field* field = nullptr;  ///< Null for the entry.
  std::size_t row = 0;
  std::size_t content_size = 0;
  bool has_misfit = false;  ///< An optional piece of it did not fit.

  // As Outline::Item has them.
  std::uint32_t payload = 0;
  std::size_t offset_in_payload = 0;

  PieceMap pieces;

  Spot spot(std::size_t at, bool counts) const {
    return {start.offset + (start.is_in_entry ? at : 0), counts, start.is_in_entry};
  }
};

}  // namespace tor::layout
