#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/document.hpp"
#include "harness/sql/database.hpp"

namespace tor::report {
namespace {

Text occurrences_text(const Json& claim) {
  const Json& count = claim["occurrences"];
  if (count.is_null()) return {"not measured", Look::muted};
  return count.count() == 0 ? Text("never seen", Look::muted) : number_text(count);
}

std::string values_text(const std::string& name, const Json& claim) {
  const Json* values = claim.find("values");
  if (values == nullptr) return {};
  std::vector<std::string> parts;
  for (const auto& [field, range] : values->object()) {
    const std::string least = sql::value_text(range.array().front());
    const std::string most = sql::value_text(range.array().back());
    parts.push_back((field == name ? "" : field + ' ') + least +
                    (least == most ? "" : " to " + most));
  }
  return join(parts, "; ");
}

std::string build_text(const Json& claim) {
  const Json* build = claim.find("build");
  if (build == nullptr) return {};
  return build->string() +
         (claim["same_build"].boolean() ? ", the sources' build" : ", not confirmed by this run");
}

Text claim_name(const std::string& name) {
  return name.find(' ') == std::string::npos ? code_text(name) : Text(name);
}

Grid claims_grid(const std::string& table, const Json::Object& claims) {
  Grid grid{.columns = {"Claim", "Stated", "Occurrences", "Values"}, .title = table};
  std::set<std::string> builds;
  for (const auto& [name, claim] : claims) builds.insert(build_text(claim));
  if (builds.size() > 1) grid.columns.emplace_back("For build");
  for (const auto& [name, claim] : claims) {
    Line& row = grid.rows.emplace_back(Line{claim_name(name),
                                            {claim["confidence"].string(), Look::grade},
                                            occurrences_text(claim),
                                            values_text(name, claim)});
    if (builds.size() > 1) row.emplace_back(build_text(claim));
    if (claim["occurrences"].is_null()) continue;
    ++grid.seen.second;
    if (claim["occurrences"].count() > 0) ++grid.seen.first;
  }
  grid.caption = grid.seen.second == 0 ? counted(claims.size(), "statement")
                                       : fmt::format("{} of {} seen", grid.seen.first,
                                                     counted(grid.seen.second, "row"));
  if (builds.size() == 1 && !builds.begin()->empty()) grid.caption += "; for " + *builds.begin();
  return grid;
}

}  // namespace

void add_claim_sections(const Json& results, std::vector<Section>& sections) {
  Section all{
      "Claims",
      {Paragraph{"Each row of the pages' tables, with the confidence that its page states and "
                 "what this run saw. A round trip is evidence for a layout, never for a "
                 "meaning, so this report raises no grade. A statement that no field stands "
                 "for is not measured."}}};
  Grid open{{"Table", "Claim", "Stated", "Occurrences", "Reason"}};
  for (const auto& [table, claims] : results["claims"].object()) {
    all.blocks.emplace_back(claims_grid(table, claims.object()));
    for (const auto& [name, claim] : claims.object()) {
      if (claim.find("open") == nullptr) continue;
      const std::string& reason = claim[prose_key].string();
      open.rows.push_back({table,
                           claim_name(name),
                           {claim["confidence"].string(), Look::grade},
                           occurrences_text(claim),
                           reason.empty() ? "The page gives none." : reason});
    }
  }
  sections.push_back(std::move(all));
  const Paragraph lead{
      open.rows.empty() ? "The pages of these formats have none."
                        : "The sources disagree on a hold, and a name that starts with q_ keeps a "
                          "doubt. This run lifts neither."};
  sections.push_back({"Open holds", {lead, std::move(open)}});

  Grid superseded{{"Page", "Superseded", "Replacement", "Reason"}};
  for (const Json& row : results["superseded"].array()) {
    superseded.rows.push_back({row["page"].string(), claim_name(row["old"].string()),
                               claim_name(row["replacement"].string()), row[prose_key].string()});
  }
  if (!superseded.rows.empty()) sections.push_back({"Superseded", {std::move(superseded)}});
}

}  // namespace tor::report
