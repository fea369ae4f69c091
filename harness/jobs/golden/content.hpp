#pragma once

#include <set>

#include "harness/jobs/golden/renewal.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/store/table_copies.hpp"

/// The rows and bytes of a golden set, under files/. They are laid out as in an export, but all as
/// text, and each layer names its own tables, so that one entry can be accepted without the others.
namespace tor {

/// Writes each layer anew, but for those that are `kept` as the set has them. Returns the copies of
/// tables that the content names.
std::set<std::string> write_golden_content(StagedFolder& staged, const CurrentTables& tables,
                                           const std::string& name, const Node& root,
                                           const std::vector<KeptLayers>& kept);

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

/// A layer as its source decodes now, with its hashes. What proves to be the same in a golden need
/// not be parsed or hashed again. Both are null if there is no such layer.
struct DecodedLayer {
  const Node* node = nullptr;
  const LayerRecord* record = nullptr;

  bool has_hash(ByteSpan bytes, const std::string& hash) const;
};

class DecodedLayers {
 public:
  DecodedLayers() = default;
  DecodedLayers(const Node& root, const FileRecord& record)
      : root_(&root), records_(record.index()) {}

  /// That of the same entry and depth.
  DecodedLayer like(const LayerRecord& golden) const;

 private:
  const Node* root_ = nullptr;
  std::map<std::pair<std::string, std::size_t>, const LayerRecord*> records_;
};

/// Reads the content of a source, and checks it against its record. Throws Failure if it is
/// damaged. The decoded tree must outlive the result.
GoldenContent read_golden_content(const Workspace& workspace, const fs::path& folder,
                                  const StoredTables& tables, const std::string& name,
                                  const FileRecord& record, const DecodedLayers& decoded = {});

}  // namespace tor
