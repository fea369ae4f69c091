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

void write_chunks(Encoder& out, const Records& records, ByteSpan body, std::size_t chunk_size,
                  Cell codec) {
  const Chunk& chunk = records.chunk;
  out.describes_layout(chunk.plain_length.name);
  records.chunked.chunked_size.write(out, body.size(), Use::derived);
  records.chunked.chunk_size.write(out, chunk_size, Use::typed);
  records.chunked.codec.write(out, codec, Use::typed);
  for (std::size_t done = 0, index = 0; done < body.size(); ++index) {
    std::size_t plain = std::min(body.size() - done, chunk_size);
    const auto note = out.note(chunk.plain_length.name, body.size(), index);
    if (note) {
      const std::size_t noted =
          note->size() == chunk.plain_length.size ? chunk.plain_length.load(note->data()) : 0;
      if (noted == 0 || noted > plain) {
        throw RowError{.message = fmt::format("the layout note plain_length {} does not fit its "
                                              "chunk; build with --normalize",
                                              index)};
      }
      plain = noted;
    }
    const ByteSpan payload = body.subspan(done, plain);
    const Rope stored =
        codec == plain_codec ? Rope(Bytes(payload)) : out.stream(method_of(codec), payload, index);
    chunk.stored_length.write(out, stored.size(), Use::derived);
    chunk.plain_length.write(out, plain, note ? Use::carried : Use::derived);
    chunk.cipher_counter.write_constant(out);
    out.rope().append(stored);
    if (codec == plain_codec) out.count_inner(plain);
    out.padding(chunk.padding.name, chunk_padding(stored.size()), stored.size(), index, /*step=*/0);
    done += plain;
  }
}

}  // namespace

void Fastfile::encode(Encoder& out) const {
  const Table& header = out.table(header_);
  const ConstRow row = header[0];
  const EncodedInner& zone = out.inner(1).front();
  const std::size_t body_size = zone.bytes.size();
  check_reservations(header, zone.footprint);
  const bool chunked = !row.is_null(column::codec);
  if (chunked == row.is_null(column::chunk_size)) {
    header.reject(0, "chunk_size", "expected a number with a codec, and null without one");
  }
  const std::optional<Cell> always_loaded = row.get(column::always_loaded_size);
  if (always_loaded == static_cast<Cell>(body_size)) {
    header.reject(0, "always_loaded_size", "expected null, which stands for the body's length");
  }

  const Header& fields = records_.header;
  fields.magic.write_constant(out);
  fields.header_version.write_constant(out);
  fields.layout_version.write_constant(out);
  fields.compressed_flag.write(out, row[column::compressed_flag], Use::typed);
  fields.encrypted.write_constant(out);
  fields.transient_kind.write(out, row[column::transient_kind], Use::typed);
  fields.padding.write(out, row[column::padding], Use::typed);
  out.zeros(fields.frame_size.size);
  fields.resident_hash.write(out, row[column::resident_hash], Use::typed);
  fields.always_loaded_size.write(out, always_loaded.value_or(body_size),
                                  always_loaded ? Use::typed : Use::derived);
  fields.body_size.write(out, body_size, Use::derived);
  fields.preload_capacity.write(out, row[column::preload_capacity], Use::typed);
  for (std::size_t block = 0; block < block_count; ++block) {
    fields.blocks.at(block).write(out, row[column::block_0 + block], Use::typed);
  }
  out.bytes(header.bytes(row[column::tail]), Use::carried);

  records_.frame.mode.write(out, chunked ? chunked_mode : stored_mode, Use::derived);
  records_.frame.magic.write_constant(out);
  if (chunked) {
    write_chunks(out, records_, out.payload(), row[column::chunk_size], row[column::codec]);
  } else {
    out.embed(zone.bytes);
  }
  fields.frame_size.patch(out, fields.frame_size.offset, out.size() - fields.size());
}

}  // namespace tor::fastfile
