#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor::ksy {

struct ImportOptions {
  fs::path description;
  fs::path out;  ///< The pages go into its `formats` folder, where `--docs` finds them.
  std::vector<fs::path> import_folders;
};

/// Writes a page for a Kaitai Struct description, and one for each that it imports. Nothing is
/// written unless they all load.
Outcome import_description(const Workspace& workspace, const ImportOptions& options);

}  // namespace tor::ksy
