#include "harness/jobs/merge/conflicts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::merging {

std::size_t Resolver::choose(const std::vector<std::size_t>& sides, const Same& same,
                             const Describe& describe) const {
  if (sides.empty()) return 0;
  const bool agree = std::all_of(sides.begin() + 1, sides.end(),
                                 [&](std::size_t side) { return same(sides.front(), side); });
  return agree ? sides.front() : conflict(sides, describe());
}

std::size_t Resolver::choose_changed(const Same& same, const Describe& describe) const {
  std::vector<std::size_t> sides;
  for (std::size_t side = 1; side < inputs_.size(); ++side) {
    if (!same(0, side)) sides.push_back(side);
  }
  return choose(sides, same, describe);
}

std::size_t Resolver::conflict(const std::vector<std::size_t>& sides, const Conflict& what) const {
  const std::size_t taken =
      std::ranges::min(sides, {}, [&](std::size_t side) { return inputs_[side]->preference; });
  Problem problem{.entry = entry_,
                  .verdict = verdict::conflict,
                  .message = what.message,
                  .field = what.field,
                  .place = what.place};
  for (const std::size_t side : sides)
    problem.details.push_back(fmt::format("{}: {}", name_of(side), what.change(side)));
  if (inputs_[taken]->preference == none) {
    log_.conflicts.push_back(std::move(problem));
  } else {
    problem.message += "; took " + name_of(taken);
    log_.settled.push_back(std::move(problem));
  }
  return taken;
}

void Resolver::warn(std::string_view place, std::string_view message) const {
  log_.warnings.push_back(
      Problem{.entry = entry_, .message = std::string(message), .place = std::string(place)}
          .text());
}

Resolver Resolver::among(const std::vector<std::size_t>& versions, std::string_view suffix) const {
  std::vector<const Input*> inputs;
  inputs.reserve(versions.size());
  for (const std::size_t version : versions) inputs.push_back(inputs_[version]);
  return {log_, entry_ + std::string(suffix), std::move(inputs)};
}

void Resolver::keep(MergeLog log) const {
  append(log_.conflicts, std::move(log.conflicts));
  append(log_.settled, std::move(log.settled));
  append(log_.warnings, std::move(log.warnings));
}

std::string describe_changes(const Changes& changes, std::string_view place) {
  constexpr std::size_t most = 4;
  std::vector<std::string> words;
  for (const Change& change : changes.list()) {
    if (words.size() == most) break;
    const std::string_view own = change.place;
    words.push_back(
        Problem{.message = change.message,
                .field = change.field,
                .place = std::string(trim(own.substr(own.starts_with(place) ? place.size() : 0)))}
            .text());
  }
  if (changes.count() > most) words.push_back(fmt::format("and {} more", changes.count() - most));
  return words.empty() ? "changes how it is stored" : join(words, "; ");
}

}  // namespace tor::merging
