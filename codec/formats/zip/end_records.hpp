#pragma once

#include "codec/core/decoder.hpp"
#include "codec/formats/zip/zip.hpp"

namespace tor::zip {

/// What the end records say. All places count from the start of the file.
struct Directory {
  std::size_t count = 0;
  std::size_t start = 0;
  std::size_t end = 0;
  std::size_t origin = 0;  ///< Where the archive's own offsets count from.
};

/// Whether it starts with a local header or an end record, and so has no prefix.
bool starts_with_record(ByteSpan bytes);

/// Whether it starts with the mark of an archive that was to be split, and then a member.
bool starts_with_marker(ByteSpan bytes);

/// Whether the last bytes of a file are the end record of a whole archive, with its comment.
bool ends_with_end_record(ByteSpan suffix);

/// Whether the last bytes of a file of this size hold an end record that follows a directory.
bool holds_directory_end(ByteSpan suffix, std::uint64_t size);

/// Finds and reads the end record, and ZIP64's if there is one. Stops at the archive's end.
Directory read_end_records(Decoder& in, const Layout& layout, Table& archive);

/// Refuses a file whose first bytes are neither a record nor the prefix of an archive.
[[noreturn]] void refuse_magic(const Decoder& in);

}  // namespace tor::zip
