#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/document.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/jobs/report/verdict.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

/// The round trips of these formats together.
RebuildCounts trips_of(const Results& results, const std::vector<std::string>& formats) {
  RebuildCounts sum;
  for (const std::string& name : formats) {
    const FormatResult* format = results.formats.find(name);
    if (format == nullptr) continue;
    sum.total += format->round_trip.total;
    sum.identical += format->round_trip.identical;
  }
  return sum;
}

/// What one page can say of one run.
class Citation {
 public:
  Citation(const Report& report, std::string page) : report_(report), page_(std::move(page)) {
    std::set<std::string> readers;
    for (const auto& [table, claims] : report.results.claims) {
      if (page_of(table) != page_) continue;
      for (const auto& [name, claim] : claims) {
        readers.insert(claim.read_by.begin(), claim.read_by.end());
      }
    }
    readers.erase(page_);
    if (report.results.formats.find(page_) != nullptr) formats_.push_back(page_);
    formats_.insert(formats_.end(), readers.begin(), readers.end());
  }

  /// False for a page that a format could have read, but of which the run saw no row.
  bool was_used() const { return !formats_.empty(); }

  Paste head(const std::string& json_sha256) const {
    const About& about = report_.about;
    const auto row = [](std::string_view name, const std::string& text) {
      return fmt::format("| {} | {} |", name, text);
    };
    return {
        page_ + ".md",
        {row("Based on", escape_markdown(fmt::format("Review {}: {}. {}", about.review, entries(),
                                                     provenance_sentence(report_.results)))),
         row("Checked", escape_markdown(fmt::format("{}{}, with tor {}. The report is ", about.date,
                                                    about.reviewer ? ", by " + *about.reviewer : "",
                                                    about.version)) +
                            fmt::format("{}, SHA-256 `{}`.",
                                        markdown_code(report_.stem() + ".json"), json_sha256)),
         row("Method", escape_markdown(method()))}};
  }

  Grid source_cells() const {
    Grid grid{.columns = {"Row", "Source"}, .title = "Source cells of " + page_};
    const Results& results = report_.results;
    const std::string_view caveat =
        results.provenance.status == Provenance::synthetic ? ", on synthetic files" : "";
    for (const auto& [table, claims] : results.claims) {
      if (page_of(table) != page_) continue;
      for (const auto& [name, claim] : claims) {
        const std::uint64_t occurrences = claim.occurrences.value_or(0);
        if (occurrences == 0 || claim.only_carried) continue;
        grid.rows.push_back(
            {fmt::format("{}: {}", table.substr(std::min(table.size(), page_.size() + 2)), name),
             fmt::format("The round trip ({}; {}: {}){}",
                         identical_of(trips_of(results, claim.read_by.empty()
                                                            ? std::vector<std::string>{page_}
                                                            : claim.read_by)),
                         report_.about.review,
                         claim.refuses_others ? "the decode refuses other bytes"
                                              : "read " + counted(occurrences, "time"),
                         caveat)});
      }
    }
    for (const auto& [sentence, fact] : results.facts) {
      if (fact.page != page_ || fact.result != FactResult::holds) continue;
      grid.rows.push_back({"Fact: " + sentence,
                           fmt::format("SQL ({}: no counter-example in {}){}", report_.about.review,
                                       counted(fact.rows, "row"), caveat)});
    }
    grid.caption = counted(grid.rows.size(), "row");
    return grid;
  }

 private:
  std::string entries() const {
    std::vector<std::string> parts;
    parts.reserve(formats_.size());
    for (const std::string& name : formats_) {
      parts.push_back(
          counted(trips_of(report_.results, {name}).total, name + " entry", name + " entries"));
    }
    return join(parts, " and ");
  }

  std::string method() const {
    const Results& results = report_.results;
    std::vector<std::string> trips;
    std::uint64_t carried = 0;
    for (const std::string& name : formats_) {
      trips.push_back(identical_of(trips_of(results, {name})) + ' ' + name);
      if (const FormatResult* format = results.formats.find(name)) carried += format->bytes.carried;
    }
    std::string text = fmt::format(
        "Review {}{} decoded {} entries and rebuilt them byte for byte", report_.about.review,
        report_.verdict() == "PASSED" ? "" : fmt::format(", which {},", report_.verdict()),
        join(trips, " and "));
    if (carried > 0) text += fmt::format(" ({} only copied)", counted(carried, "byte"));
    NamedList<RuleProbes> own;
    for (const auto& [rule, probe] : results.probes) {
      if (probe.format == page_) own.add(rule, probe);
    }
    if (const ProbeCounts rules(own); rules.damaged > 0) {
      text += fmt::format("; {}/{} probed rules refused their own damage", rules.held,
                          rules.held + rules.failed);
    }
    std::size_t held = 0;
    std::size_t tested = 0;
    for (const auto& [sentence, fact] : results.facts) {
      if (fact.page != page_ || fact.result == FactResult::not_tested) continue;
      ++tested;
      if (fact.result == FactResult::holds) ++held;
    }
    if (tested > 0) text += fmt::format("; {}/{} facts held in SQL", held, tested);
    return text + '.' + reasons_sentence(report_) + " Nothing was tried in the game.";
  }

  const Report& report_;
  std::string page_;
  std::vector<std::string> formats_;  ///< Those that read its rows, its own first.
};

}  // namespace

Section citations_section(const Report& report, const std::string& json_sha256) {
  std::vector<std::string> pages;
  const auto add = [&](std::string_view page) {
    if (!page.empty() && std::ranges::count(pages, page) == 0) pages.emplace_back(page);
  };
  add(lead_format(report.results));
  for (const auto& [name, format] : report.results.formats) add(name);
  for (const auto& [table, claims] : report.results.claims) add(page_of(table));

  const bool passed = !report.failed();
  Section section{
      "For the pages",
      {Paragraph{passed
                     ? "Rows for the table at the top of each page, then a Source cell for each "
                       "row that the run bore on. They speak of layout, and of no name or meaning."
                     : "Rows for the table at the top of each page. A failed run is no source "
                       "for any other row."}}};
  for (const std::string& page : pages) {
    const Citation citation(report, page);
    if (!citation.was_used()) continue;
    section.blocks.emplace_back(citation.head(json_sha256));
    if (passed) section.blocks.emplace_back(citation.source_cells());
  }
  return section;
}

}  // namespace tor::report
