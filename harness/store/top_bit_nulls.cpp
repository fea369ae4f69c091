#include "harness/store/top_bit_nulls.hpp"

#include <limits>
#include <optional>
#include <string>

#include "codec/core/encode.hpp"

namespace tor {
namespace {

/// False if the encoder misses no such cell. Any other error is left for the build to report.
bool restore_first_missing(Node& node) {
  constexpr Cell top_bit = std::numeric_limits<Cell>::min();
  std::optional<RowError> error;
  encode(node, {.cells_checked = true, .observe = [&](const Node& /*layer*/, const Encoded& made) {
                  error = made.error;
                }});
  if (!error || !error->row || !error->message.starts_with("missing")) return false;
  Table* const table = node.content.find(error->table);
  const auto column = table != nullptr ? table->schema().find(error->field) : std::nullopt;
  if (!column || !(*table)[*error->row].is_null(*column)) return false;
  const Column& rules = table->schema().columns[*column];
  if (rules.role != Role::data || rules.in_heap() || rules.type == Type::f32 ||
      !table->misfit(*column, top_bit).empty()) {
    return false;
  }
  (*table)[*error->row][*column] = top_bit;
  return true;
}

}  // namespace

void restore_top_bit_values(Node& node) {
  for (Node& child : node.children) restore_top_bit_values(child);
  bool more = node.content.settings.erase(std::string(top_bit_setting)) > 0;
  while (more) more = restore_first_missing(node);
}

}  // namespace tor
