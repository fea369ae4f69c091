#include "codec/core/encoder.hpp"

#include <numeric>

#include "codec/core/compression.hpp"
#include "codec/formats/zip/zip.hpp"

namespace tor::zip {
namespace {

struct Written {
  Checks checks{};
  std::size_t offset = 0;
};

void write_numbers(Encoder& out, const Table& members, std::size_t row,
                   std::initializer_list<std::size_t> columns) {
  for (const std::size_t column : columns) {
    out.u16(members.schema().columns[column].name, members[row][column], Use::typed);
  }
}

void write_checks(Encoder& out, const Checks& checks, Cell blank = 0) {
  for (std::size_t at = 0; at < checks.size(); ++at) {
    out.u32(check_names[at], (blank >> at & 1) != 0 ? 0 : checks[at], Use::derived);
  }
}

Written write_member(Encoder& out, const Table& members, std::size_t row, ByteSpan payload) {
  const Cell* const cells = members[row];
  const bool as_it_is =
      cells[column::method] == stored || out.note("empty_stream", payload.size(), row);
  const ByteSpan data = as_it_is ? payload : out.stream(Compression::deflate, payload, row);
  const bool described = (cells[column::flags] & has_descriptor) != 0;
  out.padding("gap", 0, 0, row);
  const Written written{{crc32_of(payload), data.size(), payload.size()}, out.size()};
  // With room for the records that follow, so that a lone large member is never moved.
  constexpr std::size_t records = 1024;
  if (members.size() == 1) out.buffer().reserve(out.size() + data.size() + records);
  out.bytes(local_magic, Use::derived);
  write_numbers(out, members, row, {column::version, column::flags});
  out.u16("method", cells[column::method], Use::derived);
  write_numbers(out, members, row, {column::time, column::date});
  write_checks(out, written.checks, described ? cells[column::blank_fields] : 0);
  out.u16("name_length", members.bytes(cells[column::name]).size(), Use::derived);
  out.u16("extra_length", members.bytes(cells[column::extra]).size(), Use::derived);
  out.bytes(members.bytes(cells[column::name]), Use::derived);
  out.bytes(members.bytes(cells[column::extra]), Use::carried);
  out.bytes(data);
  if (as_it_is) out.count_inner(data.size());
  if (described) {
    if (cells[column::descriptor_signed] != 0) out.bytes(descriptor_magic, Use::derived);
    write_checks(out, written.checks);
  }
  return written;
}

void write_central_record(Encoder& out, const Table& members, std::size_t row,
                          const Written& written) {
  const Cell* const cells = members[row];
  constexpr std::array variable{column::name, column::central_extra, column::comment};
  out.bytes(central_magic, Use::derived);
  write_numbers(out, members, row,
                {column::made_by, column::central_version, column::central_flags, column::method,
                 column::central_time, column::central_date});
  write_checks(out, written.checks);
  for (const std::size_t field : variable)
    out.u16("length", members.bytes(cells[field]).size(), Use::derived);
  write_numbers(out, members, row, {column::disk, column::internal_attributes});
  out.u32("external_attributes", cells[column::external_attributes], Use::typed);
  out.u32("local_offset", written.offset, Use::derived);
  for (const std::size_t field : variable)
    out.bytes(members.bytes(cells[field]), field == column::name ? Use::typed : Use::carried);
}

}  // namespace

void Zip::encode(Encoder& out) const {
  const Table& members = out.table(members_);
  const std::vector<EncodedInner>& payloads = out.inner(members.size());
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t row) { return members[row][column::file_order]; });
  std::vector<Written> written(members.size());
  for (const std::size_t row : order) {
    written[row] = write_member(out, members, row, payloads[row].bytes);
  }

  out.padding("directory_gap", 0, 0);
  const std::size_t directory = out.size();
  for (std::size_t row = 0; row < members.size(); ++row) {
    write_central_record(out, members, row, written[row]);
  }

  const std::size_t directory_size = out.size() - directory;
  const Table& archive = out.table(archive_);
  const ByteSpan comment = archive.bytes(archive[0][0]);
  out.bytes(end_magic, Use::derived);
  out.u16("end_disk", 0, Use::derived);
  out.u16("directory_disk", 0, Use::derived);
  out.u16("disk_count", members.size(), Use::derived);
  out.u16("count", members.size(), Use::derived);
  out.u32("directory_size", directory_size, Use::derived);
  out.u32("directory_offset", directory, Use::derived);
  out.u16("comment_length", comment.size(), Use::derived);
  out.bytes(comment, Use::carried);
}

}  // namespace tor::zip
