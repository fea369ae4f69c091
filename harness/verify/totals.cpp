#include "harness/verify/totals.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "codec/base/text.hpp"

namespace tor {
namespace {

std::string failures_in(const Counts& counts) {
  std::string text;
  if (counts.different > 0) text += fmt::format(", {} different", counts.different);
  if (counts.refused > 0) text += fmt::format(", {} refused", counts.refused);
  return text;
}

std::vector<std::string> summary_lines(const Totals& totals, const std::string& only_format) {
  std::vector<std::string> lines;
  for (const FormatTotals& format : totals.formats) {
    const Counts& counts = format.counts;
    lines.push_back(fmt::format(
        "{}/{} {} {} byte-identical{}", counts.identical, counts.total(), format.format->name(),
        format.format->is_container() ? "layers" : "entries", failures_in(counts)));
    if (format.listed_found() > 0 && !format.absent.empty()) {
      lines.back() += fmt::format(" (only {} of the {} expected entries are in these files)",
                                  format.listed_found(), format.listed);
    }
  }
  lines.push_back(fmt::format("{}/{} files byte-identical{}", totals.files.identical,
                              totals.files.total(), failures_in(totals.files)));
  if (totals.skipped > 0)
    lines.back() += fmt::format("; {} skipped, of no {} format", totals.skipped,
                                only_format.empty() ? "known" : "requested");
  lines.push_back(fmt::format("bytes: {} typed, {} derived, {} carried", totals.tally.typed,
                              totals.tally.derived, totals.tally.carried));
  if (totals.carried_entries > 0) {
    lines.back() += fmt::format(
        " ({} carried whole, not verified{})", counted(totals.carried_entries, "entry", "entries"),
        totals.not_decoded > 0 ? fmt::format("; {} not decoded", totals.not_decoded) : "");
  }
  if (totals.reused > 0) lines.back() += fmt::format(", {} reused", totals.reused);
  std::vector<std::string> untyped;
  for (const FormatTotals& format : totals.formats) {
    if (format.untyped > 0)
      untyped.push_back(fmt::format("{} {}", format.untyped, format.format->name()));
  }
  if (!untyped.empty())
    lines.push_back("identical, but with no typed byte: " + join(untyped, ", "));
  if (totals.streams_reused + totals.streams_compressed > 0) {
    lines.push_back(fmt::format("compressed streams: {} reused, {} compressed afresh",
                                totals.streams_reused, totals.streams_compressed));
  }
  for (const auto& [settings, count] : totals.zlib_settings) {
    lines.push_back(settings.empty()
                        ? fmt::format("no zlib settings reproduce {}", counted(count, "stream"))
                        : fmt::format("zlib {} reproduces {}", settings, counted(count, "stream")));
  }
  std::vector<std::string> notes;
  notes.reserve(totals.layout_notes.size());
  for (const auto& [name, count] : totals.layout_notes)
    notes.push_back(fmt::format("{} {}", count, name));
  if (!notes.empty()) lines.push_back("layout notes (not in stock layout): " + join(notes, ", "));
  return lines;
}

Json counts_json(const std::map<std::string, std::size_t>& counts) {
  Json json = Json::Object();
  for (const auto& [name, count] : counts) json.set(name.empty() ? "none" : name, count);
  return json;
}

void add_totals_json(const Totals& totals, Json& json) {
  Json formats = Json::Object();
  Json untyped = Json::Object();
  for (const FormatTotals& format : totals.formats) {
    formats.set(format.format->name(), format.counts.json());
    if (format.untyped > 0) untyped.set(format.format->name(), format.untyped);
  }
  json.set("files", totals.files.json().set("skipped", totals.skipped));
  json.set("formats", formats);
  json.set("bytes", tally_json(totals.tally).set("reused", totals.reused));
  json.set("no_typed_byte", untyped);
  json.set("carried_entries", totals.carried_entries);
  json.set("not_decoded", totals.not_decoded);
  json.set("streams", Json::Object{{"reused", totals.streams_reused},
                                   {"compressed", totals.streams_compressed}});
  if (!totals.zlib_settings.empty()) json.set("zlib_settings", counts_json(totals.zlib_settings));
  json.set("layout_notes", counts_json(totals.layout_notes));
}

void list_file(const FileResult& file, bool verbose, Outcome& outcome) {
  if (file.verdict == Verdict::skipped && !verbose) return;
  outcome.listing.push_back(fmt::format("{:<9}  {:<{}.{}}  {}", name_of(file.verdict), file.sha256,
                                        verbose ? 64 : 12, verbose ? 64 : 12, file.name));
  if (file.verdict != Verdict::skipped) outcome.checked.push_back(file.name);
  for (const LayerResult& layer : file.layers) {
    if (!layer.entry.empty() && outcome.checked.back() != file.name + layer.entry) {
      outcome.checked.push_back(file.name + layer.entry);
    }
    if (!verbose) continue;
    outcome.listing.push_back(fmt::format("  {:<9}  {}{} {}: {} typed, {} derived, {} carried",
                                          name_of(layer.verdict), file.name, layer.entry,
                                          layer.format->name(), layer.tally.typed,
                                          layer.tally.derived, layer.tally.carried));
    if (layer.reused > 0) outcome.listing.back() += fmt::format(", {} reused", layer.reused);
  }
  if (!verbose) return;
  for (const CarriedPart& part : file.carried) {
    outcome.listing.push_back(fmt::format("  {:<9}  {}: {}, {}", "carried", part.entry,
                                          counted(part.size, "byte"), part.what()));
  }
}

}  // namespace

void Counts::add(Verdict verdict) {
  ++(verdict == Verdict::identical   ? identical
     : verdict == Verdict::different ? different
                                     : refused);
}

Json Counts::json() const {
  return Json::Object{
      {"total", total()}, {"identical", identical}, {"different", different}, {"refused", refused}};
}

Json tally_json(const Tally& tally) {
  return Json::Object{
      {"typed", tally.typed}, {"derived", tally.derived}, {"carried", tally.carried}};
}

Totals::Totals(const Registry& registry, const std::vector<FileResult>& results) {
  std::map<std::string_view, FormatTotals> by_name;
  for (const FileResult& file : results) {
    if (file.verdict == Verdict::skipped) {
      ++skipped;
      continue;
    }
    files.add(file.verdict);
    for (const LayerResult& layer : file.layers) {
      FormatTotals& format = by_name[layer.format->name()];
      format.counts.add(layer.verdict);
      format.tally += layer.tally;
      format.reused += layer.reused;
      if (layer.verdict == Verdict::identical && layer.tally.typed == 0 &&
          !layer.format->is_container()) {
        ++format.untyped;
      }
    }
    tally += file.tally;
    reused += file.reused;
    append(carried, file.carried);
    carried_entries += file.carried_entries;
    not_decoded += file.not_decoded;
    streams_reused += file.streams_reused;
    streams_compressed += file.streams_compressed;
    for (const auto& [name, count] : file.layout_notes) layout_notes[name] += count;
    for (const auto& [name, count] : file.zlib_settings) zlib_settings[name] += count;
  }
  PathMatches listed = match_listed_files(registry.spec(), results);
  strays = std::move(listed.strays);
  std::map<std::size_t, std::set<std::string_view>> stray_entries;
  for (const StrayCopy& stray : strays) stray_entries[stray.result].insert(stray.entry);
  for (const auto& [result, entries] : stray_entries) {
    for (const LayerResult& layer : results[result].layers) {
      std::string_view outer = layer.entry;
      while (!outer.empty() && !entries.contains(outer)) outer = outer.substr(0, outer.rfind('#'));
      if (entries.contains(outer)) ++by_name[layer.format->name()].stray;
    }
  }
  for (const auto& format : registry.formats()) {
    if (!by_name.contains(format->name())) continue;
    FormatTotals& added = formats.emplace_back(by_name[format->name()]);
    added.format = format.get();
    for (const Location& location : registry.spec().locations()) {
      if (!location.required || location.format != format->name()) continue;
      added.listed += location.entries.size();
    }
    added.absent = std::move(listed.absent[std::string(format->name())]);
  }
}

const FormatTotals* Totals::find(std::string_view format) const {
  for (const FormatTotals& totals : formats) {
    if (totals.format->name() == format) return &totals;
  }
  return nullptr;
}

std::size_t Totals::stray_files() const {
  std::set<std::size_t> results;
  for (const StrayCopy& stray : strays) {
    if (stray.entry.empty()) results.insert(stray.result);
  }
  return results.size();
}

std::vector<std::string> Totals::stray_warnings() const {
  std::vector<std::string> lines;
  lines.reserve(strays.size());
  for (const StrayCopy& stray : strays) {
    lines.push_back(
        fmt::format("{}: not counted, as it is a stray copy of {}", stray.name, stray.original));
  }
  return lines;
}

std::size_t count_towards(std::size_t expected, std::size_t found, std::size_t listed,
                          std::size_t listed_found) {
  return expected == listed && listed_found > 0 && listed_found < listed ? listed_found : found;
}

void require_counts(const Workspace& workspace, const Totals& totals, const Expectations& expected,
                    Outcome& outcome) {
  const std::string& only = workspace.decoding.only_format;
  const bool none = only.empty() ? totals.formats.empty() : totals.find(only) == nullptr;
  if (none && totals.files.refused == 0) {
    outcome.problems.push_back(
        {"", verdict::nothing_verified,
         fmt::format("nothing was verified: found no {} in {}",
                     only.empty() ? "entry of a known format" : only + " entry",
                     counted(totals.files.total() + totals.skipped, "file"))});
  }
  if (!expected.empty()) append(outcome.warnings, totals.stray_warnings());
  for (const auto& [name, count] : expected) {
    const FormatTotals* format = totals.find(name);
    std::size_t found = name == "files" ? totals.files.total() - totals.stray_files() : 0;
    if (format != nullptr) {
      found = count_towards(count, format->counts.total() - format->stray, format->listed,
                            format->listed_found());
    }
    if (found == count) continue;
    std::string message = fmt::format("expected {} {}{}, found {}", count, name,
                                      name == "files" ? "" : " entries", found);
    if (format != nullptr && found < count && count == format->listed && !format->absent.empty()) {
      message += "; absent: " + format->absent.front();
      if (format->absent.size() > 1)
        message += fmt::format(" and {} more", format->absent.size() - 1);
    }
    outcome.problems.push_back({"", verdict::unexpected_count, std::move(message)});
  }
}

Outcome summarise(const Workspace& workspace, const Corpus& corpus,
                  const std::vector<FileResult>& results, const Expectations& expected) {
  Outcome outcome = corpus.begin_outcome();
  Json::Array sources;
  std::vector<std::string> remarks;
  for (const FileResult& file : results) {
    list_file(file, workspace.verbose, outcome);
    append(outcome.problems, file.problems);
    append(outcome.warnings, file.warnings);
    append(remarks, file.remarks);
    sources.emplace_back(Json::Object{{"path", file.name},
                                      {"size", file.size},
                                      {"sha256", file.sha256},
                                      {"verdict", name_of(file.verdict)}});
  }
  const Totals totals(*workspace.registry, results);
  require_counts(workspace, totals, expected, outcome);
  outcome.summary = remarks;
  append(outcome.summary, summary_lines(totals, workspace.decoding.only_format));
  add_totals_json(totals, outcome.json);
  if (workspace.verbose) {
    Json::Array carried;
    for (const CarriedPart& part : totals.carried) carried.push_back(part.json());
    outcome.json.set("carried", std::move(carried));
  }
  outcome.json.set("remarks", remarks).set("sources", std::move(sources));
  return outcome;
}

}  // namespace tor
