#pragma once

#include <array>

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/layout/coded_record.hpp"

namespace tor::fastfile {

namespace rule {
inline constexpr Rule magic = "fastfile.magic";
inline constexpr Rule is_signed = "fastfile.signed";
inline constexpr Rule patch = "fastfile.patch";
inline constexpr Rule version = "fastfile.version";
inline constexpr Rule encrypted = "fastfile.encrypted";
inline constexpr Rule size = "fastfile.size";
inline constexpr Rule frame = "fastfile.frame";
inline constexpr Rule oodle = "fastfile.oodle";
inline constexpr Rule codec = "fastfile.codec";
inline constexpr Rule chunk = "fastfile.chunk";
inline constexpr Rule stream = "fastfile.stream";
inline constexpr Rule reservation = "fastfile.reservation";
inline constexpr Rule truncated = "fastfile.truncated";
}  // namespace rule

inline constexpr std::string_view signed_magic = "IWffa100";
inline constexpr std::string_view patch_magic = "IWffd100";
inline constexpr std::size_t block_count = 8;
inline constexpr std::uint8_t stored_mode = 1;
inline constexpr std::uint8_t chunked_mode = 2;
inline constexpr Cell plain_codec = 1;

struct Header : layout::CodedRecord {
  layout::CodedField magic = constant("magic", {"char[8]"});
  layout::CodedField header_version = constant("header_version", {"u32"});
  layout::CodedField layout_version = constant("layout_version", {"u32"});
  layout::CodedField compressed_flag = field("compressed_flag");
  layout::CodedField encrypted = constant("encrypted", {"u8"});
  layout::CodedField transient_kind = field("transient_kind");
  layout::CodedField padding = field("padding");
  layout::CodedField frame_size = field("frame_size");
  layout::CodedField resident_hash = field("resident_hash");
  layout::CodedField always_loaded_size = field("always_loaded_size");
  layout::CodedField body_size = field("body_size", {}, 64);
  layout::CodedField preload_capacity = field("preload_capacity", {}, 64);
  std::array<layout::CodedField, block_count> blocks{
      field("block_0", {}, 64), field("block_1", {}, 64), field("block_2", {}, 64),
      field("block_3", {}, 64), field("block_4", {}, 64), field("block_5", {}, 64),
      field("block_6", {}, 64), field("block_7", {}, 64)};
  layout::CodedField tail = field("q_cipher", {"raw[24]"});
};

struct Frame : layout::CodedRecord {
  layout::CodedField mode = field("mode");
  layout::CodedField magic = constant("frame_magic", {"char[3]"});
};

struct ChunkedFrame : layout::CodedRecord {
  layout::CodedField chunked_size = field("chunked_size");
  layout::CodedField chunk_size = field("chunk_size");
  layout::CodedField codec = field("codec");
};

struct Chunk : layout::CodedRecord {
  layout::CodedField stored_length = field("stored_length");
  layout::CodedField plain_length = field("plain_length");
  layout::CodedField cipher_counter = constant("cipher_counter", {"u32"});
  layout::CodedField padding =
      field("chunk_padding", {"raw[]", "0 to 3", "after the stored bytes"});
};

struct Records {
  Header header;
  Frame frame;
  ChunkedFrame chunked;
  Chunk chunk;
};

namespace column {
enum : std::size_t {
  compressed_flag,
  transient_kind,
  padding,
  resident_hash,
  always_loaded_size,
  preload_capacity,
  block_0,
  tail = block_0 + block_count,
  chunk_size,
  codec,
};
}  // namespace column

inline Compression method_of(Cell codec) {
  return codec <= 3 ? Compression::zlib : Compression::lz4;
}

inline std::size_t chunk_padding(std::size_t stored) {
  return (4 - stored % 4) % 4;
}

const FormatInfo& info();

class Fastfile final : public Format {
 public:
  explicit Fastfile(const Spec& spec);

  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;

 private:
  Records records_;
  const Schema& header_;
};

}  // namespace tor::fastfile
