#pragma once

#include <optional>
#include <vector>

#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {

/// Offsets, the gaps between them and the numbers of inner entries make sense only together, so
/// merged rows take all of them from one version. This hears how the rows were merged, and finds a
/// version whose layout loses nothing and leaves each gap and entry with its row.
class LayoutChoice {
 public:
  explicit LayoutChoice(const RowTree& tree);

  /// The next merged row of its table is made of these.
  void add_row(const std::vector<ItemRef>& rows);

  /// A merged row has a gap or an entry, which just these versions have in that row.
  void add_fixed(const std::vector<std::size_t>& versions);

  /// The items of this list are counted by their places.
  void require_order(const ListVersions& lists, const ListPlan& plan);

  void rule_out(std::size_t version) { in_order_[version] = false; }

  /// Nothing if none fits. The result does not depend on the order of the sides.
  std::optional<std::size_t> choose() const;

  /// Whether what is counted by place lies otherwise than in the base.
  bool is_reshaped() const { return !in_order_[0]; }

  /// The row that a merged row is in a version; `none` if that lacks it.
  std::size_t row_in(std::size_t version, std::size_t table, std::size_t row) const;

 private:
  bool fits(std::size_t version) const;
  bool changes_gaps(std::size_t version) const;
  bool changes_offsets(std::size_t version) const;

  const RowTree& tree_;
  std::vector<std::vector<std::uint32_t>> rows_;  ///< By table, then by merged row and version.
  std::size_t fixed_ = 0;                         ///< How many gaps and entries the rows have.
  std::vector<std::size_t> fixed_in_;             ///< These two by version.
  std::vector<bool> in_order_;
};

}  // namespace tor::merging
