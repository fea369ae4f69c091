#pragma once

#include <array>

#include "codec/layout/named_fields.hpp"

/// The search for an archive's records, and ZIP64's markers, assume every cell of these.
namespace tor::zip {

inline constexpr std::string_view local_magic = "PK\3\4";
inline constexpr std::string_view central_magic = "PK\1\2";
inline constexpr std::string_view end_magic = "PK\5\6";

/// A member's CRC, compressed size and size.
using CheckFields = std::array<RecordField, 3>;

struct LocalHeader : NamedFields {
  RecordField magic = constant("magic", {.type = "raw[4]", .bytes = local_magic});
  RecordField version = field("version", {"u16"});
  RecordField flags = field("flags", {"u16"});
  RecordField method = field("method", {"u16"});
  RecordField time = field("time", {"u16"});
  RecordField date = field("date", {"u16"});
  CheckFields checks{field("crc", {"u32"}), field("compressed_size", {"u32"}),
                     field("size", {"u32"})};
  RecordField name_length = field("name_length", {"u16"});
  RecordField extra_length = field("extra_length", {"u16"});
  RecordField name = field("name", {"char[]", "name_length"});
};

struct CentralRecord : NamedFields {
  RecordField magic = constant("magic", {.type = "raw[4]", .bytes = central_magic});
  RecordField made_by = field("made_by", {"u16"});
  RecordField version = field("central_version", {"u16"});
  RecordField flags = field("central_flags", {"u16"});
  RecordField method = field("method", {"u16"});
  RecordField time = field("central_time", {"u16"});
  RecordField date = field("central_date", {"u16"});
  CheckFields checks{field("crc", {"u32"}), field("compressed_size", {"u32"}),
                     field("size", {"u32"})};
  RecordField name_length = field("name_length", {"u16"});
  RecordField extra_length = field("extra_length", {"u16"});
  RecordField comment_length = field("comment_length", {"u16"});
  RecordField disk = field("disk", {"u16"});
  RecordField internal_attributes = field("internal_attributes", {"u16"});
  RecordField external_attributes = field("external_attributes", {"u32"});
  RecordField local_offset = field("local_offset", {"u32"});
  RecordField name = field("name", {"char[]", "name_length"});
};

struct EndRecord : NamedFields {
  RecordField magic = constant("magic", {.type = "raw[4]", .bytes = end_magic});

  /// Those that the ZIP64 end record has too.
  std::array<RecordField, 6> shared{
      constant("end_disk", {.type = "u16", .bytes = {"\0\0", 2}}),
      constant("directory_disk", {.type = "u16", .bytes = {"\0\0", 2}}),
      field("disk_count", {"u16"}),
      field("count", {"u16"}),
      field("directory_size", {"u32"}),
      field("directory_offset", {"u32"})};
  RecordField comment_length = field("comment_length", {"u16"});
};

}  // namespace tor::zip
