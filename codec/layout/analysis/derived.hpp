#pragma once

#include <array>
#include <vector>

#include "codec/layout/analysis/constants.hpp"
#include "codec/layout/analysis/parallel.hpp"
#include "codec/layout/analysis/timing.hpp"
#include "codec/layout/analysis/visibility.hpp"

namespace tor::layout {

/// How an offset, size or count of the form `factor × number + b` gives that number.
struct Solution {
  const Field* number = nullptr;  ///< Null if it gives none.
  std::size_t operand = none;
  Int factor = 0;
  bool may_go_unused = false;  ///< Whether that number may, in any case of a variant.

  /// The offset that a `found_at` cell stands for. It is signed, unless it comes from a u64.
  Int offset_in(Cell cell) const {
    const bool is_u64 = number != nullptr && number->number().most() >> 63 != 0;
    return is_u64 ? Int{static_cast<std::uint64_t>(cell)} : Int{cell};
  }
};

/// How the writer comes by a field's value.
struct Derivation {
  bool is_stored = false;  ///< A number, raw bytes or text that a cell holds. Any other is derived.

  /// The offsets, sizes and counts that give this number.
  std::vector<const Formula*> uses;
  /// One of them that the rows show before the number is written, such as the length of a text.
  const Formula* early_use = nullptr;

  /// Whether all of its uses can be absent. A note then keeps its value, unless that is
  /// `if_unused`.
  bool may_go_unused = false;
  Int if_unused = 0;

  /// When all of its uses have been passed. For a parallel array, when it meets its rows.
  Timing settled;

  /// Whether its condition rests on numbers that are derived later. The rows then say whether it is
  /// there, and the condition is checked afterwards.
  bool presence_from_rows = false;

  /// Whether it is a pad or slack whose condition rests on where things lie, as in `if rest > 0`.
  /// The writer then guesses whether it is there.
  bool presence_is_guessed = false;

  /// Whether its selector, key or byte order rests on a view or on where things lie. The rows then
  /// say what that gives.
  bool steered_by_rows = false;

  /// Of a piece: whether it reaches up to whatever comes next, as with the Size `next_at - at`. A
  /// reader would take any filler after it for a part of it.
  bool is_open_ended = false;

  /// By clause: whether the writer must pass it over, as it rests on a view.
  std::array<bool, all_clauses.size()> is_unseen{};

  std::array<Solution, measure_clauses.size()> solutions;

  const Solution& solution(Clause clause) const {
    static const Solution nothing;
    const auto at = static_cast<std::size_t>(clause);
    return at < solutions.size() ? solutions[at] : nothing;
  }
};

using Derivations = PerField<Derivation>;

struct DerivationInputs {
  const Sizes& sizes;
  const Formulas& formulas;
  const Timings& timings;
  const Visibilities& visibilities;
  const Constants& constants;
  const Parallels& parallels;
};

/// Throws PageError for a page that could not be written, such as one with two checksums that cover
/// each other.
Derivations find_derived(const FieldTree& tree, const DerivationInputs& inputs);

}  // namespace tor::layout
