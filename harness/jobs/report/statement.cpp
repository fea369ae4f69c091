#include "harness/jobs/report/statement.hpp"

#include "harness/jobs/report/model_json.hpp"
#include "harness/jobs/report/version_1.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/os/files.hpp"

namespace tor::report {
namespace {

constexpr std::int64_t report_format_version = 2;
constexpr std::string_view statement_type = "https://in-toto.io/Statement/v1";
constexpr std::string_view predicate_type = "https://in-toto.io/attestation/test-result/v0.1";
constexpr std::string_view extension_key = "tor";

Json resource(std::string_view name, const Json& sha256) {
  return Json::Object{{"name", name}, {"digest", Json::Object{{"sha256", sha256}}}};
}

Json statement_with(const Report& report, const Json& about, const Json& results) {
  Json extension = sealed_results(report_format_version, report, about, results);
  seal_the_rest(report, extension);
  return statement_around(std::move(extension), report, report.tests(), report.verdict());
}

StoredReport read_this_version(const Json& statement) {
  const Json& extension = extension_of(statement);
  Json results = results_in(extension);
  Report report{read_about(extension["about"]), extension["codec_sha256"].string(),
                read_results(results)};
  read_additions(extension, report);
  std::vector<Change> edits =
      changes(statement, statement_with(report, extension["about"], results));
  return {std::move(report), std::move(results), std::move(edits)};
}

constexpr std::array<std::string_view, 9> keys_beside_results{
    "format_version", "about", "codec_sha256", "results_sha256", "untried_tests",
    "code",           "forms", "byte_maps",    "report_sha256"};

/// So that a change is given by the name of its source, and not by a place in the list.
Json with_sources_by_name(Json results) {
  Json::Object sources;
  for (const Json& source : results["sources"].array()) {
    Json::Object fields = source.object();
    std::erase_if(fields, [](const auto& field) { return field.first == "name"; });
    sources.emplace_back(source["name"].string(), std::move(fields));
  }
  results.set("sources", std::move(sources));
  return results;
}

bool begins_with_text(const fs::path& path, std::string_view text) {
  try {
    os::InputFile file(path);
    Bytes start;
    start.extend(std::min<std::uint64_t>(file.size(), 64));
    file.read(start);
    return as_text(start).find(text) != std::string_view::npos;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace

const Json& extension_of(const Json& statement) {
  return statement["predicate"][extension_key];
}

Json results_in(const Json& extension) {
  Json::Object fields = extension.object();
  std::erase_if(fields, [](const auto& field) {
    return std::ranges::count(keys_beside_results, field.first) > 0;
  });
  return fields;
}

Json sealed_results(std::int64_t version, const Report& report, const Json& about,
                    const Json& results) {
  // It shows an edit to --check, which cannot rerun anything. It is no signature.
  const std::string seal = sha256(report.codec_sha256 + comparable(results).dump());
  Json extension = Json::Object{{"format_version", version},
                                {"about", about},
                                {"codec_sha256", report.codec_sha256},
                                {"results_sha256", seal}};
  for (const auto& [key, value] : results.object()) extension.set(key, value);
  return extension;
}

void seal_the_rest(const Report& report, Json& extension) {
  extension.set("untried_tests", report.tests().untried);
  const Json additions = additions_of(report);
  for (const auto& [key, value] : additions.object()) extension.set(key, value);
  extension.set("report_sha256", sha256(extension.dump()));
}

Json statement_around(Json extension, const Report& report, const Report::Tests& tests,
                      std::string_view verdict) {
  Json::Array subjects;
  for (const auto& [name, source] : report.results.sources) {
    if (!source.sha256.empty()) subjects.push_back(resource(name, source.sha256));
  }
  return Json::Object{
      {"_type", statement_type},
      {"subject", std::move(subjects)},
      {"predicateType", predicate_type},
      {"predicate", Json::Object{{"result", verdict},
                                 {"configuration",
                                  Json::Array{resource("codec", report.codec_sha256),
                                              resource("tables", report.results.tables_sha256)}},
                                 {"passedTests", tests.passed},
                                 {"warnedTests", tests.warned},
                                 {"failedTests", tests.failed},
                                 {std::string(extension_key), std::move(extension)}}}};
}

std::vector<Change> StoredReport::changes_to(const Results& run) const {
  std::vector<Change> found = changes(with_sources_by_name(comparable(results)),
                                      with_sources_by_name(comparable(json_of(run))));
  std::erase_if(found, [&](const Change& change) {
    const bool one_sided =
        change.before == "absent" || change.after == "absent" || change.after == "null";
    return one_sided && std::ranges::any_of(change.path, [&](const std::string& key) {
             return unmatched_keys.contains(key);
           });
  });
  return found;
}

std::string statement_text(const Report& report) {
  constexpr int expanded_levels = 5;
  return statement_with(report, json_of(report.about), json_of(report.results))
             .dump(expanded_levels) +
         '\n';
}

StoredReport parse_report(std::string_view text) {
  const Json statement = Json::parse(text);
  if (statement["_type"] != statement_type || statement["predicateType"] != predicate_type) {
    throw Json::Error{"it is not an in-toto Statement v1 of a test result"};
  }
  const Json& extension = extension_of(statement);
  extension.require_version(report_format_version);
  StoredReport stored = extension["format_version"].integer() == 1 ? read_version_1(statement)
                                                                   : read_this_version(statement);
  stored.sha256 = sha256(text);
  return stored;
}

StoredReport read_report(const fs::path& path) {
  try {
    return parse_report(read_with_lf(path));
  } catch (const Json::Error& error) {
    if (path.extension() == ".md" || path.extension() == ".html") {
      throw Failure("{}: expected the JSON of a report; give {}", path_text(path),
                    path_text(fs::path(path).replace_extension(".json")));
    }
    throw Failure("{}: expected the JSON of a report: {}", error.place_in(path_text(path)),
                  error.message);
  }
}

std::string read_with_lf(const fs::path& path) {
  const Bytes bytes = read_file(path);
  const std::string_view whole = as_text(bytes);
  std::string text;
  text.reserve(whole.size());
  for (std::size_t at = 0; at < whole.size(); ++at) {
    if (whole[at] != '\r' || !whole.substr(at).starts_with("\r\n")) text += whole[at];
  }
  return text;
}

bool is_report_file(const fs::path& path) {
  if (path.filename() == index_name && begins_with_text(path, index_mark)) return true;
  fs::path form = path.extension() == ".sig" ? fs::path(path).replace_extension() : path;
  const fs::path suffix = form.extension();
  if (suffix != ".json" && suffix != ".md" && suffix != ".html") return false;
  return begins_with_text(form.replace_extension(".json"), statement_type);
}

}  // namespace tor::report
