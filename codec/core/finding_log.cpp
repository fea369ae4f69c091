#include "codec/core/finding_log.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"

namespace tor {

bool FindingLog::RuleCount::admit(const std::string& entry) {
  if (listed == most_listed) {
    leave_out(entry, 1);
    return false;
  }
  ++listed;
  return true;
}

void FindingLog::RuleCount::leave_out(const std::string& entry, std::uint64_t count) {
  if (unlisted == 0) unlisted_entry = entry;
  unlisted += count;
}

void FindingLog::RuleCount::add_to_digest(std::string_view place) {
  digest += crc32_of(as_bytes(place));
}

FindingLog::RuleCount& FindingLog::count_of(Rule rule, bool breaks_game) {
  auto found = counts_.find(rule);
  if (found == counts_.end()) found = counts_.emplace(rule, RuleCount()).first;
  found->second.breaks_game = found->second.breaks_game || breaks_game;
  return found->second;
}

void FindingLog::add(const EntryFinding& found) {
  const Finding& finding = found.finding;
  if (found.stands_for > 0) {
    count_of(finding.rule, finding.breaks_game).leave_out(found.entry, found.stands_for);
    return;
  }
  add(
      found.entry, finding.rule, finding.breaks_game, [&] { return finding.place; },
      [&] { return finding.message; });
}

std::vector<EntryFinding> FindingLog::finish() {
  for (auto& [rule, count] : counts_) {
    if (count.uncompared > 0) {
      const std::string together = fmt::format("{} more, {}", count.uncompared, count.digest);
      if (is_known_(count.uncompared_entry, rule, together)) {
        known_ += count.uncompared;
      } else {
        count.leave_out(count.uncompared_entry, count.uncompared);
      }
    }
    if (count.unlisted == 0) continue;
    listed_.push_back(
        {count.unlisted_entry,
         {rule, count.breaks_game, "and " + counted(count.unlisted, "more place"),
          count.listed == most_listed
              ? fmt::format("only the first {} are listed", most_listed)
              : "they are too many to compare one by one, and are not the same as before"},
         count.unlisted});
  }
  return std::move(listed_);
}

std::vector<Finding> Findings::finish() {
  std::vector<Finding> findings;
  for (EntryFinding& found : own_.finish()) findings.push_back(std::move(found.finding));
  return findings;
}

bool is_within_entry(std::string_view entry, std::string_view outer) {
  return entry.starts_with(outer) && (entry.size() == outer.size() || entry[outer.size()] == '#');
}

}  // namespace tor
