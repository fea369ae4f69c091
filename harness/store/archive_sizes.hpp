#pragma once

#include "harness/store/build_file.hpp"
#include "harness/store/installed_files.hpp"
#include "harness/store/member_hashes.hpp"

namespace tor {

/// The same hashes, by the entries that their members are in the built file.
MemberHashes as_built(const MemberHashes& exported, const CheckedBuild& built);

/// Brings the rows of a table of sizes up to date. Returns a line for each change.
std::vector<std::string> update_sizes(Imported& imported, Node& table, const Neighbours& files);

/// Does the same for each such table in the archives of a file, whose rows gave `built`. Returns
/// whether any row changed, so that it must be built again. Gives `output` its updates, members and
/// guards.
bool update_sizes_in_archives(Imported& imported, const CheckedBuild& built,
                              const MemberHashes& exported, OutputFile& output);

}  // namespace tor
