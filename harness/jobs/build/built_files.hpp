#pragma once

#include <set>

#include "harness/corpus/folder_files.hpp"
#include "harness/jobs/build/build.hpp"

namespace tor {

struct BuildResult {
  std::string name;
  std::uint64_t size = 0;
  std::string sha256;
  bool changed = false;
  bool resized = false;
  bool written = false;
  std::string outer_format;
  std::vector<Problem> problems;
  std::vector<std::string> warnings;
  std::vector<std::string> updates;
};

/// What the game will hold, as seen from the folder of a table that lists sizes: the files of this
/// build, over those that earlier ones left in its folder, over the game's if that is named.
class BuiltFiles final : public Neighbours {
 public:
  /// With `in_game` the table is the game's own, which may be that of an earlier mod: it needs the
  /// size of every file that is written, edited or not. `listed` gets the files that it asks for.
  BuiltFiles(const std::vector<BuildResult>& results, const std::string& table,
             const BuildOptions& options, bool in_game, std::set<std::string>& listed);

  bool visible() const override { return game_.visible(); }
  std::optional<std::uint64_t> size_of(std::string_view path) const override;
  std::optional<std::uint64_t> edited_size(std::string_view path) const override;

 private:
  std::optional<std::uint64_t> size_left_earlier(const std::string& name) const;

  std::string folder_;
  FolderFiles game_;
  FolderFiles out_;
  std::set<std::string> built_;
  std::map<std::string, std::uint64_t> sizes_;
  std::set<std::string> edited_;
  std::set<std::string>& listed_;
};

}  // namespace tor
