#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/layout/run/field_path.hpp"

namespace tor::layout {

/// Where the reader has found the pieces of an entry.
class PieceMap {
 public:
  /// For the start of a piece. False if another starts there: then it is that piece again, or will
  /// be refused.
  bool begin(std::size_t offset) { return starts_.insert(offset).second; }

  /// For its end. `was_first` is what begin() gave.
  void end(Decoder& in, const Field& field, const FieldPath& path, Extent extent, bool was_first);

  bool any_begun() const { return !pieces_.empty() || starts_.size() > 1; }

  /// Refuses pieces that overlap, keeps what lies between them, and returns where the last ends.
  std::size_t carry_gaps(Decoder& in, std::size_t root_size, const Schema& gaps_schema,
                         Rule overlap);

 private:
  struct Piece {
    Extent extent;
    const Field* field = nullptr;  ///< Null for the root's own bytes.
    const Field* array = nullptr;  ///< The innermost around it.
    std::size_t item = none;

    std::size_t end() const { return extent.offset + extent.size; }
    std::string path() const;
  };

  std::vector<Piece> pieces_;
  std::unordered_set<std::size_t> starts_{0};
};

}  // namespace tor::layout
