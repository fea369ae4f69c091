#include "harness/jobs/merge/layout_choice.hpp"

#include <algorithm>

#include "harness/jobs/merge/kept_bytes.hpp"

namespace tor::merging {

LayoutChoice::LayoutChoice(const RowTree& tree)
    : tree_(tree),
      rows_(tree.tables().size()),
      fixed_in_(tree.version_count()),
      in_order_(tree.version_count(), true) {}

void LayoutChoice::add_row(const std::vector<ItemRef>& rows) {
  std::vector<std::uint32_t>& all = rows_[tree_.kind(rows.front()).table];
  const std::size_t first = all.size();
  all.resize(first + tree_.version_count(), UINT32_MAX);
  for (const ItemRef row : rows)
    all[first + row.version] = static_cast<std::uint32_t>(tree_.row(row));
}

std::size_t LayoutChoice::row_in(std::size_t version, std::size_t table, std::size_t row) const {
  const std::uint32_t own = rows_[table][row * tree_.version_count() + version];
  return own == UINT32_MAX ? none : own;
}

void LayoutChoice::add_fixed(const std::vector<std::size_t>& versions) {
  ++fixed_;
  for (const std::size_t version : versions) ++fixed_in_[version];
}

void LayoutChoice::require_order(const ListVersions& lists, const ListPlan& plan) {
  for (std::size_t version = 0; version < in_order_.size(); ++version) {
    if (!plan.has_shape_of(lists, version)) rule_out(version);
  }
}

bool LayoutChoice::fits(std::size_t version) const {
  const std::vector<Attachment>& all = tree_.all_attachments(version);
  const std::size_t gaps = std::ranges::count(all, Attachment::Kind::gap, &Attachment::kind);
  const std::size_t entries = std::ranges::count(all, Attachment::Kind::entry, &Attachment::kind);
  if (!in_order_[version] || fixed_in_[version] != fixed_ || gaps + entries != fixed_ ||
      entries != tree_.node(version).children.size()) {
    return false;
  }
  // A piece that has no offset is put right after the one before, which would part that from its
  // gap.
  for (std::size_t table = 0; gaps > 0 && table < rows_.size(); ++table) {
    if (tree_.tables()[table].schema->offset_columns.empty()) continue;
    for (std::size_t at = version; at < rows_[table].size(); at += tree_.version_count()) {
      if (rows_[table][at] == UINT32_MAX) return false;
    }
  }
  return true;
}

bool LayoutChoice::changes_gaps(std::size_t version) const {
  return std::ranges::any_of(tree_.tables(), [&](const TableVersions& table) {
    const KeptName name{KeptKind::carried, table.schema->gaps};
    return !name.name.empty() &&
           !same_kept(kept_bytes(tree_.node(0), name), kept_bytes(tree_.node(version), name));
  });
}

bool LayoutChoice::changes_offsets(std::size_t version) const {
  for (const TableVersions& table : tree_.tables()) {
    for (const std::size_t column : table.schema->offset_columns) {
      const Table& before = *table.tables[0];
      const Table& after = *table.tables[version];
      if (before.size() != after.size()) return true;
      for (std::size_t row = 0, end = before.size(); row < end; ++row) {
        if (before[row].get(column) != after[row].get(column)) return true;
      }
    }
  }
  return false;
}

std::optional<std::size_t> LayoutChoice::choose() const {
  std::vector<std::size_t> sides;
  for (std::size_t version = 1; version < tree_.version_count(); ++version) {
    if (fits(version)) sides.push_back(version);
  }
  // Even zeros and the order of the pieces are kept, if just one side changed them.
  for (const auto changes : {&LayoutChoice::changes_gaps, &LayoutChoice::changes_offsets}) {
    std::vector<std::size_t> changers = sides;
    std::erase_if(changers, [&](std::size_t version) { return !(this->*changes)(version); });
    if (changers.size() == 1) return changers.front();
  }
  if (fits(0)) return 0;
  if (sides.empty()) return std::nullopt;
  return std::ranges::min(sides, {},
                          [&](std::size_t version) { return as_text(tree_.node(version).source); });
}

}  // namespace tor::merging
