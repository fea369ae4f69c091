#include "harness/lint/findings.hpp"

#include <fmt/format.h>

#include "harness/corpus/names.hpp"

namespace tor {
namespace {

void add_tree(SourceLint& linted, const std::string& name, const Node& root,
              const LintPlaces& places, const IsKnown& is_known) {
  linted.add_file(root, name, places.near, places.story, is_known);
  for (const Archive& archive : archives_in(root, places.archives_whole)) {
    const std::string prefix = game_prefix(archive.names, [&](std::string_view path) {
      return places.game != nullptr && places.game->size_of(path);
    });
    const GameFiles story(archive, places.story);
    for (std::size_t at = 0; at < archive.members.size(); ++at) {
      FilesNear near(archive.files, archive.names[at]);
      const std::optional<std::string> in_game = name_below(prefix, archive.names[at]);
      if (places.game != nullptr && in_game) near.add_beneath(*places.game, *in_game);
      linted.add_file(*archive.members[at], archive.names[at], near, story, is_known);
    }
  }
}

}  // namespace

void SourceLint::take(FindingLog& log) {
  for (const EntryFinding& found : log.finish()) all_.add(found);
  known_ += log.known();
}

void SourceLint::add_file(const Node& file, std::string_view name, const Neighbours& near,
                          const Game& story, const IsKnown& is_known) {
  const Format& format = *innermost_of_file(file).format;
  const bool is_copy_of_table =
      !format.info().lists_sizes_of.empty() && !is_size_table(registry_, format.name(), name);
  const Neighbours none;
  FindingLog log(is_known);
  lint_file(file, is_copy_of_table ? none : near, log, only_, &story);
  take(log);
}

void SourceLint::add_twin(const std::string& entry, const std::string& other,
                          const IsKnown& is_known) {
  if (!is_within_entry(entry, only_)) return;
  FindingLog log(is_known);
  log.add({entry,
           {"files.same_name", false, "",
            fmt::format("it has the same name as {}, letter case and Unicode form aside, so one "
                        "will hide or replace the other",
                        other)}});
  take(log);
}

std::vector<EntryFinding> lint_whole(const Registry& registry, const std::string& name,
                                     const Node& root, DecodeOptions options,
                                     const LintPlaces& places, const IsKnown& is_known) {
  SourceLint linted(registry);
  add_tree(linted, name, root, places, is_known);
  if (std::exchange(options.only_format, {}).empty()) return linted.finish();
  const Tree whole = decode(registry, name, root.source, options);
  add_tree(linted, name, whole.root, places,
           [&](std::string_view entry, Rule rule, std::string_view place) {
             const Node* before = root.find(entry, 0);
             return before == nullptr || !before->carried() || is_known(entry, rule, place);
           });
  return linted.finish();
}

void report_new_findings(const Registry& registry, const std::vector<EntryFinding>& findings,
                         OutputFile& output) {
  std::set<Rule> guards;
  for (const auto& format : registry.formats())
    guards.insert(format->info().guards.begin(), format->info().guards.end());
  for (const auto& [entry, finding, stands_for] : findings) {
    Problem problem{.entry = output.name + entry,
                    .verdict = verdict::refused,
                    .message = finding.message,
                    .rule = finding.rule,
                    .place = finding.place};
    if (finding.breaks_game) problem.message += "; this would break the game";
    if (finding.breaks_game || guards.contains(finding.rule)) {
      output.guards.push_back(std::move(problem));
    } else {
      output.warnings.push_back(problem.text());
    }
  }
}

}  // namespace tor
