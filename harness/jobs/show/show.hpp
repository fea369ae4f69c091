#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

struct ShowOptions {
  bool hex = false;
  bool json = false;              ///< Also make the keys that are as large as the file.
  std::optional<std::string> at;  ///< The path of a field, or an offset.
  std::optional<fs::path> html;
};

/// Prints the layers of `target`, which is FILE or FILE#N, and what its entry holds: as its format
/// words it, as a tree, or as a dump of named fields.
Outcome show_entry(const Workspace& workspace, const std::string& target,
                   const ShowOptions& options);

}  // namespace tor
