#pragma once

#include "codec/core/number_block.hpp"
#include "harness/corpus/load.hpp"

namespace tor {

/// As load(), but with a row for each number of a long array too, for a job that works row by row.
inline Loaded load_as_rows(const Workspace& workspace, const Source& source) {
  Loaded loaded = load(workspace, source);
  if (!loaded.tree) return loaded;
  const auto budget = std::make_shared<std::uint64_t>(workspace.decoding.limits.row_memory);
  try {
    walk(loaded.tree->root, [&](const Node& node, const Node*) {
      for (Table& table : const_cast<Node&>(node).content.tables) {
        if (table.has_blocks()) table = without_blocks(table, budget);
      }
    });
  } catch (const TableFull&) {
    loaded.tree.reset();
    loaded.problem =
        Problem::from(source.name, limit::row_memory.refusal(workspace.decoding.limits, "more"));
  }
  return loaded;
}

}  // namespace tor
