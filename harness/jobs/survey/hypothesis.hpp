#pragma once

#include "harness/jobs/survey/specimen.hpp"
#include "harness/support/json.hpp"

namespace tor::survey {

/// Something that may be true of each entry of a group. It is proposed from the specimens, and
/// only where chance would hardly explain it. It is then tested on the whole group.
struct Hypothesis {
  Hypothesis() = default;
  Hypothesis(const Hypothesis&) = default;
  Hypothesis& operator=(const Hypothesis&) = default;
  virtual ~Hypothesis() = default;

  virtual bool holds(const Specimen& specimen) const = 0;

  /// Has "kind" and "text", and the numbers that the text gives.
  virtual Json describe() const = 0;

  std::uint64_t exceptions = 0;
  std::string first_exception;
};

/// The least that `start` is in a specimen of which `part` holds.
inline std::uint64_t earliest_start(const Specimens& specimens, const Hypothesis& part,
                                    const Term& start) {
  std::uint64_t earliest = UINT64_MAX;
  for (const Specimen& one : specimens.all) {
    if (part.holds(one)) earliest = std::min(earliest, *start.in(one.start));
  }
  return earliest;
}

}  // namespace tor::survey
