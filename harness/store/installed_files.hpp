#pragma once

#include <set>

#include "harness/corpus/neighbours.hpp"
#include "harness/support/outcome.hpp"

namespace tor {

/// What a build or a merge made of one file, or of one member of an archive.
struct OutputFile {
  std::string name;
  std::uint64_t size = 0;
  std::string sha256;  ///< Empty if it could not be built.
  bool changed = false;
  bool resized = false;
  bool written = false;
  std::string outer_format;
  std::vector<Problem> problems;
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
  std::vector<std::string> updates;
  std::vector<OutputFile> members;  ///< Those of its archives that have no table of sizes.
};

/// The folders that a build's files will lie over. Either may be absent.
struct Underlay {
  const Neighbours* earlier = nullptr;  ///< What earlier builds left in the output folder.
  const Neighbours* game = nullptr;
};

/// What the game will hold, as seen from the folder of a table that lists sizes: the files of this
/// build, over those of `underlay`.
class InstalledFiles final : public Neighbours {
 public:
  /// The table needs the size of each file that is `edited`. `listed` gets the key of each of
  /// those that it asks for.
  InstalledFiles(const std::vector<OutputFile>& outputs, std::string_view table, Underlay underlay,
                 bool OutputFile::* edited, std::set<std::string>& listed);

  bool visible() const override { return underlay_.game != nullptr; }
  std::optional<std::uint64_t> size_of(std::string_view path) const override;
  std::optional<std::uint64_t> edited_size(std::string_view path) const override;

 private:
  std::optional<std::uint64_t> size_left_earlier(const std::string& name) const;

  std::string folder_;
  Underlay underlay_;
  std::set<std::string> built_;
  ListedFiles sizes_;
  ListedFiles edited_;
  std::set<std::string>& listed_;
};

/// Whether a file's size changed, and a table of this format should have listed it but did not.
bool lacks_listing(const OutputFile& output, const Format& table,
                   const std::set<std::string>& listed);

/// The guard for such a file. `why` finishes "its size changed, but".
Problem stale_size_of(std::string entry, std::string_view why);
Problem stale_size_of(std::string entry, const Format& table_that_lacks_it);

}  // namespace tor
