#include "codec/formats/zip/end_records.hpp"

#include "codec/formats/zip/zip64.hpp"

namespace tor::zip {
namespace {

constexpr std::size_t end_record_size = 22;
constexpr std::size_t locator_size = 20;
constexpr std::size_t end64_head_size = 12;  ///< Its magic and its size.
constexpr std::size_t central_record_size = 46;

/// Places in `EndRecord::shared`.
enum : std::size_t { end_disk, directory_disk, disk_count, member_count, size_field, offset_field };

struct EndPlace {
  std::size_t plain = 0;
  std::optional<std::size_t> wide;
  std::optional<std::size_t>
      origin;           ///< Set if a directory ends at it: where its offsets count from.
  std::size_t end = 0;  ///< That of its comment.
  std::optional<std::size_t> stated_origin;  ///< The same, whether or not a directory is there.
};

bool follows_locator(ByteSpan file, std::size_t plain) {
  return plain >= locator_size && starts_with(file.subspan(plain - locator_size), locator_magic);
}

/// The ZIP64 end record that ends at the locator. A prefix can put it later than the locator says.
std::optional<std::size_t> find_end64(ByteSpan file, std::size_t locator) {
  constexpr std::size_t least = end64_head_size + end64_fixed_size;
  if (locator < least) return std::nullopt;
  for (const std::uint64_t at : {load_le(&file[locator + 8], 8), std::uint64_t{locator - least}}) {
    if (at <= locator - least && starts_with(file.subspan(at), end64_magic) &&
        load_le(&file[at + 4], 8) == locator - at - end64_head_size) {
      return at;
    }
  }
  return std::nullopt;
}

EndPlace end_place(ByteSpan file, std::size_t at) {
  EndPlace place{at};
  if (file.size() - at < end_record_size) return place;
  place.end = at + end_record_size + load_le(&file[at + 20], 2);
  std::uint64_t size = load_le(&file[at + 12], 4);
  std::uint64_t offset = load_le(&file[at + 16], 4);
  if (size + offset != at && follows_locator(file, at))
    place.wide = find_end64(file, at - locator_size);
  const std::size_t end = place.wide.value_or(at);
  if (place.wide) {
    size = load_le(&file[end + 40], 8);
    offset = load_le(&file[end + 48], 8);
  }
  if (size > end || offset > end - size) return place;
  place.stated_origin = end - size - offset;
  if (size + offset == end || starts_with(file.subspan(end - size), central_magic))
    place.origin = place.stated_origin;
  return place;
}

/// The last end record that a directory precedes, unless it lies in the comment of another. Failing
/// that, just the last.
///
/// In a file that starts with a record, one whose offsets count from later on must follow a whole
/// archive, and is the last of several that were joined. Without that, it belongs to a stored
/// member of an archive that is cut short.
EndPlace find_end_records(const Decoder& in) {
  const ByteSpan file = in.all();
  const std::string_view text = as_text(file);
  const bool prefixed = !starts_with_record(file);
  std::optional<EndPlace> last;
  std::optional<EndPlace> shifted;
  for (std::size_t at = text.rfind(end_magic); at != text.npos;
       at = at == 0 ? text.npos : text.rfind(end_magic, at - 1)) {
    const EndPlace place = end_place(file, at);
    if (!last) last = place;
    if (!place.origin) continue;
    if (place.origin == 0U) {
      // In a container that gives no sizes, what follows an archive is the next entry.
      if (!in.candidate().is_file()) return place;
      if (shifted && place.end <= shifted->origin && shifted->end == file.size()) return *shifted;
      // The last archive may be empty, or its directory damaged.
      if (last->end == file.size() && place.end <= last->stated_origin) {
        last->origin = last->stated_origin;
        return *last;
      }
      return shifted && place.end <= shifted->origin ? *shifted : place;
    }
    if (!shifted || (place.end > shifted->plain && place.end <= file.size())) shifted = place;
  }
  if (prefixed && shifted) return *shifted;
  if (last) return {last->plain, last->wide};
  if (prefixed && !starts_with_marker(file)) refuse_magic(in);
  Decoder::refuse(file.size(), "magic", rule::end_record,
                  "expected an end record, found none; the archive may be cut short");
}

/// Reads and checks the fields that both end records have.
Directory read_directory_fields(Decoder& in, const EndRecord& record, const EndPlace& place,
                                EndValues& values) {
  const bool wide = place.wide.has_value();
  const std::size_t end = place.wide.value_or(place.plain);
  const auto read = [&](std::size_t at) {
    const RecordField& field = record.shared.at(at);
    values.at(at) = wide ? in.number(field.name, end64_sizes.at(at), Use::derived)
                         : field.read(in, Use::derived);
    in.require(wide || values.at(at) != marker_of(4), rule::zip64,
               "expected a 32-bit value, found ZIP64's marker, but no ZIP64 end record");
    return values.at(at);
  };
  for (const std::size_t at : {end_disk, directory_disk}) {
    const std::uint64_t disk = read(at);
    in.require(disk == 0, rule::end_record, "expected one disk, found disk {}", disk);
  }
  const std::uint64_t here = read(disk_count);
  const std::uint64_t count = read(member_count);
  in.require(count == here, rule::end_record, "expected {}, found {}", here, count);
  in.plan(count);
  const std::uint64_t size = read(size_field);
  in.require(size / central_record_size >= count, rule::end_record,
             "expected room for {} records, found {} bytes", count, size);
  const std::uint64_t offset = read(offset_field);
  const bool fits = size <= end && offset <= end - size;
  in.require(fits && (offset + size == end || place.origin || !starts_with_record(in.all())),
             rule::end_record,
             "expected a directory that ends at offset {}, found one that ends at {}", end,
             offset + size);
  return {count, end - size, end, end - size - offset};
}

/// Reads the ZIP64 end record, its locator, and the fields that the plain record repeats.
Directory read_end64(Decoder& in, const EndRecord& plain, const EndPlace& place, Table& table) {
  const std::size_t start = in.offset();
  const MutableRow row = table.add_row();
  const auto read_cell = [&](std::size_t column, std::size_t size) {
    row[column] = static_cast<Cell>(in.number(table.schema().columns[column].name, size));
    in.held_in(table.schema(), 0, column);
  };
  in.under("ZIP64 end record");
  in.expect("magic", end64_magic, rule::zip64);
  const std::uint64_t size = in.u64("record_size", Use::derived);
  read_cell(end64_column::made_by, 2);
  read_cell(end64_column::version, 2);
  EndValues values{};
  const Directory directory = read_directory_fields(in, plain, place, values);
  row[end64_column::extensible] =
      table.store(in.bytes("extensible", size - end64_fixed_size, Use::carried));
  in.held_in(table.schema(), 0, end64_column::extensible);

  in.under("ZIP64 locator");
  in.expect("magic", locator_magic, rule::zip64);
  const std::uint32_t disk = in.u32("record_disk", Use::derived);
  in.require(disk == 0, rule::end_record, "expected one disk, found disk {}", disk);
  const std::uint64_t stated = in.u64("record_offset", Use::derived);
  in.require(stated == start - directory.origin, rule::zip64,
             "expected {}, where the ZIP64 end record is, found {}", start - directory.origin,
             stated);
  read_cell(end64_column::disks, 4);
  in.require(row[end64_column::disks] <= 1, rule::end_record, "expected one disk, found {}",
             row[end64_column::disks]);

  in.under("End record");
  plain.magic.expect(in, rule::end_record);
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::uint64_t value = plain.shared[at].read(in, Use::derived);
    const bool marked = value == marker_of(plain.shared[at].size);
    in.require(marked || value == values[at], rule::end_record,
               "expected {} as in the ZIP64 end record, found {}", values[at], value);
    if (marked) row[end64_column::marked] |= Cell{1} << at;
  }
  return directory;
}

}  // namespace

bool starts_with_record(ByteSpan bytes) {
  return starts_with(bytes, local_magic) || starts_with(bytes, end_magic);
}

bool starts_with_marker(ByteSpan bytes) {
  return (starts_with(bytes, descriptor_magic) || starts_with(bytes, "PK00")) &&
         starts_with(bytes.subspan(4), local_magic);
}

bool ends_with_end_record(ByteSpan suffix) {
  const std::string_view text = as_text(suffix);
  for (std::size_t at = text.find(end_magic);
       at != text.npos && text.size() - at >= end_record_size; at = text.find(end_magic, at + 1)) {
    const std::uint64_t disk = load_le(&suffix[at + 4], 2);
    if ((disk == 0 || disk == marker_of(2)) &&
        load_le(&suffix[at + 20], 2) == text.size() - at - end_record_size) {
      return true;
    }
  }
  return false;
}

bool holds_directory_end(ByteSpan suffix, std::uint64_t size) {
  const std::string_view text = as_text(suffix);
  for (std::size_t at = text.find(end_magic);
       at != text.npos && text.size() - at >= end_record_size; at = text.find(end_magic, at + 1)) {
    if (load_le(&suffix[at + 20], 2) > text.size() - at - end_record_size) continue;
    if (follows_locator(suffix, at)) return true;
    const std::uint64_t count = load_le(&suffix[at + 10], 2);
    const std::uint64_t directory = load_le(&suffix[at + 12], 4);
    const bool agrees = load_le(&suffix[at + 4], 4) == 0 && load_le(&suffix[at + 8], 2) == count &&
                        directory + load_le(&suffix[at + 16], 4) <= size - suffix.size() + at;
    if (agrees && (directory > at || starts_with(suffix.subspan(at - directory), central_magic)))
      return true;
  }
  return false;
}

Directory read_end_records(Decoder& in, const Layout& layout, Table& archive) {
  const EndPlace place = find_end_records(in);
  in.seek(place.wide.value_or(place.plain));
  Directory directory;
  if (place.wide) {
    directory = read_end64(in, layout.end, place, in.add_table(layout.end64));
  } else {
    const bool whole = in.remaining() >= end_record_size;
    if (whole && follows_locator(in.all(), place.plain) &&
        load_le(&in.rest()[12], 4) + load_le(&in.rest()[16], 4) != place.plain) {
      Decoder::refuse(place.plain - locator_size, "magic", rule::zip64,
                      "expected a ZIP64 end record that ends at this locator, found none");
    }
    in.under("End record");
    layout.end.magic.expect(in, rule::end_record);
    EndValues values{};
    directory = read_directory_fields(in, layout.end, place, values);
  }
  const std::size_t comment = layout.end.comment_length.read(in, Use::derived);
  archive.add_row({archive.store(in.bytes("comment", comment, Use::carried))});
  in.held_in(archive.schema(), 0, 0);
  return directory;
}

void refuse_magic(const Decoder& in) {
  if (in.all().size() < 4) in.need("magic", 4, 1);
  Decoder::refuse(0, "magic", rule::magic,
                  fmt::format("expected {}, found {}", show_bytes(as_bytes(local_magic)),
                              show_bytes(in.all().first(4))));
}

}  // namespace tor::zip
