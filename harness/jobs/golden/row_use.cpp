#include "harness/jobs/golden/row_use.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/text_encoding.hpp"

namespace tor {
namespace {

/// Whether a field was read by the row that a change redefines, or by any row if it is the table.
bool was_read_by(const PageChange& change, const Range& range) {
  const PageTable& table = *change.redefined_table;
  if (table.kind.name == "alphabet") {
    const Column* column = range.schema != nullptr ? &range.schema->columns[range.column] : nullptr;
    return column != nullptr && column->encoding &&
           equal_any_case(column->encoding->name(), table.heading);
  }
  const auto is_row = [&](const PageRow& row) {
    if (range.page_row != nullptr) return range.page_row == &row;
    // A list, such as that of opcodes, can lie under any heading.
    if (!table.kind.per_heading)
      return !range.claim.empty() && range.claim == table.cell(row, "Name");
    if (!range.heading.empty() && !equal_any_case(range.heading, table.heading)) return false;
    const std::string_view name = range.claim.empty() ? std::string_view(range.field) : range.claim;
    return name == table.cell(row, table.has("Name") ? "Name" : "Field");
  };
  return change.redefined_row != nullptr ? is_row(*change.redefined_row)
                                         : std::ranges::any_of(table.rows, is_row);
}

}  // namespace

RowUse::RowUse(const Registry& registry, const std::string& name, ByteSpan bytes,
               DecodeOptions options, const std::set<const PageChange*>& changes) {
  options.ranges = true;
  options.drop_content = true;
  options.keep_range = [&](const Range& range) {
    return std::ranges::any_of(
        changes, [&](const PageChange* change) { return was_read_by(*change, range); });
  };
  tree_ = decode(registry, name, bytes, options);
}

bool RowUse::bears_on(const PageChange& change, const LayerRecord& layer) const {
  const Node* node = tree_.root.find(layer.entry, layer.layer);
  // Only uses of the changed rows were kept, so it was they that overran the limit on memory.
  if (node == nullptr || !node->refusals.empty()) return true;
  const PageTable& table = *change.redefined_table;
  const bool is_own = table.page == node->format->name();
  return std::ranges::any_of(node->ranges.kinds(), [&](const Range& kind) {
    // By name alone, invk's `magic` would pass for that of task, whose page it reads too.
    return (is_own || !table.kind.per_heading || kind.page_row != nullptr) &&
           was_read_by(change, kind);
  });
}

}  // namespace tor
