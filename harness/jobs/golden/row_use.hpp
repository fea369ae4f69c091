#pragma once

#include <set>
#include <string>

#include "harness/jobs/golden/page_changes.hpp"
#include "harness/store/golden/record.hpp"

namespace tor {

/// Which entries of one source use the rows of pages that some changes redefine. It decodes the
/// source once more, since only the ranges of fields say which row each was read by.
class RowUse {
 public:
  RowUse(const Registry& registry, const std::string& name, ByteSpan bytes, DecodeOptions options,
         const std::set<const PageChange*>& changes);

  /// For one of those changes, and a layer that is not refused.
  bool bears_on(const PageChange& change, const LayerRecord& layer) const;

 private:
  Tree tree_;
};

}  // namespace tor
