#pragma once

#include "harness/corpus/corpus.hpp"
#include "harness/jobs/cross_check/their_reader.hpp"

namespace tor::cross {

/// Whether a reader can reject anything. If not, its accepting an edit proves nothing.
struct DamageControl {
  std::size_t tried = 0;
  std::string rejected;  ///< Describes the damaged copy that it rejected. Empty if none.

  /// That copy was damaged in a container. It accepted all damage to the entries inside.
  bool only_outside = false;
  std::vector<Problem> failures;  ///< Crashes and timeouts, which are no rejections.
};

/// Gives the reader damaged copies of a few of these files, which it accepts, until it rejects one.
DamageControl try_damage(const Workspace& workspace, const Format& format,
                         const std::vector<const Source*>& sources, const TheirReader& reader);

}  // namespace tor::cross
