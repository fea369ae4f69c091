#pragma once

#include <array>

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/layout/named_fields.hpp"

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

struct Header : NamedFields {
  RecordField magic = constant("magic", {"char[8]"});
  RecordField header_version = constant("header_version", {"u32"});
  RecordField layout_version = constant("layout_version", {"u32"});
  RecordField compressed_flag = field("compressed_flag");
  RecordField encrypted = constant("encrypted", {"u8"});
  RecordField transient_kind = field("transient_kind");
  RecordField padding = field("padding");
  RecordField frame_size = field("frame_size");
  RecordField resident_hash = field("resident_hash");
  RecordField always_loaded_size = field("always_loaded_size");
  RecordField body_size = field("body_size", {}, 64);
  RecordField preload_capacity = field("preload_capacity", {}, 64);
  std::array<RecordField, block_count> blocks{field("block_0", {}, 64), field("block_1", {}, 64),
                                              field("block_2", {}, 64), field("block_3", {}, 64),
                                              field("block_4", {}, 64), field("block_5", {}, 64),
                                              field("block_6", {}, 64), field("block_7", {}, 64)};
  RecordField tail = field("q_cipher", {"raw[24]"});
};

struct Frame : NamedFields {
  RecordField mode = field("mode");
  RecordField magic = constant("frame_magic", {"char[3]"});
};

struct ChunkedFrame : NamedFields {
  RecordField chunked_size = field("chunked_size");
  RecordField chunk_size = field("chunk_size");
  RecordField codec = field("codec");
};

struct Chunk : NamedFields {
  RecordField stored_length = field("stored_length");
  RecordField plain_length = field("plain_length");
  RecordField cipher_counter = constant("cipher_counter", {"u32"});
  RecordField padding = field("chunk_padding", {"raw[]", "0 to 3", "after the stored bytes"});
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
