#include "harness/jobs/report/probes.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"

namespace tor::report {
namespace {

/// Whether its Value is a literal, rather than something to work out.
bool states_constant(const Claim& claim) {
  const std::string_view value = claim.table->cell(*claim.row, "Value");
  return claim.table->kind.name == "record" && !value.empty() &&
         (value.starts_with('"') || parse_number(value) || from_hex(value));
}

}  // namespace

void try_constants(const Registry& registry, DecodeOptions options, const std::string& file,
                   const Node& node, const ClaimIndex& index, ClaimEvidence& evidence) {
  // Each trial decodes the entry again.
  constexpr std::size_t most_trials = 16;
  Node guide{.format = node.format};
  guide.content.settings = node.content.settings;
  options.guide = &guide;
  options.ranges = false;
  std::size_t trials = 0;
  for (const Range& range : node.ranges.kinds()) {
    if (range.use != Use::derived || range.size == 0 || range.offset >= node.length) continue;
    const Claim* claim = index.find(*node.format, range);
    if (claim == nullptr || evidence.tried_other_bytes(*claim) || !states_constant(*claim))
      continue;
    const Bytes damaged = with_number(node, range.offset, 1, node.source[range.offset] ^ 0x40U);
    const Tree tree = decode(registry, file, damaged, options);
    const auto& refusals = tree.root.refusals;
    evidence.add_other_bytes(*claim, !refusals.empty() && refusals.front().field == range.field);
    if (++trials == most_trials) return;
  }
}

void Probes::Tried::add(const Tried& other) {
  entries += other.entries;
  tried += other.tried;
  refused += other.refused;
  if (other.first_miss && (!first_miss || other.first_miss < first_miss)) {
    first_miss = other.first_miss;
  }
}

void Probes::add(const Registry& registry, const DecodeOptions& options, const std::string& file,
                 const Node& node) {
  for (const Rule rule : node.format->compiled_info().rules) {
    const ProbeResult result = run_probe(registry, file, node, rule, options);
    Tried one{1, result.tried ? 1U : 0U, result.refused_by == rule ? 1U : 0U};
    if (one.refused < one.tried) one.first_miss = {file + node.entry, result.refused_by};
    rules_[{node.format, rule}].add(one);
  }
}

void Probes::add(const Probes& other) {
  for (const auto& [rule, tried] : other.rules_) rules_[rule].add(tried);
}

NamedList<RuleProbes> Probes::results(const std::vector<const Format*>& formats,
                                      std::vector<Problem>& problems) const {
  NamedList<RuleProbes> rules;
  for (const Format* format : formats) {
    for (const Rule rule : format->compiled_info().rules) {
      const auto found = rules_.find({format, rule});
      const Tried tried = found == rules_.end() ? Tried() : found->second;
      rules.add(rule, {std::string(format->name()), tried.entries, tried.tried, tried.refused});
      if (!tried.first_miss) continue;
      const auto& [entry, instead] = *tried.first_miss;
      problems.push_back(
          {.verdict = "probe_failed",
           .message = fmt::format("expected it to refuse all {} damaged entries, found {}; the "
                                  "damaged {} was {}",
                                  tried.tried, tried.refused, entry,
                                  instead.empty() ? "accepted" : "refused by " + instead),
           .rule = std::string(rule)});
    }
  }
  return rules;
}

}  // namespace tor::report
