#pragma once

#include "harness/corpus/corpus.hpp"

/// Which file of each side stands for which of the base.
namespace tor::merging {

/// A folder, an archive, an export or one file, as a list of files.
struct Side {
  fs::path path;  ///< As it was given.
  Corpus corpus;

  bool is_one_file() const;
};

/// One path of the game.
struct FileVersions {
  std::string name;  ///< As the base spells it.
  std::uint64_t size = 0;
  std::vector<const Source*> sources;  ///< By version. Null where there is none.
};

/// Whether a file of this name is one that lists the sizes of others.
bool is_table_of_sizes(const Registry& registry, std::string_view name);

/// Throws Failure if it cannot be a base.
Side open_base(const Workspace& workspace, const fs::path& path);

/// Names its files as the base would. Throws Failure if it is not clear how they lie over it.
Side open_side(const Workspace& workspace, const fs::path& path, const Side& base,
               Outcome& outcome);

/// Every file of the base, `sides[0]`, and each that a side adds. They are sorted by name.
std::vector<FileVersions> line_up(const std::vector<Side>& sides);

}  // namespace tor::merging
