#pragma once

#include "harness/jobs/golden/content.hpp"
#include "harness/jobs/golden/golden_set.hpp"
#include "harness/verify/check.hpp"

namespace tor {

struct GateContext {
  const Workspace& workspace;
  const fs::path& folder;
  const GoldenSet& set;
  const StoredTables& tables;
  bool hide_content = false;
};

struct GatedFile {
  FileResult result;
  std::vector<Problem> problems;
  std::vector<std::string> layers;  ///< The entry of each golden layer that was compared.
  bool narrowed = false;            ///< Whether --format left the others out.
  std::size_t renamed = 0;          ///< Layers whose numbers are the same, but not their names.
  std::set<std::string> renames;    ///< Which names, where the set holds its tables.
  std::vector<std::string> now_decoded;  ///< Entries with bytes that the golden only carried.
  std::vector<std::string> now_stock;    ///< Entries with a layout note that has become stock.
};

GatedFile gate_file(const GateContext& context, const Source& source);

}  // namespace tor
