#pragma once

#include <list>
#include <string>
#include <vector>

#include "harness/jobs/merge/entries.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {

/// Merges files in memory.
class MergeTest : public ::testing::Test {
 protected:
  static inline const Blob conflict = "conflict";

  /// The base comes first. `preferred` counts the sides from 1.
  Blob merged(const std::vector<Blob>& versions, std::size_t preferred = 0) {
    std::vector<merging::Input> inputs(versions.size());
    std::vector<const merging::Input*> present;
    std::list<Tree> trees;
    merging::Layers roots;
    for (std::size_t at = 0; at < versions.size(); ++at) {
      inputs[at] = {std::to_string(at), at == preferred ? 0 : merging::none};
      present.push_back(&inputs[at]);
      roots.push_back(
          &trees.emplace_back(decode_blob(versions[at], {}, "test.bin", *formats)).root);
    }
    log = {};
    Tree tree;
    tree.root = merging::merge_trees(roots, {log, "x", present});
    return log.conflicts.empty() ? encode_blob(tree) : conflict;
  }

  const Registry* formats = &registry();
  merging::MergeLog log;
};

}  // namespace tor::test
