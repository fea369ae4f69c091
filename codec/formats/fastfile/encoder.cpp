#include "codec/base/text.hpp"
#include "codec/formats/fastfile/fastfile.hpp"

namespace tor::fastfile {
namespace {

/// Writers add slack by rules of their own, so a reservation is checked and never derived.
void check_reservations(const Table& header, const Footprint& needed) {
  std::vector<std::string> changes;
  std::string first;
  for (std::size_t block = 0; block < needed.size(); ++block) {
    const auto reserved = static_cast<std::uint64_t>(header[0][column::block_0 + block]);
    if (reserved >= needed[block]) continue;
    const std::string& name = header.schema().columns[column::block_0 + block].name;
    if (changes.empty()) first = name;
    changes.push_back(fmt::format("{} from {} to at least {}", name, reserved, needed[block]));
  }
  if (changes.empty()) return;
  header.reject(0, first, "the zone outgrows its reservation: raise " + join(changes, ", and "));
}

void write_chunks(Encoder& out, ByteSpan body, std::size_t chunk_size, Cell codec) {
  out.u32("chunked_size", body.size(), Use::derived);
  out.number("chunk_size", 3, chunk_size, Use::typed);
  out.u8("codec", codec, Use::typed);
  for (std::size_t done = 0, index = 0; done < body.size(); ++index) {
    std::size_t plain = std::min(body.size() - done, chunk_size);
    const auto note = out.note("plain_length", body.size(), index);
    if (note) {
      const std::size_t noted = note->size() == 4 ? load_le(note->data(), 4) : 0;
      if (noted == 0 || noted > plain) {
        throw RowError{.message = fmt::format("the layout note plain_length {} does not fit its "
                                              "chunk; build with --normalize",
                                              index)};
      }
      plain = noted;
    }
    const ByteSpan payload = body.subspan(done, plain);
    const ByteSpan stored =
        codec == plain_codec ? payload : out.stream(method_of(codec), payload, index);
    out.u32("stored_length", stored.size(), Use::derived);
    out.u32("plain_length", plain, note ? Use::carried : Use::derived);
    out.u32("cipher_counter", 0, Use::derived);
    out.bytes(stored);
    if (codec == plain_codec) out.count_inner(plain);
    out.padding("chunk_padding", chunk_padding(stored.size()), stored.size(), index);
    done += plain;
  }
}

}  // namespace

void Fastfile::encode(Encoder& out) const {
  const Table& header = out.table(header_);
  const Cell* const row = header[0];
  const EncodedInner& zone = out.inner(1).front();
  const std::size_t body_size = zone.bytes.size();
  check_reservations(header, zone.footprint);
  const bool chunked = row[column::codec] != null_cell;
  if (chunked != (row[column::chunk_size] != null_cell)) {
    header.reject(0, "chunk_size", "expected a number with a codec, and null without one");
  }
  const Cell always_loaded = row[column::always_loaded_size];
  if (always_loaded == static_cast<Cell>(body_size)) {
    header.reject(0, "always_loaded_size", "expected null, which stands for the body's length");
  }

  out.bytes(magic, Use::derived);
  out.u32("header_version", header_version, Use::derived);
  out.u32("layout_version", layout_version, Use::derived);
  out.u8("compressed_flag", row[column::compressed_flag], Use::typed);
  out.u8("encrypted", 0, Use::derived);
  out.u8("transient_kind", row[column::transient_kind], Use::typed);
  out.u8("padding", row[column::padding], Use::typed);
  const std::size_t frame_size_at = out.size();
  out.zeros(4);
  out.u32("resident_hash", row[column::resident_hash], Use::typed);
  out.u32("always_loaded_size", always_loaded == null_cell ? body_size : always_loaded,
          always_loaded == null_cell ? Use::derived : Use::typed);
  out.u64("body_size", body_size, Use::derived);
  for (std::size_t at = column::preload_capacity; at < column::tail; ++at) {
    out.u64(header_.columns[at].name, row[at], Use::typed);
  }
  out.bytes(header.bytes(row[column::tail]), Use::carried);

  out.u8("mode", chunked ? chunked_mode : stored_mode, Use::derived);
  out.bytes(frame_magic, Use::derived);
  if (chunked) {
    write_chunks(out, zone.bytes, row[column::chunk_size], row[column::codec]);
  } else {
    out.embed(zone.bytes);
  }
  out.patch("frame_size", frame_size_at, 4, out.size() - header_size);
}

}  // namespace tor::fastfile
