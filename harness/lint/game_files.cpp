#include "harness/lint/game_files.hpp"

#include <set>

#include "codec/base/glob.hpp"
#include "harness/corpus/load.hpp"
#include "harness/corpus/names.hpp"

namespace tor {

GameFiles::GameFiles(const Archive& archive, const GameFiles& beneath)
    : workspace_(beneath.workspace_), beneath_(&beneath), excuses_(beneath.excuses_) {
  std::vector<Source>& members = unlisted_.emplace_back().sources;
  members.reserve(archive.members.size());
  for (std::size_t at = 0; at < archive.members.size(); ++at) {
    members.push_back({.name = archive.names[at], .make = [member = archive.members[at]] {
                         return MadeBytes{{member->source, nullptr}};
                       }});
  }
  const auto is_listed = [&](const Source& member) { return !listed_as(member.name).empty(); };
  if (std::ranges::any_of(members, is_listed)) add_listed(members);
}

std::vector<Source> GameFiles::Unlisted::matching(std::string_view path) const {
  std::vector<Source> found;
  for (const Source& source : sources) {
    if (Source file = source.with_entry(""); path_ends_with(file.name, path))
      found.push_back(std::move(file));
  }
  const std::optional<fs::path> folder =
      root.empty() ? std::nullopt : find_any_case(root, path.substr(0, path.rfind('/')));
  if (!folder) return found;
  // A folder that cannot be read has no files at hand.
  std::error_code error;
  for (fs::directory_iterator item(*folder, error), end; !error && item != end;
       item.increment(error)) {
    std::string name = item->path().lexically_relative(root).generic_string();
    if (std::error_code ignored; path_ends_with(name, path) && item->is_regular_file(ignored))
      found.push_back({item->path(), std::move(name)});
  }
  return found;
}

std::string GameFiles::listed_as(std::string_view name) const {
  for (const Location& location : workspace_.registry->spec().locations()) {
    if (!path_ends_with(name, location.path)) continue;
    std::string_view above = folder_of(name);
    for (auto folders = std::ranges::count(location.path, '/'); folders > 0; --folders)
      above = folder_of(above.substr(0, above.size() - 1));
    return name_key(name.substr(above.size()));
  }
  return {};
}

void GameFiles::add(const std::vector<Source>& sources) {
  add_listed(sources);
  unlisted_.push_back({.sources = sources});
}

void GameFiles::add_listed(const std::vector<Source>& sources) {
  std::multimap<std::string, Source>& layer = layers_.emplace_back();
  for (const Source& source : sources) {
    Source file = source.with_entry("");
    if (std::string key = listed_as(file.name); !key.empty())
      layer.emplace(std::move(key), std::move(file));
  }
  if (!layer.empty()) return;
  for (const Source& source : sources) layer.emplace(name_key(source.name), source.with_entry(""));
}

void GameFiles::add_folder(const fs::path& root) {
  std::set<fs::path> paths;
  for (const Location& location : workspace_.registry->spec().locations()) {
    const std::optional<fs::path> path = find_any_case(root, location.path);
    if (path && is_regular_file(*path)) paths.insert(*path);
  }
  std::vector<Source> sources;
  sources.reserve(paths.size());
  for (const fs::path& path : paths)
    sources.push_back({path, path.lexically_relative(root).generic_string()});
  add_listed(sources);
  unlisted_.push_back({.root = root});
}

void GameFiles::add(const Corpus& corpus) {
  add(corpus.sources);
  if (corpus.disk->visible()) add_folder(corpus.root);
}

void GameFiles::read(const Source& source, const GameQuestion& question,
                     std::optional<GameFacts>& found) const {
  if (!question.path.empty() && !path_ends_with(source.name, question.path)) return;
  // What is wrong with a file is for the job to say, when it reads that file itself.
  Workspace aside = workspace_;
  aside.verbose = false;
  aside.page_use = std::make_shared<PageUse>();
  aside.decoding = without_as(workspace_.decoding);
  aside.decoding.only_format = question.format;
  const Loaded loaded = load(aside, source);
  if (!loaded.tree) return;
  walk(loaded.tree->root, [&](const Node& node, const Node*) {
    if (node.format->name() != question.format || !node.refusals.empty() || !node.content.had_rows)
      return;
    question.note(node, found ? *found : found.emplace());
  });
}

std::vector<std::multimap<std::string, Source>> GameFiles::layers_for(
    const GameQuestion& question) const {
  if (question.path.find('*') == question.path.npos) return layers_;
  std::vector<std::multimap<std::string, Source>> layers;
  for (const Unlisted& files : unlisted_) {
    const std::vector<Source> sources = files.matching(question.path);
    if (sources.empty()) continue;
    std::multimap<std::string, Source>& layer = layers.emplace_back();
    for (const Source& file : sources)
      layer.emplace(name_key(file.name.substr(folder_of(file.name).size())), file);
  }
  return layers;
}

std::optional<GameFacts> GameFiles::ask(const GameQuestion& question) const {
  if (question.only_excuses && !excuses_) return GameFacts();
  std::optional<GameFacts> found;
  std::set<std::string> hidden;
  for (const GameFiles* files = this; files != nullptr; files = files->beneath_) {
    for (const auto& layer : files->layers_for(question)) {
      for (const auto& [key, source] : layer) {
        if (!hidden.contains(key)) read(source, question, found);
      }
      for (const auto& [key, source] : layer) hidden.insert(key);
    }
  }
  return found;
}

const GameFacts* GameFiles::facts(const GameQuestion& question) const {
  const std::scoped_lock lock(mutex_);
  auto found = facts_.find(&question);
  if (found == facts_.end()) {
    if (beneath_ != nullptr && layers_for(question).empty()) return beneath_->facts(question);
    found = facts_.emplace(&question, ask(question)).first;
  }
  return found->second ? &*found->second : nullptr;
}

}  // namespace tor
