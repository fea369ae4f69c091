#pragma once

#include <array>

#include "codec/layout/coded_record.hpp"

/// The search for an archive's records, and ZIP64's markers, assume every cell of these.
namespace tor::zip {

inline constexpr std::string_view local_magic = "PK\3\4";
inline constexpr std::string_view central_magic = "PK\1\2";
inline constexpr std::string_view end_magic = "PK\5\6";

/// A member's CRC, compressed size and size.
using CheckFields = std::array<layout::CodedField, 3>;

struct LocalHeader : layout::CodedRecord {
  layout::CodedField magic = constant("magic", {.type = "raw[4]", .bytes = local_magic});
  layout::CodedField version = field("version", {"u16"});
  layout::CodedField flags = field("flags", {"u16"});
  layout::CodedField method = field("method", {"u16"});
  layout::CodedField time = field("time", {"u16"});
  layout::CodedField date = field("date", {"u16"});
  CheckFields checks{field("crc", {"u32"}), field("compressed_size", {"u32"}),
                     field("size", {"u32"})};
  layout::CodedField name_length = field("name_length", {"u16"});
  layout::CodedField extra_length = field("extra_length", {"u16"});
  layout::CodedField name = field("name", {"char[]", "name_length"});
};

struct CentralRecord : layout::CodedRecord {
  layout::CodedField magic = constant("magic", {.type = "raw[4]", .bytes = central_magic});
  layout::CodedField made_by = field("made_by", {"u16"});
  layout::CodedField version = field("central_version", {"u16"});
  layout::CodedField flags = field("central_flags", {"u16"});
  layout::CodedField method = field("method", {"u16"});
  layout::CodedField time = field("central_time", {"u16"});
  layout::CodedField date = field("central_date", {"u16"});
  CheckFields checks{field("crc", {"u32"}), field("compressed_size", {"u32"}),
                     field("size", {"u32"})};
  layout::CodedField name_length = field("name_length", {"u16"});
  layout::CodedField extra_length = field("extra_length", {"u16"});
  layout::CodedField comment_length = field("comment_length", {"u16"});
  layout::CodedField disk = field("disk", {"u16"});
  layout::CodedField internal_attributes = field("internal_attributes", {"u16"});
  layout::CodedField external_attributes = field("external_attributes", {"u32"});
  layout::CodedField local_offset = field("local_offset", {"u32"});
  layout::CodedField name = field("name", {"char[]", "name_length"});
};

struct EndRecord : layout::CodedRecord {
  layout::CodedField magic = constant("magic", {.type = "raw[4]", .bytes = end_magic});

  /// Those that the ZIP64 end record has too.
  std::array<layout::CodedField, 6> shared{
      constant("end_disk", {.type = "u16", .bytes = {"\0\0", 2}}),
      constant("directory_disk", {.type = "u16", .bytes = {"\0\0", 2}}),
      field("disk_count", {"u16"}),
      field("count", {"u16"}),
      field("directory_size", {"u32"}),
      field("directory_offset", {"u32"})};
  layout::CodedField comment_length = field("comment_length", {"u16"});
};

}  // namespace tor::zip
