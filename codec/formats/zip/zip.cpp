#include "codec/formats/zip/zip.hpp"

#include "codec/core/members.hpp"
#include "codec/core/probe.hpp"
#include "codec/core/registry.hpp"
#include "codec/core/writer.hpp"
#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/zip/end_records.hpp"

namespace tor::zip {
namespace {

constexpr Cell longest_field = 0xFFFF;

Schema member_schema() {
  const auto methods = std::make_shared<Names>();
  methods->add(stored, "stored");
  methods->add(deflated, "deflated");
  methods->open = true;
  Column method = Column::named("method", methods);
  method.max = longest_field;
  const auto u16 = [](const char* name) { return Column::unsigned_bits(name, 16); };
  return {.name = "zip",
          .file = "members",
          .columns = {Column::text("name", longest_field),
                      method,
                      Column::unsigned_bits("file_order", 32),
                      u16("version"),
                      u16("flags"),
                      u16("time"),
                      u16("date"),
                      Column::bytes("extra", longest_field),
                      Column::unsigned_bits("blank_fields", 3),
                      Column::unsigned_bits("descriptor_signed", 1),
                      u16("made_by"),
                      u16("central_version"),
                      u16("central_flags"),
                      u16("central_time"),
                      u16("central_date"),
                      u16("disk"),
                      u16("internal_attributes"),
                      Column::unsigned_bits("external_attributes", 32),
                      Column::bytes("central_extra", longest_field),
                      Column::bytes("comment", longest_field),
                      Column::position("member")},
          .key = {column::name},
          .unit = "member",
          .entry_columns = {column::member}};
}

Schema wide_schema() {
  return {.name = "zip64",
          .file = "zip64",
          .columns = {Column::position("member"), Column::unsigned_bits("local_marked", 2),
                      Column::unsigned_bits("local_blank", 2),
                      Column::unsigned_bits("central_marked", 3)}};
}

Schema end64_schema() {
  return {.name = "zip64_end",
          .file = "zip64_end",
          .columns = {Column::unsigned_bits("made_by", 16), Column::unsigned_bits("version", 16),
                      Column::bytes("extensible"), Column::unsigned_bits("disks", 1),
                      Column::unsigned_bits("marked", 6)},
          .single = true};
}

/// The first such field at or after `from`, in a record under this heading.
std::optional<Range> range_under(const Node& node, std::string_view heading, std::string_view field,
                                 std::size_t from = 0) {
  return node.ranges.first([&](const Range& range) {
    return range.heading == heading && range.field == field && range.offset >= from;
  });
}

/// Changes one of the first member's check values in each record that states it, so that the
/// records still agree.
Bytes with_other_check(const Node& node, std::string_view field) {
  const Range central = *range_under(node, "Central record", field);
  const std::optional<Range> prefix = find_range(node, uncounted_prefix);
  const std::size_t member = *find_range(node, "local_offset")->value + (prefix ? prefix->size : 0);
  const std::uint64_t other = *central.value == 0 ? 1 : 0;
  Bytes bytes = with_number(node, central.offset, 4, other);
  const ConstRow row = node.content.tables.front()[0];
  const auto restate = [&](std::string_view heading) {
    store_le(bytes.data() + range_under(node, heading, field, member)->offset, 4, other);
  };
  restate("Local header");
  if ((row[column::flags] & has_descriptor) != 0) restate("Data descriptor");
  return bytes;
}

}  // namespace

Bytes UnreadMember::bytes() const {
  Writer out;
  for (const std::uint64_t value : {size, crc, method, data_crc}) out.u64("value", value);
  return std::move(out.buffer());
}

std::optional<UnreadMember> UnreadMember::from(ByteSpan bytes) {
  if (bytes.size() != sizeof(UnreadMember)) return std::nullopt;
  const auto word = [&](std::size_t at) { return load_le(&bytes[8 * at], 8); };
  return UnreadMember{word(0), word(1), word(2), word(3)};
}

Zip::Zip(const Spec& spec)
    : Format(zip::info()),
      layout_{named_fields<LocalHeader>(spec, "zip", "Local header"),
              named_fields<CentralRecord>(spec, "zip", "Central record"),
              named_fields<EndRecord>(spec, "zip", "End record"),
              add_schema(member_schema()),
              add_schema({.name = "zip_archive",
                          .file = "archive",
                          .columns = {Column::bytes("comment", longest_field)},
                          .single = true}),
              add_schema(wide_schema()),
              add_schema(end64_schema())} {}

Match Zip::recognise(const Candidate& candidate) const {
  if (starts_with_record(candidate.prefix) || starts_with_marker(candidate.prefix))
    return Match::by_content;
  // Another format's last entry can be an archive too, so a format that knows the start wins.
  if (ends_with_end_record(candidate.suffix)) return Match::by_name;
  // With bytes on both sides the sign is weaker still, so a page's Path wins too.
  const bool lies_inside =
      candidate.is_file() && holds_directory_end(candidate.suffix, candidate.size) &&
      std::ranges::none_of(candidate.registry->spec().locations(),
                           [&](const Location& location) { return candidate.is_at(location); });
  return lies_inside ? Match::by_name : Match::no;
}

std::optional<Bytes> Zip::probe(Rule broken, const Node& node) const {
  const auto set = [&](std::string_view heading, std::string_view field, std::uint64_t value) {
    const Range range = *range_under(node, heading, field);
    return with_number(node, range.offset, range.size, value);
  };
  if (broken == rule::magic) {
    // Whatever precedes an end record, or a first member, is a valid prefix.
    const bool starts_with_member =
        node.ranges
            .first([](const Range& range) {
              return range.offset == 0 && range.heading == "Local header";
            })
            .has_value();
    return starts_with_member ? std::optional(with_number(node, 0, 1, 'Q')) : std::nullopt;
  }
  if (broken == rule::end_record) return set("End record", "end_disk", 1);
  if (broken == rule::truncated) return set("End record", "comment_length", longest_field);
  if (node.children.empty()) return std::nullopt;
  if (broken == rule::directory) return set("Central record", "magic", 0);
  if (broken == rule::local_header)
    return set("Local header", "name_length",
               *range_under(node, "Local header", "name_length")->value ^ 1);
  if (broken == rule::method)
    return set("Central record", "method",
               *range_under(node, "Central record", "method")->value ^ 1);
  if (broken == rule::encrypted) return set("Central record", "central_flags", 1);
  // The rest change 32-bit fields, which are then not the ones that count.
  if (node.content.find(layout_.wide.name) != nullptr) return std::nullopt;
  if (broken == rule::zip64) return set("Central record", "size", 0xFFFFFFFF);
  if (broken == rule::overlap) return set("Central record", "local_offset", node.length);
  // Nothing checks the CRC and size of a member that is not decompressed.
  if (size_if_still_compressed(node, node.children.front())) return std::nullopt;
  return with_other_check(node, broken == rule::crc ? "crc" : "size");
}

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "zip",
      .rules = {rule::magic, rule::end_record, rule::directory, rule::local_header, rule::overlap,
                rule::method, rule::encrypted, rule::zip64, rule::stream, rule::crc,
                rule::truncated},
      .truncated = rule::truncated,
      .holds = "*",
      .load = load_format<Zip>,
      .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::zip
