#include "harness/jobs/inspect/hex_dump.hpp"

#include <fmt/core.h>

namespace tor {
namespace {

constexpr std::size_t bytes_per_line = 16;
constexpr std::size_t longest_field_shown = 256;

void visit_by_offset(const RangeList& ranges, const std::function<void(const Range&)>& visit) {
  std::vector<std::pair<std::size_t, std::size_t>> order;
  order.reserve(ranges.size());
  for (const Range& range : ranges) order.emplace_back(range.offset, order.size());
  if (!std::ranges::is_sorted(order)) std::ranges::sort(order);
  for (const auto& [offset, at] : order) visit(ranges[at]);
}

/// The cell as the rows show it, or else the number that was read. Empty if there is neither.
std::string value_of(const Node& node, const Range& range) {
  const Table* table = range.schema == nullptr ? nullptr : node.content.find(range.schema->name);
  if (table != nullptr && range.row < table->size()) {
    if (range.schema->columns[range.column].type == Type::bytes) return {};
    return table->show(range.row, range.column);
  }
  return range.value ? std::to_string(*range.value) : "";
}

void add_field(std::vector<std::string>& lines, const Node& node, std::size_t offset,
               std::size_t size, std::size_t most, const std::string& label) {
  const std::size_t shown = std::min(size, most);
  for (std::size_t at = 0; at < shown; at += bytes_per_line) {
    const std::string hex =
        show_bytes(node.source.subspan(offset + at, std::min(bytes_per_line, shown - at)));
    lines.push_back(at == 0 ? fmt::format("{:08x}  {:<47}  {}", offset, hex, label)
                            : fmt::format("{:08x}  {}", offset + at, hex));
  }
  if (shown < size) {
    lines.push_back(fmt::format("{:8}  ... {} more; --verbose shows them", "", size - shown));
  }
}

}  // namespace

std::vector<std::string> hex_dump(const Node& node, bool whole) {
  std::vector<std::string> lines;
  std::size_t next = 0;
  const auto add_unread = [&](std::size_t end) {
    if (end <= next) return;
    add_field(lines, node, next, end - next, whole ? end : bytes_per_line,
              node.refusals.empty() ? "(an inner layer)" : "(not read)");
  };
  visit_by_offset(node.ranges, [&](const Range& range) {
    add_unread(range.offset);
    std::string label = range.field;
    if (const std::string value = value_of(node, range); !value.empty()) label += " = " + value;
    if (range.use != Use::typed) label += fmt::format(" ({})", name_of(range.use));
    for (const Refusal& refusal : node.refusals) {
      if (refusal.offset == range.offset) label += "  <- " + refusal.rule;
    }
    add_field(lines, node, range.offset, range.size, whole ? range.size : longest_field_shown,
              label);
    next = std::max(next, range.offset + range.size);
  });
  add_unread(node.length);
  return lines;
}

Json fields_json(const Node& node) {
  Json::Array fields;
  visit_by_offset(node.ranges, [&](const Range& range) {
    Json& field = fields.emplace_back(
        Json::Object{{"offset", range.offset},
                     {"size", range.size},
                     {"field", range.field},
                     {"use", name_of(range.use)},
                     {"hex", to_hex(node.source.subspan(range.offset, range.size))}});
    if (std::string value = value_of(node, range); !value.empty()) {
      field.set("value", std::move(value));
    }
  });
  return fields;
}

}  // namespace tor
