#include "codec/core/number_block.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "codec/core/floats.hpp"

namespace tor {
namespace {

/// Bytes are compared this many at a time, and one by one only where they differ.
constexpr std::size_t compared_at_once = 4096;

}  // namespace

void NumberBlock::append(ByteSpan bytes) {
  if (bytes.empty()) return;
  const std::size_t end = size() + bytes.size() / type_.size;
  if (!pieces_.empty() && pieces_.back().data() + pieces_.back().size() == bytes.data()) {
    pieces_.back() = {pieces_.back().data(), pieces_.back().size() + bytes.size()};
    ends_.back() = end;
    return;
  }
  pieces_.push_back(bytes);
  ends_.push_back(end);
}

void NumberBlock::keep_alive(const std::shared_ptr<const Bytes>& owner) {
  if (std::ranges::count(owners_, owner) == 0) owners_.push_back(owner);
}

void NumberBlock::append(const NumberBlock& other, std::size_t first, std::size_t count) {
  for (const auto& owner : other.owners_) keep_alive(owner);
  for (const std::size_t end = first + count; first < end;) {
    const ByteSpan rest = other.rest_of_piece(first);
    const std::size_t taken = std::min(rest.size() / type_.size, end - first);
    append(rest.first(taken * type_.size));
    first += taken;
  }
}

ByteSpan NumberBlock::bytes() const {
  if (pieces_.size() > 1) throw std::logic_error("a block of numbers lies in several pieces");
  return pieces_.empty() ? ByteSpan() : pieces_.front();
}

ByteSpan NumberBlock::rest_of_piece(std::size_t at) const {
  if (pieces_.size() == 1) return pieces_[0].subspan(at * type_.size);
  const auto end = std::ranges::upper_bound(ends_, at);
  return pieces_[end - ends_.begin()].last((*end - at) * type_.size);
}

Cell NumberBlock::operator[](std::size_t at) const {
  const std::uint8_t* const bytes = rest_of_piece(at).data();
  std::uint64_t bits = 0;
  for (std::size_t byte = 0; byte < type_.size; ++byte)
    bits = bits << 8 | bytes[type_.big_endian ? byte : type_.size - 1 - byte];
  const std::uint64_t sign = type_.is_signed ? std::uint64_t{1} << (8 * type_.size - 1) : 0;
  return static_cast<Cell>((bits ^ sign) - sign);
}

std::size_t NumberBlock::equal_from(std::size_t at, const NumberBlock& other,
                                    std::size_t other_at) const {
  const std::size_t most = std::min(size() - at, other.size() - other_at);
  std::size_t equal = 0;
  // Blocks of two types hold the same numbers in other bytes.
  if (type_ != other.type_) {
    while (equal < most && (*this)[at + equal] == other[other_at + equal]) ++equal;
    return equal;
  }
  while (equal < most) {
    const ByteSpan own = rest_of_piece(at + equal);
    const ByteSpan theirs = other.rest_of_piece(other_at + equal);
    const std::size_t length = std::min({own.size(), theirs.size(), compared_at_once * type_.size});
    if (std::memcmp(own.data(), theirs.data(), length) != 0)
      return equal + (std::ranges::mismatch(own, theirs).in1 - own.begin()) / type_.size;
    equal += length / type_.size;
  }
  return equal;
}

std::uint64_t NumberBlock::hash() const {
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  std::uint64_t hash = size();
  std::uint64_t word = 0;
  std::size_t filled = 0;
  for (ByteSpan piece : pieces_) {
    while (!piece.empty()) {
      const std::size_t taken = std::min(word_bytes - filled, piece.size());
      word |= taken == word_bytes ? load_le(piece.data(), word_bytes)
                                  : load_le(piece.data(), taken) << 8 * filled;
      piece = piece.subspan(taken);
      filled = (filled + taken) % word_bytes;
      if (filled == 0) hash = mix_hash(hash, std::exchange(word, 0));
    }
  }
  return mix_hash(hash, word);
}

std::string block_type_name(const Schema& schema) {
  const BlockType type = *schema.block_type;
  const char letter = is_float(schema.columns[block_column].type) ? 'f'
                      : type.is_signed                            ? 'i'
                                                                  : 'u';
  return fmt::format("{}{}{}", letter, 8 * type.size,
                     type.size == 1    ? ""
                     : type.big_endian ? "be"
                                       : "le");
}

}  // namespace tor
