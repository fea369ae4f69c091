#include "harness/jobs/merge/court.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tor::merging {

bool agree(const std::vector<Claim>& claims) {
  return std::ranges::all_of(
      claims, [&](const Claim& claim) { return claim.outcome == claims.front().outcome; });
}

Claim Court::decide(const std::vector<Claim>& claims,
                    const std::function<Dispute()>& describe) const {
  if (agree(claims)) return claims.empty() ? Claim() : claims.front();
  const Claim best = std::ranges::min(
      claims, {}, [&](const Claim& claim) { return parties_[claim.version]->preference; });
  Dispute dispute = describe();
  Problem problem{.entry = entry_,
                  .verdict = verdict::conflict,
                  .message = std::move(dispute.message),
                  .field = std::move(dispute.field),
                  .place = std::move(dispute.place)};
  for (const Claim& claim : claims) {
    problem.details.push_back(
        fmt::format("{}: {}", name_of(claim.version), dispute.deed(claim.version)));
  }
  if (parties_[best.version]->preference == none) {
    minutes_.conflicts.push_back(std::move(problem));
  } else {
    problem.message += "; took " + name_of(best.version);
    minutes_.settled.push_back(std::move(problem));
  }
  return best;
}

void Court::warn(std::string_view place, std::string_view message) const {
  minutes_.warnings.push_back(
      Problem{.entry = entry_, .message = std::string(message), .place = std::string(place)}
          .text());
}

Court Court::among(const std::vector<std::size_t>& versions, std::string entry) const {
  std::vector<const Party*> parties;
  parties.reserve(versions.size());
  for (const std::size_t version : versions) parties.push_back(parties_[version]);
  return {minutes_, std::move(entry), std::move(parties)};
}

}  // namespace tor::merging
