#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "harness/jobs/survey/listing.hpp"
#include "harness/jobs/survey/survey.hpp"
#include "harness/verify/entries.hpp"
#include "harness/verify/totals.hpp"

namespace tor::survey {
namespace {

/// The unknown entries and files that start alike.
struct MagicTotals {
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::set<std::uint64_t> ids;
  std::string example;  ///< The first of the largest.
  std::uint64_t example_size = 0;

  void add(MagicTotals other) {
    if (entries == 0 || other.example_size > example_size) {
      example = std::move(other.example);
      example_size = other.example_size;
    }
    entries += other.entries;
    bytes += other.bytes;
    ids.merge(other.ids);
  }
};

using ByMagic = std::map<std::string, MagicTotals>;

ByMagic unknown_in(const Source& source, const Loaded& loaded) {
  ByMagic groups;
  if (loaded.problem) return groups;
  for (const ListedEntry& listed : list_entries(loaded)) {
    if (listed.is_known() || listed.is_passed_over()) continue;
    MagicTotals one{1, listed.size, {}, source.name + listed.entry, listed.size};
    if (listed.id) one.ids.insert(*listed.id);
    groups[magic_of(source, loaded, listed)].add(std::move(one));
  }
  return groups;
}

/// A magic such as "BM" is shorter than four bytes, and a size after it would split its group.
ByMagic with_short_magics_joined(ByMagic groups) {
  constexpr std::size_t shortest = 2;
  // More than two letters of random bytes would have in common.
  const std::size_t least = 3 + groups.size() / 4096;
  std::map<std::string, std::vector<std::string>> by_start;
  for (const auto& [magic, totals] : groups) {
    const std::string start = magic.substr(0, shortest);
    if (magic.size() == magic_size && is_identifier(start)) by_start[start].push_back(magic);
  }
  for (const auto& [start, magics] : by_start) {
    const auto is_not_text = [](const std::string& magic) { return show_magic(magic) != magic; };
    if (std::cmp_less(std::ranges::count_if(magics, is_not_text), least)) continue;
    const std::string& first = magics.front();
    const std::string shared(first.begin(), std::ranges::mismatch(first, magics.back()).in1);
    for (const std::string& magic : magics) groups[shared].add(groups.extract(magic).mapped());
  }
  return groups;
}

Json::Array unknown_rows(const ByMagic& groups) {
  std::vector<const ByMagic::value_type*> order;
  for (const auto& group : groups) order.push_back(&group);
  std::ranges::stable_sort(order, std::greater(),
                           [](const auto* one) { return one->second.bytes; });
  Json::Array rows;
  for (const auto* group : order) {
    const MagicTotals& totals = group->second;
    rows.emplace_back(Json::Object{{"magic", show_magic(group->first)},
                                   {"entries", totals.entries},
                                   {"bytes", totals.bytes},
                                   {"ids", Json::Array(totals.ids.begin(), totals.ids.end())},
                                   {"example", totals.example}});
  }
  return rows;
}

/// For the text of a table.
Json::Array with_few_ids(Json::Array rows) {
  constexpr std::size_t most_ids = 4;
  for (Json& row : rows) {
    std::vector<std::string> shown;
    for (const Json& id : row["ids"].array()) {
      shown.push_back(shown.size() < most_ids ? id.dump() : "...");
      if (shown.size() > most_ids) break;
    }
    row.set("ids", join(shown, ", "));
    if (row["magic"].string().empty()) row.set("magic", "(empty)");
  }
  return rows;
}

Json::Array known_rows(const Totals& totals) {
  Json::Array rows;
  for (const FormatTotals& format : totals.formats) {
    rows.emplace_back(Json::Object{{"format", format.format->name()},
                                   {"entries", format.counts.total()},
                                   {"identical", format.counts.identical},
                                   {"typed", format.tally.typed},
                                   {"derived", format.tally.derived},
                                   {"carried", format.tally.carried},
                                   {"reused", format.reused}});
  }
  return rows;
}

}  // namespace

Outcome map_formats(const Workspace& workspace, const Corpus& corpus) {
  auto files = workspace.workers.map(corpus.sources, [&](const Source& source) {
    const Loaded loaded = load(workspace, source);
    return std::pair(check(workspace, source, loaded), unknown_in(source, loaded));
  });
  Outcome outcome = corpus.begin_outcome();
  std::vector<FileResult> results;
  ByMagic groups;
  MagicTotals all;
  for (auto& [result, unknown] : files) {
    append(outcome.problems, std::move(result.problems));
    append(outcome.warnings, std::move(result.warnings));
    results.push_back(std::move(result));
    for (auto& [magic, totals] : std::exchange(unknown, {})) {
      all.add({totals.entries, totals.bytes});
      groups[magic].add(std::move(totals));
    }
  }
  if (files.empty()) outcome.problems.push_back({"", verdict::nothing_verified, "found no file"});

  const Json::Array known = known_rows(Totals(*workspace.registry, results));
  const Json::Array unknown = unknown_rows(with_short_magics_joined(std::move(groups)));
  add_table(outcome, {"format", "entries", "identical", "typed", "derived", "carried", "reused"},
            known);
  add_table(outcome, {"magic", "entries", "bytes", "ids", "example"}, with_few_ids(unknown),
            workspace.verbose);
  outcome.body.emplace_back();
  outcome.summary.push_back(
      fmt::format("{}: {}; unknown: {} with {}, in {}", counted(files.size(), "file"),
                  counted(known.size(), "known format"),
                  counted(all.entries, "entry or file", "entries and files"),
                  counted(unknown.size(), "magic"), counted(all.bytes, "byte")));
  if (const std::string& only = workspace.decoding.only_format; !only.empty())
    outcome.summary.push_back(
        fmt::format("--format {} makes the other formats count as unknown", only));
  outcome.json.set("files", files.size()).set("known", known).set("unknown", unknown);
  return outcome;
}

}  // namespace tor::survey
