#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/base/bytes.hpp"
#include "codec/core/schema.hpp"

namespace tor::layout {

/// Holds every u64 and every i64, and any sum of them.
__extension__ using Int = __int128;

struct NumberType;

/// How a number lies in the bytes.
enum class NumberForm : std::uint8_t {
  word,    ///< In 1 to 8 whole bytes, or some of their bits: `u16`, `u16:3..5`.
  bits,    ///< In so many bits of a stream: `b5`.
  varint,  ///< In as many bytes as it needs: `uleb`.
  text,    ///< As digits in so many bytes: `octal[8]`.
};

/// A varint or a number in text, as it was found.
struct ParsedNumber {
  std::optional<Int> value;  ///< Nothing if the bytes are no number of the type.
  std::size_t length = 0;    ///< More than there are, if it is cut short.
};

/// A family of number types, such as the integers. It says what the bits of a number mean.
class NumberFamily {
 public:
  virtual ~NumberFamily() = default;

  /// Its types as a Type cell names them, in lower case and without a byte order: "u8", "u16".
  virtual std::vector<std::string> words() const = 0;

  /// The type that `word` names, little-endian. Nothing if it is not of this family.
  virtual std::optional<NumberType> type_of(std::string_view word) const = 0;

  virtual Column column(const NumberType& type, std::string name) const = 0;

  /// A constant that only this family can read, such as the 1.5 of a float, as the field's bits.
  virtual std::optional<Int> constant(const NumberType& /*type*/, std::string_view /*text*/) const {
    return std::nullopt;
  }

  /// Reads the varint or the text that starts `bytes`.
  virtual ParsedNumber parse(const NumberType& /*type*/, ByteSpan /*bytes*/) const { return {}; }

  /// The inverse. `like` is empty, or else another number whose width and filling to keep. Nothing
  /// if there is no room for the value.
  virtual std::optional<std::string> spell(const NumberType& /*type*/, Int /*value*/,
                                           ByteSpan /*like*/) const {
    return std::nullopt;
  }

  /// For a message.
  virtual std::string show(const NumberType& type, Int value, bool in_hex) const = 0;

  /// Values near a right one, which a probe writes in its place.
  virtual std::vector<Int> damaged(Int value) const {
    return {value ^ 1, value ^ 2, value ^ 4, value ^ 64};
  }
};

/// What all families of integers have in common.
class WholeNumbers : public NumberFamily {
 public:
  Column column(const NumberType& type, std::string name) const final;
  std::string show(const NumberType& type, Int value, bool in_hex) const final;
};

const NumberFamily& integers();

/// Reading and writing a word are inline, as most of a file's bytes pass through them.
struct NumberType {
  std::uint8_t size = 0;  ///< In bytes, of a word or of text.
  std::uint8_t first_bit = 0;
  std::uint8_t bits = 0;
  bool is_signed = false;
  bool is_float = false;
  bool big_endian = false;       ///< Of a stream of bits: the highest comes first.
  bool order_from_data = false;  ///< The reader and the writer then set `big_endian` as they go.
  NumberForm form = NumberForm::word;
  const NumberFamily* family = &integers();

  bool operator==(const NumberType&) const = default;

  bool is_word() const { return form == NumberForm::word; }
  bool fills_word() const { return is_word() && bits == 8 * size; }
  bool shares_word() const { return is_word() && !fills_word(); }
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

  /// The same two for a stream of bits, of whose first byte `first_bit` are taken already.
  Cell load_bits(const std::uint8_t* at) const;
  void store_bits(std::uint8_t* at, Cell cell) const;

  /// The word in which a note holds such a number.
  NumberType in_note() const {
    return is_word() ? *this : NumberType{.size = 8, .bits = 64, .is_signed = is_signed};
  }

  Int value_of(Cell cell) const { return is_signed ? cell : Int{static_cast<std::uint64_t>(cell)}; }
  Int least() const { return -Int{sign()}; }
  Int most() const { return Int{mask()} - sign(); }
  bool holds(Int value) const { return value >= least() && value <= most(); }

  Int value_at(const std::uint8_t* at) const { return value_of(load(at)); }

  /// The whole word, with zeros in the bits of other fields.
  std::string bytes_of(Int value) const {
    std::string bytes(size, '\0');
    store(reinterpret_cast<std::uint8_t*>(bytes.data()), static_cast<Cell>(value));
    return bytes;
  }

  Column column(std::string name) const { return family->column(*this, std::move(name)); }
  std::string show(Int value, bool in_hex) const { return family->show(*this, value, in_hex); }
};

}  // namespace tor::layout
