#pragma once

#include "harness/corpus/load.hpp"
#include "harness/lint/game_files.hpp"

namespace tor {

/// How the files of a folder or an archive lie over the baseline's.
struct Overlay {
  std::string game_prefix;  ///< The mod's folder that stands for the game's, such as "Data/".
  bool is_partial = false;  ///< It is a few files to copy over the baseline, and not a whole game.
};

/// The findings of one stock source.
struct StockMarks {
  std::string own;
  std::map<std::string, std::string> of_members;  ///< By the key of each member's name.
  std::vector<Problem> problems;
};

/// The stock files that a mod is compared with: a file, a folder, an archive or an export.
class LintBaseline {
 public:
  /// Throws Failure if there are none.
  LintBaseline(const Workspace& workspace, const fs::path& path);

  const Corpus& corpus() const { return corpus_; }
  const GameFiles& story() const { return story_; }

  /// `files` are those of a folder, of which `names` may be only some.
  Overlay overlay_of_folder(const std::vector<std::string>& names, const Neighbours& files) const;
  Overlay overlay_of_archive(const std::vector<std::string>& names) const;

  /// What the mod's file `name` sees, once the mod is copied over the baseline.
  FilesNear files_near(const Neighbours& mod, const Overlay& overlay, std::string_view name) const;

  /// The stock file at the same place, or else the only one with that last name.
  const Source* counterpart(const Overlay& overlay, std::string_view name) const;
  bool has_twins(const Overlay& overlay, std::string_view name) const;

  /// The baseline's tables of file sizes that stay in force because the mod brings none, each with
  /// the name that it would have in the mod.
  std::vector<Source> size_tables_kept(const Neighbours& mod, const Overlay& overlay) const;

  StockMarks marks_of(const Source& stock, const std::string& read_as) const;

 private:
  std::string prefix_of(const std::vector<std::string>& names) const;

  Workspace workspace_;
  Corpus corpus_;
  std::vector<Source> members_;  ///< If it is one archive.
  std::shared_ptr<const Neighbours> files_;
  GameFiles story_{workspace_};
  bool is_game_ = false;  ///< Whether it can supply the files that a mod lacks.
  std::string game_prefix_;
  std::multimap<std::string, const Source*> by_path_;
  std::multimap<std::string, const Source*> by_file_name_;
};

}  // namespace tor
