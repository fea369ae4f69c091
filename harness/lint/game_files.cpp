#include "harness/lint/game_files.hpp"

#include <set>

#include "codec/base/glob.hpp"
#include "harness/corpus/load.hpp"
#include "harness/corpus/names.hpp"

namespace tor {

GameFiles::GameFiles(const Archive& archive, const GameFiles& beneath)
    : workspace_(beneath.workspace_), beneath_(&beneath), excuses_(beneath.excuses_) {
  std::vector<Source> members;
  for (std::size_t at = 0; at < archive.members.size(); ++at) {
    if (listed_as(archive.names[at]).empty()) continue;
    members.push_back({.name = archive.names[at], .make = [member = archive.members[at]] {
                         return MadeBytes{Bytes(member->source)};
                       }});
  }
  if (!members.empty()) add(members);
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
  add(sources);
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

std::optional<GameFacts> GameFiles::ask(const GameQuestion& question) const {
  if (question.only_excuses && !excuses_) return GameFacts();
  std::optional<GameFacts> found;
  std::set<std::string> hidden;
  for (const GameFiles* files = this; files != nullptr; files = files->beneath_) {
    for (const auto& layer : files->layers_) {
      for (const auto& [key, source] : layer) {
        if (!hidden.contains(key)) read(source, question, found);
      }
      for (const auto& [key, source] : layer) hidden.insert(key);
    }
  }
  return found;
}

const GameFacts* GameFiles::facts(const GameQuestion& question) const {
  if (layers_.empty() && beneath_ != nullptr) return beneath_->facts(question);
  const std::scoped_lock lock(mutex_);
  auto found = facts_.find(&question);
  if (found == facts_.end()) found = facts_.emplace(&question, ask(question)).first;
  return found->second ? &*found->second : nullptr;
}

}  // namespace tor
