#include "codec/formats/fastfile/fastfile.hpp"

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"

namespace tor::fastfile {
namespace {

std::vector<Column> header_columns(const Records& records) {
  const Header& header = records.header;
  std::vector<Column> columns{header.compressed_flag.column,
                              header.transient_kind.column,
                              header.padding.column,
                              header.resident_hash.column,
                              header.always_loaded_size.column.or_null(),
                              header.preload_capacity.column};
  for (const RecordField& block : header.blocks) columns.push_back(block.column);
  const auto tail = static_cast<Cell>(header.tail.size);
  columns.push_back({std::string(header.tail.name), Type::bytes, tail, tail});
  columns.push_back(records.chunked.chunk_size.column.or_null());
  columns.back().min = 1;
  const auto codecs = std::make_shared<Names>();
  Cell number = plain_codec;
  for (const char* name : {"plain", "zlib_2", "zlib_3", "lz4_hc", "lz4"})
    codecs->add(number++, name);
  columns.push_back(Column::named("codec", codecs).or_null());
  return columns;
}

std::optional<Bytes> with_magic(const Node& node, std::string_view other) {
  return with_field(node, "magic", load_le(as_bytes(other).data(), other.size()));
}

std::optional<Bytes> with_block_too_small(const Header& header, const Node& node) {
  const Footprint& needed = node.children.front().footprint;
  const auto most = std::ranges::max_element(needed);
  if (most == needed.end() || *most == 0) return std::nullopt;
  return header.blocks.at(most - needed.begin()).set_in(node, *most - 1);
}

/// Zeros are neither a zlib stream nor an LZ4 block.
std::optional<Bytes> with_blank_stream(const Node& node) {
  const auto stream = node.content.kept.find({KeptKind::stream, "stream"});
  if (stream == node.content.kept.end()) return std::nullopt;
  Bytes bytes(node.consumed());
  const ByteSpan stored = stream->second.bytes;
  std::fill_n(bytes.begin() + (stored.data() - node.source.data()), stored.size(), 0);
  return bytes;
}

}  // namespace

Fastfile::Fastfile(const Spec& spec)
    : Format(fastfile::info()),
      records_{named_fields<Header>(spec, "fastfile", "Header"),
               named_fields<Frame>(spec, "fastfile", "Frame"),
               named_fields<ChunkedFrame>(spec, "fastfile", "Chunked frame"),
               named_fields<Chunk>(spec, "fastfile", "Chunk")},
      header_(add_schema({.name = "fastfile",
                          .file = "header",
                          .columns = header_columns(records_),
                          .single = true})) {}

Match Fastfile::recognise(const Candidate& candidate) const {
  if (has_magic(candidate.prefix, records_.header.magic.constant.substr(0, 4)))
    return Match::by_content;
  const bool loose = candidate.is_file() && path_ends_with(candidate.name, "*.ff");
  return loose ? Match::by_name : Match::no;
}

std::optional<Bytes> Fastfile::probe(Rule broken, const Node& node) const {
  if (broken == rule::magic) return with_flipped(node, "magic");
  if (broken == rule::is_signed) return with_magic(node, signed_magic);
  if (broken == rule::patch) return with_magic(node, patch_magic);
  if (broken == rule::version) return with_flipped(node, "layout_version");
  if (broken == rule::encrypted) return with_flipped(node, "encrypted");
  if (broken == rule::size)
    return records_.header.frame_size.set_in(node, node.length - records_.header.size() - 1);
  if (broken == rule::frame) return with_field(node, "mode", 3);
  if (broken == rule::oodle) return records_.chunked.codec.set_in(node, 6);
  if (broken == rule::codec) return records_.chunked.codec.set_in(node, 0x12);
  if (broken == rule::chunk) return with_field(node, "stored_length", 0);
  if (broken == rule::stream) return with_blank_stream(node);
  if (broken == rule::reservation) return with_block_too_small(records_.header, node);
  return cut_to(node, node.length - 1);
}

std::vector<Finding> Fastfile::lint(const Surroundings& around) const {
  const Table* header = around.node.content.find(header_.name);
  if (header == nullptr || header->empty()) return {};
  std::vector<Finding> findings;
  const auto report_if = [&](bool odd, std::size_t at, std::string_view usual) {
    if (!odd) return;
    findings.push_back(
        {"fastfile.unusual_header", false, header_.columns[at].name,
         fmt::format("the converter writes {}; found {}", usual, header->show(0, at))});
  };
  const ConstRow row = (*header)[0];
  report_if(row[column::padding] != 0, column::padding, "0");
  report_if(row[column::resident_hash] != 0, column::resident_hash, "0");
  report_if(!row.is_null(column::always_loaded_size), column::always_loaded_size,
            "the body's length");
  report_if(!all_zero(header->bytes(row[column::tail])), column::tail, "zeros");
  return findings;
}

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "fastfile",
      .rules = {rule::magic, rule::is_signed, rule::patch, rule::version, rule::encrypted,
                rule::size, rule::frame, rule::oodle, rule::codec, rule::chunk, rule::stream,
                rule::reservation, rule::truncated},
      .truncated = rule::truncated,
      .holds = "zone",
      .load = load_format<Fastfile>};
  return info;
}

}  // namespace tor::fastfile
