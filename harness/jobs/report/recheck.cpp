#include "codec/base/text.hpp"
#include "harness/jobs/report/comparison.hpp"
#include "harness/jobs/report/forms.hpp"
#include "harness/jobs/report/inputs.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/build_info.hpp"

namespace tor::report {
namespace {

constexpr std::string_view stale = "stale";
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

void require_unedited(const StoredReport& stored, const fs::path& file, Outcome& outcome) {
  const std::size_t first = outcome.problems.size();
  add_changes(stored.edits, edited, "its other fields give", outcome);
  for (Problem& problem : std::span(outcome.problems).subspan(first))
    problem.file = path_text(file);
  if (stored.edits.empty()) check_forms(stored, file, outcome);
}

/// What can be told from the files alone: that it passed, and that its parts and forms agree.
void require_sound(const StoredReport& stored, const fs::path& file, Outcome& outcome) {
  require_unedited(stored, file, outcome);
  if (!stored.report.passed()) {
    outcome.problems.push_back(
        {"", failing, "it is a failed report: " + join(stored.report.tests().failed, "; ")});
  }
}

/// An early report has the hashes of every page's tables, of which only these bear on it.
NamedList<std::string> recorded_tables(const Report& report, const PageSet& pages) {
  NamedList<std::string> tables;
  for (const auto& [id, hash] : report.results.tables) {
    if (!report.is_early() || pages.contains(page_of(id))) tables.add(id, hash);
  }
  return tables;
}

/// Adds a problem if the report rests on tables from --docs that this run lacks, which would
/// otherwise show as a long list of differences.
bool require_docs(const Registry& registry, const Report& report, std::string_view kind,
                  Outcome& outcome) {
  const PageSet pages = pages_met(registry, report.results);
  const NamedList<std::string> then = recorded_tables(report, pages);
  const NamedList<std::string> now = table_hashes(registry.spec(), pages);
  PageSet given;
  for (const PageTable& table : registry.spec().tables()) {
    if (table.outside) given.insert(table.page);
  }
  PageSet lacking;
  for (const std::string& id : report.about.outside_tables) {
    const std::string* was = then.find(id);
    const std::string* is = now.find(id);
    if (was != nullptr && (is == nullptr || *is != *was) && !given.contains(page_of(id))) {
      lacking.emplace(page_of(id));
    }
  }
  if (lacking.empty()) return true;
  outcome.problems.push_back(
      {"", kind,
       fmt::format("the report was made with --docs for {}, and this run was not; give the same "
                   "pages as in: {}",
                   join({lacking.begin(), lacking.end()}, ", "), report.about.command)});
  return false;
}

/// Leaves out of both what an early report could not have recorded in the same way.
void align_with_early(const Report& report, const PageSet& pages, Json& recorded, Results& run) {
  const NamedList<std::string> tables = recorded_tables(report, pages);
  recorded.set("tables", json_of(tables)).set("tables_sha256", hash_of_all(tables));
  NamedList<NamedList<ClaimResult>> all;
  for (const auto& [table, claims] : run.claims) {
    NamedList<ClaimResult>& bare = all.add(table, {});
    for (const auto& [name, claim] : claims) {
      bare.add(name, {claim.confidence, claim.occurrences, claim.values, claim.build,
                      claim.same_build, claim.open, claim.reason});
    }
  }
  run.claims = std::move(all);
}

void require_same_maps(const Report& stored, const Examination& run, Outcome& outcome) {
  if (stored.is_early() || !outcome.ok()) return;
  const std::vector<Change> found =
      changes(json_of(stored.byte_maps), Json::parse(json_of(run.byte_maps).dump()));
  if (found.empty()) return;
  const std::string text = "the byte maps are not those of this run, as at " + found[0].place();
  if (stored.forms.program_sha256 == build_info.program_sha256) {
    outcome.problems.push_back({"", verdict::different, text});
  } else {
    outcome.body.push_back("note: " + text + "; another program drew them");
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
void adopt_origin(const Provenance& recorded, const Corpus& corpus, ExaminationOptions& options,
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
  if (!stored.is_early()) {
    note("code hash", stored.codec_sha256, hash_of_all(code_hashes(stored.results)));
  }
  if (outcome.ok() && !same_prose) outcome.body.emplace_back("note: the pages' prose has changed");
}

void conclude(const Report& report, const fs::path& file, std::string_view holds,
              std::string_view fails, Outcome& outcome) {
  if (outcome.ok()) outcome.summary = summary_sentences(report);
  outcome.summary.push_back(fmt::format("{} {}", path_text(file), outcome.ok() ? holds : fails));
  outcome.json.set("report", file.generic_string())
      .set("result", report.verdict())
      .set("provenance", json_of(report.results.provenance))
      .set("remarks", outcome.body);
}

}  // namespace

Outcome verify_report(const Workspace& workspace, const Inputs& inputs, const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Results& recorded = stored.report.results;
  if (Outcome lacking;
      !require_docs(*workspace.registry, stored.report, verdict::different, lacking)) {
    conclude(stored.report, file, "", "was not run again", lacking);
    return lacking;
  }
  Workspace rerun = workspace;
  rerun.decoding = with_recorded_options(workspace.decoding, options_json(recorded.options));
  const Corpus corpus = scan_sources(rerun, inputs);
  ExaminationOptions options = examination_options(inputs);
  options.expected.assign(recorded.expected.begin(), recorded.expected.end());
  options.include_content = stored.report.about.include_content;
  options.recompress = !recorded.zlib_sample;
  std::vector<std::string> notes;
  adopt_origin(recorded.provenance, corpus, options, notes);

  Examination run = examine(rerun, corpus, std::move(options));
  Outcome outcome = std::move(run.outcome);
  outcome.body = std::move(notes);
  Json then = Json::Object(stored.results.object());
  if (stored.report.is_early()) {
    align_with_early(stored.report, pages_met(*workspace.registry, recorded), then, run.results);
  }
  const Json now = json_of(run.results);
  add_changes(changes(comparable(then), comparable(now)), verdict::different, "this run", outcome);
  require_same_maps(stored.report, run, outcome);
  require_sound(stored, file, outcome);
  require_expected(stored.report, inputs.expected, outcome);
  note_circumstances(stored.report, changes(then, now).empty(), outcome);
  conclude(stored.report, file, "holds: this run gave the same results", "does not hold", outcome);
  return outcome;
}

Outcome check_report(const Workspace& workspace, const Expectations& expected,
                     const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Report& report = stored.report;
  const Registry& registry = *workspace.registry;
  Outcome outcome;
  const bool has_docs = require_docs(registry, report, stale, outcome);
  if (has_docs) {
    const auto basis = [](const NamedList<std::string>& code,
                          const NamedList<std::string>& tables) {
      return Json::Object{{"code", json_of(code)}, {"tables", json_of(tables)}};
    };
    if (report.is_early()) {
      outcome.problems.push_back(
          {"", stale, "an earlier program made it, and kept no hash of the code that judged it"});
    }
    const PageSet pages = pages_met(registry, report.results);
    add_changes(changes(basis(report.code, recorded_tables(report, pages)),
                        basis(report.is_early() ? report.code : code_hashes(report.results),
                              table_hashes(registry.spec(), pages))),
                stale, "this program", outcome);
  }
  require_sound(stored, file, outcome);
  require_expected(report, expected, outcome);
  conclude(
      report, file, "is a passing report, made with this codec and these tables",
      has_docs
          ? "does not vouch for this program; someone who has the files must make a fresh report"
          : "was not compared with this program",
      outcome);
  return outcome;
}

Outcome compare_reports(const fs::path& earlier, const fs::path& later) {
  const StoredReport before = read_report(earlier);
  const StoredReport after = read_report(later);
  const auto title = [](const About& about) { return about.review + " of " + about.date; };
  Outcome outcome;
  require_unedited(before, earlier, outcome);
  require_unedited(after, later, outcome);
  outcome.json.set("remarks", outcome.body);
  Json::Array items;
  for (const Difference& difference : differences(before.report, after.report)) {
    outcome.body.push_back(difference.text());
    items.emplace_back(Json::Object{{"what", difference.what}, {"names", difference.names}});
  }
  outcome.summary.push_back(fmt::format(
      "From {} to {}: {}", title(before.report.about), title(after.report.about),
      items.empty() ? "no source, table or result changed" : counted(items.size(), "change")));
  outcome.json.set("changes", std::move(items));
  return outcome;
}

}  // namespace tor::report
