// What becomes of an entry's layout notes when it is written, edited or not.
#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/encoder.hpp"

namespace tor {
namespace {

/// Whether the bytes are all 00 or FF, as other tools pad.
bool is_filler(ByteSpan bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0 || byte == 0xFF; });
}

/// How much of a note from Decoder::note_placement() is offsets and sizes. The gaps start at
/// the first pair of words that is not a piece within the span.
std::size_t placement_header_size(const Kept& note) {
  const auto word = [&](std::size_t at) { return load_le(note.bytes.data() + at, 8); };
  if (note.bytes.size() < 8 || word(0) < note.length) return note.bytes.size();
  const std::uint64_t end = word(0);
  std::size_t size = 8;
  for (; size + 16 <= note.bytes.size(); size += 16) {
    const std::uint64_t offset = word(size);
    if (offset < note.length || offset > end || word(size + 8) > end - offset) break;
  }
  return size;
}

}  // namespace

std::string Encoder::describe_note(std::string_view name, std::uint64_t index) const {
  const std::string which = inner_.size() > 1 && name != trailer_note
                                ? fmt::format(" of #{}", index)
                            : index != 0 ? fmt::format(" {}", index)
                                         : "";
  return fmt::format("the layout note \"{}\"{}", name, which);
}

void Encoder::describes_layout(std::string_view name, std::size_t size) {
  layout_sizes_.emplace(name, size);
}

std::optional<ByteSpan> Encoder::note(std::string_view name, std::uint64_t length,
                                      std::uint64_t index) {
  const Kept* kept = find(KeptKind::note, name, index);
  if (kept == nullptr || options_.normalize || kept->length != length) return std::nullopt;
  written_notes_.insert(kept);
  return kept->bytes;
}

bool Encoder::may_move(const Kept& note, std::string_view name) {
  padding_notes_.emplace(name);
  return !options_.normalize && !options_.drop_displaced && !all_zero(note.bytes);
}

void Encoder::report_move(const Kept& note, std::string_view name, std::uint64_t index) {
  written_notes_.insert(&note);
  report_risk(risk::moves_bytes,
              fmt::format("the edit moves the {} of {}, whose purpose is unknown",
                          counted(note.bytes.size(), "byte"), describe_note(name, index)));
}

std::optional<ByteSpan> Encoder::movable_note(std::string_view name, std::uint64_t length,
                                              std::uint64_t index) {
  const Kept* kept = find(KeptKind::note, name, index);
  if (kept == nullptr || kept->length == length || !may_move(*kept, name))
    return note(name, length, index);
  report_move(*kept, name, index);
  return kept->bytes;
}

void Encoder::padding(std::string_view name, std::uint64_t stock, std::uint64_t length,
                      std::uint64_t index, std::uint64_t step) {
  // That of a removed member is never asked for, and is padding all the same.
  if (!content_.kept.empty() && !padding_notes_.contains(name)) padding_notes_.emplace(name);
  if (const auto fitting = note(name, length, index)) return bytes(*fitting, Use::carried);
  const Kept* kept = find(KeptKind::note, name, index);
  if (kept == nullptr || !may_move(*kept, name)) return zeros(stock);
  // Where zeros are added to reach a boundary, those at its end were only the old such zeros.
  const ByteSpan data =
      step == 1 ? kept->bytes : kept->bytes.first(length_without_zeros(kept->bytes));
  if (data.size() > stock && step == 0) return zeros(stock);
  const std::uint64_t steps = data.size() > stock ? (data.size() - stock + step - 1) / step : 0;
  report_move(*kept, name, index);
  bytes(data, Use::carried);
  zeros(stock + steps * step - data.size());
}

std::optional<std::vector<std::size_t>> Encoder::place(std::string_view name,
                                                       const std::vector<ByteSpan>& pieces,
                                                       const PieceUse& use_of) {
  const std::size_t start = size();
  const std::size_t header = 8 * (1 + 2 * pieces.size());
  const Kept* const kept = find(KeptKind::note, name, 0);
  if (kept == nullptr) return std::nullopt;
  // The gaps follow as many offsets as the source had pieces, which an edit may have changed.
  describes_layout(name, placement_header_size(*kept));
  const std::optional<ByteSpan> placement = note(name, start);
  if (!placement) return std::nullopt;
  const auto drop = [&] {
    buffer().truncate(start);
    written_notes_.erase(kept);
    return std::nullopt;
  };
  const auto word = [&](std::size_t at) { return load_le(placement->data() + 8 * at, 8); };
  if (placement->size() < header) return drop();
  ByteSpan gaps = placement->subspan(header);
  const std::uint64_t end = word(0);
  std::uint64_t most = start + gaps.size();
  for (const ByteSpan piece : pieces) most += piece.size();
  if (end < start || end > most) return drop();

  buffer().append(end - start, 0);
  Tally placed{.carried = gaps.size()};
  std::vector<bool> written(end);
  std::vector<std::size_t> offsets;
  for (const ByteSpan piece : pieces) {
    const std::uint64_t offset = word(1 + 2 * offsets.size());
    const std::uint64_t length = word(2 + 2 * offsets.size());
    if (length != piece.size() || offset < start || offset > end || length > end - offset) {
      return drop();
    }
    for (std::size_t at = 0; at < length; ++at) {
      // Pieces that shared their bytes must still agree.
      if (written[offset + at] && buffer()[offset + at] != piece[at]) return drop();
      if (use_of && !written[offset + at]) ++placed[use_of(offsets.size(), at)];
      written[offset + at] = true;
      buffer()[offset + at] = piece[at];
    }
    offsets.push_back(offset);
  }
  for (std::size_t at = start; at < end; ++at) {
    if (written[at]) continue;
    if (gaps.empty()) return drop();
    buffer()[at] = gaps.front();
    gaps = gaps.subspan(1);
  }
  if (!gaps.empty()) return drop();
  count(placed);
  return offsets;
}

void Encoder::report_dropped_notes(const Node& node) {
  for (const auto& [name, note] : content_.kept) {
    if (!node.is_layout_note(name, note) || written_notes_.contains(&note)) continue;
    const auto layout = layout_sizes_.find(name.name);
    const bool has_layout = layout != layout_sizes_.end();
    const ByteSpan own =
        note.bytes.subspan(has_layout ? std::min(layout->second, note.bytes.size()) : 0);
    const std::string what = describe_note(name.name, name.index);
    // FF is padding between pieces, and wherever the user asks for the stock layout. A note that
    // holds a field's value is data even if it is zero.
    const bool is_padding =
        has_layout || options_.normalize
            ? is_filler(own)
            : own.empty() || (padding_notes_.contains(name.name) && all_zero(own));
    if (!is_padding) {
      report_risk(risk::drops_bytes,
                  fmt::format("{} drops {} of {}, which may be more than padding",
                              options_.normalize ? "normalizing" : "the edit",
                              counted(own.size(), "byte"), what));
    } else if (!options_.normalize) {
      warn(what + " no longer fits the edited entry and was dropped; the stock layout is used");
    } else if (!all_zero(own)) {
      warn(fmt::format("normalizing dropped {}, and with it {} of padding", what,
                       counted(own.size(), "byte")));
    }
  }
}

}  // namespace tor
