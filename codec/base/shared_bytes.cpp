#include "codec/base/shared_bytes.hpp"

namespace tor {

std::span<std::uint8_t> ByteStore::allocate(std::size_t size, const Spill& spill) {
  if (size > 0 && must_spill(size, spill)) {
    const std::shared_ptr<std::uint8_t> room = spill(size);
    keep(SharedBytes({room.get(), size}, room));
    return {room.get(), size};
  }
  Bytes buffer;
  const std::span room(buffer.extend(size), size);
  join(Rope(std::move(buffer)), spill);
  return room;
}

const SharedBytes& ByteStore::join(Rope rope, const Spill& spill) {
  if (must_spill(rope.size(), spill)) {
    std::uint8_t* to = allocate(rope.size(), spill).data();
    RopeView(rope).for_each([&](ByteSpan part) { to = std::ranges::copy(part, to).out; });
    return kept_.back();
  }
  if (spill) in_memory_ += rope.size();
  return kept_.emplace_back(std::move(rope).joined());
}

std::uint64_t ByteStore::size() const {
  std::uint64_t total = 0;
  for (const SharedBytes& bytes : kept_) total += bytes.size();
  return total;
}

}  // namespace tor
