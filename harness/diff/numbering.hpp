#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "codec/core/table.hpp"

namespace tor {

/// mix_hash() with a secret of this run, so that no file can be made whose rows all collide.
inline std::uint64_t mix_secretly(std::uint64_t hash, std::uint64_t value) {
  static const std::uint64_t secret = mix_hash(std::random_device()(), 0);
  return mix_hash(mix_hash(mix_hash(hash, secret), value), secret);
}

/// Numbers values from 0 as they are first seen. Two get one number only if they are equal: the
/// hash merely says which to compare.
template <class Value>
class Numbering {
 public:
  template <class Equal>
  std::uint32_t number_of(const Value& value, std::uint64_t full_hash, const Equal& equal) {
    if (2 * seen_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(full_hash);
    std::size_t at = hash & (slots_.size() - 1);
    for (; slots_[at].number != empty; at = (at + 1) & (slots_.size() - 1)) {
      if (slots_[at].hash == hash && equal(seen_[slots_[at].number], value))
        return slots_[at].number;
    }
    slots_[at] = {hash, static_cast<std::uint32_t>(seen_.size())};
    seen_.push_back(value);
    return slots_[at].number;
  }

 private:
  static constexpr std::uint32_t empty = UINT32_MAX;

  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t number = empty;
  };

  void grow() {
    std::vector<Slot> larger(slots_.empty() ? 16 : 2 * slots_.size());
    for (const Slot slot : slots_) {
      if (slot.number == empty) continue;
      std::size_t at = slot.hash & (larger.size() - 1);
      while (larger[at].number != empty) at = (at + 1) & (larger.size() - 1);
      larger[at] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<Value> seen_;
  std::vector<Slot> slots_;
};

}  // namespace tor
