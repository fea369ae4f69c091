#pragma once

#include "codec/core/format.hpp"
#include "codec/formats/cdtrack/sector.hpp"
#include "codec/layout/named_fields.hpp"

namespace tor::cdtrack {

namespace rule {
inline constexpr Rule sync = "cdtrack.sync";
inline constexpr Rule truncated = "cdtrack.truncated";
}  // namespace rule

const FormatInfo& info();

/// A row is a run of sectors of one kind, whose addresses (if they have any) count up by one.
namespace column {
enum : std::size_t { first, kind, sectors, lba, damaged };
}
namespace kind {
enum : Cell { mode1, zero, irregular };
}

/// Carried: for each irregular sector in turn, the bytes before and after its user data, and a u32
/// EDC of that data, which tells the encoder whether it has been edited since.
inline constexpr std::string_view irregular_part = "irregular";
inline constexpr std::size_t irregular_size = header_size + checks_size + 4;

/// Carried: for each damaged sector its u32 number, the u32 EDC that it should have, and the
/// checks that it does have. The EDC tells the encoder whether the sector has been edited since.
inline constexpr std::string_view damaged_part = "damaged";
inline constexpr std::size_t damage_size = 8 + checks_size;

/// The loops that work out a sector's checks assume all of this.
struct SectorFields : NamedFields {
  RecordField sync = constant("sync", {.type = "raw[12]", .bytes = sync_bytes});
  RecordField address = field("address", {"raw[3]"});
  RecordField mode = constant("mode", {.type = "u8", .bytes = "\1"});
  RecordField user_data = field("user_data", {"raw[2048]"});
  RecordField edc = field("edc", {"u32"});
  RecordField reserved =
      constant("reserved", {.type = "raw[8]", .bytes = {"\0\0\0\0\0\0\0\0", 8}, .usually = true});
  RecordField parity_p = field("parity_p", {"raw[172]"});
  RecordField parity_q = field("parity_q", {"raw[104]"});
};

class CdTrack final : public Format {
 public:
  explicit CdTrack(const Spec& spec);

  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;

 private:
  SectorFields fields_;
  const Schema& runs_;
};

bool holds_mode1_sector(ByteSpan bytes);

}  // namespace tor::cdtrack
