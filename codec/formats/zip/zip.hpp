#pragma once

#include <array>

#include "codec/core/format.hpp"
#include "codec/formats/zip/records.hpp"

namespace tor::zip {

namespace rule {
inline constexpr Rule magic = "zip.magic";
inline constexpr Rule end_record = "zip.end_record";
inline constexpr Rule directory = "zip.directory";
inline constexpr Rule local_header = "zip.local_header";
inline constexpr Rule overlap = "zip.overlap";
inline constexpr Rule method = "zip.method";
inline constexpr Rule encrypted = "zip.encrypted";
inline constexpr Rule zip64 = "zip.zip64";
inline constexpr Rule stream = "zip.stream";
inline constexpr Rule crc = "zip.crc";
inline constexpr Rule truncated = "zip.truncated";
}  // namespace rule

inline constexpr std::string_view descriptor_magic = "PK\7\10";
inline constexpr std::string_view end64_magic = "PK\6\6";
inline constexpr std::string_view locator_magic = "PK\6\7";

/// Carried bytes before the first member. Offsets count from the end of the first, and so include
/// the second.
inline constexpr std::string_view uncounted_prefix = "prefix";
inline constexpr std::string_view counted_prefix = "counted_prefix";

/// Layout notes: a descriptor has 8-byte sizes that nothing in its local header announces, and the
/// padding of an alignment field is not the fewest zeros that align the data.
inline constexpr std::string_view wide_descriptor = "wide_descriptor";
inline constexpr std::string_view alignment_padding = "alignment_padding";

inline constexpr Cell stored = 0;
inline constexpr Cell deflated = 8;
inline constexpr Cell has_descriptor = 1 << 3;

/// The columns of a member's row. The two headers can differ, so each has its own.
namespace column {
enum : std::size_t {
  name,
  method,
  file_order,  ///< Members are listed in the directory's order, which need not be the file's.
  version,
  flags,
  time,
  date,
  extra,
  blank_fields,       ///< Bits 0 to 2: a local header leaves this check value to its descriptor.
  descriptor_signed,  ///< Whether the data descriptor starts with its optional magic.
  made_by,
  central_version,
  central_flags,
  central_time,
  central_date,
  disk,
  internal_attributes,
  external_attributes,
  central_extra,
  comment,
  member,  ///< The number of the inner entry that holds its bytes.
  count,
};
}  // namespace column

/// The columns of a member's row in the ZIP64 table, which an archive has only if it needs it.
/// Each has a bit for each of `wide_names`.
namespace wide_column {
enum : std::size_t {
  member,
  local_marked,    ///< The local header has ZIP64's marker in place of this size.
  local_blank,     ///< Its ZIP64 field leaves this size to the descriptor.
  central_marked,  ///< The central record has the marker in place of this value.
};
}  // namespace wide_column

/// The columns of the ZIP64 end record's one row.
namespace end64_column {
enum : std::size_t {
  made_by,
  version,
  extensible,
  disks,
  marked,  ///< A bit for each of `EndRecord::shared`: the plain end record has the marker in its
           ///< place.
};
}  // namespace end64_column

/// The records of the page, and the tables of rows.
struct Layout {
  LocalHeader local;
  CentralRecord central;
  EndRecord end;
  const Schema& members;
  const Schema& archive;
  const Schema& wide;
  const Schema& end64;
};

/// A member's CRC, compressed size and size, which up to three records repeat.
using Checks = std::array<std::uint64_t, 3>;
inline constexpr std::array<std::string_view, 3> check_names{"crc", "compressed_size", "size"};

/// What is kept as `still_compressed` for a member of another method than stored or deflated.
/// The method and the CRC of its data tell whether an edit has left the rest true.
struct UnreadMember {
  std::uint64_t size = 0;
  std::uint64_t crc = 0;
  std::uint64_t method = 0;
  std::uint64_t data_crc = 0;

  Bytes bytes() const;
  static std::optional<UnreadMember> from(ByteSpan bytes);
};

const FormatInfo& info();

class Zip final : public Format {
 public:
  explicit Zip(const Spec& spec);
  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::vector<std::string> derive(Content& content, const HadFinding& had) const override;
  MergeRules merge_rules(const Schema& schema) const override {
    return {.packing = &schema != &layout_.archive};
  }
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;

 private:
  Layout layout_;
};

}  // namespace tor::zip
