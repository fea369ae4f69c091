#pragma once

#include "codec/base/rope.hpp"
#include "codec/core/range.hpp"

namespace tor {

/// Appends little-endian fields. A number that does not fit its field is a RowError, never cut.
/// Each write says where its bytes come from; bytes written with no Use are left to count().
class Writer {
 public:
  std::size_t size() const { return bytes_.size(); }
  Rope& rope() { return bytes_; }

  /// All that was written, unless some of it went into rope() without a copy.
  Bytes& buffer() { return bytes_.own(); }
  const Tally& tally() const { return tally_; }

  void number(std::string_view field, std::size_t size, std::uint64_t value,
              std::optional<Use> use = {}) {
    check(field, size, value);
    store_le(buffer().extend(size), size, value);
    if (use) count(*use, size);
  }
  void u8(std::string_view field, std::uint64_t value, std::optional<Use> use = {}) {
    number(field, 1, value, use);
  }
  void u16(std::string_view field, std::uint64_t value, std::optional<Use> use = {}) {
    number(field, 2, value, use);
  }
  void u32(std::string_view field, std::uint64_t value, std::optional<Use> use = {}) {
    number(field, 4, value, use);
  }
  void u64(std::string_view field, std::uint64_t value, std::optional<Use> use = {}) {
    number(field, 8, value, use);
  }
  void bytes(ByteSpan bytes, std::optional<Use> use = {}) {
    buffer().append(bytes);
    if (use) count(*use, bytes.size());
  }
  void bytes(std::string_view text, std::optional<Use> use = {}) { bytes(as_bytes(text), use); }
  void zeros(std::size_t size, Use use = Use::derived) {
    buffer().append(size, 0);
    count(use, size);
  }

  /// Appends what another writer holds, with its counts.
  void append(const Writer& part) {
    bytes_.append(part.bytes_);
    count(part.tally_);
  }

  /// Declares where bytes came from that were written with no Use, or straight into buffer().
  void count(Use use, std::uint64_t size) { tally_[use] += size; }
  void count(const Tally& written) { tally_ += written; }

  /// Corrects the count of bytes that were written as derived, and then overwritten.
  void recount(Use use, std::uint64_t size) {
    tally_.derived -= size;
    count(use, size);
  }

  /// Fills in a field that was written as zeros before its value was known.
  void patch(std::string_view field, std::size_t offset, std::size_t size, std::uint64_t value,
             Use use = Use::derived) {
    check(field, size, value);
    store_le(bytes_.at(offset), size, value);
    recount(use, size);
  }

 private:
  static void check(std::string_view field, std::size_t size, std::uint64_t value) {
    if (size < 8 && value >> (8 * size) != 0) [[unlikely]] {
      overflow(field, size, value);
    }
  }
  [[noreturn]] static void overflow(std::string_view field, std::size_t size, std::uint64_t value);

  Rope bytes_;
  Tally tally_;
};

}  // namespace tor
