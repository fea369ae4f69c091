#pragma once

#include <functional>

#include "harness/support/outcome.hpp"

namespace tor::verdict {
/// Sides changed one thing in different ways. Exit code 1.
inline constexpr std::string_view conflict = "conflict";
}  // namespace tor::verdict

/// A merge compares *versions* of each thing. Version 0 is the base's, and the others are sides'.
namespace tor::merging {

inline constexpr std::size_t none = SIZE_MAX;

struct Party {
  std::string name;
  std::size_t preference = none;  ///< Its place among the --prefer flags.
};

/// What one version made of something.
struct Claim {
  std::size_t version = 0;
  std::uint64_t outcome = 0;  ///< Equal for the same change.
};

struct Dispute {
  std::string place;
  std::string field;
  std::string message;
  std::function<std::string(std::size_t version)> deed;
};

/// What is to be said of one file.
struct Minutes {
  std::vector<Problem> conflicts;
  std::vector<Problem> settled;
  std::vector<std::string> warnings;
};

/// Decides between the versions of one entry, and records each disagreement.
class Court {
 public:
  Court(Minutes& minutes, std::string entry, std::vector<const Party*> parties)
      : minutes_(minutes), entry_(std::move(entry)), parties_(std::move(parties)) {}

  /// The claim that stands. If the claims disagree and none is preferred, that is a conflict, and
  /// the first stands so that the search for others can go on. No claim gives version 0.
  Claim decide(const std::vector<Claim>& claims, const std::function<Dispute()>& describe) const;

  void warn(std::string_view place, std::string_view message) const;

  const std::string& name_of(std::size_t version) const { return parties_[version]->name; }

  const std::string& entry() const { return entry_; }

  /// For an entry inside this one, whose versions are those listed.
  Court among(const std::vector<std::size_t>& versions, std::string entry) const;

  /// The same court with other minutes, to try something out.
  Court on_trial(Minutes& minutes) const { return {minutes, entry_, parties_}; }

 private:
  Minutes& minutes_;
  std::string entry_;
  std::vector<const Party*> parties_;
};

bool agree(const std::vector<Claim>& claims);

}  // namespace tor::merging
