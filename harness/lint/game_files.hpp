#pragma once

#include <mutex>

#include "harness/corpus/archive.hpp"
#include "harness/corpus/corpus.hpp"

namespace tor {

/// The files that lint may ask about, in layers: a mod's hide the game's. None is read until a
/// format asks. Threads may share it once it is filled.
class GameFiles final : public Game {
 public:
  /// `beneath` must outlive it.
  explicit GameFiles(const Workspace& workspace, const GameFiles* beneath = nullptr)
      : workspace_(workspace), beneath_(beneath) {}

  /// The members of an archive, which must outlive it.
  GameFiles(const Archive& archive, const GameFiles& beneath);

  // Each adds a layer under the earlier ones. It has the files that a page lists by path, or else
  // all of them.
  void add(const std::vector<Source>& sources);
  void add_folder(const fs::path& root);

  /// Its sources, and what else lies at its root.
  void add(const Corpus& corpus);

  /// From now on, a question that can only excuse finds nothing.
  void ignore_excuses() { excuses_ = false; }

  const GameFacts* facts(const GameQuestion& question) const override;

 private:
  /// Files that no page need list, for a question whose path has a `*`.
  struct Unlisted {
    std::vector<Source> sources;
    fs::path root;  ///< If set, those below it.

    std::vector<Source> matching(std::string_view path) const;
  };

  void add_listed(const std::vector<Source>& sources);
  std::vector<std::multimap<std::string, Source>> layers_for(const GameQuestion& question) const;

  /// The end of a name that a page lists, as a key. Empty if none does.
  std::string listed_as(std::string_view name) const;
  std::optional<GameFacts> ask(const GameQuestion& question) const;
  void read(const Source& source, const GameQuestion& question,
            std::optional<GameFacts>& found) const;

  const Workspace& workspace_;
  const GameFiles* beneath_;
  bool excuses_ = true;
  std::vector<std::multimap<std::string, Source>> layers_;
  std::vector<Unlisted> unlisted_;
  mutable std::mutex mutex_;
  mutable std::map<const GameQuestion*, std::optional<GameFacts>> facts_;
};

}  // namespace tor
