#pragma once

#include "codec/base/bytes.hpp"
#include "codec/core/schema.hpp"

namespace tor::layout {

/// Holds every u64 and every i64, and any sum of them.
__extension__ using Int = __int128;

/// How a number lies in its bytes.
struct NumberType {
  std::uint8_t size = 0;
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;
  bool is_signed = false;
  bool is_float = false;
  bool big_endian = false;

  bool fills_word() const { return bits == 8 * size; }
  std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - bits); }
  std::uint64_t sign() const { return is_signed ? std::uint64_t{1} << (bits - 1) : 0; }

  /// Between the word as a little-endian load gives it and its value, in either direction.
  std::uint64_t ordered(std::uint64_t word) const {
    return big_endian ? __builtin_bswap64(word) >> (64 - 8 * size) : word;
  }

  /// For a Writer, which is little-endian. A value that is too large stays so, to be rejected.
  std::uint64_t stored(std::uint64_t value) const {
    return big_endian && value <= mask() ? ordered(value) : value;
  }

  Cell load(const std::uint8_t* at) const {
    const std::uint64_t word = size == 2   ? load_le(at, 2)
                               : size == 4 ? load_le(at, 4)
                               : size == 1 ? *at
                                           : load_le(at, size);
    return static_cast<Cell>(((ordered(word) >> first_bit & mask()) ^ sign()) - sign());
  }

  /// Sets its bits, which must be zero, and leaves the rest of the word.
  void store(std::uint8_t* at, Cell cell) const {
    std::uint64_t word = ordered((static_cast<std::uint64_t>(cell) & mask()) << first_bit);
    for (std::size_t byte = 0; byte < size; ++byte, word >>= 8) {
      at[byte] |= static_cast<std::uint8_t>(word);
    }
  }

  void clear(std::uint8_t* at) const {
    std::uint64_t word = ordered(mask() << first_bit);
    for (std::size_t byte = 0; byte < size; ++byte, word >>= 8) {
      at[byte] &= static_cast<std::uint8_t>(~word);
    }
  }

  Int value_of(Cell cell) const { return is_signed ? cell : Int{static_cast<std::uint64_t>(cell)}; }
  Int least() const { return -Int{sign()}; }
  Int most() const { return Int{mask()} - sign(); }
  bool holds(Int value) const { return value >= least() && value <= most(); }

  Column column(std::string name) const {
    if (is_float) return {std::move(name), bits == 32 ? Type::f32 : Type::f64};
    return is_signed ? Column::signed_bits(std::move(name), bits)
                     : Column::unsigned_bits(std::move(name), bits);
  }
};

}  // namespace tor::layout
