#include "codec/core/members.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/format.hpp"
#include "codec/core/text_encoding.hpp"

namespace tor {
namespace {

/// The text column whose own name says most surely that it names its row.
std::optional<std::size_t> naming_column(const Schema& schema) {
  std::optional<std::size_t> best;
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    const Column& column = schema.columns[at];
    if (column.type != Type::text || column.role == Role::position) continue;
    const std::string name = lower(column.name);
    if (name == "name" || name == "path" || name == "filename") return at;
    if (!best && (name.ends_with("_name") || name.ends_with("_path"))) best = at;
  }
  return best;
}

/// Finds the names in the rows of one decoded layer, whose keys are their own numbers.
class RowNames {
 public:
  explicit RowNames(const Content& content) : content_(content) {}

  /// The name in this row, or else in the nearest row above it. The root's is the archive's own.
  std::string of(const Table& table, std::size_t row) {
    const Schema& schema = table.schema();
    if (schema.single) return {};
    const auto [known, added] = columns_.try_emplace(&schema);
    if (added) known->second = naming_column(schema);
    const std::optional<std::size_t> column = known->second;
    if (column && !table[row].is_null(*column)) {
      const ByteSpan bytes = table.bytes(table[row][*column]);
      const auto& encoding = schema.columns[*column].encoding;
      const std::optional<std::string> text = encoding ? encoding->decode(bytes) : std::nullopt;
      const std::string_view name = text ? *text : as_text(bytes);
      return std::string(name.substr(0, std::min(name.find('\0'), longest_name)));
    }
    for (const Link& link : schema.links) {
      const Table* parent = content_.find(link.parent);
      const std::optional<Cell> key = table[row].get(link.column);
      if (parent == nullptr || !key || *key < 0 || *key >= std::ssize(*parent)) continue;
      const auto above = static_cast<std::size_t>(*key);
      return parent != &table || above < row ? of(*parent, above) : "";
    }
    return {};
  }

 private:
  /// Many entries can share one row's name, so its copies must be short.
  static constexpr std::size_t longest_name = 255;

  const Content& content_;
  std::map<const Schema*, std::optional<std::size_t>> columns_;
};

void add_name_to_refusals(Node& node, std::string_view name) {
  for (Refusal& refusal : node.refusals) refusal.message += fmt::format(" (in \"{:.255}\")", name);
  for (Node& child : node.children) add_name_to_refusals(child, name);
}

}  // namespace

std::optional<std::size_t> member_number(const Table& table, std::size_t row, std::size_t column) {
  if (const std::optional<Cell> cell = table[row].get(column))
    return static_cast<std::size_t>(*cell);
  return table.schema().nested ? std::nullopt : std::optional(row);
}

std::vector<MemberRow> member_rows(const Content& content) {
  std::vector<MemberRow> rows;
  for (const Table& table : content.tables) {
    for (const std::size_t column : table.schema().entry_columns) {
      for (std::size_t row = 0, end = table.size(); row < end; ++row) {
        if (const auto number = member_number(table, row, column))
          rows.push_back({&table, row, column, *number});
      }
    }
  }
  return rows;
}

bool lists_members(const Format& format) {
  return format.is_container() && std::ranges::any_of(format.schemas(), [](const Schema& schema) {
           return !schema.entry_columns.empty();
         });
}

std::optional<std::uint64_t> size_if_still_compressed(const Node& archive, const Node& member) {
  const auto kept = archive.content.kept.find(
      {KeptKind::carried, std::string(still_compressed), member.index.value_or(0)});
  if (kept == archive.content.kept.end() || kept->second.bytes.size() < 8) return std::nullopt;
  return load_le(kept->second.bytes.data(), 8);
}

void name_members(Node& node) {
  if (node.children.empty()) return;
  if (!node.content.tables.empty() && node.content.tables.front().schema().nested) {
    RowNames names(node.content);
    for (const MemberRow& held : member_rows(node.content)) {
      const auto child =
          std::ranges::lower_bound(node.children, std::optional(held.number), {}, &Node::index);
      if (child != node.children.end() && child->index == held.number && child->label.empty())
        child->label = names.of(*held.table, held.row);
    }
  }
  for (Node& child : node.children) {
    if (!child.label.empty() && (child.index || !child.path.empty()))
      add_name_to_refusals(child, child.label);
  }
}

}  // namespace tor
