#include "harness/jobs/report/summary.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

std::string rebuilt_sentence(const Json& results, std::string_view title, std::string_view key) {
  std::vector<std::string> parts;
  for (const auto& [name, format] : results["formats"].object()) {
    if (format["container"].boolean()) continue;
    parts.push_back(fmt::format("{} {} entries", identical_of(format[key]), name));
  }
  return fmt::format("{}: {}{}{} files byte-identical.", title, join(parts, ", "),
                     parts.empty() ? "" : " and ", identical_of(results["files"][key]));
}

std::string probes_sentence(const Json& probes) {
  const ProbeCounts counts(probes);
  if (counts.damaged == 0) return "No entry offered a place to probe a refusal rule.";
  std::string text = fmt::format(
      "Refusal probes: {}/{} rules refused exactly their own damage, in {}", counts.held,
      counts.held + counts.failed, counted(counts.damaged, "damaged copy", "damaged copies"));
  if (counts.untried > 0) text += fmt::format("; {} had no place to try", counts.untried);
  return text + '.';
}

std::string facts_sentence(const Json& facts) {
  const std::size_t untested = count_where(facts, "result", "not tested");
  const std::size_t tested = facts.object().size() - untested;
  if (tested == 0) return "No fact was tested by SQL.";
  return fmt::format("Facts checked by SQL: {}/{} hold{}.", count_where(facts, "result", "holds"),
                     tested, untested > 0 ? fmt::format("; {} not tested", untested) : "");
}

std::string coverage_sentence(const Json& results) {
  const Json& bytes = results["bytes"];
  std::string text =
      fmt::format("Bytes: {} typed, {} derived, {} carried and so not verified.",
                  bytes["typed"].count(), bytes["derived"].count(), bytes["carried"].count());
  if (const Json* reused = bytes.find("reused"); reused != nullptr && reused->count() > 0) {
    text += fmt::format(" {} more are in compressed streams that were reused.", reused->count());
  }
  if (const std::string untyped = untyped_sentence(results); !untyped.empty())
    text += ' ' + untyped;
  for (const auto& [name, format] : results["formats"].object()) {
    const std::uint64_t present = format["expected_entries_present"].count();
    const std::uint64_t expected = format["expected_entries"].count();
    if (present == 0 || present >= expected) continue;
    text += fmt::format(" Only {} of the {} expected {} entries are in these files.", present,
                        expected, name);
  }
  return text;
}

/// The rules and facts by name, while they are few enough for a paragraph.
std::string particulars(const Json& results) {
  constexpr std::size_t most_rules = 16;
  constexpr std::size_t most_facts = 4;
  std::vector<std::string> rules;
  for (const auto& [rule, probe] : results["probes"].object()) {
    const bool held = probe["tried"].count() > 0 && probe["tried"] == probe["refused"];
    if (held && !results["formats"][probe["format"].string()]["container"].boolean()) {
      rules.push_back(markdown_code(rule));
    }
  }
  std::vector<std::string> facts;
  for (const auto& [sentence, fact] : results["facts"].object()) {
    if (fact["result"] == "holds") facts.push_back('"' + escape_markdown(sentence) + '"');
  }
  std::string text;
  if (!rules.empty() && rules.size() <= most_rules) {
    text += fmt::format(" Damaged entries were refused by {}.", join(rules, ", "));
  }
  if (!facts.empty() && facts.size() <= most_facts)
    text += " These facts held: " + join(facts, " ");
  return text;
}

/// "2 entries with the published hash of a real one (A; B)". Empty if there is none.
std::string published_clause(const Json& provenance) {
  const Json* entries = provenance.find("published");
  if (entries == nullptr || entries->object().empty()) return {};
  std::set<std::string> names;
  for (const auto& [entry, name] : entries->object()) names.insert(name.string());
  return fmt::format("{} with the published hash of a real one ({})",
                     counted(entries->object().size(), "entry", "entries"),
                     join({names.begin(), names.end()}, "; "));
}

}  // namespace

std::string identical_of(const Json& counts) {
  return fmt::format("{}/{}", counts["identical"].count(), counts["total"].count());
}

std::size_t count_where(const Json& object, std::string_view key, const Json& wanted) {
  return std::ranges::count_if(object.object(),
                               [&](const auto& field) { return field.second[key] == wanted; });
}

ProbeCounts::ProbeCounts(const Json& probes) {
  for (const auto& [rule, probe] : probes.object()) {
    damaged += probe["tried"].count();
    ++(probe["tried"].count() == 0 ? untried : probe["tried"] == probe["refused"] ? held : failed);
  }
}

std::uint64_t bytes_of_unknown_entries(const Json& results) {
  std::uint64_t bytes = results["bytes"]["carried"].count();
  for (const auto& [name, format] : results["formats"].object()) {
    bytes -= format["bytes"]["carried"].count();
  }
  return bytes;
}

std::string untyped_sentence(const Json& results) {
  std::vector<std::string> parts;
  for (const auto& [name, format] : results["formats"].object()) {
    const Json* count = format.find("no_typed_byte");
    if (count == nullptr || count->count() == 0) continue;
    parts.push_back(fmt::format("{} {}", count->count(), name));
  }
  return parts.empty()
             ? ""
             : fmt::format("Identical entries with no typed byte: {}.", join(parts, ", "));
}

std::vector<std::string> other_builds(const Json& results) {
  std::set<std::string> builds;
  for (const auto& [table, claims] : results["claims"].object()) {
    for (const auto& [name, claim] : claims.object()) {
      const Json* build = claim.find("build");
      if (build != nullptr && !claim["same_build"].boolean()) builds.insert(build->string());
    }
  }
  return {builds.begin(), builds.end()};
}

std::string provenance_sentence(const Json& results) {
  const Json& provenance = results["provenance"];
  std::string text = "The sources are UNIDENTIFIED: nothing shows which build they are from.";
  const std::string published = published_clause(provenance);
  if (provenance["status"] == "synthetic") {
    text = fmt::format("The sources are SYNTHETIC, not game data{}.",
                       published.empty() ? "" : ", but for " + published);
  } else if (provenance["status"] == "identified") {
    std::vector<std::string> names;
    const Json* build = provenance["executable"].find("build");
    if (build != nullptr && !build->is_null()) {
      names.push_back(fmt::format("build {}, by the executable's hash", build->string()));
    }
    for (const auto& [edition, count] : provenance["editions"].object()) {
      names.push_back(edition + ", by its published hash");
    }
    const bool only_entries = names.empty();
    if (only_entries) names.push_back(published);
    text = fmt::format("The sources are identified as {}.", join(names, "; "));
    if (!only_entries && !published.empty()) text += " They hold " + published + '.';
  } else if (!published.empty()) {
    text += " They hold " + published + '.';
  }
  if (const std::vector<std::string> others = other_builds(results); !others.empty()) {
    text += fmt::format(" Nothing is confirmed for build {}.", join(others, " or "));
  }
  if (!provenance["golden"].is_null()) {
    text += provenance["golden"]["matches"].boolean() ? " They match the golden set's lock."
                                                      : " They DO NOT match the golden set's lock.";
  }
  return text;
}

std::vector<std::string> summary_sentences(const Report& report) {
  const Json& results = report.results;
  return {provenance_sentence(results),
          rebuilt_sentence(results, "Round trip", "round_trip"),
          rebuilt_sentence(results, "Read-back from JSON Lines", "read_back"),
          coverage_sentence(results),
          probes_sentence(results["probes"]),
          facts_sentence(results["facts"]),
          "Nothing was tried in the game."};
}

std::string method_paragraph(const Report& report) {
  const Json& about = report.about;
  const Json& reviewer = about["reviewer"];
  return fmt::format(
      "Review {}{}, {}: {} (tor {}, commit {}) {}. {}{}", escape_markdown(about["review"].string()),
      reviewer.is_null() ? "" : " by " + escape_markdown(reviewer.string()), about["date"].string(),
      markdown_code(about["command"].string()), about["version"].string(), about["commit"].string(),
      report.passed() ? "passed" : "FAILED", escape_markdown(join(summary_sentences(report), " ")),
      particulars(report.results));
}

std::string markdown_code(std::string_view text) {
  // Inside a span nothing can be escaped, so awkward text goes outside one.
  const std::string shown = printable(text);
  const bool plain = !shown.empty() && shown.find_first_of("`|<") == std::string::npos;
  return plain ? '`' + shown + '`' : escape_markdown(text);
}

}  // namespace tor::report
