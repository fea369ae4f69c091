#include "codec/formats/invk/mirrors.hpp"

namespace tor::invk {
namespace {

constexpr Cell mirrored_section = 2;

bool can_have_twin(const task::Body& child) {
  return child.section() == task::asked_section || child.section() == mirrored_section;
}

Cell twin_section(const task::Body& child) {
  return child.section() == mirrored_section ? task::asked_section : mirrored_section;
}

std::uint64_t condition_hash(const task::Body& child) {
  std::uint64_t hash = 0;
  for (std::size_t step = 0; step < child.size(); ++step) {
    for (std::size_t at = task::column::op; at < task::column::count; ++at) {
      hash = mix_hash(hash, child.cell(step, at));
    }
  }
  return hash;
}

}  // namespace

Mirrors::Mirrors(const Table& rows) {
  task::for_each_body(rows, [&](const task::Body& child) {
    if (!can_have_twin(child)) return;
    first_rows_.try_emplace({child.section(), child.id(), condition_hash(child)},
                            child.first_row());
  });
}

std::optional<std::size_t> Mirrors::twin_row(const task::Body& child) const {
  if (!can_have_twin(child)) return std::nullopt;
  const auto twin = first_rows_.lower_bound({twin_section(child), child.id(), 0});
  if (twin == first_rows_.end()) return std::nullopt;
  const auto& [section, id, hash] = twin->first;
  if (section != twin_section(child) || id != child.id()) return std::nullopt;
  return twin->second;
}

bool Mirrors::differs(const task::Body& child) const {
  return twin_row(child) &&
         !first_rows_.contains({twin_section(child), child.id(), condition_hash(child)});
}

}  // namespace tor::invk
