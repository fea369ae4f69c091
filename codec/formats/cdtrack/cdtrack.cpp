#include "codec/formats/cdtrack/cdtrack.hpp"

#include <fmt/format.h>

#include "codec/core/finding_log.hpp"
#include "codec/core/probe.hpp"

namespace tor::cdtrack {
namespace {

Schema run_schema() {
  const auto kinds = std::make_shared<Names>();
  kinds->add(kind::mode1, "mode1");
  kinds->add(kind::zero, "zero");
  kinds->add(kind::irregular, "irregular");
  return {.name = "cdtrack",
          .file = "sectors",
          .columns = {Column::position("first_sector"), Column::named("kind", kinds),
                      Column{"sectors", Type::integer, 1, 0xFFFFFFFF},
                      Column{"lba", Type::integer, least_lba, greatest_lba}.or_null(),
                      Column::position("damaged")},
          .unit = "run"};
}

}  // namespace

bool holds_mode1_sector(ByteSpan bytes) {
  for (std::size_t at = 0; at + sector_size <= bytes.size(); at += sector_size) {
    if (mode1_lba(bytes.data() + at)) return true;
  }
  return false;
}

CdTrack::CdTrack(const Spec& spec)
    : Format(cdtrack::info()),
      fields_(named_fields<SectorFields>(spec, "cdtrack", "Sector")),
      runs_(add_schema(run_schema())) {}

Match CdTrack::recognise(const Candidate& candidate) const {
  return holds_mode1_sector(candidate.prefix) ? Match::by_content : Match::no;
}

std::optional<Bytes> CdTrack::probe(Rule broken, const Node& node) const {
  if (broken == rule::truncated) return cut_to(node, node.length - 1);
  Bytes bytes(node.consumed());
  for (std::size_t at = 0; at < bytes.size(); at += sector_size) bytes[at] = 1;
  return bytes;
}

std::vector<Finding> CdTrack::lint(const Surroundings& around) const {
  Findings findings(around);
  const auto damaged =
      around.node.content.kept.find({KeptKind::carried, std::string(damaged_part)});
  if (damaged == around.node.content.kept.end()) return {};
  const ByteSpan records = damaged->second.bytes;
  for (std::size_t at = 0; at + damage_size <= records.size(); at += damage_size) {
    findings.warn(
        "cdtrack.damaged",
        [&] { return fmt::format("sector {}", load_le(records.data() + at, 4)); },
        [] { return "its EDC or ECC does not match its content"; });
  }
  return findings.finish();
}

const FormatInfo& info() {
  static const FormatInfo info{.name = "cdtrack",
                               .rules = {rule::sync, rule::truncated},
                               .truncated = rule::truncated,
                               .holds = "theron",
                               .load = load_format<CdTrack>,
                               .images_entry = true};
  return info;
}

}  // namespace tor::cdtrack
