#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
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

/// One use of a transform in an entry.
struct Stream {
  std::uint64_t index = 0;  ///< That of the nested entry behind it.
  Int argument = 0;
  Rule rule;
};

/// What stands after `via`: a change of bytes that the reader undoes and the writer applies.
class Transform {
 public:
  explicit Transform(std::string_view word) : word_(word) {}
  virtual ~Transform() = default;

  std::string_view word() const { return word_; }

  /// Whether an expression in round brackets follows its word.
  virtual bool takes_argument() const { return false; }

  /// Walks the stream that starts `bytes`, without keeping what it makes. `stated` is its plain
  /// size, if the file gives one. It may give up after `limit` plain bytes.
  virtual StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                               std::uint64_t limit) const = 0;

  /// Reads `length` bytes from `in`, as measured, and fills `plain`.
  virtual void read(Decoder& in, const Stream& stream, std::size_t length,
                    std::span<std::uint8_t> plain) const = 0;

  /// Appends the stream to `to`. Returns how many of its bytes the nested entry has counted
  /// already; it counts the others in `out`.
  virtual std::size_t write(Encoder& out, const Stream& stream, ByteSpan plain,
                            Bytes& to) const = 0;

  /// The bits that a probe flips in a stream's first byte, one mask for each try. Empty if any
  /// bytes are a sound stream.
  virtual std::vector<int> probe_masks() const { return {}; }

 private:
  std::string_view word_;
};

/// A transform whose stream is kept, and reused for as long as its plain bytes stay the same.
class Compressor : public Transform {
 public:
  Compressor(std::string_view word, Compression method) : Transform(word), method_(method) {}

  void read(Decoder& in, const Stream& stream, std::size_t length,
            std::span<std::uint8_t> plain) const final {
    in.inflate(method_, length, plain, stream.rule, stream.index);
  }

  std::size_t write(Encoder& out, const Stream& stream, ByteSpan plain, Bytes& to) const final {
    to.append(out.stream(method_, plain, stream.index));
    return 0;
  }

  std::vector<int> probe_masks() const override { return {0x06, 0xF0}; }

 protected:
  Compression method() const { return method_; }

 private:
  Compression method_;
};

}  // namespace tor::layout
