#pragma once

#include "harness/jobs/golden/content.hpp"
#include "harness/jobs/golden/table_history.hpp"
#include "harness/store/golden/golden_set.hpp"
#include "harness/verify/check.hpp"

namespace tor {

struct GateContext {
  const Workspace& workspace;
  const fs::path& folder;
  const GoldenSet& set;
  const AcceptedFormats& formats;
  const TableHistory& history;
  bool hide_content = false;
};

/// A golden layer that was compared.
struct GatedLayer {
  const LayerRecord* golden = nullptr;
  std::vector<const PageRecord*> pages;  ///< As they were accepted. None if the set does not say.
  const NameChanges* names = nullptr;    ///< Set if its rows are the same, but not their names.
};

struct GatedFile {
  FileResult result;
  std::vector<Problem> problems;
  std::vector<GatedLayer> layers;
  bool narrowed = false;          ///< Whether --format left the others out.
  std::size_t unknown_names = 0;  ///< Layers whose names changed, from what the set does not say.
  std::vector<std::string> now_decoded;  ///< Entries with bytes that the golden only carried.
  std::vector<std::string> now_stock;    ///< Entries with a layout note that has become stock.
};

/// `loaded` is the source, decoded with `decoding`.
GatedFile gate_file(const GateContext& context, const Source& source, const Loaded& loaded,
                    const DecodeOptions& decoding);

}  // namespace tor
