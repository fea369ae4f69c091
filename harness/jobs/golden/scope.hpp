#pragma once

#include "harness/store/golden/record.hpp"

namespace tor {

/// The layers of one file that a gate compares. That is all of them, unless --format narrows a
/// golden that was recorded whole: then those of that format, and their containers.
class GateScope {
 public:
  GateScope(const FileRecord& golden, const FileRecord& now, std::string_view only_format);

  bool narrowed() const { return narrowed_; }
  bool empty() const { return narrowed_ && layer_counts_.empty(); }
  bool holds(const std::string& entry, std::size_t layer) const;

 private:
  void include(const LayerRecord& layer);

  bool narrowed_;
  std::map<std::string, std::size_t> layer_counts_;  ///< How many outer layers of each entry.
};

}  // namespace tor
