#pragma once

#include "codec/core/finding_log.hpp"
#include "codec/formats/task/story.hpp"

namespace tor::task {

enum class FlagKind { global, local, dungeon, system };

struct Flag {
  FlagKind kind = FlagKind::global;
  Cell number = 0;

  Cell key() const { return number * 4 + static_cast<Cell>(kind); }

  /// "global_flag[5]"
  std::string name() const;
};

/// Checks the comparisons and flags of one entry against the rest of the game.
class FlagLint {
 public:
  using Place = std::function<std::string()>;

  FlagLint(const Surroundings& around, Findings& findings) : around_(around), findings_(findings) {}

  /// Each instruction of a condition or a task.
  void check(const Body& body, const Place& place);

  void check_cmp(Cell cmp, const Place& place);
  void check_test(Flag flag, Cell value, const Place& place);

 private:
  void check_range(Flag flag, Cell value, const Place& place);
  std::string rule(std::string_view name) const;

  const Surroundings& around_;
  Findings& findings_;
  const std::string unnamed_cmp_ = rule("unnamed_cmp");
  const std::string unset_flag_ = rule("unset_flag");
  const std::string unknown_flag_ = rule("unknown_flag");
  const std::string flag_value_ = rule("flag_value");
  // Each is worked out when it is first needed.
  std::optional<GameFacts> set_beside_;
  const GameFacts* set_in_game_ = nullptr;
  std::optional<const GameFacts*> largest_;
};

}  // namespace tor::task
