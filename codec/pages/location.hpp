#pragma once

#include "codec/pages/page_table.hpp"

namespace tor {

/// A row of a page's `Path | Entries` table: where the format is found in a game folder.
struct Location {
  const PageTable* table = nullptr;
  const PageRow* row = nullptr;
  std::string format;
  std::string path;
  std::vector<std::string> entries;  ///< "#1"; an empty one is the file itself.
  std::vector<std::string> layers;   ///< The containers around them, outermost first.
  bool required = true;              ///< Anything else in that place is refused.
};

/// One entry that a file must hold.
struct Placed {
  const Location* location = nullptr;
  std::string entry;
};

std::vector<Location> read_locations(const PageTable& table);

}  // namespace tor
