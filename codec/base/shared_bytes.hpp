#pragma once

#include <functional>
#include <memory>

#include "codec/base/rope.hpp"

namespace tor {

/// Bytes that no longer change, and that last as long as any copy of this. They may be a buffer or
/// a mapped file.
class SharedBytes {
 public:
  SharedBytes() = default;
  SharedBytes(Bytes bytes) {
    const auto held = std::make_shared<const Bytes>(std::move(bytes));
    *this = {*held, held};
  }

  /// `owner` keeps `bytes` alive. It can be null if something else outlives this and does.
  SharedBytes(ByteSpan bytes, std::shared_ptr<const void> owner)
      : bytes_(bytes), owner_(std::move(owner)) {}

  const std::uint8_t* data() const { return bytes_.data(); }
  const std::uint8_t* begin() const { return data(); }
  const std::uint8_t* end() const { return data() + size(); }
  std::size_t size() const { return bytes_.size(); }
  bool empty() const { return bytes_.empty(); }

 private:
  ByteSpan bytes_;
  std::shared_ptr<const void> owner_;
};

/// Gives a copy that lies outside memory, as in a mapped scratch file. It throws if there is no
/// room. Where no such function is given, everything stays in memory.
using Spill = std::function<SharedBytes(const RopeView& bytes)>;

/// How many bytes a file, all its payloads together, or a rebuilt file may take in memory before
/// they are mapped from the disk instead.
inline constexpr std::size_t most_in_memory = std::size_t{64} << 20;

/// Holds the bytes that the spans of a tree point to.
class ByteStore {
 public:
  ByteSpan keep(SharedBytes bytes) { return kept_.emplace_back(std::move(bytes)); }

  /// Takes over all that another holds.
  void keep(ByteStore other) { kept_.insert(kept_.end(), other.kept_.begin(), other.kept_.end()); }

  /// The rope's bytes in one piece. They are spilled if the store would pass `most_in_memory`.
  const SharedBytes& join(Rope rope, const Spill& spill);

  /// Of all that it holds.
  std::uint64_t size() const;

 private:
  std::vector<SharedBytes> kept_;
  std::size_t in_memory_ = 0;
};

}  // namespace tor
