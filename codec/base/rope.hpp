#pragma once

#include <vector>

#include "codec/base/bytes.hpp"

namespace tor {

class RopeView;

/// Output that refers to long runs of existing bytes instead of copying them. An archive of many
/// gigabytes is rebuilt as a few headers of its own, between members that stay where they are.
class Rope {
 public:
  Rope() = default;
  explicit Rope(Bytes bytes) : own_(std::move(bytes)) {}

  std::size_t size() const { return own_.size() + borrowed_size(); }
  bool empty() const { return size() == 0; }

  /// The bytes that it holds itself. What is added to their end is added to the rope's, but an
  /// offset in them is the rope's only while nothing is borrowed.
  Bytes& own() { return own_; }
  const Bytes& own() const { return own_; }

  /// The byte at an offset of the rope. It must be one of its own, or else must not be used.
  std::uint8_t* at(std::size_t offset) {
    return own_.data() + (runs_.empty() ? offset : offset - borrowed_before(offset));
  }

  /// Appends bytes that outlive the rope, and any rope that it is appended to.
  void borrow(ByteSpan bytes);

  /// Copies the other's own bytes, and borrows the rest as it does.
  void append(const RopeView& other);

  /// Appends zeros that fill_blank() may replace, all at once. Many take no memory.
  void append_blank(std::size_t size);
  void fill_blank(std::size_t offset, const RopeView& bytes);

  /// All of it in one buffer.
  Bytes joined() &&;

 private:
  friend class RopeView;

  struct Run {
    ByteSpan bytes;
    std::size_t offset = 0;    ///< In the rope.
    std::size_t borrowed = 0;  ///< The size of this run and of all before it.
  };

  std::size_t borrowed_size() const { return runs_.empty() ? 0 : runs_.back().borrowed; }
  std::size_t borrowed_before(std::size_t offset) const;

  /// The longest span that starts at an offset, and whether it is borrowed.
  std::pair<ByteSpan, bool> span_at(std::size_t offset) const;

  Bytes own_;
  std::vector<Run> runs_;
};

/// Some bytes of a rope, which must stay where it is.
class RopeView {
 public:
  RopeView(const Rope& rope) : RopeView(rope, 0, rope.size()) {}
  RopeView(const Rope& rope, std::size_t offset, std::size_t size)
      : rope_(&rope), offset_(offset), size_(size) {}

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  RopeView first(std::size_t size) const { return {*rope_, offset_, size}; }
  RopeView last(std::size_t size) const { return {*rope_, offset_ + size_ - size, size}; }
  RopeView from(std::size_t offset) const { return last(size_ - offset); }

  /// Calls `take(span)` for each of its contiguous parts, in order. None is empty.
  template <class Take>
  void for_each(const Take& take) const {
    for (RopeView rest = *this; !rest.empty();) take(rest.take_span().first);
  }

  /// Its bytes as one span. If they lie apart, they are copied into `room`.
  ByteSpan flat(Bytes& room) const;

  friend bool same_bytes(RopeView a, ByteSpan b);
  friend bool same_bytes(RopeView a, RopeView b);

 private:
  friend class Rope;

  std::pair<ByteSpan, bool> take_span();

  const Rope* rope_;
  std::size_t offset_;
  std::size_t size_;
};

bool same_bytes(RopeView a, ByteSpan b);
bool same_bytes(RopeView a, RopeView b);

}  // namespace tor
