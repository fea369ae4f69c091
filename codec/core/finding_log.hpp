#pragma once

#include "codec/core/surroundings.hpp"

/// The one place that bounds lint: a small file can inflate to millions of faulty rows.
/// Not installed.
namespace tor {

/// Says whether a finding is an old one, to be left out.
using IsKnown = std::function<bool(std::string_view entry, Rule rule, std::string_view place)>;

/// The findings of one file. Of each rule it lists the first few, and counts the rest.
class FindingLog {
 public:
  static constexpr std::uint64_t most_listed = 1000;

  /// Past this many of a rule, `is_known` is asked once, about all the rest together.
  static constexpr std::uint64_t most_compared = 20'000;

  explicit FindingLog(IsKnown is_known = {}) : is_known_(std::move(is_known)) {}

  /// `place` and `message` return text, and are called only if it is needed.
  template <class Place, class Message>
  void add(const std::string& entry, Rule rule, bool breaks_game, const Place& place,
           const Message& message) {
    RuleCount& count = count_of(rule, breaks_game);
    if (is_known_ && ++count.compared > most_compared) {
      if (count.uncompared++ == 0) count.uncompared_entry = entry;
      // An edit must not be able to trade one of these for another unseen.
      if (breaks_game) count.add_to_digest(place());
    } else if (is_known_ && is_known_(entry, rule, place())) {
      ++known_;
    } else if (count.admit(entry)) {
      listed_.push_back({entry, {std::string(rule), breaks_game, place(), message()}});
    }
  }

  /// Takes a finding that is already worded, or another log's count of those that it left out.
  void add(const EntryFinding& found);

  /// The listed findings, then one for each rule that had more.
  std::vector<EntryFinding> finish();

  /// After finish(): how many `is_known` left out.
  std::uint64_t known() const { return known_; }

 private:
  struct RuleCount {
    bool breaks_game = false;
    std::uint64_t listed = 0;
    std::uint64_t unlisted = 0;
    std::string unlisted_entry;  ///< That of the first.
    std::uint64_t compared = 0;
    std::uint64_t uncompared = 0;
    std::string uncompared_entry;
    std::uint64_t digest = 0;  ///< Of the places of the uncompared, in any order.

    bool admit(const std::string& entry);
    void leave_out(const std::string& entry, std::uint64_t count);
    void add_to_digest(std::string_view place);
  };

  RuleCount& count_of(Rule rule, bool breaks_game);

  IsKnown is_known_;
  std::map<std::string, RuleCount, std::less<>> counts_;
  std::vector<EntryFinding> listed_;
  std::uint64_t known_ = 0;
};

/// What a format's lint() collects with, if its findings can be many. They go straight to the log
/// of the file, where there is one.
class Findings {
 public:
  explicit Findings(const Surroundings& around)
      : entry_(around.node.entry), log_(around.log != nullptr ? *around.log : own_) {}

  template <class Place, class Message>
  void warn(Rule rule, const Place& place, const Message& message) {
    log_.add(entry_, rule, false, place, message);
  }

  template <class Place, class Message>
  void breaks_game(Rule rule, const Place& place, const Message& message) {
    log_.add(entry_, rule, true, place, message);
  }

  /// What lint() is to return.
  std::vector<Finding> finish();

 private:
  const std::string& entry_;
  FindingLog own_;
  FindingLog& log_;
};

/// Whether `entry` is `outer`, or lies inside it.
bool is_within_entry(std::string_view entry, std::string_view outer);

/// Lints what lies within the entry `only` of one file. The members of an archive are files of
/// their own, and are left to the caller.
void lint_file(const Node& file, const Neighbours& files, FindingLog& log,
               std::string_view only = {}, const Game* game = nullptr);

}  // namespace tor
