#include "codec/base/text.hpp"
#include "harness/jobs/report/comparison.hpp"
#include "harness/jobs/report/forms.hpp"
#include "harness/jobs/report/inputs.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/jobs/report/verdict.hpp"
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

/// Call it last: to lift the guard helps only if nothing else is wrong.
void require_passed(const Report& report, Outcome& outcome) {
  const std::string why = join(reasons(report), "; ");
  if (report.failed()) {
    outcome.problems.push_back({"", failing, "it is a failed report: " + why});
  } else if (!why.empty() && !outcome.ok()) {
    outcome.body.push_back("note: it is a WARNED report: " + why);
  } else if (!why.empty()) {
    outcome.guards.push_back(warned_guard.raise("", "it is a WARNED report: " + why));
  }
}

/// Adds a problem if the report rests on tables from --docs that this run lacks, which would
/// otherwise show as a long list of differences.
bool require_docs(const Registry& registry, const Report& report, std::string_view kind,
                  Outcome& outcome) {
  const PageSet pages = pages_met(registry, report.results);
  const NamedList<std::string>& then = report.results.tables;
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

void require_same_maps(const Report& stored, const Examination& run, Outcome& outcome) {
  if (!outcome.ok()) return;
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
    const FilesResult& files = report.results.files;
    std::uint64_t found = name == "files" ? files.round_trip.total - files.stray_copies : 0;
    if (const FormatResult* format = report.results.formats.find(name)) {
      found = count_towards(count, format->round_trip.total - format->stray_entries,
                            format->expected_entries, format->expected_entries_present);
    }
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
  note("code hash", stored.codec_sha256, hash_of_all(code_hashes(stored.results)));
  if (outcome.ok() && !same_prose) outcome.body.emplace_back("note: the pages' prose has changed");
}

void conclude(const Workspace& workspace, const Report& report, const fs::path& file,
              std::string_view holds, std::string_view fails, Outcome& outcome) {
  const bool warned = !outcome.guards.empty();
  const bool ok = outcome.ok() && (!warned || workspace.allowed.lifts(warned_guard.rule));
  if (ok) {
    outcome.summary = summary_sentences(report);
    outcome.summary.push_back(headline(report));
  }
  outcome.summary.push_back(fmt::format("{} {}", path_text(file),
                                        ok             ? holds
                                        : outcome.ok() ? "is WARNED, which is not a pass"
                                                       : fails));
  outcome.json.set("report", file.generic_string())
      .set("result", report.verdict())
      .set("headline", headline(report))
      .set("reasons", reasons(report))
      .set("provenance", json_of(report.results.provenance))
      .set("remarks", outcome.body);
}

}  // namespace

Outcome verify_report(const Workspace& workspace, const Inputs& inputs, const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Results& recorded = stored.report.results;
  require_read_as(workspace.decoding, recorded.options.read_as(), "the report", "each file");
  if (Outcome lacking;
      !require_docs(*workspace.registry, stored.report, verdict::different, lacking)) {
    require_passed(stored.report, lacking);
    conclude(workspace, stored.report, file, "", "was not run again", lacking);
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
  add_changes(stored.changes_to(run.results), verdict::different, "this run", outcome);
  if (!outcome.ok())
    outcome.body.push_back("note: the report was made by " + stored.report.about.command);
  require_same_maps(stored.report, run, outcome);
  require_unedited(stored, file, outcome);
  const Json now = json_of(run.results);
  const bool same_prose = changes(stored.results, now).size() ==
                          changes(comparable(stored.results), comparable(now)).size();
  // The run can know of a shortfall that the report's program did not record.
  const Report judged =
      outcome.ok() ? Report{.about = stored.report.about, .results = std::move(run.results)}
                   : stored.report;
  require_expected(judged, inputs.expected, outcome);
  require_passed(judged, outcome);
  note_circumstances(stored.report, same_prose, outcome);
  conclude(workspace, judged, file, "holds: this run gave the same results", "does not hold",
           outcome);
  return outcome;
}

Outcome check_report(const Workspace& workspace, const Expectations& expected,
                     const fs::path& file) {
  const StoredReport stored = read_report(file);
  const Report& report = stored.report;
  require_read_as(workspace.decoding, report.results.options.read_as(), "the report", "each file");
  const Registry& registry = *workspace.registry;
  Outcome outcome;
  const bool has_docs = require_docs(registry, report, stale, outcome);
  if (has_docs) {
    const auto basis = [](const NamedList<std::string>& code,
                          const NamedList<std::string>& tables) {
      return Json::Object{{"code", json_of(code)}, {"tables", json_of(tables)}};
    };
    const PageSet pages = pages_met(registry, report.results);
    add_changes(changes(basis(report.code, report.results.tables),
                        basis(code_hashes(report.results), table_hashes(registry.spec(), pages))),
                stale, "this program", outcome);
  }
  require_unedited(stored, file, outcome);
  require_expected(report, expected, outcome);
  require_passed(report, outcome);
  conclude(
      workspace, report, file,
      outcome.guards.empty() ? "is a passing report, made with this codec and these tables"
                             : "is a WARNED report, made with this codec and these tables",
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
