#pragma once

#include <fmt/format.h>

#include <functional>

#include "codec/base/bytes.hpp"
#include "codec/core/range_list.hpp"
#include "codec/core/refusal.hpp"

namespace tor {

/// Told now and then which offset of a large entry, of this size, a decoder has reached.
using Progress = std::function<void(std::uint64_t offset, std::uint64_t size)>;

/// A cursor over one entry. Each read names its field, checks that it fits and counts its bytes.
/// Field names must outlive the next read.
class Reader {
 public:
  /// A read past the end is refused by `truncated`. Ranges are recorded if `ranges` is given.
  Reader(ByteSpan bytes, Rule truncated, Tally& tally, RangeList* ranges,
         const RangeFilter* keep = nullptr, const Progress* progress = nullptr)
      : bytes_(bytes),
        truncated_(truncated),
        tally_(tally),
        ranges_(ranges),
        keep_(keep),
        progress_(progress),
        itemised_(ranges != nullptr) {}

  ByteSpan all() const { return bytes_; }
  ByteSpan rest() const { return bytes_.subspan(offset_); }
  std::size_t offset() const { return offset_; }
  std::size_t remaining() const { return bytes_.size() - offset_; }

  /// Moves the cursor, counting nothing. Refuses the last field if `offset` is past the end.
  void seek(std::uint64_t offset);

  /// A little-endian number of 1 to 8 bytes.
  std::uint64_t number(std::string_view field, std::size_t size, Use use = Use::typed) {
    const std::uint64_t value = load_le(take(field, size), size);
    count(size, use, static_cast<Cell>(value));
    return value;
  }
  std::uint8_t u8(std::string_view field, Use use = Use::typed) {
    return static_cast<std::uint8_t>(number(field, 1, use));
  }
  std::uint16_t u16(std::string_view field, Use use = Use::typed) {
    return static_cast<std::uint16_t>(number(field, 2, use));
  }
  std::uint32_t u32(std::string_view field, Use use = Use::typed) {
    return static_cast<std::uint32_t>(number(field, 4, use));
  }
  std::uint64_t u64(std::string_view field, Use use = Use::typed) { return number(field, 8, use); }

  ByteSpan bytes(std::string_view field, std::uint64_t size, Use use = Use::typed) {
    const ByteSpan span(take(field, size), size);
    count(size, use, std::nullopt);
    return span;
  }

  /// Bytes that an inner layer owns and counts.
  ByteSpan inner(std::string_view field, std::uint64_t size) { return {take(field, size), size}; }

  /// Constant bytes, which count as derived.
  void expect(std::string_view field, std::string_view constant, Rule rule);

  /// Checks that `count` items of at least `each` bytes can follow, before anything is allocated.
  void need(std::string_view field, std::uint64_t count, std::uint64_t each) const;

  /// Refuses the field last read unless `holds`. Say what was expected and what was found.
  template <class... Args>
  void require(bool holds, Rule rule, fmt::format_string<Args...> message, Args&&... args) const {
    if (!holds) [[unlikely]] {
      refuse(field_offset_, field_, rule, fmt::format(message, std::forward<Args>(args)...));
    }
  }

  [[noreturn]] static void refuse(std::uint64_t offset, std::string_view field, Rule rule,
                                  std::string message);

  /// Whether each field must be read on its own. Otherwise a hot loop may use skip().
  bool itemised() const { return itemised_; }

  /// Passes over bytes that the caller has read from rest() itself.
  void skip(std::size_t typed, std::size_t derived) {
    offset_ += typed + derived;
    tally_.typed += typed;
    tally_.derived += derived;
  }

  /// The list for a hot loop to add the ranges of what it skips to. Null if there is none, or if
  /// each field must be read on its own all the same.
  RangeList* unfiltered_ranges() {
    if (keep_ != nullptr || !read_.empty()) return nullptr;
    if (open_) close_range();
    return ranges_;
  }

  /// The counts so far, for a reader that keeps its own and has to correct them.
  Tally& tally() { return tally_; }

  /// Says that the offset last read, as derived, will be replayed from a layout note, and so is
  /// carried.
  void replayed(std::size_t size);

  /// The range of the field last read, to add its cell or claim to. Null if none was recorded.
  Range* last_range() { return open_ ? &*open_ : nullptr; }

  /// Records the bytes last read once more, as another field that shares them. Counts nothing.
  void share_last_range(std::string_view field);

  /// Records an empty range for a row of the page that was followed but has no bytes of its own.
  void mark(std::string_view heading, std::string_view claim);
  void mark(const PageRow& row);

  /// Says that the field last read is held in this cell.
  void held_in(const Schema& schema, std::size_t row, std::size_t column);

  /// The heading of the page's table that describes the reads that follow.
  void under(std::string_view heading) { heading_ = heading; }

  /// For layouts whose pieces lie anywhere: from now on a byte that is read twice counts once.
  /// Everything before the cursor is taken as read.
  void allow_rereading();

  /// Records the last range, if the filter takes it. The core calls this when a decoder has ended.
  void close_range();

  /// The large spans of carried bytes that were read. The core takes them when a decoder has ended.
  std::vector<CarriedSpan> take_large_carried();

 protected:
  bool was_read(std::size_t offset) const { return read_[offset]; }
  std::string_view heading() const { return heading_; }
  void rewind();

 private:
  const std::uint8_t* take(std::string_view field, std::uint64_t size) {
    if (size > remaining()) [[unlikely]] {
      need(field, size, 1);
    }
    field_ = field;
    field_offset_ = std::exchange(offset_, offset_ + size);
    return bytes_.data() + field_offset_;
  }

  void count(std::size_t size, Use use, std::optional<Cell> value) {
    if (use == Use::carried && size > 0) extend_carried(size);
    if (itemised_) [[unlikely]] {
      itemise(size, use, value);
    } else {
      tally_[use] += size;
    }
  }

  void itemise(std::size_t size, Use use, std::optional<Cell> value);
  void extend_carried(std::size_t size);
  void open_range(Range range);

  ByteSpan bytes_;
  Rule truncated_;
  Tally& tally_;
  RangeList* ranges_;
  const RangeFilter* keep_;
  const Progress* progress_;
  std::size_t last_sought_ = 0;
  std::size_t travelled_ = 0;  ///< Since `progress_` was last told.
  bool itemised_;
  std::size_t offset_ = 0;
  std::string_view field_;
  std::size_t field_offset_ = 0;
  std::string_view heading_;
  std::vector<bool> read_;
  std::vector<CarriedSpan> carried_;  ///< The large ones, then the one that may still grow.
  std::optional<Range> open_;         ///< The last, to which a decoder may still add.
};

}  // namespace tor
