#pragma once

#include <mutex>
#include <set>

#include "codec/core/registry.hpp"

namespace tor {

/// Which outside tables applied to anything in a run. Threads may share it.
class PageUse {
 public:
  /// Of one file. If it was read --as a format, no other page was meant to apply to it.
  void add(const Fits& fits, const std::string& read_as = {});

  /// Those that applied to nothing. None if the run read no file.
  std::vector<const PageTable*> unused(const Registry& registry,
                                       std::string_view only_format) const;

  /// One for each of those, with the reason.
  std::vector<std::string> warnings(const Registry& registry, std::string_view only_format) const;

 private:
  mutable std::mutex mutex_;
  Fits fits_;
  std::set<std::string> read_as_;  ///< Has "" once a file was left to be recognised.
};

}  // namespace tor
