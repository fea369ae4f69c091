#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/diff/changes.hpp"
#include "harness/support/outcome.hpp"

namespace tor::verdict {
/// Sides changed one thing in different ways. Exit code 1.
inline constexpr std::string_view conflict = "conflict";
}  // namespace tor::verdict

/// A merge compares *versions* of each thing. Version 0 is the base's, and the others are sides'.
namespace tor::merging {

inline constexpr std::size_t none = SIZE_MAX;

/// One layer of an entry in each version. All have the same format.
using Layers = std::vector<const Node*>;

/// The base or a side, as the command line gives it.
struct Input {
  std::string name;
  std::size_t preference = none;  ///< Its place among the --prefer flags.
};

/// What there is to say of one file.
struct MergeLog {
  std::vector<Problem> conflicts;
  std::vector<Problem> settled;
  std::vector<std::string> warnings;
};

struct Conflict {
  std::string place;
  std::string field;
  std::string message;
  std::function<std::string(std::size_t version)> change;  ///< What that side did.
};

/// Chooses between the versions of one entry, and logs each conflict.
class Resolver {
 public:
  using Same = std::function<bool(std::size_t version, std::size_t other)>;
  using Describe = std::function<Conflict()>;

  Resolver(MergeLog& log, std::string entry, std::vector<const Input*> inputs)
      : log_(log), entry_(std::move(entry)), inputs_(std::move(inputs)) {}

  /// Which to take of the `sides` that changed something; 0 if there are none. Unless all made the
  /// same change, that is a conflict. If --prefer does not settle it, the first is taken, so that
  /// the search for other conflicts can go on.
  std::size_t choose(const std::vector<std::size_t>& sides, const Same& same,
                     const Describe& describe) const;

  /// The same among all the sides that differ from the base.
  std::size_t choose_changed(const Same& same, const Describe& describe) const;

  /// The same for sides that conflict whatever they did.
  std::size_t conflict(const std::vector<std::size_t>& sides, const Conflict& what) const;

  void warn(std::string_view place, std::string_view message) const;

  const std::string& name_of(std::size_t version) const { return inputs_[version]->name; }

  /// For some of the versions, of this entry or of the one inside it that has the name `suffix`.
  Resolver among(const std::vector<std::size_t>& versions, std::string_view suffix = {}) const;

  /// For a merge that may be given up. If it is not, pass its log to keep().
  Resolver logging_to(MergeLog& log) const { return {log, entry_, inputs_}; }
  void keep(MergeLog log) const;

 private:
  MergeLog& log_;
  std::string entry_;
  std::vector<const Input*> inputs_;
};

/// The first few changes as `tor diff` words them, each less the start of its place that is
/// `place`.
std::string describe_changes(const Changes& changes, std::string_view place = {});

}  // namespace tor::merging
