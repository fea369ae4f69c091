#pragma once

#include <map>
#include <set>

#include "harness/store/layers.hpp"

/// The folders of an archive's members in an export: their names, and what it means when a user
/// adds or deletes one.
namespace tor {

/// "3.readme.txt" for member 3 of that name, and "3" if it has none. Safe on every system.
std::string member_folder_stem(std::size_t number, std::string_view name);

/// The 3 of "3", "3.invk" or "3.readme.txt".
std::optional<std::size_t> member_number_in(std::string_view file_name);

/// How the folder of one exported file differs from its manifest. Paths are from that folder.
struct FolderChanges {
  std::set<std::string> missing;  ///< Parts that are not there.

  /// What may be new members: each unlisted file or folder whose name starts with a number, and the
  /// files at or below it.
  std::map<std::string, std::set<std::string>> numbered;
};

/// read_layers(), for a folder in which members may have been added, removed and moved. Leaves in
/// `layers` those that were read. A row with no member, or a member with no row, is a problem.
Imported read_edited_layers(const Registry& registry, Json& layers, const std::string& name,
                            const std::string& folder, const DecodeOptions& options,
                            const PartSource& source, FolderChanges& changes);

}  // namespace tor
