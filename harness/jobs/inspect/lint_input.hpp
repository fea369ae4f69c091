#pragma once

#include "codec/core/surroundings.hpp"
#include "harness/store/export_folder.hpp"

namespace tor {

struct Linted {
  bool known = false;
  std::vector<EntryFinding> findings;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
};

/// One side of a lint: files on disk, or those of an export. Its sources are sorted by name.
class LintInput {
 public:
  LintInput(const Workspace& workspace, const std::vector<fs::path>& paths);

  bool is_export() const { return export_.has_value(); }

  /// Finds the game folder, which a mod or an install may hold below its root, as `Data/`.
  /// `is_in_game` knows some paths within a game folder.
  void find_game_folder(const std::function<bool(std::string_view)>& is_in_game);
  fs::path game_folder() const { return corpus.root / game_prefix; }
  std::string name_in_game(const Source& source) const;

  /// Files around it that this side lacks are looked for in `other_game`, if that is given.
  Linted lint_source(const Source& source, const std::optional<fs::path>& other_game = {}) const;

  Corpus corpus;
  std::string game_prefix;  ///< Empty, or with a final slash.

 private:
  /// Sizes are not checked, because a build brings them up to date.
  Linted lint_rows(const ExportedFile& file) const;

  const Workspace& workspace_;
  std::optional<ExportFolder> export_;
};

}  // namespace tor
