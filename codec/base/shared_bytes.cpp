#include "codec/base/shared_bytes.hpp"

namespace tor {

const SharedBytes& ByteStore::join(Rope rope, const Spill& spill) {
  if (spill && rope.size() > most_in_memory - in_memory_) return kept_.emplace_back(spill(rope));
  if (spill) in_memory_ += rope.size();
  return kept_.emplace_back(std::move(rope).joined());
}

std::uint64_t ByteStore::size() const {
  std::uint64_t total = 0;
  for (const SharedBytes& bytes : kept_) total += bytes.size();
  return total;
}

}  // namespace tor
