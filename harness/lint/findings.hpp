#pragma once

#include "codec/core/decode.hpp"
#include "codec/core/surroundings.hpp"

namespace tor {

/// Lints a tree, and also the entries that its --format left carried: an edit to one entry can
/// leave another pointing at nothing.
std::vector<EntryFinding> lint_whole(const Registry& registry, const std::string& name,
                                     const Node& root, DecodeOptions options,
                                     const Neighbours& files);

/// A short mark for each lint finding, so that a build can tell which findings an edit introduced
/// after the source is gone.
std::string mark_findings(const std::vector<EntryFinding>& findings);

/// The findings that `marks` does not account for.
std::vector<EntryFinding> findings_beyond(std::string_view marks,
                                          std::vector<EntryFinding> findings);

}  // namespace tor
