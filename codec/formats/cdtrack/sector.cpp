#include "codec/formats/cdtrack/sector.hpp"

#include <array>

namespace tor::cdtrack {
namespace {

constexpr std::size_t p_offset = 2076;
constexpr std::size_t p_vectors = 86;
constexpr std::size_t p_length = 24;
constexpr std::size_t q_offset = p_offset + 2 * p_vectors;
constexpr std::size_t q_vectors = 52;
constexpr std::size_t q_length = 43;

/// Table N is the EDC of a byte followed by N zeros, so that eight bytes take one step.
constexpr auto edc_tables = [] {
  std::array<std::array<std::uint32_t, 256>, 8> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t value = byte;
    for (auto& table : tables) {
      for (int bit = 0; bit < 8; ++bit) value = value >> 1 ^ ((value & 1) != 0 ? 0xD8018001 : 0);
      table[byte] = value;
    }
  }
  return tables;
}();

/// Doubles eight elements of GF(256) at once.
constexpr std::uint64_t doubled(std::uint64_t bytes) {
  const std::uint64_t high = bytes & 0x8080808080808080;
  return (bytes ^ high) << 1 ^ (high >> 7) * 0x1D;
}

constexpr auto thirds = [] {
  std::array<std::uint8_t, 256> table{};
  for (unsigned value = 0; value < 256; ++value) {
    table[doubled(value) ^ value] = static_cast<std::uint8_t>(value);
  }
  return table;
}();

/// For each step along the Q diagonals, where each pair of neighbouring vectors has its bytes.
constexpr auto q_places = [] {
  std::array<std::array<std::uint16_t, q_vectors / 2>, q_length> places{};
  for (std::size_t step = 0; step < q_length; ++step) {
    for (std::size_t pair = 0; pair < q_vectors / 2; ++pair) {
      places[step][pair] = static_cast<std::uint16_t>(sync_size + (86 * pair + 88 * step) % 2236);
    }
  }
  return places;
}();

/// The Reed-Solomon parity of several vectors, side by side.
template <std::size_t vectors>
class Parity {
 public:
  static constexpr std::size_t words = (vectors + 7) / 8;

  /// Takes the next byte of each vector. Reads whole words, and ignores the excess.
  void add(const std::uint8_t* bytes) {
    for (std::size_t at = 0; at < words; ++at) {
      const std::uint64_t word = load_le(bytes + 8 * at, 8);
      weighted_[at] = doubled(weighted_[at] ^ word);
      sum_[at] ^= word;
    }
  }

  void write(std::uint8_t* to) const {
    for (std::size_t at = 0; at < vectors; ++at) {
      const std::size_t shift = 8 * (at % 8);
      const auto sum = static_cast<std::uint8_t>(sum_[at / 8] >> shift);
      to[at] = thirds[(doubled(weighted_[at / 8]) >> shift & 0xFF) ^ sum];
      to[vectors + at] = to[at] ^ sum;
    }
  }

 private:
  std::array<std::uint64_t, words> weighted_{};
  std::array<std::uint64_t, words> sum_{};
};

void write_ecc(std::uint8_t* sector) {
  Parity<p_vectors> p;
  for (std::size_t row = 0; row < p_length; ++row) p.add(sector + sync_size + p_vectors * row);
  p.write(sector + p_offset);

  // Gathered first: reading words back straight after storing their halves stalls the processor.
  std::array<std::array<std::uint8_t, 8 * Parity<q_vectors>::words>, q_length> steps{};
  for (std::size_t step = 0; step < q_length; ++step) {
    for (std::size_t pair = 0; pair < q_vectors / 2; ++pair) {
      std::memcpy(&steps[step][2 * pair], sector + q_places[step][pair], 2);
    }
  }
  Parity<q_vectors> q;
  for (const auto& step : steps) q.add(step.data());
  q.write(sector + q_offset);
}

std::uint8_t to_bcd(std::int64_t value) {
  return static_cast<std::uint8_t>(value / 10 * 16 + value % 10);
}

}  // namespace

std::uint32_t edc(ByteSpan bytes) {
  std::uint32_t value = 0;
  std::size_t at = 0;
  for (; at + 8 <= bytes.size(); at += 8) {
    const std::uint64_t word = load_le(bytes.data() + at, 8) ^ value;
    value = 0;
    for (std::size_t byte = 0; byte < 8; ++byte) {
      value ^= edc_tables[7 - byte][word >> (8 * byte) & 0xFF];
    }
  }
  for (; at < bytes.size(); ++at) value = value >> 8 ^ edc_tables[0][(value ^ bytes[at]) & 0xFF];
  return value;
}

std::optional<std::int64_t> mode1_lba(const std::uint8_t* sector) {
  if (!same_bytes({sector, sync_size}, as_bytes(sync_bytes)) || sector[header_size - 1] != 1)
    return std::nullopt;
  std::int64_t frames = 0;
  const std::uint8_t* digits = sector + sync_size;
  for (const int limit : {100, 60, 75}) {
    const int value = *digits / 16 * 10 + *digits % 16;
    if (*digits++ % 16 > 9 || value >= limit) return std::nullopt;
    frames = frames * limit + value;
  }
  return frames + least_lba;
}

void frame_mode1(std::uint8_t* sector, std::int64_t lba) {
  const std::int64_t frames = lba - least_lba;
  std::uint8_t* const address = std::ranges::copy(as_bytes(sync_bytes), sector).out;
  address[0] = to_bcd(frames / 4500);
  address[1] = to_bcd(frames / 75 % 60);
  address[2] = to_bcd(frames % 75);
  address[3] = 1;
  std::fill_n(sector + checks_offset, checks_size, 0);
  store_le(sector + checks_offset, 4, edc({sector, checks_offset}));
  write_ecc(sector);
}

}  // namespace tor::cdtrack
