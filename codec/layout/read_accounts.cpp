// Counting bytes and steps, and refusing.
#include "codec/base/text.hpp"
#include "codec/layout/reading.hpp"

namespace tor::layout {

void Reading::account(const Field& field, std::size_t start, std::size_t size, Use use) {
  if (!counting_) return;
  if (!itemised_ && use != Use::carried) {
    tally_[use] += size;
    return;
  }
  in_.seek(start);
  if (size == 0) return mark(*field.row);
  in_.bytes(field.name, size, use);
  if (Range* range = in_.last_range()) {
    range->page_row = field.row;
    range->claim = field.name;
  }
}

void Reading::mark(const PageRow& row) {
  in_.seek(std::min(at_, bytes_.size()));
  in_.mark(row);
}

void Reading::keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length,
                        std::size_t row) {
  in_.spend_memory(2 * (sizeof(KeptName) + sizeof(Kept)) + name.size());
  in_.keep_note(name, bytes, length, row);
}

void Reading::spend_beyond_free(std::uint64_t steps) {
  // Some at a time, as asking costs a step too.
  constexpr std::uint64_t advance = 64;
  in_.seek(std::min(at_, bytes_.size()));
  in_.inner(trail_ != nullptr ? std::string_view(trail_->field.name) : "size", 0);
  in_.spend_steps(std::max(steps - free_steps_, advance));
  free_steps_ = advance - std::min(steps - free_steps_, advance);
}

void Reading::refuse_truncated(const Field& field, Int count, std::size_t each) const {
  const std::string wanted = each == 1 ? fmt::format("{} byte{}", count, count == 1 ? "" : "s")
                                       : fmt::format("{} items of at least {} bytes", count, each);
  Reader::refuse(
      at_, path_to(field), plan_.truncated_rule,
      fmt::format("expected {}, found {} before the end{}", wanted, counted(limit_ - at_, "byte"),
                  limit_ == bytes_.size() ? "" : " of the size around it"));
}

void Reading::refuse(const Field& field, std::size_t offset, std::string message) const {
  Reader::refuse(offset, path_to(field), field.rule, std::move(message));
}

std::string Reading::path_to(const Field& field, std::size_t item) const {
  // An item, and the one field of a record that was made for it, go by the name of their array.
  const auto is_named = [](const Field& one) {
    return one.outer->item != &one && (one.scope->table != nullptr || one.scope->transparent);
  };
  std::string path = is_named(field) ? field.name : "";
  if (item != none) path += fmt::format("[{}]", item);
  for (const Trail* step = trail_; step != nullptr; step = step->outer) {
    const Field& outer = step->field;
    if (&outer == &field || (outer.record != nullptr && outer.record->transparent)) continue;
    if (field.kind == Kind::numbers && !outer.holds(field)) continue;
    if (!path.empty() && path.front() != '[' && (is_named(outer) || step->item != none))
      path.insert(0, ".");
    if (step->item != none) path.insert(0, fmt::format("[{}]", step->item));
    if (is_named(outer)) path.insert(0, outer.name);
  }
  return path;
}

}  // namespace tor::layout
