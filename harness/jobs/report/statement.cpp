#include "harness/jobs/report/statement.hpp"

#include "harness/jobs/report/model_json.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/os/os.hpp"

namespace tor::report {
namespace {

constexpr std::int64_t report_format_version = 1;
constexpr std::string_view statement_type = "https://in-toto.io/Statement/v1";
constexpr std::string_view predicate_type = "https://in-toto.io/attestation/test-result/v0.1";
constexpr std::string_view extension_key = "tor";

Json resource(std::string_view name, const Json& sha256) {
  return Json::Object{{"name", name}, {"digest", Json::Object{{"sha256", sha256}}}};
}

/// `about` and `results` are the report's own, as they are to be stored.
Json statement_with(const Report& report, const Json& about, const Json& results) {
  const std::string& codec_sha256 = report.codec_sha256;
  Json::Array subjects;
  for (const auto& [name, source] : report.results.sources) {
    if (!source.sha256.empty()) subjects.push_back(resource(name, source.sha256));
  }
  // It shows an edit to --check, which cannot rerun anything. It is no signature.
  const std::string seal = sha256(codec_sha256 + comparable(results).dump());
  Json extension = Json::Object{{"format_version", report_format_version},
                                {"about", about},
                                {"codec_sha256", codec_sha256},
                                {"results_sha256", seal}};
  for (const auto& [key, value] : results.object()) extension.set(key, value);
  const Report::Tests all = report.tests();
  return Json::Object{
      {"_type", statement_type},
      {"subject", std::move(subjects)},
      {"predicateType", predicate_type},
      {"predicate", Json::Object{{"result", all.failed.empty() ? "PASSED" : "FAILED"},
                                 {"configuration",
                                  Json::Array{resource("codec", codec_sha256),
                                              resource("tables", report.results.tables_sha256)}},
                                 {"passedTests", all.passed},
                                 {"warnedTests", all.warned},
                                 {"failedTests", all.failed},
                                 {std::string(extension_key), std::move(extension)}}}};
}

}  // namespace

Json statement_of(const Report& report) {
  return statement_with(report, json_of(report.about), json_of(report.results));
}

StoredReport read_report(const fs::path& path) {
  try {
    Json statement = Json::parse(as_text(read_file(path)));
    if (statement["_type"] != statement_type || statement["predicateType"] != predicate_type) {
      throw Json::Error{"it is not an in-toto Statement v1 of a test result"};
    }
    const Json& extension = statement["predicate"][extension_key];
    extension.require_version(report_format_version);
    Json::Object fields = extension.object();
    std::erase_if(fields, [](const auto& field) {
      return field.first == "format_version" || field.first == "about" ||
             field.first == "codec_sha256" || field.first == "results_sha256";
    });
    Json results = std::move(fields);
    Report report{read_about(extension["about"]), extension["codec_sha256"].string(),
                  read_results(results)};
    Json unedited = statement_with(report, extension["about"], results);
    return {std::move(report), std::move(results), std::move(statement), std::move(unedited)};
  } catch (const Json::Error& error) {
    throw Failure("{}: expected the JSON of a report: {}", error.place_in(path.string()),
                  error.message);
  }
}

bool is_report_file(const fs::path& path) {
  const fs::path suffix = path.extension();
  if (suffix != ".json" && suffix != ".md" && suffix != ".html") return false;
  try {
    os::InputFile file(fs::path(path).replace_extension(".json"));
    Bytes start;
    start.extend(std::min<std::uint64_t>(file.size(), 64));
    file.read(start);
    return as_text(start).find(statement_type) != std::string_view::npos;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace tor::report
