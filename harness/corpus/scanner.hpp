#pragma once

#include "harness/corpus/corpus.hpp"

namespace tor {

/// Adds to a corpus the files at or below `arguments`, which are resolved, and of which
/// `corpus.parts` has the names. Each folder is visited once, and nothing is sorted.
void list_sources(Corpus& corpus, const std::vector<PathArgument>& arguments,
                  const std::optional<fs::path>& ignored);

}  // namespace tor
