#include "codec/base/rope.hpp"

#include <array>

namespace tor {
namespace {

/// Filling a blank this long makes the rope anew, so there must not be many.
constexpr std::size_t long_blank = 16 << 20;

}  // namespace

void Rope::borrow(ByteSpan bytes) {
  // Shorter ones cost more to keep track of than to copy.
  constexpr std::size_t shortest_run = 1024;
  if (bytes.size() < shortest_run) return own_.append(bytes);
  runs_.push_back({bytes, size(), borrowed_size() + bytes.size()});
}

void Rope::append(const RopeView& other) {
  for (RopeView rest = other; !rest.empty();) {
    const auto [bytes, is_borrowed] = rest.take_span();
    is_borrowed ? borrow(bytes) : own_.append(bytes);
  }
}

void Rope::append_blank(std::size_t size) {
  if (size < long_blank) return own_.append(size, 0);
  // Not const, so that it takes no room in the program's file.
  static std::array<std::uint8_t, 1 << 16> zeros{};
  for (; size > 0; size -= std::min(size, zeros.size()))
    borrow(ByteSpan(zeros).first(std::min(size, zeros.size())));
}

void Rope::fill_blank(std::size_t offset, const RopeView& bytes) {
  if (bytes.size() < long_blank) {
    std::uint8_t* to = at(offset);
    return bytes.for_each([&](ByteSpan part) { to = std::ranges::copy(part, to).out; });
  }
  Rope filled;
  filled.append(RopeView(*this).first(offset));
  filled.append(bytes);
  filled.append(RopeView(*this).from(offset + bytes.size()));
  *this = std::move(filled);
}

Bytes Rope::joined() && {
  if (runs_.empty()) return std::move(own_);
  Bytes whole;
  whole.reserve(size());
  RopeView(*this).for_each([&](ByteSpan part) { whole.append(part); });
  return whole;
}

std::size_t Rope::borrowed_before(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(runs_, offset, {}, &Run::offset);
  return next == runs_.begin() ? 0 : (next - 1)->borrowed;
}

std::pair<ByteSpan, bool> Rope::span_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(runs_, offset, {}, &Run::offset);
  const Run last = next == runs_.begin() ? Run() : *(next - 1);
  if (offset - last.offset < last.bytes.size())
    return {last.bytes.subspan(offset - last.offset), true};
  const std::size_t end = next == runs_.end() ? size() : next->offset;
  return {ByteSpan(own_).subspan(offset - last.borrowed, end - offset), false};
}

std::pair<ByteSpan, bool> RopeView::take_span() {
  auto [bytes, is_borrowed] = rope_->span_at(offset_);
  bytes = bytes.first(std::min(bytes.size(), size_));
  *this = from(bytes.size());
  return {bytes, is_borrowed};
}

ByteSpan RopeView::flat(Bytes& room) const {
  if (empty()) return {};
  if (const ByteSpan start = RopeView(*this).take_span().first; start.size() == size_) return start;
  room.truncate(0);
  room.reserve(size_);
  for_each([&](ByteSpan part) { room.append(part); });
  return room;
}

bool same_bytes(RopeView a, ByteSpan b) {
  if (a.size() != b.size()) return false;
  while (!a.empty()) {
    const ByteSpan part = a.take_span().first;
    if (!same_bytes(part, b.first(part.size()))) return false;
    b = b.subspan(part.size());
  }
  return true;
}

bool same_bytes(RopeView a, RopeView b) {
  if (a.size() != b.size()) return false;
  while (!a.empty()) {
    const ByteSpan part = a.take_span().first;
    if (!same_bytes(b.first(part.size()), part)) return false;
    b = b.from(part.size());
  }
  return true;
}

}  // namespace tor
