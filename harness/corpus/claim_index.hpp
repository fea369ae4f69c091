#pragma once

#include <unordered_map>

#include "codec/core/registry.hpp"

namespace tor {

/// Finds the row of a page that describes a field.
class ClaimIndex {
 public:
  explicit ClaimIndex(const Registry& registry);

  /// Null if no row does.
  const Claim* find(const Format& format, const Range& range) const;

 private:
  std::map<const Format*, std::unordered_map<std::string_view, std::vector<const Claim*>>> by_name_;
  std::unordered_map<const PageRow*, const Claim*> by_row_;
};

}  // namespace tor
