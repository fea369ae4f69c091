#include "codec/formats/zone/memory.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor::zone {

std::optional<Address> Memory::take(std::size_t block, std::size_t align, std::uint64_t size) {
  const std::uint64_t start = (cursors_[block] + align - 1) / align * align;
  if (start > block_limit || size > block_limit - start) return std::nullopt;
  cursors_[block] = start + size;
  high_water_[block] = std::max(high_water_[block], start + size);
  fingerprint_ = mix_hash(mix_hash(mix_hash(fingerprint_, block), start), size);
  return Address{block, start};
}

void Memory::release_temporary(std::uint64_t cursor) {
  cursors_[temporary_block] = cursor;
  for (Targets* targets : {&data_, &cells_}) {
    auto& live = targets->by_offset[temporary_block];
    live.erase(live.lower_bound(cursor), live.end());
  }
}

void Memory::add_target(const std::string& path, Address address, Shape shape) {
  Targets& targets = shape.kind == Kind::asset ? cells_ : data_;
  const auto named = targets.by_path.insert_or_assign(path, address).first;
  targets.by_offset[address.block][address.offset] = {&named->first, shape};
}

std::optional<std::string> Memory::name_of(Address address, Shape wanted) const {
  if (address.block >= block_count) return std::nullopt;
  const auto& live = targets_for(wanted).by_offset[address.block];
  const auto after = live.upper_bound(address.offset);
  if (after == live.begin()) return std::nullopt;
  const auto& [start, target] = *std::prev(after);
  const std::uint64_t inside = address.offset - start;
  if (inside > target.shape.size || wanted.size > target.shape.size - inside ||
      wanted.type != target.shape.type ||
      (wanted.kind == Kind::string && target.shape.kind != Kind::string)) {
    return std::nullopt;
  }
  return inside == 0 ? *target.path : fmt::format("{}+{}", *target.path, inside);
}

std::optional<Address> Memory::find(std::string_view name, Shape wanted) const {
  const std::size_t plus = name.find('+');
  const auto& by_path = targets_for(wanted).by_path;
  const auto found = by_path.find(std::string(name.substr(0, plus)));
  if (found == by_path.end()) return std::nullopt;
  Address address = found->second;
  if (plus != name.npos) address.offset += parse_number(name.substr(plus + 1)).value_or(0);
  // This also rules out a target that has been released, or that is too short.
  return name_of(address, wanted) == name ? std::optional(address) : std::nullopt;
}

}  // namespace tor::zone
