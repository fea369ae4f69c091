#pragma once

#include <set>

#include "harness/jobs/golden/record.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/store/table_copies.hpp"

/// The rows and bytes of a golden set, under files/. They are laid out as in an export, but all as
/// text, and each layer names its own tables, so that one entry can be accepted without the others.
namespace tor {

/// Says whether the layer of this entry ("#1") is written anew, or else stays as it is.
using EntryChoice = std::function<bool(const std::string& entry)>;

/// Returns the copies of tables that the content names.
std::set<std::string> write_golden_content(StagedFolder& staged, const CurrentTables& tables,
                                           const std::string& name, const Node& root,
                                           const EntryChoice& renew);

/// Removes what the old set holds for a source.
void drop_golden_content(StagedFolder& staged, const std::string& name);

/// The copies of tables that the stored content of a source names.
std::set<std::string> golden_table_paths(const fs::path& folder, const std::string& name);

struct GoldenContent {
  Tree tree;  ///< Each layer's rows.
  std::map<std::pair<std::string, std::size_t>, Bytes>
      bytes;                                            ///< Of each leaf, by entry and layer.
  std::map<const Format*, const Registry*> registries;  ///< Where the tree's formats come from.
};

/// Reads the content of a source, and checks it against its record. Throws Failure if it is
/// damaged.
GoldenContent read_golden_content(const Workspace& workspace, const fs::path& folder,
                                  const StoredTables& tables, const std::string& name,
                                  const FileRecord& record);

}  // namespace tor
