#include "codec/base/text.hpp"
#include "harness/jobs/report/changes.hpp"
#include "harness/jobs/report/inputs.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/build_info.hpp"

namespace tor::report {
namespace {

constexpr std::string_view stale = "stale";
constexpr std::string_view edited = "edited";
constexpr std::string_view failing = "failing";

void add_changes(const std::vector<Change>& found, std::string_view kind, std::string_view other,
                 Outcome& outcome) {
  constexpr std::size_t most_listed = 100;
  for (const Change& change : std::span(found).first(std::min(found.size(), most_listed))) {
    outcome.problems.push_back({"", kind,
                                fmt::format("{}: the report has {}, and {} {}", change.place(),
                                            change.before, other, change.after)});
  }
  if (found.size() > most_listed) {
    outcome.problems.push_back({"", kind, fmt::format("and {} more", found.size() - most_listed)});
  }
}

/// What can be told from the file alone: that it passed, and that its parts agree.
void require_sound(const StoredReport& stored, Outcome& outcome) {
  add_changes(changes(stored.statement, stored.unedited), edited, "its results give", outcome);
  if (!stored.report.passed()) {
    outcome.problems.push_back(
        {"", failing, "it is a failed report: " + join(stored.report.tests().failed, "; ")});
  }
}

void require_expected(const Report& report, const Expectations& expected, Outcome& outcome) {
  for (const auto& [name, count] : expected) {
    const Rebuilds* counts = &report.results.files;
    if (name != "files") counts = report.results.formats.find(name);
    const std::uint64_t found = counts != nullptr ? counts->round_trip.total : 0;
    if (found == count) continue;
    outcome.problems.push_back(
        {"", verdict::unexpected_count,
         fmt::format("expected the report to cover {}={}, found {}", name, count, found)});
  }
}

/// Takes the report's word for what this run was not given, and says so.
void adopt_origin(const Provenance& recorded, const Corpus& corpus, SurveyOptions& options,
                  std::vector<std::string>& notes) {
  Origin& origin = options.origin;
  if (!recorded.executable) {
    if (!std::exchange(origin.executable_sha256, {}).empty()) {
      notes.emplace_back("note: the report names no executable, so --executable was not compared");
    }
  } else if (origin.executable_sha256.empty()) {
    origin.executable_sha256 = recorded.executable->sha256;
    notes.emplace_back("note: the executable's hash was not checked again; --executable does that");
  }
  if (!recorded.golden) {
    if (std::exchange(options.lock, {})) {
      notes.emplace_back("note: the report names no golden set, so --golden was not compared");
    }
  } else if (!options.lock) {
    origin.golden = recorded.golden;
    notes.emplace_back("note: the golden lock was not checked again; --golden does that");
  }
  // The same bytes are no less synthetic for having been copied away from their marker.
  origin.synthetic = recorded.status == Provenance::synthetic;
  if (origin.synthetic && !has_synthetic_source(corpus.sources)) {
    notes.emplace_back("note: the report calls the sources synthetic; no SYNTHETIC.md is here");
  }
}

void note_circumstances(const Report& stored, bool same_prose, Outcome& outcome) {
  const auto note = [&](std::string_view what, const std::string& then, std::string_view now) {
    if (then == now) return;
    outcome.body.push_back(
        fmt::format("note: the report's {} is {}, and this run's {}", what, then, now));
  };
  note("date", stored.about.date, report_date());
  note("version", stored.about.version, build_info.version);
  note("commit", stored.about.commit, build_info.commit);
  note("codec hash", stored.codec_sha256, build_info.codec_sha256);
  if (!outcome.ok()) return;
  if (!same_prose) outcome.body.emplace_back("note: the pages' prose has changed");
  if (stored.about.method != method_paragraph(stored)) {
    outcome.body.push_back("note: the Method paragraph is not the one that its results give: " +
                           method_paragraph(stored));
  }
}

void conclude(const Report& report, const fs::path& file, std::string_view holds,
              std::string_view fails, Outcome& outcome) {
  if (outcome.ok()) outcome.summary = summary_sentences(report);
  outcome.summary.push_back(fmt::format("{} {}", file.string(), outcome.ok() ? holds : fails));
  outcome.json.set("report", file.generic_string())
      .set("provenance", json_of(report.results.provenance))
      .set("remarks", outcome.body);
}

}  // namespace

Outcome verify_report(const Workspace& workspace, const Inputs& inputs, const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Results& recorded = stored.report.results;
  Workspace rerun = workspace;
  rerun.decoding = with_recorded_options(workspace.decoding, options_json(recorded.options));
  const Corpus corpus = scan_sources(rerun, inputs);
  SurveyOptions options = survey_options(inputs);
  options.expected.assign(recorded.expected.begin(), recorded.expected.end());
  std::vector<std::string> notes;
  adopt_origin(recorded.provenance, corpus, options, notes);

  Survey run = survey(rerun, corpus, std::move(options));
  Outcome outcome = std::move(run.outcome);
  outcome.body = std::move(notes);
  const Json results = json_of(run.results);
  add_changes(changes(comparable(stored.results), comparable(results)), verdict::different,
              "this run", outcome);
  require_sound(stored, outcome);
  require_expected(stored.report, inputs.expected, outcome);
  note_circumstances(stored.report, changes(stored.results, results).empty(), outcome);
  conclude(stored.report, file, "holds: this run gave the same results", "does not hold", outcome);
  return outcome;
}

Outcome check_report(const Workspace& workspace, const Expectations& expected,
                     const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Report& report = stored.report;
  const NamedList<std::string> tables = table_hashes(workspace.registry->spec());
  const auto made_with = [](std::string_view codec, const NamedList<std::string>& hashes,
                            std::string_view all) {
    return Json::Object{{"codec sources", codec}, {"tables", json_of(hashes)}, {"all tables", all}};
  };
  Outcome outcome;
  add_changes(
      changes(made_with(report.codec_sha256, report.results.tables, report.results.tables_sha256),
              made_with(build_info.codec_sha256, tables, hash_of_all(tables))),
      stale, "this program", outcome);
  require_sound(stored, outcome);
  require_expected(report, expected, outcome);
  conclude(report, file, "is a passing report, made with this codec and these tables",
           "does not vouch for this program; someone who has the files must make a fresh report",
           outcome);
  return outcome;
}

}  // namespace tor::report
