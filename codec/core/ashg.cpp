#include "codec/core/ashg.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tor::ashg {
namespace {

constexpr std::size_t header_size = 16;
constexpr std::size_t packed_size_at = 4;
constexpr std::size_t plain_size_at = 8;
constexpr std::size_t version_at = 12;
constexpr std::size_t window_at = 13;
constexpr std::size_t check_at = 14;

constexpr std::uint8_t version_stored = 0;
constexpr std::uint8_t version_lz = 2;
constexpr std::size_t match_bits = 15;  ///< The distance has the low ones, and the length the rest.
constexpr std::size_t shortest_match = 3;
constexpr std::size_t most_literals = 0x7F;

std::size_t window_bits(ByteSpan header) {
  return std::min<std::size_t>(header[window_at] & 0x1F, match_bits);
}

/// Appends to `plain` until that is `size` bytes long, and moves `at` along.
StreamWalk::End expand(ByteSpan block, std::size_t size, Bytes& plain, std::size_t& at) {
  using End = StreamWalk::End;
  const std::size_t bits = window_bits(block);
  while (plain.size() < size) {
    if (at == block.size()) return End::cut_short;
    const std::size_t first = block[at];
    const std::size_t follows = first <= most_literals ? first : 1;
    if (follows >= block.size() - at) return End::cut_short;
    if (first <= most_literals) {
      plain.append(block.subspan(at + 1, first));
    } else {
      const std::size_t match = (first & most_literals) << 8 | block[at + 1];
      const std::size_t distance = 1 + (match & ((std::size_t{1} << bits) - 1));
      const std::size_t length = shortest_match + (match >> bits);
      if (distance > plain.size()) return End::damaged;
      // A byte at a time, as a match may run into itself.
      std::uint8_t* const to = plain.extend(length);
      for (std::size_t step = 0; step < length; ++step) to[step] = *(to + step - distance);
    }
    at += 1 + follows;
  }
  return plain.size() == size ? End::reached : End::damaged;
}

/// Greedy, with the last place at which each three bytes stood.
void pack(ByteSpan payload, std::size_t bits, Bytes& block) {
  const std::size_t longest = shortest_match + (std::size_t{1} << (match_bits - bits)) - 1;
  std::vector<std::size_t> last_seen(1 << 16, SIZE_MAX);
  std::size_t written = 0;
  const auto add_literals = [&](std::size_t end) {
    while (written < end) {
      const std::size_t count = std::min(most_literals, end - written);
      block.append(1, static_cast<std::uint8_t>(count));
      block.append(payload.subspan(std::exchange(written, written + count), count));
    }
  };
  for (std::size_t at = 0; at + shortest_match <= payload.size(); ++at) {
    const auto key = static_cast<std::uint32_t>(load_le(payload.data() + at, shortest_match));
    const std::size_t from = std::exchange(last_seen[key * 2654435761U >> 16], at);
    if (at < written || from == SIZE_MAX || at - from > std::size_t{1} << bits) continue;
    std::size_t length = 0;
    while (length < longest && at + length < payload.size() &&
           payload[from + length] == payload[at + length])
      ++length;
    if (length < shortest_match) continue;
    add_literals(at);
    const std::size_t match = (length - shortest_match) << bits | (at - from - 1);
    block.append(1, static_cast<std::uint8_t>(0x80 | match >> 8));
    block.append(1, static_cast<std::uint8_t>(match));
    written = at + length;
  }
  add_literals(payload.size());
}

}  // namespace

StreamWalk walk(ByteSpan bytes, std::uint64_t most, Bytes* plain) {
  using End = StreamWalk::End;
  if (bytes.size() < header_size) return {End::cut_short, bytes.size()};
  const std::uint8_t version = bytes[version_at];
  if (!starts_with(bytes, "ashg") || (version != version_stored && version != version_lz))
    return {End::damaged};
  const std::size_t stated = load_le(bytes.data() + plain_size_at, 4);
  // A stated size past the limit may be only damage, so the stream is expanded up to the limit to
  // see whether it really holds that much.
  const std::size_t size = std::min<std::uint64_t>(stated, most);
  Bytes own;
  Bytes& made = plain != nullptr ? *plain : own;
  StreamWalk walked{.length = header_size};
  if (version == version_lz) {
    walked.end = expand(bytes, size, made, walked.length);
  } else {
    made.append(bytes.subspan(header_size).first(std::min(size, bytes.size() - header_size)));
    walked.length += made.size();
    if (made.size() < size) walked.end = End::cut_short;
  }
  if (stated > most && made.size() >= most) return {End::too_large, header_size, stated};
  walked.plain_size = made.size();
  // The sources differ on whether the packed size counts the header.
  const std::size_t packed = load_le(bytes.data() + packed_size_at, 4);
  const bool is_sound = (packed == walked.length || packed + header_size == walked.length) &&
                        bytes[check_at] == (crc32_of(made) & 0xFF);
  if (walked.end == End::reached && !is_sound) walked.end = End::damaged;
  return walked;
}

Bytes compress(ByteSpan payload, ByteSpan like) {
  const StreamWalk old = walk(like, UINT32_MAX);
  const bool has_model = old.end == StreamWalk::End::reached;
  Bytes block(has_model ? like.first(header_size)
                        : as_bytes({"ashg\0\0\0\0\0\0\0\0\2\x0B\0\0", header_size}));
  const bool counts_header = !has_model || load_le(like.data() + packed_size_at, 4) == old.length;
  block.data()[version_at] == version_lz ? pack(payload, window_bits(block), block)
                                         : block.append(payload);
  store_le(block.data() + packed_size_at, 4, block.size() - (counts_header ? 0 : header_size));
  store_le(block.data() + plain_size_at, 4, payload.size());
  block.data()[check_at] = static_cast<std::uint8_t>(crc32_of(payload));
  return block;
}

}  // namespace tor::ashg
