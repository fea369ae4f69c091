#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "codec/core/node.hpp"
#include "codec/layout/types/number.hpp"

namespace tor::layout {

/// How far a stream goes, and how many plain bytes it makes.
struct StreamExtent {
  enum class End {
    reached,
    cut_short,
    damaged,
    too_large,   ///< It makes more than the size that the file states.
    over_limit,  ///< It makes more than the run allows.
  };

  End end = End::reached;
  std::size_t length = 0;  ///< Up to its end, or to the fault.
  std::uint64_t plain_size = 0;
};

/// What stands after `via`: a change of bytes that the reader undoes and the writer applies.
class Transform {
 public:
  explicit Transform(std::string_view word) : word_(word) {}
  virtual ~Transform() = default;

  std::string_view word() const { return word_; }

  /// Nothing for a ByteTransform.
  virtual std::optional<Compression> compression() const = 0;

  /// Whether its key can be several bytes, and not only a number.
  virtual bool takes_bytes() const { return false; }

  /// Walks the stream that starts `bytes`, without keeping what it makes. `stated` is its plain
  /// size, if the file gives one. It may give up after `limit` plain bytes.
  virtual StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                               std::uint64_t limit) const = 0;

 private:
  std::string_view word_;
};

/// A transform whose stream is kept, and reused for as long as its plain bytes stay the same.
class Compressor : public Transform {
 public:
  Compressor(std::string_view word, Compression method) : Transform(word), method_(method) {}

  std::optional<Compression> compression() const final { return method_; }

 protected:
  Compression method() const { return method_; }

 private:
  Compression method_;
};

/// A transform that changes each byte where it lies, by a key that stands in round brackets.
class ByteTransform : public Transform {
 public:
  using Transform::Transform;

  std::optional<Compression> compression() const final { return std::nullopt; }

  /// It has no end of its own, and makes as many bytes as it takes.
  StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                       std::uint64_t /*limit*/) const final {
    const std::size_t length = std::min<std::uint64_t>(bytes.size(), stated.value_or(bytes.size()));
    return {stated > length ? StreamExtent::End::cut_short : StreamExtent::End::reached, length,
            length};
  }

  /// These write as many bytes at `to`. A key that is a number is its lowest byte.
  virtual void read(ByteSpan key, ByteSpan stream, std::uint8_t* to) const = 0;
  virtual void write(ByteSpan key, ByteSpan plain, std::uint8_t* to) const = 0;
};

}  // namespace tor::layout
