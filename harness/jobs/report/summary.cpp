#include "harness/jobs/report/summary.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/verdict.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

std::string rebuilt_sentence(const Results& results, std::string_view title,
                             RebuildCounts Rebuilds::* way) {
  std::vector<std::string> parts;
  for (const auto& [name, format] : results.formats) {
    if (format.container) continue;
    parts.push_back(fmt::format("{} {} entries", identical_of(format.*way), name));
  }
  return fmt::format("{}: {}{}{} files byte-identical.", title, join(parts, ", "),
                     parts.empty() ? "" : " and ", identical_of(results.files.*way));
}

std::string probes_sentence(const NamedList<RuleProbes>& probes) {
  const ProbeCounts counts(probes);
  if (counts.damaged == 0) return "No entry offered a place to probe a refusal rule.";
  std::string text = fmt::format(
      "Refusal probes: {}/{} rules refused exactly their own damage, in {}", counts.held,
      counts.held + counts.failed, counted(counts.damaged, "damaged copy", "damaged copies"));
  if (counts.untried > 0) text += fmt::format("; {} had no place to try", counts.untried);
  return text + '.';
}

std::string facts_sentence(const NamedList<FactResult>& facts) {
  const std::size_t untested = count_facts(facts, FactResult::not_tested);
  const std::size_t tested = facts.size() - untested;
  if (tested == 0) return "No fact was tested by SQL.";
  return fmt::format("Facts checked by SQL: {}/{} hold{}.", count_facts(facts, FactResult::holds),
                     tested, untested > 0 ? fmt::format("; {} not tested", untested) : "");
}

std::string coverage_sentence(const Results& results) {
  const ByteCounts& bytes = results.bytes;
  std::string text = fmt::format("Bytes: {} typed, {} derived, {} carried and so not verified.",
                                 bytes.typed, bytes.derived, bytes.carried);
  if (bytes.reused > 0) {
    text += fmt::format(" {} more are in compressed streams that were reused.", bytes.reused);
  }
  if (const std::string untyped = untyped_sentence(results); !untyped.empty())
    text += ' ' + untyped;
  for (const auto& [name, format] : results.formats) {
    const std::uint64_t present = format.expected_entries_present;
    const std::uint64_t expected = format.expected_entries;
    if (present == 0 || present >= expected) continue;
    text += fmt::format(" Only {} of the {} expected {} entries are in these files.", present,
                        expected, name);
  }
  return text;
}

/// The rules and facts by name, while they are few enough for a paragraph.
std::string particulars(const Results& results) {
  constexpr std::size_t most_rules = 16;
  constexpr std::size_t most_facts = 4;
  std::vector<std::string> rules;
  for (const auto& [rule, probe] : results.probes) {
    const FormatResult* format = results.formats.find(probe.format);
    if (probe.held() && format != nullptr && !format->container) {
      rules.push_back(markdown_code(rule));
    }
  }
  std::vector<std::string> facts;
  for (const auto& [sentence, fact] : results.facts) {
    if (fact.result == FactResult::holds) facts.push_back('"' + escape_markdown(sentence) + '"');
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
std::string published_clause(const Provenance& provenance) {
  if (provenance.published.empty()) return {};
  std::set<std::string> names;
  for (const auto& [entry, name] : provenance.published) names.insert(name);
  return fmt::format("{} with the published hash of a real one ({})",
                     counted(provenance.published.size(), "entry", "entries"),
                     join({names.begin(), names.end()}, "; "));
}

}  // namespace

std::string identical_of(const RebuildCounts& counts) {
  return fmt::format("{}/{}", counts.identical, counts.total);
}

std::string headline_counts(const Results& results) {
  const std::string lead = lead_format(results);
  const FormatResult* format = results.formats.find(lead);
  return fmt::format(
      "{}{} files",
      format == nullptr ? ""
                        : fmt::format("{} {} entries and ", identical_of(format->round_trip), lead),
      identical_of(results.files.round_trip));
}

std::string share_clause(const Results& results) {
  const std::string lead = lead_format(results);
  const FormatResult* format = results.formats.find(lead);
  if (format == nullptr) return {};
  // A reused stream is left out, as its payload is counted.
  const long double known = static_cast<long double>(format->bytes.typed) + format->bytes.derived;
  const long double all = known + format->bytes.carried;
  if (all == 0) return {};
  // Rounded down, so that 100% means every byte.
  const auto tenths = static_cast<unsigned>(1000 * known / all);
  return fmt::format("{}{}% of the {} bytes are typed or derived", tenths / 10,
                     tenths % 10 == 0 ? "" : fmt::format(".{}", tenths % 10), lead);
}

std::string counts_sentences(const Results& results) {
  std::string text = headline_counts(results) + " came back byte-identical";
  const FormatResult* format = results.formats.find(lead_format(results));
  if (format != nullptr && format->stray_entries > 0)
    text += fmt::format(", with {} of the entries in stray copies", format->stray_entries);
  const std::string share = share_clause(results);
  return text + (share.empty() ? "." : ". " + share + '.');
}

std::string headline(const Report& report) {
  return counts_sentences(report.results) + reasons_sentence(report);
}

std::string posting_sentence(const Report& report) {
  if (report.about.include_content)
    return "This report quotes its sources' content: do not post it publicly.";
  if (report.about.private_folder) {
    return fmt::format("Do not post this report publicly: it names files by your folder {}.",
                       *report.about.private_folder);
  }
  if (report.results.tiny_sources.empty()) return {};
  return fmt::format(
      "Do not post this report publicly: a file as small as {} can be guessed from its hash.",
      report.results.tiny_sources.front());
}

std::size_t count_facts(const NamedList<FactResult>& facts, std::string_view result) {
  return std::ranges::count_if(facts,
                               [&](const auto& fact) { return fact.second.result == result; });
}

ProbeCounts::ProbeCounts(const NamedList<RuleProbes>& probes) {
  for (const auto& [rule, probe] : probes) {
    damaged += probe.tried;
    ++(probe.tried == 0 ? untried : probe.held() ? held : failed);
  }
}

std::uint64_t bytes_of_unknown_entries(const Results& results) {
  std::uint64_t bytes = results.bytes.carried;
  for (const auto& [name, format] : results.formats) {
    bytes -= format.bytes.carried;
  }
  return bytes;
}

std::string untyped_sentence(const Results& results) {
  std::vector<std::string> parts;
  for (const auto& [name, format] : results.formats) {
    if (format.no_typed_byte > 0) parts.push_back(fmt::format("{} {}", format.no_typed_byte, name));
  }
  return parts.empty()
             ? ""
             : fmt::format("Identical entries with no typed byte: {}.", join(parts, ", "));
}

std::vector<std::string> other_builds(const Results& results) {
  std::set<std::string> builds;
  for (const auto& [table, claims] : results.claims) {
    for (const auto& [name, claim] : claims) {
      if (!claim.same_build.value_or(true)) builds.insert(claim.build);
    }
  }
  return {builds.begin(), builds.end()};
}

std::string provenance_sentence(const Results& results) {
  const Provenance& provenance = results.provenance;
  std::string text = "The sources are UNIDENTIFIED: nothing shows which build they are from.";
  const std::string published = published_clause(provenance);
  if (provenance.status == Provenance::synthetic) {
    text = fmt::format("The sources are SYNTHETIC, not game data{}.",
                       published.empty() ? "" : ", but for " + published);
  } else if (provenance.status == Provenance::identified) {
    std::vector<std::string> names;
    if (provenance.executable && provenance.executable->build) {
      names.push_back(
          fmt::format("build {}, by the executable's hash", *provenance.executable->build));
    }
    for (const auto& [edition, count] : provenance.editions) {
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
  if (provenance.golden) {
    text += provenance.golden->matches ? " They match the golden set's lock."
                                       : " They DO NOT match the golden set's lock.";
  }
  return text;
}

std::vector<std::string> summary_sentences(const Report& report) {
  const Results& results = report.results;
  return {provenance_sentence(results),
          rebuilt_sentence(results, "Round trip", &Rebuilds::round_trip),
          rebuilt_sentence(results, "Read-back from JSON Lines", &Rebuilds::read_back),
          coverage_sentence(results),
          probes_sentence(results.probes),
          facts_sentence(results.facts),
          "Nothing was tried in the game."};
}

std::string method_paragraph(const Report& report) {
  const About& about = report.about;
  return fmt::format(
      "Review {}{}, {}: {} (tor {}, commit {}) {}.{} {}{}", escape_markdown(about.review),
      about.reviewer ? " by " + escape_markdown(*about.reviewer) : "", about.date,
      markdown_code(about.command), about.version, about.commit,
      report.verdict() == "PASSED" ? "passed" : report.verdict(),
      escape_markdown(reasons_sentence(report)),
      escape_markdown(join(summary_sentences(report), " ")), particulars(report.results));
}

std::string markdown_code(std::string_view text) {
  // Inside a span nothing can be escaped, so awkward text goes outside one.
  const std::string shown = printable(text);
  const bool plain = !shown.empty() && shown.find_first_of("`|<") == std::string::npos;
  return plain ? '`' + shown + '`' : escape_markdown(text);
}

}  // namespace tor::report
