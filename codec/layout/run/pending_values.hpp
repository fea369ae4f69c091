#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "codec/layout/analysis/names.hpp"

namespace tor::layout {

/// The value that a layout note for `usually` is tied to, so that it holds while that does.
inline std::uint64_t note_length_for(std::optional<Int> usual) {
  // JSON keeps a number exact only so far.
  constexpr std::uint64_t no_value = std::uint64_t{1} << 52;
  return usual ? static_cast<std::uint64_t>(*usual) % no_value : no_value;
}

/// Numbers whose Value names later fields, such as a length of `size(body) + 8`. Each operand is
/// taken at the end of the record that has it, before the next item of an array overwrites its
/// slot. `Subject` stands for the number, and `Known` for the value of an operand.
template <class Subject, class Known>
class PendingValues {
 public:
  struct Pending {
    const Formula* formula = nullptr;
    Subject subject;
    std::vector<Known> operands;
    std::size_t taken_to_depth = none;
  };

  /// With the operands that come before it, each from `get(operand)`.
  template <class Get>
  static Pending begin(const Formula& formula, Subject subject, const Get& get) {
    Pending pending{&formula, std::move(subject)};
    pending.operands.reserve(formula.operands.size());
    for (const Operand& operand : formula.operands) {
      pending.operands.push_back(operand.known_at_depth == none ? get(operand) : Known{});
    }
    return pending;
  }

  void add(Pending pending) { all_.push_back(std::move(pending)); }
  std::size_t size() const { return all_.size(); }

  /// For the end of a record of this depth, which began when size() was `first`. Calls
  /// `visit(pending, is_complete)` for each from there on, and keeps those that are not complete.
  template <class Get, class Visit>
  void end_record(std::size_t first, std::size_t depth, const Get& get, const Visit& visit) {
    std::size_t kept = first;
    for (std::size_t at = first; at < all_.size(); ++at) {
      Pending& pending = all_[at];
      for (std::size_t index = 0; index < pending.operands.size(); ++index) {
        const Operand& operand = pending.formula->operands[index];
        if (operand.known_at_depth >= depth && operand.known_at_depth < pending.taken_to_depth) {
          pending.operands[index] = get(operand);
        }
      }
      pending.taken_to_depth = std::min(pending.taken_to_depth, depth);
      const bool is_complete = pending.formula->known_at_depth >= depth;
      visit(pending, is_complete);
      if (!is_complete && kept++ != at) all_[kept - 1] = std::move(pending);
    }
    all_.resize(kept);
  }

 private:
  std::vector<Pending> all_;
};

}  // namespace tor::layout
