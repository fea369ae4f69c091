#include "codec/core/decoder.hpp"

#include <numeric>

#include "codec/core/compression.hpp"
#include "codec/core/members.hpp"
#include "codec/formats/zip/alignment.hpp"
#include "codec/formats/zip/end_records.hpp"

namespace tor::zip {
namespace {

constexpr std::array<std::string_view, 3> wide_fields{"zip64_size", "zip64_compressed_size",
                                                      "zip64_local_offset"};
constexpr Cell encryption_flags = 1 | 1 << 6 | 1 << 13;

struct Member {
  Checks checks{};
  std::size_t method_offset = 0;
  std::size_t checks_offset = 0;
  std::size_t local_offset = 0;
  std::size_t data_offset = 0;
  Cell local_marked = 0;
  Cell local_blank = 0;
  Cell central_marked = 0;
};

class ArchiveReader {
 public:
  ArchiveReader(Decoder& in, const Layout& layout)
      : in_(in), layout_(layout), rows_(in.add_table(layout.members)) {}

  std::size_t read() {
    directory_ = read_end_records(in_, layout_, in_.add_table(layout_.archive));
    const std::size_t count = directory_.count;
    const std::size_t length = in_.offset();

    in_.seek(directory_.start);
    for (row_ = 0; row_ < count; ++row_) read_central_record();
    if (in_.offset() != directory_.end) {
      Decoder::refuse(in_.offset(), "magic", rule::directory,
                      fmt::format("expected {} records to end at offset {}, found their end at {}",
                                  count, directory_.end, in_.offset()));
    }
    read_local_records();
    add_wide_rows();
    for (row_ = 0; row_ < count; ++row_) in_.attempt([&] { in_member([&] { read_payload(); }); });
    return length;
  }

 private:
  std::string_view name() const { return rows_.text(rows_[row_][column::name]); }

  /// Runs a part that reads the current member, and names that member if it is refused.
  template <class Part>
  void in_member(const Part& part) const {
    try {
      part();
    } catch (Refusal& refusal) {
      if (members_.size() > 1) refusal.message += fmt::format(" (in \"{:.255}\")", name());
      throw;
    }
  }

  Cell number(std::size_t column, const RecordField& field) {
    const auto value = static_cast<Cell>(field.read(in_));
    in_.held_in(rows_.schema(), row_, column);
    return rows_[row_][column] = value;
  }

  ByteSpan bytes(std::size_t column, std::size_t size, Use use) {
    const ByteSpan value = in_.bytes(rows_.schema().columns[column].name, size, use);
    in_.held_in(rows_.schema(), row_, column);
    rows_[row_][column] = rows_.store(value);
    return value;
  }

  void flags(std::size_t column, const RecordField& field) {
    const Cell value = number(column, field);
    in_.require((value & encryption_flags) == 0, rule::encrypted,
                "expected a plain member, found an encrypted one (flags {:#06x})", value);
  }

  /// Reads a header's extra bytes, and returns the `wanted` values of their ZIP64 field. Those are
  /// derived, so the cell has zeros in their place. `marker` is the offset that asks for the first.
  Wide read_extra(std::size_t column, std::size_t length, Cell wanted, std::size_t marker) {
    const std::string& field = rows_.schema().columns[column].name;
    Wide values{};
    if (wanted == 0) {
      bytes(column, length, Use::carried);
      return values;
    }
    in_.need(field, length, 1);
    const std::size_t start = in_.offset();
    Bytes extra(in_.rest().first(length));
    const std::optional<std::size_t> first = find_wide_field(extra, wanted);
    if (!first) {
      Decoder::refuse(marker, wide_names.at(std::countr_zero(static_cast<std::uint64_t>(wanted))),
                      rule::zip64,
                      "expected a 32-bit value, found ZIP64's marker, but no ZIP64 field that "
                      "holds the value");
    }
    in_.bytes(field, *first, Use::carried);
    in_.held_in(rows_.schema(), row_, column);
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (!has_bit(wanted, at)) continue;
      store_le(&extra[in_.offset() - start], 8, 0);
      values[at] = in_.u64(wide_fields[at], Use::derived);
    }
    in_.bytes(field, start + length - in_.offset(), Use::carried);
    in_.held_in(rows_.schema(), row_, column);
    rows_[row_][column] = rows_.store(extra);
    return values;
  }

  void add_wide_rows() {
    const auto marked = [](const Member& one) {
      return (one.local_marked | one.central_marked) != 0;
    };
    if (std::ranges::none_of(members_, marked)) return;
    Table& wide = in_.add_table(layout_.wide);
    for (const Member& one : members_) {
      wide.add_row(
          {static_cast<Cell>(wide.size()), one.local_marked, one.local_blank, one.central_marked});
    }
  }

  void read_central_record() {
    rows_.add_row()[column::member] = static_cast<Cell>(row_);
    Member& member = members_.emplace_back();
    const CentralRecord& fields = layout_.central;
    in_.under("Central record");
    fields.magic.expect(in_, rule::directory);
    number(column::made_by, fields.made_by);
    number(column::central_version, fields.version);
    flags(column::central_flags, fields.flags);
    member.method_offset = in_.offset();
    number(column::method, fields.method);
    number(column::central_time, fields.time);
    number(column::central_date, fields.date);
    member.checks_offset = in_.offset();
    for (std::size_t at = 0; at < 3; ++at)
      member.checks[at] = fields.checks[at].read(in_, Use::derived);
    const std::size_t name_length = fields.name_length.read(in_, Use::derived);
    const std::size_t extra_length = fields.extra_length.read(in_, Use::derived);
    const std::size_t comment_length = fields.comment_length.read(in_, Use::derived);
    number(column::disk, fields.disk);
    number(column::internal_attributes, fields.internal_attributes);
    number(column::external_attributes, fields.external_attributes);
    const std::size_t offset_field = in_.offset();
    Wide values{member.checks[2], member.checks[1], fields.local_offset.read(in_, Use::derived)};
    bytes(column::name, name_length, Use::typed);
    const Wide places{member.checks_offset + 8, member.checks_offset + 4, offset_field};
    std::size_t marker = 0;
    for (std::size_t at = values.size(); at-- > 0;) {
      if (values[at] != marker_of(4)) continue;
      member.central_marked |= Cell{1} << at;
      marker = places[at];
    }
    const Wide wide =
        read_extra(column::central_extra, extra_length, member.central_marked, marker);
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (has_bit(member.central_marked, at)) values[at] = wide[at];
    }
    const auto [size, compressed_size, offset] = values;
    member.checks = {member.checks[0], compressed_size, size};
    if (const std::size_t end = directory_.start - directory_.origin; offset >= end) {
      Decoder::refuse(offset_field, "local_offset", rule::overlap,
                      fmt::format("expected a member before the directory at {}, found one at {}",
                                  end, offset));
    }
    member.local_offset = directory_.origin + offset;
    bytes(column::comment, comment_length, Use::carried);
  }

  void read_local_records() {
    std::vector<std::size_t> order(members_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t row) { return members_[row].local_offset; });
    read_prefix(order.empty() ? directory_.start : members_[order.front()].local_offset);
    std::uint64_t inflated = 0;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
      row_ = order[rank];
      rows_[row_][column::file_order] = static_cast<Cell>(rank);
      read_gap("gap", members_[row_].local_offset, row_);
      in_member([&] {
        read_local_record(members_[row_]);
        if ((rows_[row_][column::flags] & has_descriptor) == 0) return;
        const bool is_last = rank + 1 == order.size();
        read_descriptor(members_[row_],
                        is_last ? directory_.start : members_[order[rank + 1]].local_offset);
      });
      if (rows_[row_][column::method] == deflated) inflated += members_[row_].checks[2];
    }
    read_gap("directory_gap", directory_.start, 0);
    // One member's own limit says more than the total does.
    if (members_.size() > 1) in_.plan(0, inflated);
  }

  void read_prefix(std::size_t first_record) {
    in_.seek(0);
    if (starts_with_record(in_.all())) {
      if (directory_.origin == 0) return;
      in_.remark("joined", fmt::format("another archive comes before the one at offset {}, and is "
                                       "carried, not verified",
                                       directory_.origin));
    }
    if (first_record == 0) refuse_magic(in_);
    in_.under({});
    if (directory_.origin > 0) in_.carry(uncounted_prefix, directory_.origin);
    if (first_record > in_.offset()) in_.carry(counted_prefix, first_record - in_.offset());
  }

  void read_gap(std::string_view field, std::size_t next, std::size_t index) {
    if (in_.offset() > next) {
      Decoder::refuse(next, "magic", rule::overlap,
                      fmt::format("expected the member before to end by offset {}, found that it "
                                  "runs to {}",
                                  next, in_.offset()));
    }
    in_.padding(field, next - in_.offset(), 0, 0, index);
  }

  void read_local_record(Member& member) {
    const MutableRow row = rows_[row_];
    const LocalHeader& fields = layout_.local;
    in_.under("Local header");
    fields.magic.expect(in_, rule::local_header);
    number(column::version, fields.version);
    flags(column::flags, fields.flags);
    const auto method = static_cast<Cell>(fields.method.read(in_, Use::derived));
    if (method != row[column::method]) {
      Decoder::refuse(
          member.method_offset, "method", rule::method,
          fmt::format("expected {} as in the local header, found {}", method, row[column::method]));
    }
    number(column::time, fields.time);
    number(column::date, fields.date);
    const bool described = (row[column::flags] & has_descriptor) != 0;
    const std::size_t checks_offset = in_.offset();
    read_local_checks(member, described);
    const std::size_t name_length = fields.name_length.read(in_, Use::derived);
    const std::size_t extra_length = fields.extra_length.read(in_, Use::derived);
    const std::string_view local_name =
        as_text(in_.bytes(fields.name.name, name_length, Use::derived));
    in_.require(local_name == name(), rule::local_header,
                "expected the name that the directory gives member {}, found another", row_);
    const std::size_t extra_offset = in_.offset();
    const Wide wide = read_extra(column::extra, extra_length,
                                 member.local_marked != 0 ? both_sizes : 0, checks_offset + 8);
    for (std::size_t at = 1; member.local_marked != 0 && at < member.checks.size(); ++at) {
      const std::uint64_t value = wide[wide_index(at)];
      if (described && value == 0) {
        member.local_blank |= Cell{1} << wide_index(at);
      } else if (value != member.checks[at]) {
        Decoder::refuse(extra_offset, wide_fields[wide_index(at)], rule::local_header,
                        fmt::format("expected {:#x} as in the directory, found {:#x}",
                                    member.checks[at], value));
      }
    }
    member.data_offset = in_.offset();
    take_out_alignment(extra_offset);
    in_.inner("data", member.checks[1]);
    in_.seek(in_.offset());  // Which tells of the progress.
  }

  /// The padding of an alignment field depends on where the member lies, so its row has none.
  void take_out_alignment(std::size_t extra_offset) {
    const ByteSpan extra = rows_.bytes(rows_[row_][column::extra]);
    const std::optional<AlignmentField> field = find_alignment_field(extra);
    if (!field) return;
    const ByteSpan padding = in_.all().subspan(extra_offset + field->start, field->padding);
    const std::size_t unpadded = in_.offset() - padding.size();
    if (padding.size() != field->stock_padding(unpadded) || !all_zero(padding))
      in_.keep_note(alignment_padding, padding, unpadded, row_);
    const Cell cell = rows_.store(field->with_padding(extra, {}));
    rows_[row_][column::extra] = cell;
  }

  /// The next record starts at `end`.
  void read_descriptor(const Member& member, std::size_t end) {
    const MutableRow row = rows_[row_];
    in_.under("Data descriptor");
    // The magic is optional, and a CRC can equal it.
    const std::string_view next = as_text(in_.rest());
    const bool crc_like_magic = member.checks[0] == load_le(as_bytes(descriptor_magic).data(), 4);
    if (next.starts_with(descriptor_magic) &&
        (!crc_like_magic || next.substr(4).starts_with(descriptor_magic))) {
      in_.expect("magic", descriptor_magic, rule::local_header);
      row[column::descriptor_signed] = 1;
    }
    const auto [crc, compressed_size, size] = member.checks;
    std::size_t width =
        descriptor_width(rows_.bytes(row[column::extra]), std::max(compressed_size, size));
    constexpr std::size_t wide_size = 20;
    if (width == 4 && in_.offset() + wide_size <= end &&
        load_le(&in_.rest()[4], 8) == compressed_size && load_le(&in_.rest()[12], 8) == size) {
      width = 8;
      in_.note(wide_descriptor, 0, 0, row_);
    }
    for (std::size_t at = 0; at < member.checks.size(); ++at) {
      require_check(member, at, in_.number(check_names[at], at == 0 ? 4 : width, Use::derived));
    }
  }

  void read_local_checks(Member& member, bool may_be_blank) {
    for (std::size_t at = 0; at < member.checks.size(); ++at) {
      const std::uint64_t value = layout_.local.checks[at].read(in_, Use::derived);
      if (at > 0 && value == marker_of(4)) {
        member.local_marked |= Cell{1} << wide_index(at);
      } else if (may_be_blank && value == 0) {
        rows_[row_][column::blank_fields] |= Cell{1} << at;
      } else {
        require_check(member, at, value);
      }
    }
  }

  void require_check(const Member& member, std::size_t at, std::uint64_t value) const {
    in_.require(value == member.checks[at], at == 0 ? rule::crc : rule::local_header,
                "expected {:#x} as in the directory, found {:#x}", member.checks[at], value);
  }

  void read_payload() {
    const Member& member = members_[row_];
    const auto [crc, compressed_size, size] = member.checks;
    in_.seek(member.checks_offset + 8);
    in_.inner("size", 4);
    ByteSpan payload = in_.all().subspan(member.data_offset, compressed_size);
    const Cell method = rows_[row_][column::method];
    const std::string member_name(name());
    Inner inner{.bytes = payload,
                .index = members_.size() > 1 ? std::optional(row_) : std::nullopt,
                .name = member_name};
    if (method != stored && method != deflated) {
      const UnreadMember unread{size, crc, static_cast<std::uint64_t>(method), crc32_of(payload)};
      in_.keep(still_compressed, in_.own(unread.bytes()), row_);
      in_.remark("method", fmt::format("\"{:.255}\" is compressed by method {}, which is not read, "
                                       "so it is carried as it is, and not verified",
                                       member_name, rows_.show(row_, column::method)));
      inner.format = raw_format().name();
      in_.decode_inner(inner);
      return;
    }
    if (method == stored) {
      in_.require(size == compressed_size, rule::stream,
                  "expected {} for a stored member, found {}", compressed_size, size);
    } else if (size == 0 && compressed_size == 0) {
      in_.note("empty_stream", 0, 0, row_);
    } else {
      Bytes room = in_.allocate(size);
      in_.seek(member.data_offset);
      Kept& stream = in_.inflate(Compression::deflate, compressed_size, room, rule::stream, row_);
      stream.payload = payload = in_.own(std::move(room));
    }
    if (const std::uint32_t actual = crc32_of(payload); actual != crc) {
      Decoder::refuse(member.checks_offset, "crc", rule::crc,
                      fmt::format("expected {:#010x}, the CRC of member {}, found {:#010x}", actual,
                                  row_, crc));
    }
    inner.bytes = payload;
    in_.decode_inner(inner);
  }

  Decoder& in_;
  const Layout& layout_;
  Table& rows_;
  std::vector<Member> members_;
  Directory directory_;
  std::size_t row_ = 0;
};

}  // namespace

std::size_t Zip::decode(Decoder& in) const {
  return ArchiveReader(in, layout_).read();
}

}  // namespace tor::zip
