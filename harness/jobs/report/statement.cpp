#include "harness/jobs/report/statement.hpp"

#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/os/os.hpp"

namespace tor::report {
namespace {

constexpr std::string_view statement_type = "https://in-toto.io/Statement/v1";
constexpr std::string_view predicate_type = "https://in-toto.io/attestation/test-result/v0.1";
constexpr std::string_view extension_key = "tor";

Json resource(std::string_view name, const Json& sha256) {
  return Json::Object{{"name", name}, {"digest", Json::Object{{"sha256", sha256}}}};
}

/// Drops the prose of the objects that lie `depth` levels down.
Json without_prose(const Json& json, int depth) {
  if (json.is_array()) {
    Json::Array items;
    for (const Json& item : json.array()) items.push_back(without_prose(item, depth - 1));
    return items;
  }
  if (!json.is_object()) return json;
  Json::Object fields;
  for (const auto& [key, value] : json.object()) {
    if (depth > 0) {
      fields.emplace_back(key, without_prose(value, depth - 1));
    } else if (key != prose_key) {
      fields.emplace_back(key, value);
    }
  }
  return fields;
}

bool all_identical(const Json& counts) {
  return counts["total"].count() > 0 && counts["identical"] == counts["total"] &&
         counts["different"].count() == 0 && counts["refused"].count() == 0;
}

}  // namespace

Json comparable(Json results) {
  for (const auto& [key, depth] : {std::pair{"claims", 2}, {"superseded", 1}, {"problems", 1}}) {
    results.set(key, without_prose(results[key], depth));
  }
  return results;
}

Report::Tests Report::tests() const {
  Tests tests;
  const auto add = [&](bool holds, std::string name) {
    (holds ? tests.passed : tests.failed).push_back(std::move(name));
  };
  const auto add_rebuilds = [&](const std::string& name, const Json& counts) {
    add(all_identical(counts["round_trip"]), "round trip: " + name);
    add(all_identical(counts["read_back"]), "read-back: " + name);
  };
  for (const auto& [name, format] : results["formats"].object()) add_rebuilds(name, format);
  add_rebuilds("files", results["files"]);
  const Json::Object& sources = results["sources"].object();
  const std::size_t rebuilt = std::ranges::count_if(sources, [](const auto& source) {
    return source.second["round_trip"] == "identical" && source.second["read_back"] == "identical";
  });
  if (results["formats"].object().empty() || rebuilt == 0) add(false, "something was verified");
  if (rebuilt + results["files"]["skipped"].count() != sources.size()) add(false, "every source");

  for (const auto& [rule, probe] : results["probes"].object()) {
    if (probe["tried"].count() == 0) {
      tests.warned.push_back("probe: " + rule);
    } else {
      add(probe["refused"] == probe["tried"], "probe: " + rule);
    }
  }
  for (const auto& [sentence, fact] : results["facts"].object()) {
    if (fact["result"] == "not tested") {
      tests.warned.push_back("fact: " + sentence);
    } else {
      add(fact["result"] == "holds" && fact["counter_examples"].count() == 0, "fact: " + sentence);
    }
  }
  if (const Json& golden = results["provenance"]["golden"]; !golden.is_null()) {
    (golden["matches"].boolean() ? tests.passed : tests.warned).emplace_back("golden lock");
  }
  if (!results["problems"].array().empty()) add(false, "no problems");
  return tests;
}

Json Report::statement() const {
  Json::Array subjects;
  for (const auto& [name, source] : results["sources"].object()) {
    if (!source["sha256"].string().empty()) subjects.push_back(resource(name, source["sha256"]));
  }
  // It shows an edit to --check, which cannot rerun anything. It is no signature.
  const std::string seal = sha256(codec_sha256 + comparable(results).dump());
  Json extension = Json::Object{{"format_version", report_format_version},
                                {"about", about},
                                {"codec_sha256", codec_sha256},
                                {"results_sha256", seal}};
  for (const auto& [key, value] : results.object()) extension.set(key, value);
  const Tests all = tests();
  return Json::Object{
      {"_type", statement_type},
      {"subject", std::move(subjects)},
      {"predicateType", predicate_type},
      {"predicate",
       Json::Object{{"result", all.failed.empty() ? "PASSED" : "FAILED"},
                    {"configuration", Json::Array{resource("codec", codec_sha256),
                                                  resource("tables", results["tables_sha256"])}},
                    {"passedTests", all.passed},
                    {"warnedTests", all.warned},
                    {"failedTests", all.failed},
                    {std::string(extension_key), std::move(extension)}}}};
}

StoredReport read_report(const fs::path& path) {
  try {
    Json statement = Json::parse(as_text(read_file(path)));
    if (statement["_type"] != statement_type || statement["predicateType"] != predicate_type) {
      throw Json::Error{"it is not an in-toto Statement v1 of a test result"};
    }
    const Json& extension = statement["predicate"][extension_key];
    extension.require_version(report_format_version);
    Json::Object results = extension.object();
    std::erase_if(results, [](const auto& field) {
      return field.first == "format_version" || field.first == "about" ||
             field.first == "codec_sha256" || field.first == "results_sha256";
    });
    Report report{extension["about"], extension["codec_sha256"].string(), std::move(results)};
    // Whatever is missing is then named here, with the file.
    report.statement();
    return {std::move(report), std::move(statement)};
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
