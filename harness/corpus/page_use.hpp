#pragma once

#include <mutex>

#include "codec/core/registry.hpp"

namespace tor {

/// Which outside tables applied to anything in a run. Threads may share it.
class PageUse {
 public:
  void add(const Fits& fits);

  /// Those that applied to nothing. None if the run read no file.
  std::vector<const PageTable*> unused(const Registry& registry,
                                       std::string_view only_format) const;

  /// One for each of those, with the reason.
  std::vector<std::string> warnings(const Registry& registry, std::string_view only_format) const;

 private:
  mutable std::mutex mutex_;
  Fits fits_;
  bool read_any_ = false;
};

}  // namespace tor
