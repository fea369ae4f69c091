#include "harness/jobs/report/model_json.hpp"

#include <tuple>

#include "harness/corpus/workspace.hpp"

namespace tor::report {
namespace {

constexpr std::string_view prose_key = "prose";

enum class Presence {
  always,
  if_any,  ///< Left out when it is empty, false or nothing.
};

template <class Owner, class Value>
struct Key {
  constexpr Key(std::string_view text, Value Owner::* field, Presence when = Presence::always)
      : name(text), member(field), presence(when) {}

  std::string_view name;
  Value Owner::* member;
  Presence presence;
};

using enum Presence;

/// The keys of each struct, in order. Writing and reading both follow them.
template <class Struct>
constexpr std::nullptr_t keys_of{};

// clang-format off
template <> constexpr auto keys_of<RebuildCounts> = std::tuple(
    Key("total", &RebuildCounts::total),
    Key("identical", &RebuildCounts::identical),
    Key("different", &RebuildCounts::different),
    Key("refused", &RebuildCounts::refused));
template <> constexpr auto keys_of<ByteCounts> = std::tuple(
    Key("typed", &ByteCounts::typed),
    Key("derived", &ByteCounts::derived),
    Key("carried", &ByteCounts::carried),
    Key("reused", &ByteCounts::reused));
template <> constexpr auto keys_of<SourceResult> = std::tuple(
    Key("size", &SourceResult::size),
    Key("sha256", &SourceResult::sha256),
    Key("round_trip", &SourceResult::round_trip),
    Key("read_back", &SourceResult::read_back));
template <> constexpr auto keys_of<FilesResult> = std::tuple(
    Key("round_trip", &FilesResult::round_trip),
    Key("read_back", &FilesResult::read_back),
    Key("skipped", &FilesResult::skipped),
    Key("stray_copies", &FilesResult::stray_copies, if_any));
template <> constexpr auto keys_of<FormatResult> = std::tuple(
    Key("container", &FormatResult::container),
    Key("round_trip", &FormatResult::round_trip),
    Key("read_back", &FormatResult::read_back),
    Key("bytes", &FormatResult::bytes),
    Key("no_typed_byte", &FormatResult::no_typed_byte),
    Key("bytes_by_confidence", &FormatResult::bytes_by_confidence),
    Key("expected_entries", &FormatResult::expected_entries),
    Key("expected_entries_present", &FormatResult::expected_entries_present),
    Key("absent_entries", &FormatResult::absent_entries, if_any),
    Key("stray_entries", &FormatResult::stray_entries, if_any),
    Key("entries", &FormatResult::entries));
template <> constexpr auto keys_of<StreamCounts> = std::tuple(
    Key("reused", &StreamCounts::reused),
    Key("compressed", &StreamCounts::compressed));
template <> constexpr auto keys_of<ZlibSample> = std::tuple(
    Key("every", &ZlibSample::every),
    Key("tried", &ZlibSample::tried),
    Key("total", &ZlibSample::total));
template <> constexpr auto keys_of<Executable> = std::tuple(
    Key("sha256", &Executable::sha256),
    Key("build", &Executable::build));
template <> constexpr auto keys_of<LockComparison> = std::tuple(
    Key("matches", &LockComparison::matches),
    Key("matching", &LockComparison::matching),
    Key("differing", &LockComparison::differing),
    Key("unlisted", &LockComparison::unlisted),
    Key("missing", &LockComparison::missing));
template <> constexpr auto keys_of<Provenance> = std::tuple(
    Key("status", &Provenance::status),
    Key("executable", &Provenance::executable),
    Key("editions", &Provenance::editions),
    Key("published", &Provenance::published),
    Key("golden", &Provenance::golden));
template <> constexpr auto keys_of<RuleProbes> = std::tuple(
    Key("format", &RuleProbes::format),
    Key("entries", &RuleProbes::entries),
    Key("tried", &RuleProbes::tried),
    Key("refused", &RuleProbes::refused));
template <> constexpr auto keys_of<FactResult> = std::tuple(
    Key("page", &FactResult::page),
    Key("result", &FactResult::result),
    Key("rows", &FactResult::rows),
    Key("counter_examples", &FactResult::counter_examples),
    Key("query", &FactResult::query),
    Key("error", &FactResult::error, if_any));
template <> constexpr auto keys_of<ClaimResult> = std::tuple(
    Key("confidence", &ClaimResult::confidence),
    Key("occurrences", &ClaimResult::occurrences),
    Key("values", &ClaimResult::values, if_any),
    Key("build", &ClaimResult::build, if_any),
    Key("same_build", &ClaimResult::same_build, if_any),
    Key("open", &ClaimResult::open, if_any),
    Key(prose_key, &ClaimResult::reason, if_any),
    Key("row", &ClaimResult::row, if_any),
    Key("read_by", &ClaimResult::read_by, if_any),
    Key("only_carried", &ClaimResult::only_carried, if_any),
    Key("refuses_others", &ClaimResult::refuses_others, if_any));
template <> constexpr auto keys_of<Superseded> = std::tuple(
    Key("page", &Superseded::page),
    Key("old", &Superseded::old),
    Key("replacement", &Superseded::replacement),
    Key(prose_key, &Superseded::reason));
template <> constexpr auto keys_of<InGameGate> = std::tuple(
    Key("page", &InGameGate::page),
    Key("gate", &InGameGate::gate),
    Key("result", &InGameGate::result));
template <> constexpr auto keys_of<ReportedProblem> = std::tuple(
    Key("entry", &ReportedProblem::entry),
    Key("verdict", &ReportedProblem::verdict),
    Key("rule", &ReportedProblem::rule, if_any),
    Key("offset", &ReportedProblem::offset, if_any),
    Key("field", &ReportedProblem::field, if_any),
    Key("message", &ReportedProblem::message),
    Key(prose_key, &ReportedProblem::content, if_any));
template <> constexpr auto keys_of<Results> = std::tuple(
    Key("sources", &Results::sources),
    Key("tables_sha256", &Results::tables_sha256),
    Key("tables", &Results::tables),
    Key("options", &Results::options),
    Key("expected", &Results::expected),
    Key("provenance", &Results::provenance),
    Key("files", &Results::files),
    Key("formats", &Results::formats),
    Key("bytes", &Results::bytes),
    Key("carried_entries", &Results::carried_entries),
    Key("not_decoded", &Results::not_decoded),
    Key("carried", &Results::carried),
    Key("streams", &Results::streams),
    Key("zlib_settings", &Results::zlib_settings),
    Key("zlib_sample", &Results::zlib_sample, if_any),
    Key("layout_notes", &Results::layout_notes),
    Key("remarks", &Results::remarks),
    Key("needed_tolerant", &Results::needed_tolerant, if_any),
    Key("pages_passed_over", &Results::pages_passed_over, if_any),
    Key("tiny_sources", &Results::tiny_sources, if_any),
    Key("probes", &Results::probes),
    Key("facts", &Results::facts),
    Key("claims", &Results::claims),
    Key("superseded", &Results::superseded),
    Key("gates", &Results::gates),
    Key("problems", &Results::problems));
template <> constexpr auto keys_of<Since::Item> = std::tuple(
    Key("what", &Since::Item::what),
    Key("before", &Since::Item::before),
    Key("after", &Since::Item::after));
template <> constexpr auto keys_of<Since> = std::tuple(
    Key("review", &Since::review),
    Key("date", &Since::date),
    Key("changes", &Since::changes),
    Key("words", &Since::words));
template <> constexpr auto keys_of<About> = std::tuple(
    Key("review", &About::review),
    Key("reviewer", &About::reviewer),
    Key("date", &About::date),
    Key("version", &About::version),
    Key("commit", &About::commit),
    Key("command", &About::command),
    Key("outside_tables", &About::outside_tables),
    Key("include_content", &About::include_content),
    Key("private_folder", &About::private_folder, if_any),
    Key("headline", &About::headline),
    Key("method", &About::method),
    Key("warnings", &About::warnings),
    Key("since", &About::since, if_any),
    Key("verify_command", &About::verify_command));
template <> constexpr auto keys_of<Picture> = std::tuple(
    Key("entry", &Picture::entry),
    Key("size", &Picture::size),
    Key("bytes_per_cell", &Picture::bytes_per_cell),
    Key("fields", &Picture::fields),
    Key("view", &Picture::view, if_any));
template <> constexpr auto keys_of<ByteMaps> = std::tuple(
    Key("total", &ByteMaps::total),
    Key("first", &ByteMaps::first));
template <> constexpr auto keys_of<FormHashes> = std::tuple(
    Key("program_sha256", &FormHashes::program_sha256),
    Key("markdown_sha256", &FormHashes::markdown_sha256),
    Key("html_sha256", &FormHashes::html_sha256));
/// Those that lie beside `about` and the results.
template <> constexpr auto keys_of<Report> = std::tuple(
    Key("code", &Report::code),
    Key("forms", &Report::forms),
    Key("byte_maps", &Report::byte_maps));
// clang-format on

template <class Struct>
concept HasKeys = !std::is_null_pointer_v<decltype(keys_of<Struct>)>;

template <class Value>
bool holds_any(const Value& value) {
  if constexpr (requires { value.empty(); }) return !value.empty();
  if constexpr (std::is_constructible_v<bool, Value>) return static_cast<bool>(value);
  return true;
}

Json with_name(const std::string& name, const Json& source) {
  Json::Object fields = source.object();
  fields.emplace(fields.begin(), "name", name);
  return fields;
}

/// A class, so that its overloads can call one another in any order.
struct JsonForm {
  static Json write(bool truth) { return truth; }
  static void read(const Json& json, bool& truth) { truth = json.boolean(); }

  static Json write(std::uint64_t count) { return count; }
  static void read(const Json& json, std::uint64_t& count) { count = json.count(); }

  static Json write(const std::string& text) { return text; }
  static void read(const Json& json, std::string& text) { text = json.string(); }

  static Json write(const DecodeOptions& options) { return options_json(options); }
  static void read(const Json& json, DecodeOptions& options) {
    options = with_recorded_options({}, json);
  }

  static Json write(const ValueRange& range) {
    const auto json = [](const auto& bound) { return Json(bound); };
    return Json::Array{std::visit(json, range.least), std::visit(json, range.most)};
  }
  static void read(const Json& json, ValueRange& range) {
    const auto bound = [](const Json& one) {
      return one.is_string() ? Bound(one.string()) : Bound(one.integer());
    };
    if (json.array().size() != 2) throw Json::Error{"expected a least and a greatest value"};
    range = {bound(json.array().front()), bound(json.array().back())};
  }

  // A list, because keys would take more room than the values.
  static Json write(const MappedField& field) {
    return Json::Array{field.name,   field.use,  field.grade,
                       field.offset, field.size, write(field.runs)};
  }
  static void read(const Json& json, MappedField& field) {
    const Json::Items items = json.array();
    field = {items[0].string(), items[1].string(), items[2].string(), items[3].count(),
             items[4].count()};
    read(items[5], field.runs);
  }

  static Json write(const CarriedPart& part) { return part.json(); }
  static void read(const Json& json, CarriedPart& part) {
    using enum CarriedPart::Kind;
    const std::string& kind = json["kind"].string();
    part = {kind == "not_decoded" ? not_decoded : unknown_format, json["entry"].string(),
            json["size"].count()};
    if (kind == "span")
      part = {span, part.entry, part.size, json["field"].string(), json["offset"].count()};
  }

  template <class Value>
  static Json write(const std::optional<Value>& value) {
    return value ? write(*value) : Json();
  }
  template <class Value>
  static void read(const Json& json, std::optional<Value>& value) {
    if (!json.is_null()) read(json, value.emplace());
  }

  template <class Value>
  static Json write(const std::vector<Value>& list) {
    Json::Array items;
    items.reserve(list.size());
    for (const Value& item : list) items.push_back(write(item));
    return items;
  }
  template <class Value>
  static void read(const Json& json, std::vector<Value>& list) {
    for (const Json& item : json.array()) read(item, list.emplace_back());
  }

  template <class Value>
  static Json write(const NamedList<Value>& list) {
    Json::Object fields;
    for (const auto& [name, item] : list) fields.emplace_back(name, write(item));
    return fields;
  }
  template <class Value>
  static void read(const Json& json, NamedList<Value>& list) {
    for (const auto& [name, item] : json.object()) read(item, list.add(name, {}));
  }

  // A list, because a document may have only so many keys outside its lists.
  static Json write(const NamedList<SourceResult>& sources) {
    Json::Array items;
    items.reserve(sources.size());
    for (const auto& [name, source] : sources) items.push_back(with_name(name, write(source)));
    return items;
  }
  static void read(const Json& json, NamedList<SourceResult>& sources) {
    for (const Json& item : json.array()) read(item, sources.add(item["name"].string(), {}));
  }

  template <HasKeys Struct>
  static Json write(const Struct& whole) {
    Json json = Json::Object();
    const auto write_key = [&](const auto& key) {
      const auto& value = whole.*key.member;
      if (key.presence != if_any || holds_any(value)) json.set(key.name, write(value));
    };
    std::apply([&](const auto&... key) { (write_key(key), ...); }, keys_of<Struct>);
    return json;
  }
  template <HasKeys Struct>
  static void read(const Json& json, Struct& whole) {
    const auto read_key = [&](const auto& key) {
      if (key.presence == always || json.find(key.name)) read(json[key.name], whole.*key.member);
    };
    std::apply([&](const auto&... key) { (read_key(key), ...); }, keys_of<Struct>);
  }
};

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

}  // namespace

Json json_of(const About& about) {
  return JsonForm::write(about);
}

Json json_of(const Results& results) {
  // Through text and back, so that it compares with a stored report even where a name is not UTF-8.
  return Json::parse(JsonForm::write(results).dump());
}

Json json_of(const Provenance& provenance) {
  return JsonForm::write(provenance);
}

Json json_of(const NamedList<std::string>& texts) {
  return JsonForm::write(texts);
}

Json json_of(const NamedList<ByteMaps>& maps) {
  return JsonForm::write(maps);
}

Json additions_of(const Report& report) {
  return JsonForm::write(report);
}

void read_additions(const Json& json, Report& report) {
  JsonForm::read(json, report);
}

About read_about(const Json& json) {
  About about;
  JsonForm::read(json, about);
  return about;
}

Results read_results(const Json& json) {
  Results results;
  JsonForm::read(json, results);
  return results;
}

Json comparable(Json results) {
  for (const auto& [key, depth] : {std::pair{"claims", 2}, {"superseded", 1}, {"problems", 1}}) {
    results.set(key, without_prose(results[key], depth));
  }
  return results;
}

}  // namespace tor::report
