#pragma once

#include "codec/core/format.hpp"
#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {

/// Merges the versions of the rows of one table, cell by cell.
class RowMerger {
 public:
  /// `tables` has one for each version. Rows are known by their `key` columns.
  RowMerger(std::vector<const Table*> tables, const MergeRules& rules,
            std::vector<std::size_t> key);

  const Schema& schema() const { return tables_[0]->schema(); }
  const Table& table(std::size_t version) const { return *tables_[version]; }

  /// For `count` rows from `first`, which hold what has the hash `below`.
  Item item(std::size_t version, std::size_t first, std::size_t count = 1,
            std::uint64_t below = 0) const;

  /// `section_1 id 6` for a row that has a key, and otherwise `row 3`.
  std::string name(std::size_t version, std::size_t row, std::size_t number) const;
  std::string content(std::size_t version, std::size_t first, std::size_t count = 1) const;

  /// The cells in which a side's row differs from the base's.
  std::string edit(std::size_t base_row, std::size_t version, std::size_t row) const;

  /// Whether those are all among `columns`.
  bool edits_only(const std::vector<std::size_t>& columns, std::size_t base_row,
                  std::size_t version, std::size_t row) const;

  /// Adds the merged row to `out`. Cells that are not data are those of version `frame`, or null if
  /// that has no such row.
  void merge(Slot rows, std::size_t frame, const Court& court,
             const std::function<std::string()>& place, Table& out) const;

  /// Adds a row as it is.
  void copy(std::size_t version, std::size_t row, Table& out) const;

 private:
  std::optional<Cell> cell_for(Table& out, std::size_t version, std::size_t row,
                               std::size_t column) const;
  std::uint64_t hash_of(const std::vector<std::size_t>& columns, std::size_t version,
                        std::size_t row) const;
  std::vector<std::size_t> differing(const std::vector<std::size_t>& columns, std::size_t base_row,
                                     std::size_t version, std::size_t row) const;
  void merge_cells(std::vector<std::size_t> columns, Slot rows, const Court& court,
                   const std::function<std::string()>& place, Table& out) const;
  bool merge_elements(std::size_t column, Slot rows, const Court& court,
                      const std::function<std::string()>& place, Table& out) const;

  std::vector<const Table*> tables_;
  std::map<std::size_t, std::size_t> element_sizes_;
  std::vector<std::size_t> key_;
  std::vector<std::size_t> data_;
  std::vector<std::size_t> label_;  ///< The key, or else the first column of data.
  std::vector<std::size_t> body_;
  std::vector<std::vector<std::size_t>> cells_;  ///< The columns that count as one, or lone ones.
};

}  // namespace tor::merging
