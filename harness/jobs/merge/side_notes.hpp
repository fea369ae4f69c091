#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "harness/jobs/merge/conflicts.hpp"

namespace tor::merging {

/// The layout notes that sides brought to a merged file. An encoder drops a note that does not fit
/// the rows, which only the built file can show.
class SideNotes {
 public:
  /// `roots` are the versions that `merged` was made of.
  SideNotes(const Node& merged, const Layers& roots);

  /// Logs a conflict for each that the built file lacks.
  void require_in(const Node& built, const Resolver& resolver) const;

 private:
  struct Notes {
    std::size_t count = 0;
    std::vector<bool> brought_by;  ///< By version.
  };

  /// By entry, layer and name.
  std::map<std::tuple<std::string, std::size_t, std::string>, Notes> notes_;
};

}  // namespace tor::merging
