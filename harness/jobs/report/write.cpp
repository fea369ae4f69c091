#include "codec/base/text.hpp"
#include "harness/jobs/report/comparison.hpp"
#include "harness/jobs/report/forms.hpp"
#include "harness/jobs/report/index.hpp"
#include "harness/jobs/report/inputs.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/jobs/report/verdict.hpp"
#include "harness/jobs/report/warnings.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/support/build_info.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"

namespace tor::report {
namespace {

constexpr std::array suffixes{".md", ".html", ".json"};

void require_plain_review(const std::string& review) {
  constexpr std::size_t longest = 100;
  const bool plain = std::ranges::all_of(review, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  });
  if (plain && !review.empty() && review.size() <= longest) return;
  throw Failure(
      "--review: expected up to {} letters, digits, dots, dashes and underscores, "
      "found \"{}\"",
      longest, review);
}

void require_free(const fs::path& target, const Corpus& corpus, const Inputs& inputs, bool force) {
  if (!exists(link_status(target))) return;
  const bool is_input = (inputs.executable && is_same_file(*inputs.executable, target)) ||
                        std::ranges::any_of(corpus.sources, [&](const Source& source) {
                          return is_same_file(source.path, target);
                        });
  if (is_input) throw Failure("{} is a source, which must not be overwritten", path_text(target));
  if (!force) throw Failure("{} exists; --force overwrites it", path_text(target));
}

/// Whether it can hold a value that the earlier report shows and one for posting would withhold.
bool may_quote_earlier(const Change& change) {
  const std::string& key = change.path.front();
  return key == "remarks" ||
         (key == "claims" && (change.after == "absent" || change.after == "null" ||
                              std::ranges::count(change.path, "values") > 0));
}

Since changes_since(const StoredReport& stored, const Report& now) {
  const Report& earlier = stored.report;
  Since since{earlier.about.review, earlier.about.date};
  for (const Difference& difference : differences(earlier, now)) {
    since.words.push_back(difference.text());
  }
  const auto add = [&](const std::string& what, const std::string& was, const std::string& is) {
    if (was != is) since.changes.push_back({what, was, is});
  };
  add("verdict", lower(earlier.verdict()), lower(now.verdict()));
  add("codec sources", earlier.codec_sha256, now.codec_sha256);
  for (const Change& change : stored.changes_to(now.results)) {
    if (!now.about.include_content && may_quote_earlier(change)) continue;
    add(change.place(), change.before, change.after);
  }
  return since;
}

About about_run(const Workspace& workspace, const WriteOptions& options, const std::string& date,
                const Results& results) {
  const PageSet pages = pages_met(*workspace.registry, results);
  std::vector<std::string> outside;
  for (const PageTable& table : workspace.registry->spec().tables()) {
    if (table.outside && pages.contains(table.page)) outside.push_back(table_id(table));
  }
  return {.review = options.review,
          .reviewer = options.reviewer.empty() ? std::nullopt : std::optional(options.reviewer),
          .date = date,
          .version = std::string(build_info.version),
          .commit = std::string(build_info.commit),
          .command = public_command(options.command),
          .outside_tables = outside,
          .include_content = options.include_content};
}

}  // namespace

Outcome write_report(const Workspace& workspace, const Inputs& inputs,
                     const WriteOptions& options) {
  require_plain_review(options.review);
  const std::string date = report_date();
  const std::string stem = date + '-' + options.review;
  std::optional<StoredReport> earlier;
  if (options.since) earlier = read_report(*options.since);
  Outcome guarded;
  if (earlier && !earlier->edits.empty()) {
    guarded.guards.push_back(edited_guard.raise(
        "", path_text(*options.since) + " was edited, so the changes since it may be wrong"));
    if (!workspace.allowed.lifts(edited_guard.rule)) return guarded;
  }
  StagedFolder staged(options.out);
  const Corpus corpus = scan_sources(workspace, inputs);
  for (const char* suffix : suffixes) {
    require_free(options.out / (stem + suffix), corpus, inputs, options.force);
  }
  ExaminationOptions wanted = examination_options(inputs);
  wanted.include_content = options.include_content;
  wanted.recompress = options.recompress;

  Examination run = examine(workspace, corpus, std::move(wanted));
  Report report{.about = about_run(workspace, options, date, run.results),
                .results = std::move(run.results),
                .byte_maps = std::move(run.byte_maps)};
  report.about.private_folder = private_folder_in_names(workspace, inputs, corpus);
  report.code = code_hashes(report.results);
  report.codec_sha256 = hash_of_all(report.code);
  report.about.verify_command = verify_command(options.command, options.out / (stem + ".json"));
  if (earlier) report.about.since = changes_since(*earlier, report);

  Outcome outcome = std::move(run.outcome);
  outcome.guards = std::move(guarded.guards);
  append(outcome.warnings, options.warnings);
  Index index(options.out, report.about, outcome.warnings);
  for (const std::string& warning : all_warnings(workspace, outcome)) {
    report.about.warnings.push_back(with_public_paths(
        options.include_content ? warning : without_values(warning), options.command));
  }
  // Not recorded, so that the same command gives the same bytes again.
  if (index.replaces() && options.review != unnumbered)
    outcome.warnings.push_back(reuse_warning(options.review, options.out / (stem + ".json")));
  const Forms forms = finish_forms(report);
  staged.write(stem + ".md", as_bytes(forms.markdown));
  staged.write(stem + ".html", as_bytes(forms.html));
  staged.write(stem + ".json", as_bytes(forms.json));
  std::move(index).write(report, staged);
  staged.commit();

  if (outcome.ok() && report.failed()) {
    outcome.problems.push_back({"", verdict::different, "failed: " + join(reasons(report), "; ")});
  }
  outcome.summary = summary_sentences(report);
  if (const std::string posting = posting_sentence(report); !posting.empty())
    outcome.summary.push_back(posting);
  outcome.summary.push_back(counts_sentences(report.results));
  std::vector<std::string> written;
  written.reserve(suffixes.size());
  for (const char* suffix : suffixes) written.push_back(path_text(options.out / (stem + suffix)));
  const std::string why = reasons_sentence(report);
  outcome.summary.push_back(fmt::format("{}: wrote {}, .html and .json{}", report.verdict(),
                                        written.front(), why.empty() ? "" : '.' + why));
  outcome.json.set("result", report.verdict())
      .set("headline", report.about.headline)
      .set("reasons", reasons(report))
      .set("provenance", json_of(report.results.provenance))
      .set("method", report.about.method)
      .set("written", written);
  return outcome;
}

}  // namespace tor::report
