#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/document.hpp"

namespace tor::report {
namespace {

Text occurrences_text(const ClaimResult& claim) {
  if (!claim.occurrences) return {"not measured", Look::muted};
  return claim.occurrences == 0U ? Text("never seen", Look::muted)
                                 : number_text(*claim.occurrences);
}

std::string values_text(const std::string& name, const ClaimResult& claim) {
  const auto text_of = [](const auto& bound) { return fmt::format("{}", bound); };
  std::vector<std::string> parts;
  for (const auto& [field, range] : claim.values) {
    const std::string least = std::visit(text_of, range.least);
    const std::string most = std::visit(text_of, range.most);
    parts.push_back((field == name ? "" : field + ' ') + least +
                    (least == most ? "" : " to " + most));
  }
  return join(parts, "; ");
}

std::string build_text(const ClaimResult& claim) {
  if (!claim.same_build) return {};
  return claim.build + (*claim.same_build ? ", the sources' build" : ", not confirmed by this run");
}

Text claim_name(const std::string& name) {
  return name.find(' ') == std::string::npos ? code_text(name) : Text(name);
}

Grid claims_grid(const std::string& table, const NamedList<ClaimResult>& claims) {
  Grid grid{.columns = {"Claim", "Stated", "Occurrences", "Values"}, .title = table};
  std::set<std::string> builds;
  for (const auto& [name, claim] : claims) builds.insert(build_text(claim));
  if (builds.size() > 1) grid.columns.emplace_back("For build");
  for (const auto& [name, claim] : claims) {
    Line& row = grid.rows.emplace_back(Line{claim_name(name),
                                            {claim.confidence, Look::grade},
                                            occurrences_text(claim),
                                            values_text(name, claim)});
    if (builds.size() > 1) row.emplace_back(build_text(claim));
    if (!claim.occurrences) continue;
    ++grid.seen.second;
    if (*claim.occurrences > 0) ++grid.seen.first;
  }
  grid.caption = grid.seen.second == 0 ? counted(claims.size(), "statement")
                                       : fmt::format("{} of {} seen", grid.seen.first,
                                                     counted(grid.seen.second, "row"));
  if (builds.size() == 1 && !builds.begin()->empty()) grid.caption += "; for " + *builds.begin();
  return grid;
}

}  // namespace

void add_claim_sections(const Results& results, std::vector<Section>& sections) {
  Section all{
      "Claims",
      {Paragraph{"Each row of the pages' tables, with the confidence that its page states and "
                 "what this run saw. A round trip is evidence for a layout, never for a "
                 "meaning, so this report raises no grade. A statement that no field stands "
                 "for is not measured. A report for posting gives no range of fewer than ten rows, "
                 "and does not measure a list of values, such as opcodes, that was used fewer than "
                 "ten times."}}};
  Grid open{{"Table", "Claim", "Stated", "Occurrences", "Reason"}};
  Grid unseen{.columns = {"Table", "Rows"}, .title = "Tables never seen"};
  for (const auto& [table, claims] : results.claims) {
    if (std::ranges::all_of(claims, [](const auto& row) { return row.second.occurrences == 0U; })) {
      unseen.rows.push_back({table, number_text(claims.size())});
    } else {
      all.blocks.emplace_back(claims_grid(table, claims));
    }
    for (const auto& [name, claim] : claims) {
      if (!claim.open) continue;
      const std::string reason = claim.reason.value_or("");
      open.rows.push_back({table,
                           claim_name(name),
                           {claim.confidence, Look::grade},
                           occurrences_text(claim),
                           reason.empty() ? "The page gives none." : reason});
    }
  }
  unseen.caption = counted(unseen.rows.size(), "table") + ", whose rows only the JSON lists";
  all.blocks.emplace_back(std::move(unseen));
  sections.push_back(std::move(all));
  const Paragraph lead{
      open.rows.empty() ? "The pages of these formats have none."
                        : "The sources disagree on a hold, and a name that starts with q_ keeps a "
                          "doubt. This run lifts neither."};
  sections.push_back({"Open holds", {lead, std::move(open)}});

  Grid superseded{{"Page", "Superseded", "Replacement", "Reason"}};
  for (const Superseded& row : results.superseded) {
    superseded.rows.push_back(
        {row.page, claim_name(row.old), claim_name(row.replacement), row.reason});
  }
  if (!superseded.rows.empty()) sections.push_back({"Superseded", {std::move(superseded)}});
}

}  // namespace tor::report
