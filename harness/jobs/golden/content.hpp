#pragma once

#include <list>
#include <map>
#include <string>
#include <vector>

#include "harness/jobs/golden/renewal.hpp"
#include "harness/store/golden/golden_set.hpp"

/// The rows of a golden set, under files/. Carried bytes are only pinned there, by their hash.
namespace tor {

/// Writes each layer anew, but for those that are `kept` as the `old` set has them.
void write_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name,
                          const Node& root, const std::vector<KeptLayers>& kept);

/// Removes what the old set holds for a source.
void drop_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name);

/// Keeps it, with its list of layers in the form that this program writes.
void keep_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name);

struct GoldenContent {
  std::list<Tree> decoded_again;  ///< What some of its pinned bytes lie in.

  /// Each layer's rows. One whose pinned bytes were not found has none, and counts as refused.
  Tree tree;
};

/// A layer as its source decodes now, with its hashes. What proves to be the same in a golden need
/// not be parsed or hashed again. Both are null if there is no such layer.
struct DecodedLayer {
  const Node* node = nullptr;
  const LayerRecord* record = nullptr;

  bool has_hash(const RopeView& bytes, const std::string& hash) const;
};

class DecodedLayers {
 public:
  DecodedLayers(const Node& root, const FileRecord& record)
      : roots_{&root}, records_(record.index()) {}

  /// That of the same entry and depth.
  DecodedLayer like(const LayerRecord& golden) const;

  /// Adds another reading of the source, to look for pinned bytes in.
  void add_reading(const Node& root) { roots_.push_back(&root); }
  const std::vector<const Node*>& roots() const { return roots_; }

 private:
  std::vector<const Node*> roots_;
  std::map<std::pair<std::string, std::size_t>, const LayerRecord*> records_;
};

/// Reads the content of a source, and checks it against its record. Throws Failure if it is
/// damaged. The decoded trees must outlive the result.
GoldenContent read_golden_content(const Workspace& workspace, const fs::path& folder,
                                  const GoldenSet& set, const AcceptedFormats& formats,
                                  const std::string& name, const DecodedLayers& decoded);

}  // namespace tor
