#include "codec/core/encoder.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"

namespace tor {

const Kept* Encoder::find(KeptKind kind, std::string_view name, std::uint64_t index) const {
  const auto found = content_.kept.find({kind, std::string(name), index});
  return found == content_.kept.end() ? nullptr : &found->second;
}

const Table& Encoder::table(const Schema& schema) const {
  const Table* table = content_.find(schema.name);
  if (table == nullptr) throw RowError{.message = "the table " + schema.name + " is missing"};
  return *table;
}

ByteSpan Encoder::carried(std::string_view name, std::uint64_t index) const {
  const Kept* kept = find(KeptKind::carried, name, index);
  if (kept == nullptr) {
    throw RowError{.message = fmt::format("the carried bytes \"{}\" {} are missing", name, index)};
  }
  return kept->bytes;
}

std::size_t Encoder::fill_in_place(std::string_view name, std::size_t end, std::uint8_t filler,
                                   std::uint64_t index) {
  const ByteSpan kept = carried(name, index);
  const std::uint64_t origin = find(KeptKind::carried, name, index)->offset.value_or(size());
  const std::size_t first = std::clamp<std::uint64_t>(origin, size(), end);
  const std::size_t last = std::clamp<std::uint64_t>(origin + kept.size(), first, end);
  const std::size_t room = end - size();
  buffer().append(first - size(), filler);
  if (last > first) bytes(kept.subspan(first - origin, last - first));
  buffer().append(end - last, filler);
  count({.derived = room - (last - first), .carried = last - first});
  return last - first;
}

const std::vector<EncodedInner>& Encoder::inner(std::size_t expected_count) const {
  if (inner_.size() != expected_count) {
    throw RowError{.message = fmt::format("the rows call for {} inner entries, but there are {}",
                                          expected_count, inner_.size())};
  }
  return inner_;
}

std::size_t Encoder::nonzero_bytes(std::string_view name, const Kept& note) const {
  const auto header = placement_headers_.find(name);
  const ByteSpan bytes = note.bytes.subspan(
      header == placement_headers_.end() ? 0 : std::min(header->second, note.bytes.size()));
  return bytes.size() - std::ranges::count(bytes, 0);
}

void Encoder::warn_dropped(std::string_view name, std::uint64_t index) {
  const Kept* note = find(KeptKind::note, name, index);
  const std::size_t lost = note == nullptr ? 0 : nonzero_bytes(name, *note);
  warn(
      fmt::format("the layout note \"{}\"{} no longer fits the edited entry and was dropped; the "
                  "stock layout is used{}",
                  name, inner_.size() > 1 ? fmt::format(" of #{}", index) : "",
                  lost == 0 ? "" : ", without the note's " + counted(lost, "non-zero byte")));
}

void Encoder::warn_of_normalized_bytes(const Node& node) {
  std::map<std::string_view, std::size_t> lost;
  for (const auto& [name, note] : content_.kept) {
    if (node.is_layout_note(name, note)) lost[name.name] += nonzero_bytes(name.name, note);
  }
  for (const auto& [name, bytes] : lost) {
    if (bytes == 0) continue;
    warn(fmt::format("normalizing dropped the layout note \"{}\", and with it {} of the source",
                     name, counted(bytes, "non-zero byte")));
  }
}

std::optional<ByteSpan> Encoder::note(std::string_view name, std::uint64_t length,
                                      std::uint64_t index) {
  const Kept* kept = find(KeptKind::note, name, index);
  if (kept == nullptr || options_.normalize) return std::nullopt;
  if (kept->length == length) return kept->bytes;
  warn_dropped(name, index);
  return std::nullopt;
}

void Encoder::padding(std::string_view name, std::uint64_t stock, std::uint64_t length,
                      std::uint64_t index) {
  if (const auto kept = note(name, length, index)) {
    bytes(*kept, Use::carried);
  } else {
    zeros(stock);
  }
}

std::optional<std::vector<std::size_t>> Encoder::place(std::string_view name,
                                                       const std::vector<ByteSpan>& pieces,
                                                       const PieceUse& use_of) {
  const std::size_t start = size();
  const std::size_t header = 8 * (1 + 2 * pieces.size());
  if (find(KeptKind::note, name, 0) != nullptr) placement_headers_.emplace(name, header);
  const std::optional<ByteSpan> placement = note(name, start);
  if (!placement) return std::nullopt;
  const auto drop = [&] {
    buffer().truncate(start);
    warn_dropped(name, 0);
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

ByteSpan Encoder::stream(Compression method, ByteSpan payload, std::uint64_t index) {
  if (const Kept* kept = find(KeptKind::stream, "stream", index)) {
    std::optional<std::size_t> length;
    if (!kept->payload) {
      const Stage stage(options_.clock, "inflate");
      Bytes inflated;
      inflated.extend(payload.size());
      length = decompress_prefix(method, kept->bytes, inflated);
      if (length && !same_bytes(inflated, payload)) length.reset();
    } else if (kept->method == method && same_bytes(*kept->payload, payload)) {
      length = kept->bytes.size() - kept->slack;
    }
    if (length) {
      ++result_.streams_reused;
      result_.reused_bytes += *length;
      count(Use::carried, kept->bytes.size() - *length);
      return kept->bytes;
    }
    const Stage stage(options_.clock, "inflate");
    if (const std::size_t slack = slack_after(method, kept->bytes); slack > 0) {
      warn(fmt::format("stream {} was compressed afresh, without the {} that followed its end",
                       index, counted(slack, "carried byte")));
    }
  }
  const Stage stage(options_.clock, "compress");
  const ByteSpan fresh = fresh_streams_.emplace_back(compress(method, payload));
  ++result_.streams_compressed;
  result_.compressed_bytes += fresh.size();
  return fresh;
}

}  // namespace tor
