#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/store/golden/naming.hpp"

namespace tor {

/// A name that now stands for something else.
struct NameMove {
  std::string name;
  std::string text;
  std::size_t table = 0;
  std::optional<std::size_t> column;  ///< Set for the name of a number, as are the two below.
  Cell from = 0;
  Cell to = 0;

  /// Whether any of these rows reads otherwise for it.
  bool shows_in(const Content& content) const;
};

struct NameChanges {
  std::vector<NameMove> moves;
  std::vector<NameMove> losses;  ///< Names that are gone, from numbers that have no other.
  std::map<std::pair<std::string, std::string>, std::string> renames;  ///< By old and new name.
};

/// For two namings of the same rows. `table_names` are those that today's format has besides.
NameChanges compare_namings(const Naming& before, const Naming& now,
                            std::set<std::string> table_names);

}  // namespace tor
