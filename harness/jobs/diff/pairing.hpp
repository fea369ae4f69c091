#pragma once

#include "harness/corpus/corpus.hpp"

namespace tor {

/// One of the two is null for a file that only one side has.
struct FilePair {
  const Source* a = nullptr;
  const Source* b = nullptr;
  std::uint64_t size = 0;
};

/// Which file of one side goes with which of the other. An archive that is set against a folder
/// gives way to its members, so the corpora can change.
std::vector<FilePair> pair_files(const Workspace& workspace, Corpus& a, Corpus& b);

}  // namespace tor
