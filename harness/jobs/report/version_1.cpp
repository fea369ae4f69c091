#include "harness/jobs/report/version_1.hpp"

#include <algorithm>
#include <utility>

#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/jobs/report/warnings.hpp"

namespace tor::report {
namespace {

/// `object`, with each of the `defaults` that it lacks.
Json with_defaults(const Json& object, const Json::Object& defaults) {
  Json whole = Json::Object(object.object());
  for (const auto& [key, value] : defaults) {
    if (whole.find(key) == nullptr) whole.set(key, value);
  }
  return whole;
}

/// Adds the keys that the first reports lack, and makes a list of the sources.
Json with_all_keys(const Json& results) {
  const auto with_reused = [](const Json& owner) {
    return with_defaults(owner["bytes"], {{"reused", 0}});
  };
  Json::Object formats = results["formats"].object();
  for (auto& [name, format] : formats) {
    format = with_defaults(format, {{"no_typed_byte", 0}}).set("bytes", with_reused(format));
  }
  Json::Array sources;
  for (const auto& [name, source] : results["sources"].object())
    sources.push_back(with_defaults(source, {{"name", name}}));
  return with_defaults(results, {{"not_decoded", 0}, {"carried", Json::Array()}})
      .set("sources", std::move(sources))
      .set("formats", std::move(formats))
      .set("bytes", with_reused(results))
      .set("provenance", with_defaults(results["provenance"], {{"published", Json::Object()}}));
}

/// The first reports have the hashes of every page's tables, and not just of those that they met.
void drop_tables_not_met(Results& results) {
  PageSet met;
  for (const auto& [name, format] : results.formats) met.insert(name);
  for (const auto& [table, claims] : results.claims) met.emplace(page_of(table));
  NamedList<std::string> tables;
  for (const auto& [id, hash] : results.tables) {
    if (met.contains(page_of(id))) tables.add(id, hash);
  }
  results.tables_sha256 = hash_of_all(tables);
  results.tables = std::move(tables);
}

/// An entry that needed --tolerant left only a remark.
std::vector<std::string> entries_read_by_offsets(const Results& results) {
  constexpr std::string_view remark = ": not in stock layout; read by its offsets";
  std::vector<std::string> entries;
  for (const std::string& text : results.remarks) {
    if (results.options.settings.contains("tolerant") && text.ends_with(remark))
      entries.push_back(text.substr(0, text.size() - remark.size()));
  }
  return entries;
}

}  // namespace

StoredReport read_version_1(const Json& statement) {
  const Json& extension = extension_of(statement);
  // The first reports have one hash for all of the code, and no seal on the rest of the report.
  const bool is_first = extension.find("code") == nullptr;
  Json about = with_defaults(
      extension["about"], {{"verify_command", ""}, {"headline", ""}, {"warnings", Json::Array()}});
  if (const Json* since = about.find("since"))
    about.set("since", with_defaults(*since, {{"words", Json::Array()}}));
  const Json stored_results = results_in(extension);
  Report report{read_about(about), extension["codec_sha256"].string(),
                read_results(with_all_keys(stored_results))};
  if (!is_first) read_additions(extension, report);

  // Only the lock could warn. The first reports listed what was not tried there too.
  Report::Tests tests = report.tests();
  std::erase_if(tests.warned, [](const std::string& name) { return name != lock_test; });
  std::string_view verdict = tests.verdict();
  Json sealed = sealed_results(1, report, extension["about"], stored_results);
  if (is_first) {
    tests.warned.insert(tests.warned.begin(), tests.untried.begin(), tests.untried.end());
    verdict = tests.failed.empty() ? "PASSED" : "FAILED";
  } else {
    seal_the_rest(report, sealed);
  }
  StoredReport stored{
      .edits = changes(statement, statement_around(std::move(sealed), report, tests, verdict)),
      .unmatched_keys = {"absent_entries", "stray_entries", "stray_copies", "needed_tolerant",
                         "pages_passed_over", "tiny_sources", "values", "occurrences", "read_by"}};

  Results& results = report.results;
  results.needed_tolerant = entries_read_by_offsets(results);
  for (std::string& remark : results.remarks) {
    if (!report.about.include_content) remark = without_values(std::move(remark));
  }
  if (is_first) {
    drop_tables_not_met(results);
    report.code.add("codec", report.codec_sha256);
    stored.unmatched_keys.insert({"row", "only_carried", "refuses_others"});
  }
  stored.results = json_of(results);
  stored.report = std::move(report);
  return stored;
}

}  // namespace tor::report
