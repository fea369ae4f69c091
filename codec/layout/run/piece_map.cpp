#include "codec/layout/run/piece_map.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {

std::string PieceMap::Piece::path() const {
  if (field == nullptr) return "the first record";
  if (array.field == nullptr) return field->name;
  const std::string path = fmt::format("{}[{}]", array.field->name, array.item);
  return field->outer == array.field ? path : path + '.' + field->name;
}

bool PieceMap::begin(std::size_t offset) {
  Starts& near = starts_[offset / Starts().size()];
  const bool is_first = !near[offset % near.size()];
  near.set(offset % near.size());
  return is_first;
}

PieceMap::Piece PieceMap::unpack(const Packed& packed) const {
  Piece piece = models_[packed.like];
  piece.tally.typed += packed.extent.size - piece.extent.size;
  piece.extent = packed.extent;
  piece.array.item = packed.item;
  return piece;
}

void PieceMap::end(const Piece& piece, bool was_first) {
  if (piece.extent.size > 0) {
    const auto traits = [](const Piece& one) {
      return std::tuple(one.field, one.array.field, one.extent.size - one.tally.typed,
                        one.tally.derived, one.tally.carried);
    };
    if (models_.empty() || traits(models_.back()) != traits(piece)) models_.push_back(piece);
    return pieces_.push_back({piece.extent, static_cast<std::uint32_t>(piece.array.item),
                              static_cast<std::uint32_t>(models_.size() - 1)});
  }
  if (const std::size_t offset = piece.extent.offset; was_first)
    starts_[offset / Starts().size()].reset(offset % Starts().size());
  last_empty_piece_ = std::max(last_empty_piece_, piece.extent.offset);
}

std::size_t PieceMap::next_after(std::size_t offset, bool may_be_empty, std::size_t end) {
  for (; pieces_announced_ < pieces_.size(); ++pieces_announced_) {
    const Piece piece = unpack(pieces_[pieces_announced_]);
    if (!piece.field->place.to_next) announce(piece.extent.offset);
  }
  std::size_t& waiting = announced_[offset];
  if (waiting > 0) --waiting;
  if (waiting > 0 && may_be_empty) return offset;
  const auto next = announced_.upper_bound(offset);
  return next == announced_.end() ? end : next->first;
}

PieceMap::Remainder PieceMap::finish(const ReadArea& area, bool to_the_end, Rule overlap) {
  const auto offset_of = [](const Packed& piece) { return piece.extent.offset; };
  // Sorting takes as much memory again.
  if (!std::ranges::is_sorted(pieces_, {}, offset_of))
    std::ranges::stable_sort(pieces_, {}, offset_of);
  Remainder found;
  const Piece content{{0, area.content_size}};
  Piece last = content;      // The one that ends furthest on.
  std::size_t free_end = 0;  // Up to here lies a piece that others may overlap.
  std::set<std::size_t> sizes{content.extent.size};  // Of those at the offset of the one before.
  std::size_t previous = 0;
  for (const Packed& packed : pieces_) {
    const Piece piece = unpack(packed);
    const auto [offset, size] = piece.extent;
    const model::Place& place = piece.field->place;
    if (std::exchange(previous, offset) != offset) sizes.clear();
    // Only now is it known whether a piece at 0 has counted bytes that the content has too.
    if (offset == 0 && size == content.extent.size)
      found.correction += {-piece.tally.typed, -piece.tally.derived, -piece.tally.carried};
    if (!sizes.insert(size).second) continue;
    if (offset < last.end()) {
      const bool is_suffix =
          last.field != nullptr && offset > last.extent.offset && piece.end() == last.end();
      if (!is_suffix && !place.may_overlap && offset >= free_end) {
        Reader::refuse(
            area.spot(offset, true).offset, piece.path(), overlap,
            fmt::format("expected a piece that is clear of the others or the same as one, "
                        "found {} at {} that overlap the {} at {} of {}",
                        counted(size, "byte"), offset, last.extent.size, last.extent.offset,
                        last.path()));
      }
      found.gaps.push_back({offset});
      found.correction += {-piece.tally.typed, -piece.tally.derived,
                           std::max(piece.end(), last.end()) - last.end() - piece.tally.carried};
    } else if (offset > last.end()) {
      const ByteSpan between = area.bytes.first(offset).subspan(last.end());
      if (between.size() == padding_after(last.end(), place.alignment) && all_zero(between)) {
        found.filler.push_back({last.end(), between.size()});
      } else {
        found.gaps.push_back({last.end(), between});
      }
    }
    if (place.may_overlap) free_end = std::max(free_end, piece.end());
    if (piece.end() > last.end()) last = piece;
  }
  found.end = to_the_end ? area.bytes.size() : last.end();
  if (found.end > last.end()) found.gaps.push_back({last.end(), area.bytes.subspan(last.end())});
  if (last_empty_piece_ > last.extent.offset) found.gaps.push_back({found.end});
  return found;
}

}  // namespace tor::layout
