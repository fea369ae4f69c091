#include "codec/core/encoder.hpp"

#include <fmt/format.h>

#include <numeric>

#include "codec/core/compression.hpp"
#include "codec/core/members.hpp"
#include "codec/formats/zip/alignment.hpp"
#include "codec/formats/zip/zip.hpp"

namespace tor::zip {
namespace {

struct Written {
  Checks checks{};
  std::size_t offset = 0;
  std::size_t data_start = 0;  ///< From the start of the file, prefix and all.
};

class ArchiveWriter {
 public:
  ArchiveWriter(Encoder& out, const Layout& layout)
      : out_(out),
        layout_(layout),
        members_(out.table(layout.members)),
        archive_(out.table(layout.archive)),
        wide_(out.content().find(layout.wide.name)),
        end64_(out.content().find(layout.end64.name)) {}

  void write() {
    std::vector<const EncodedInner*> payloads(members_.size());
    for (std::size_t row = 0; row < members_.size(); ++row)
      payloads[row] = &out_.member(members_, row, column::member);
    if (wide_ != nullptr && wide_->size() != members_.size()) {
      throw RowError{.table = wide_->schema().name,
                     .message = fmt::format("expected a row for each of the {} members, found {}",
                                            members_.size(), wide_->size())};
    }
    for (std::size_t row = 0; wide_ != nullptr && row < members_.size(); ++row) {
      const std::size_t number = payloads[row]->index.value_or(0);
      if (member_number(*wide_, row, wide_column::member) != number)
        wide_->reject(row, "member", fmt::format("expected {}, as in the members' rows", number));
    }
    out_.describes_layout(alignment_padding, 0);
    write_prefix(uncounted_prefix);
    origin_ = out_.size();
    write_prefix(counted_prefix);
    std::vector<std::size_t> order(members_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t row) { return members_[row][column::file_order]; });
    std::vector<Written> written(members_.size());
    for (const std::size_t row : order) written[row] = write_member(row, *payloads[row]);
    warn_of_lost_alignment(written);

    out_.padding("directory_gap", 0, 0);
    const std::size_t directory = offset();
    for (std::size_t row = 0; row < members_.size(); ++row) write_central_record(row, written[row]);
    write_end_records(directory);
    // Any other trailer is guarded already.
    if (out_.carries(uncounted_prefix) && out_.displaces_zeros(trailer_note, out_.size())) {
      out_.report_risk(
          risk::drops_bytes,
          "the archive has other bytes before and after it, as in a tar file. They may "
          "state its size, and the edit changes that and drops the zeros after it");
    }
  }

 private:
  std::size_t offset() const { return out_.size() - origin_; }
  ByteSpan bytes_of(std::size_t row, std::size_t column) const {
    return members_.bytes(members_[row][column]);
  }
  Cell wide_bits(std::size_t row, std::size_t column) const {
    return wide_ == nullptr ? 0 : (*wide_)[row][column];
  }

  void write_prefix(std::string_view name) {
    if (out_.carries(name)) out_.write_carried(out_.carried(name));
  }

  void write_cell(const RecordField& field, std::size_t row, std::size_t column) {
    field.write(out_, members_[row][column], Use::typed);
  }

  void write_length(const RecordField& field, std::size_t row, std::size_t column) {
    field.write(out_, bytes_of(row, column).size(), Use::derived);
  }

  void write_checks(const CheckFields& fields, const Checks& checks, Cell marked, Cell blank = 0) {
    for (std::size_t at = 0; at < checks.size(); ++at) {
      const std::uint64_t value = has_bit(blank, at) ? 0 : checks[at];
      const bool elsewhere = at > 0 && has_bit(marked, wide_index(at));
      fields[at].write(out_, elsewhere ? marker_of(4) : value, Use::derived);
    }
  }

  /// Writes a header's extra bytes, with the `wanted` values in their ZIP64 field.
  void write_extra(std::size_t row, std::size_t column, ByteSpan extra, Cell wanted,
                   const Wide& values, Cell blank = 0) {
    if (wanted != 0) {
      const std::optional<std::size_t> first = find_wide_field(extra, wanted);
      if (!first) {
        members_.reject(row, members_.schema().columns[column].name,
                        "expected a ZIP64 field with room for the marked values, found none");
      }
      out_.bytes(extra.first(*first), Use::carried);
      extra = extra.subspan(*first);
    }
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!has_bit(wanted, at)) continue;
      out_.u64(wide_names[at], has_bit(blank, at) ? 0 : values[at], Use::derived);
      extra = extra.subspan(8);
    }
    out_.bytes(extra, Use::carried);
  }

  /// The extra bytes of a local header that will start them at `start`, with any alignment met.
  Bytes aligned_extra(std::size_t row, std::size_t number, std::size_t start) {
    const ByteSpan extra = bytes_of(row, column::extra);
    const std::optional<AlignmentField> field = find_alignment_field(extra);
    if (!field) return Bytes(extra);
    const std::size_t unpadded = start + extra.size() - field->padding;
    Bytes stock;
    stock.append(field->stock_padding(unpadded), 0);
    return field->with_padding(extra,
                               out_.note(alignment_padding, unpadded, number).value_or(stock));
  }

  void warn_of_lost_alignment(const std::vector<Written>& written) {
    bool was_aligned = false;
    bool is_aligned = true;
    for (std::size_t row = 0; row < written.size(); ++row) {
      if (members_[row][column::method] != stored) continue;
      was_aligned = was_aligned || has_bare_padding(bytes_of(row, column::extra));
      is_aligned = is_aligned && (written[row].data_start % 4 == 0 || written[row].checks[2] == 0);
    }
    if (was_aligned && !is_aligned) {
      out_.warn(
          "its stored members are padded to an alignment that it does not state, and not all "
          "are aligned now; run zipalign on it");
    }
  }

  /// A replaced member's row still asks for the version that its old method needed, such as 63 for
  /// LZMA. unzip skips a member that asks for more than it knows.
  void require_plain_versions(std::size_t row) const {
    constexpr Cell newest_in_unzip = 46;
    for (const std::size_t column : {column::version, column::central_version}) {
      if ((members_[row][column] & 0xFF) <= newest_in_unzip) continue;
      members_.reject(row, members_.schema().columns[column].name,
                      "this is the version that its old method needed, for which unzip would skip "
                      "the member; set version and central_version to 20");
    }
  }

  /// What the source said of a member that is not decompressed. Nothing for any other.
  std::optional<UnreadMember> unread_member(std::size_t row, std::size_t number, ByteSpan data) {
    const Cell method = members_[row][column::method];
    const bool is_read = method == stored || method == deflated;
    std::optional<UnreadMember> unread;
    if (out_.carries(still_compressed, number))
      unread = UnreadMember::from(out_.carried(still_compressed, number));
    if (unread && unread->data_crc != crc32_of(data)) {
      unread.reset();
      if (is_read) require_plain_versions(row);
    }
    if (!is_read && !unread) {
      members_.reject(row, "method",
                      "only stored and deflated members can be changed or added; give it one of "
                      "those methods, and its whole content");
    }
    if (unread && unread->method != static_cast<std::uint64_t>(method)) {
      members_.reject(row, "method",
                      fmt::format("its bytes are still compressed by method {}", unread->method));
    }
    return unread;
  }

  Written write_member(std::size_t row, const EncodedInner& member) {
    Bytes room;
    const ByteSpan payload = RopeView(member.bytes).flat(room);
    const std::size_t number = member.index.value_or(0);
    const ConstRow cells = members_[row];
    const std::optional<UnreadMember> unread = unread_member(row, number, payload);
    const bool as_it_is =
        cells[column::method] != deflated || out_.note("empty_stream", payload.size(), number);
    const Rope stream = as_it_is ? Rope() : out_.stream(Compression::deflate, payload, number);
    const Rope& data = as_it_is ? member.bytes : stream;
    const bool described = (cells[column::flags] & has_descriptor) != 0;
    const Cell marked = wide_bits(row, wide_column::local_marked);
    out_.padding("gap", 0, 0, number);
    Written written{unread ? Checks{unread->crc, data.size(), unread->size}
                           : Checks{crc32_of(payload), data.size(), payload.size()},
                    offset()};
    const LocalHeader& fields = layout_.local;
    fields.magic.write_constant(out_);
    write_cell(fields.version, row, column::version);
    write_cell(fields.flags, row, column::flags);
    // The method and the name are typed in the directory, and repeated here.
    fields.method.write(out_, cells[column::method], Use::derived);
    write_cell(fields.time, row, column::time);
    write_cell(fields.date, row, column::date);
    write_checks(fields.checks, written.checks, marked,
                 described ? cells[column::blank_fields] : 0);
    write_length(fields.name_length, row, column::name);
    const Bytes extra = aligned_extra(
        row, number, out_.size() + fields.extra_length.size + bytes_of(row, column::name).size());
    fields.extra_length.write(out_, extra.size(), Use::derived);
    out_.bytes(bytes_of(row, column::name), Use::derived);
    write_extra(row, column::extra, extra, marked != 0 ? both_sizes : 0,
                {written.checks[2], data.size()},
                described ? wide_bits(row, wide_column::local_blank) : 0);
    written.data_start = out_.size();
    out_.rope().append(data);
    if (as_it_is) out_.count_inner(data.size());
    if (described) write_descriptor(row, number, written.checks);
    return written;
  }

  void write_descriptor(std::size_t row, std::size_t number, const Checks& checks) {
    if (members_[row][column::descriptor_signed] != 0) out_.bytes(descriptor_magic, Use::derived);
    const std::size_t width =
        out_.note(wide_descriptor, 0, number)
            ? 8
            : descriptor_width(bytes_of(row, column::extra), std::max(checks[1], checks[2]));
    for (std::size_t at = 0; at < checks.size(); ++at) {
      out_.number(check_names[at], at == 0 ? 4 : width, checks[at], Use::derived);
    }
  }

  void write_central_record(std::size_t row, const Written& written) {
    const Cell marked = wide_bits(row, wide_column::central_marked);
    const CentralRecord& fields = layout_.central;
    fields.magic.write_constant(out_);
    write_cell(fields.made_by, row, column::made_by);
    write_cell(fields.version, row, column::central_version);
    write_cell(fields.flags, row, column::central_flags);
    write_cell(fields.method, row, column::method);
    write_cell(fields.time, row, column::central_time);
    write_cell(fields.date, row, column::central_date);
    write_checks(fields.checks, written.checks, marked);
    write_length(fields.name_length, row, column::name);
    write_length(fields.extra_length, row, column::central_extra);
    write_length(fields.comment_length, row, column::comment);
    write_cell(fields.disk, row, column::disk);
    write_cell(fields.internal_attributes, row, column::internal_attributes);
    write_cell(fields.external_attributes, row, column::external_attributes);
    fields.local_offset.write(out_, has_bit(marked, 2) ? marker_of(4) : written.offset,
                              Use::derived);
    out_.bytes(bytes_of(row, column::name), Use::typed);
    write_extra(row, column::central_extra, bytes_of(row, column::central_extra), marked,
                {written.checks[2], written.checks[1], written.offset});
    out_.bytes(bytes_of(row, column::comment), Use::carried);
  }

  void write_end_records(std::size_t directory) {
    const EndValues values{0, 0, members_.size(), members_.size(), offset() - directory, directory};
    if (end64_ != nullptr) write_end64(values);
    const Cell marked = end64_ == nullptr ? 0 : (*end64_)[0][end64_column::marked];
    layout_.end.magic.write_constant(out_);
    for (std::size_t at = 0; at < values.size(); ++at) {
      const RecordField& field = layout_.end.shared[at];
      field.write(out_, has_bit(marked, at) ? marker_of(field.size) : values[at], Use::derived);
    }
    const ByteSpan comment = archive_.bytes(archive_[0][0]);
    layout_.end.comment_length.write(out_, comment.size(), Use::derived);
    out_.bytes(comment, Use::carried);
  }

  void write_end64(const EndValues& values) {
    const ConstRow row = (*end64_)[0];
    const ByteSpan extensible = end64_->bytes(row[end64_column::extensible]);
    const std::size_t start = offset();
    out_.bytes(end64_magic, Use::derived);
    out_.u64("record_size", end64_fixed_size + extensible.size(), Use::derived);
    out_.u16("made_by", row[end64_column::made_by], Use::typed);
    out_.u16("version", row[end64_column::version], Use::typed);
    for (std::size_t at = 0; at < values.size(); ++at) {
      out_.number(layout_.end.shared[at].name, end64_sizes[at], values[at], Use::derived);
    }
    out_.bytes(extensible, Use::carried);
    out_.bytes(locator_magic, Use::derived);
    out_.u32("record_disk", 0, Use::derived);
    out_.u64("record_offset", start, Use::derived);
    out_.u32("disks", row[end64_column::disks], Use::typed);
  }

  Encoder& out_;
  const Layout& layout_;
  const Table& members_;
  const Table& archive_;
  const Table* wide_;
  const Table* end64_;
  std::size_t origin_ = 0;
};

}  // namespace

void Zip::encode(Encoder& out) const {
  ArchiveWriter(out, layout_).write();
}

}  // namespace tor::zip
