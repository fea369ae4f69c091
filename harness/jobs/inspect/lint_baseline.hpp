#pragma once

#include "harness/jobs/inspect/lint_input.hpp"

namespace tor {

/// The stock files that a mod is compared with.
class LintBaseline {
 public:
  /// Also finds the mod's game folder, by the paths that the two share.
  LintBaseline(const Workspace& workspace, const fs::path& path, LintInput& mod);

  const Corpus& corpus() const { return input_.corpus; }
  fs::path game_folder() const { return input_.game_folder(); }

  /// Whether the mod is a few files to copy over the baseline, and not a whole game folder.
  bool lies_under_mod() const { return lies_under_mod_; }

  /// The baseline's tables of file sizes that stay in force because the mod brings none.
  std::vector<Source> size_tables_kept() const;

  void remove_known(const Source& source, Linted& linted) const;

 private:
  const Source* counterpart(const Source& source) const;

  Workspace workspace_;
  LintInput input_;
  const LintInput& mod_;
  std::map<std::string, const Source*> by_path_;
  std::multimap<std::string, const Source*> by_file_name_;
  bool lies_under_mod_ = false;
};

}  // namespace tor
