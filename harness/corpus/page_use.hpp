#pragma once

#include <mutex>
#include <set>

#include "codec/core/registry.hpp"

namespace tor {

/// Which outside tables applied to anything in a run. Threads may share it.
class PageUse {
 public:
  using Formats = std::set<std::string, std::less<>>;

  /// Of one file. If it was read --as a format, no other page was meant to apply to it. `skipped`
  /// is its name, if no format took it.
  void add(const Fits& fits, const std::string& read_as = {}, std::string_view skipped = {});

  /// The new formats that read no entry, and the pages that lend only to those. None if the run
  /// read no file.
  std::set<std::string> unused_pages(const Registry& registry) const;

  /// From now on no line says why a table did not fit, as that quotes the files.
  void hide_reasons() { hides_reasons_ = true; }

  /// The tables that applied to nothing. None if the run read no file.
  std::vector<const PageTable*> unused(const Registry& registry,
                                       std::string_view only_format) const;

  /// One, with the reason, for each of those that was probably meant to apply: the user `named` its
  /// format, or the run met something like its own, or no outside table applied at all.
  std::vector<std::string> warnings(const Registry& registry, std::string_view only_format,
                                    const Formats& named) const;

  /// The same line for any table that applied to nothing.
  std::string why_unused(const Registry& registry, const PageTable& table) const;

 private:
  mutable std::mutex mutex_;
  Fits fits_;
  Fits near_misses_;  ///< With what has its magic, or is a skipped file with its extension.
  std::set<std::string> read_as_;  ///< Has "" once a file was left to be recognised.
  bool hides_reasons_ = false;
};

}  // namespace tor
