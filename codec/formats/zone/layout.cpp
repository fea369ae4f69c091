#include "codec/formats/zone/layout.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor::zone {
namespace {

constexpr std::size_t largest_record = 1 << 20;
constexpr std::size_t deepest_embedding = 8;

[[noreturn]] void fail_table(const PageTable& table, const std::string& message) {
  throw PageError(table.file, table.line, message);
}

/// From a heading such as "cell, 40 bytes".
Layout named_by_heading(const PageTable& table) {
  const std::vector<std::string_view> parts = split(table.heading, ',');
  const std::vector<std::string_view> words = split(parts.size() == 2 ? parts[1] : "", ' ');
  const std::uint64_t size =
      words.size() == 2 && words[1].starts_with("byte") ? parse_number(words[0]).value_or(0) : 0;
  if (size == 0 || size > largest_record || !is_identifier(parts[0]) ||
      parts[0] != lower(parts[0]) || parts[0].size() > 64 || parts[0] == "reads") {
    fail_table(table, fmt::format("expected a heading like \"cell, 40 bytes\": a lower-case name "
                                  "other than \"reads\", and 1 to {} bytes; found \"{}\"",
                                  largest_record, table.heading));
  }
  return {.table = &table, .name = std::string(parts[0]), .size = size};
}

/// How many levels are embedded in a record. A cycle passes any limit, so this also finds those.
std::size_t embedding_height(const Layout& layout, std::size_t depth,
                             std::map<const Layout*, std::size_t>& known) {
  if (const auto found = known.find(&layout); found != known.end()) return found->second;
  std::size_t height = 0;
  for (const Field* field : layout.steps) {
    if (field->kind != Kind::embedded) continue;
    if (depth < deepest_embedding) {
      height = std::max(height, 1 + embedding_height(*field->element, depth + 1, known));
    }
    if (depth == deepest_embedding || height > deepest_embedding) {
      layout.table->fail(*field->row,
                         fmt::format("\"{}\" is embedded in itself, or more than {} levels deep",
                                     field->element->name, deepest_embedding));
    }
  }
  return known[&layout] = height;
}

void read_types(Layouts& layouts) {
  const PageTable& table = layouts.type_table;
  for (const PageRow& row : table.rows) {
    const auto number = static_cast<Cell>(table.number(row, "Type", 0xFFFFFFFF));
    AssetType type{table.identifier(row, "Name"), table.number(row, "Size", largest_record),
                   table.number(row, "Align", 4096)};
    if (!layouts.type_names->add(number, type.name)) {
      table.fail(row, fmt::format("the type {} or the name \"{}\" is repeated", number, type.name));
    }
    if (!std::has_single_bit(type.align)) table.fail(row, "Align: expected a power of two");
    if (type.size < layouts.stub->size) {
      table.fail(row, fmt::format("Size: expected at least a stub's {} bytes, found {}",
                                  layouts.stub->size, type.size));
    }
    if (const auto found = layouts.records.find(type.name); found != layouts.records.end()) {
      type.layout = &found->second;
      if (type.layout->size != type.size) {
        fail_table(*type.layout->table,
                   fmt::format("expected the {} bytes that the table of types gives {}, found {}",
                               type.size, type.name, type.layout->size));
      }
    }
    layouts.types.emplace(number, std::move(type));
  }
}

}  // namespace

std::vector<TableKind> Layouts::table_kinds() {
  return {{"zone", "types", {"Type", "Name", "Size", "Align"}},
          {"zone",
           "load order",
           {"At", "Field", "Kind"},
           {"Align", "Element", "Count", "Block", "Unless"},
           /*per_heading=*/true}};
}

Layouts::Layouts(const Spec& spec)
    : type_table(spec.table("zone", "types")),
      type_names(std::make_shared<Names>("asset_types", "type_id")) {
  for (const PageTable* table : spec.tables("zone", "load order")) {
    Layout layout = named_by_heading(*table);
    Layout& slot = records[layout.name];
    if (slot.size == layout.size) {
      fail_table(*table, fmt::format("the record \"{}\" is repeated", layout.name));
    }
    // A table that corrects a size has another heading, so the built-in one is still listed.
    slot = std::move(layout);
  }
  const auto required = [&](std::string_view name) {
    const auto found = records.find(name);
    if (found == records.end()) fail_table(type_table, fmt::format("no record is named {}", name));
    return &found->second;
  };
  list = required("list");
  stub = required("stub");
  read_types(*this);

  std::size_t id = 0;
  for (auto& [name, layout] : records) {
    layout.id = id++;
    read_fields(*this, layout);
  }
  std::map<const Layout*, std::size_t> heights;
  for (auto& [name, layout] : records) {
    embedding_height(layout, 0, heights);
    read_counts(*this, layout);
  }
}

}  // namespace tor::zone
