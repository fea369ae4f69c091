#pragma once

#include "codec/core/format.hpp"

namespace tor {

/// Calls `visit` for every node, parents first, with the entries that lie beside it.
/// Only a whole file sees `files`: the neighbours of an archive are not those of its members.
void walk_surroundings(const Node& root, const Neighbours& files,
                       const std::function<void(const Surroundings&)>& visit);

struct EntryFinding {
  std::string entry;  ///< "#1"
  Finding finding;
  std::uint64_t stands_for = 0;  ///< If not 0, it only counts so many that are not listed.
};

/// The findings of every accepted entry's format, and one for each layout note. Past 1000 of a
/// rule, one more finding counts the rest.
std::vector<EntryFinding> lint(const Node& root, const Neighbours& files);

}  // namespace tor
