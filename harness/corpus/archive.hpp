#pragma once

#include "codec/core/registry.hpp"
#include "harness/corpus/neighbours.hpp"

namespace tor {

/// The members of one archive, as the files of a folder. Litter and excluded members can be found
/// in `files`, but are not listed.
struct Archive {
  const Node* node = nullptr;
  std::vector<const Node*> members;
  std::vector<std::string> names;  ///< The plain path of each member.
  ListedFiles files;
};

/// Every archive in a decoded file, the outer ones first. For `whole`, see ListedFiles.
std::vector<Archive> archives_in(const Node& root, bool whole = true);

/// The last layer of a file or member that is not itself a member.
const Node& innermost_of_file(const Node& file);

/// Whether a file of this name and format is the game's table of file sizes. One under another
/// name, such as a backup, is only data.
bool is_size_table(const Registry& registry, std::string_view format, std::string_view name);

}  // namespace tor
