#include "codec/formats/fastfile/fastfile.hpp"

namespace tor::fastfile {
namespace {

bool is_oodle(std::uint64_t codec) {
  return codec == 6 || codec == 7 || (codec >= 0x0C && codec <= 0x11);
}

class FileReader {
 public:
  FileReader(Decoder& in, const Records& records, const Schema& schema)
      : in_(in), records_(records), fields_(records.header), header_(in.add_table(schema)) {}

  void read() {
    read_identity();
    read_header();
    const ByteSpan body = read_frame();
    in_.decode_inner({.bytes = body, .format = "zone"});
    const Footprint& needed = in_.inner_footprint();
    for (std::size_t block = 0; block < needed.size(); ++block) {
      const auto reserved = static_cast<std::uint64_t>(header_[0][column::block_0 + block]);
      if (reserved >= needed[block]) continue;
      Reader::refuse(fields_.blocks.at(block).offset, fields_.blocks.at(block).name,
                     rule::reservation,
                     fmt::format("expected at least the {} bytes that the zone loads into block "
                                 "{}, found {}",
                                 needed[block], block, reserved));
    }
  }

 private:
  std::uint64_t read_cell(std::size_t at, const RecordField& field) {
    const std::uint64_t value = field.read(in_);
    header_[0][at] = static_cast<Cell>(value);
    in_.held_in(header_.schema(), 0, at);
    return value;
  }

  void read_identity() {
    in_.under("Header");
    const bool expected = starts_with(in_.all(), fields_.magic.constant);
    if (!expected && starts_with(in_.all(), signed_magic)) {
      Reader::refuse(0, "magic", rule::is_signed,
                     "expected an unsigned fastfile (IWffc100), found a signed one (IWffa100), as "
                     "the game's own zones are");
    }
    if (!expected && starts_with(in_.all(), patch_magic)) {
      Reader::refuse(0, "magic", rule::patch,
                     "expected an unsigned fastfile (IWffc100), found a patch (IWffd100)");
    }
    fields_.magic.expect(in_, rule::magic);
    fields_.header_version.expect_number(in_, rule::version);
    fields_.layout_version.expect_number(in_, rule::version);
  }

  void read_header() {
    in_.need("header", fields_.size() - in_.offset(), 1);
    header_.add_row();
    read_cell(column::compressed_flag, fields_.compressed_flag);
    fields_.encrypted.expect_number(in_, rule::encrypted);
    read_cell(column::transient_kind, fields_.transient_kind);
    read_cell(column::padding, fields_.padding);
    const std::size_t stated = fields_.frame_size.read(in_, Use::derived);
    const std::size_t actual = in_.all().size() - fields_.size();
    in_.require(stated == actual, stated > actual ? rule::truncated : rule::size,
                "expected {} bytes after the header, found {}", stated, actual);
    read_cell(column::resident_hash, fields_.resident_hash);
    if (fields_.always_loaded_size.load_from(in_.all()) == fields_.body_size.load_from(in_.all())) {
      fields_.always_loaded_size.read(in_, Use::derived);
    } else {
      read_cell(column::always_loaded_size, fields_.always_loaded_size);
    }
    body_size_ = fields_.body_size.read(in_, Use::derived);
    read_cell(column::preload_capacity, fields_.preload_capacity);
    for (std::size_t block = 0; block < block_count; ++block)
      read_cell(column::block_0 + block, fields_.blocks.at(block));
    header_[0][column::tail] = header_.store(fields_.tail.read_bytes(in_, Use::carried));
    in_.held_in(header_.schema(), 0, column::tail);
  }

  ByteSpan read_frame() {
    in_.under("Frame");
    const std::uint64_t mode = records_.frame.mode.read(in_, Use::derived);
    in_.require(mode == stored_mode || mode == chunked_mode, rule::frame,
                "expected 1 (stored) or 2 (chunked), found {}", mode);
    records_.frame.magic.expect(in_, rule::frame);
    if (mode == chunked_mode) return read_chunks();
    if (body_size_ != in_.remaining()) {
      Reader::refuse(fields_.body_size.offset, "body_size", rule::size,
                     fmt::format("expected the {} bytes that the frame stores, found {}",
                                 in_.remaining(), body_size_));
    }
    return in_.inner("body", body_size_);
  }

  ByteSpan read_chunks() {
    in_.under("Chunked frame");
    const std::uint64_t repeated = records_.chunked.chunked_size.read(in_, Use::derived);
    in_.require(repeated == body_size_, rule::size, "expected the header's {}, found {}",
                body_size_, repeated);
    const std::span<std::uint8_t> body = in_.allocate_in_place(body_size_);
    in_.require(read_cell(column::chunk_size, records_.chunked.chunk_size) != 0, rule::chunk,
                "expected at least 1, found 0");
    const std::uint64_t codec = read_cell(column::codec, records_.chunked.codec);
    in_.require(!is_oodle(codec), rule::oodle,
                "expected plain, zlib or LZ4 chunks, found the proprietary Oodle codec {}", codec);
    in_.require(header_.misfit(column::codec, header_[0][column::codec]).empty(), rule::codec,
                "expected 1 (plain), 2 or 3 (zlib), or 4 or 5 (LZ4), found {}", codec);
    in_.under("Chunk");
    for (std::size_t done = 0, index = 0; done < body.size(); ++index) {
      done += read_chunk(body.subspan(done), index);
    }
    if (in_.remaining() != 0) {
      Reader::refuse(
          in_.offset(), "end", rule::size,
          fmt::format("expected the file to end with the last chunk, found {} more bytes",
                      in_.remaining()));
    }
    return body;
  }

  /// Returns how much of `room` it filled.
  std::size_t read_chunk(std::span<std::uint8_t> room, std::size_t index) {
    const Cell codec = header_[0][column::codec];
    const Chunk& chunk = records_.chunk;
    const std::size_t stored = chunk.stored_length.read(in_, Use::derived);
    in_.require(stored != 0, rule::chunk, "expected at least 1, found 0");
    in_.need(chunk.plain_length.name, chunk.plain_length.size, 1);
    const std::size_t plain = chunk.plain_length.load(in_.rest().data());
    const std::size_t full = std::min<std::size_t>(room.size(), header_[0][column::chunk_size]);
    if (plain == full) {
      chunk.plain_length.read(in_, Use::derived);
    } else {
      in_.note(chunk.plain_length.name, chunk.plain_length.size, body_size_, index);
    }
    in_.require(plain != 0 && plain <= full, rule::chunk, "expected 1 to {}, found {}", full,
                plain);
    in_.require(codec != plain_codec || plain == stored, rule::chunk,
                "expected a plain chunk's stored length, {}, found {}", stored, plain);
    chunk.cipher_counter.expect_number(in_, rule::encrypted);
    if (codec == plain_codec) {
      std::ranges::copy(in_.inner("stream", stored), room.begin());
    } else {
      in_.inflate(method_of(codec), stored, room.first(plain), rule::stream, index);
    }
    in_.padding(chunk.padding.name, chunk_padding(stored), chunk_padding(stored), stored, index);
    return plain;
  }

  Decoder& in_;
  const Records& records_;
  const Header& fields_;
  Table& header_;
  std::uint64_t body_size_ = 0;
};

}  // namespace

std::size_t Fastfile::decode(Decoder& in) const {
  FileReader(in, records_, header_).read();
  return in.offset();
}

}  // namespace tor::fastfile
