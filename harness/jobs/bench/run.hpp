#pragma once

#include "harness/support/files.hpp"
#include "harness/support/json.hpp"

namespace tor::bench {

/// The times of one thing, a repeat each.
struct Measure {
  enum class Kind { floor, round_trip, stage, command };

  Kind kind = Kind::floor;
  std::string name;
  std::vector<double> seconds;

  double mean() const;
};

/// A measure's time over the floor's.
struct Ratio {
  Ratio(const Measure& measure, const Measure& floor);

  double mean = 0;

  // Of the repeats, each over the floor of its own turn.
  double least = 0;
  double most = 0;
  double standard_error = 0;
};

struct Run {
  static constexpr std::size_t fewest_repeats = 3;

  std::string program;
  std::string machine;
  std::string data_sha256;  ///< Of the files' hashes, and of the options that they were read with.
  std::uint64_t files = 0;
  std::uint64_t identical = 0;
  std::uint64_t bytes = 0;
  std::uint64_t peak_memory = 0;
  std::vector<Measure> measures;  ///< The floor, the round trip on one thread, and then the rest.

  Ratio ratio_of(const Measure& measure) const { return {measure, measures.front()}; }
  const Measure* find(Measure::Kind kind, std::string_view name) const;

  Json json() const;
  std::vector<std::string> table() const;

  /// Throws Failure.
  static Run read(const fs::path& file);
};

}  // namespace tor::bench
