#include "harness/jobs/show/values.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/format.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/escape.hpp"

namespace tor::show {
namespace {

std::string json_of_bytes(ByteSpan bytes) {
  return '"' + to_hex(bytes) + '"';
}

/// The tables of a C++ format, each under the name of its file in an export.
void append_tables(std::string& out, const Node& node) {
  out += '{';
  for (const Table& table : node.content.tables) {
    if (out.back() != '{') out += ',';
    append_json_string(out, table.schema().file);
    std::string rows(trim(as_text(joined(write_rows(table, {}, RowKeys::all)))));
    std::ranges::replace(rows, '\n', ',');
    out += table.schema().single ? ':' + (rows.empty() ? "null" : rows) : ":[" + rows + ']';
  }
  out += '}';
}

/// The table that holds the cell of a range, if one does.
const Table* table_of(const Node& node, const Range& range) {
  const Table* table = range.schema == nullptr ? nullptr : node.content.find(range.schema->name);
  return table != nullptr && range.row < table->size() ? table : nullptr;
}

std::string cell_text(const Column& column, Cell cell, ByteSpan bytes, std::size_t most) {
  if (column.type == Type::bytes) return show_bytes(bytes);
  std::string text;
  append_cell(text, column, cell, bytes);
  // JSON has quotes around a name and around a number that it cannot hold.
  if (!column.in_heap()) return text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
  return text.size() <= most ? text
                             : fmt::format("{} ({} bytes)", excerpt(text, most), bytes.size());
}

/// "#3 png, 120 bytes"
std::string describe_entry(const Node& node) {
  return fmt::format("{}{}{}, {}", node.index ? node.entry + ' ' : "",
                     node.carried() ? "of no known format" : node.format->name(),
                     node.label.empty() ? "" : fmt::format(" \"{}\"", node.label),
                     counted(node.length, "byte"));
}

/// Appends nothing, and returns false, for an item that has no value or was not read.
bool append_item(std::string& out, const Node& node, const Outline::Item& item,
                 NumberAllowance& allowance);

void append_node(std::string& out, const Node& node, NumberAllowance& allowance) {
  if (node.carried()) {
    out += json_of_bytes(node.consumed());
  } else if (!node.outline.items.empty()) {
    if (!append_item(out, node, node.outline.items.front(), allowance)) out += "null";
  } else if (!node.format->is_container()) {
    append_tables(out, node);
  } else if (node.children.size() == 1 && !node.children.front().index) {
    append_node(out, node.children.front(), allowance);
  } else {
    out += '[';
    for (const Node& child : node.children) {
      if (out.back() != '[') out += ',';
      append_node(out, child, allowance);
    }
    out += ']';
  }
}

bool append_item(std::string& out, const Node& node, const Outline::Item& item,
                 NumberAllowance& allowance) {
  const std::vector<Outline::Item>& items = node.outline.items;
  switch (item.form) {
    case Form::record:
    case Form::array: {
      const bool is_record = item.form == Form::record;
      out += is_record ? '{' : '[';
      const std::size_t start = out.size();
      const std::optional<NumberBlock> block = block_of(&item);
      for (std::size_t at = 0, end = block ? allowance.take(block->size()) : 0; at < end; ++at)
        append_cell(out += at > 0 ? "," : "", item.field->column, (*block)[at], {});
      for (std::uint32_t at = item.first_child; at != Outline::no_item;
           at = items[at].next_sibling) {
        const std::size_t before = out.size();
        if (before > start) out += ',';
        if (is_record) {
          append_json_string(out, items[at].field->name);
          out += ':';
        }
        if (!append_item(out, node, items[at], allowance)) out.resize(before);
      }
      out += is_record ? '}' : ']';
      return true;
    }
    case Form::wrapper:
      return item.first_child != Outline::no_item &&
             append_item(out, node, items[item.first_child], allowance);
    case Form::value:
      if (item.is_whole) append_cell(out, item.field->column, item.cell, item.bytes);
      return item.is_whole;
    case Form::entry:
      if (static_cast<std::size_t>(item.cell) >= node.children.size()) return false;
      append_node(out, node.children[item.cell], allowance);
      return true;
    case Form::absent:
      if (item.is_whole) out += "null";
      return item.is_whole;
    case Form::filler:
      break;
  }
  return false;
}

}  // namespace

bool is_raw(const Parts& parts, PartId id) {
  const Part& part = parts[id];
  if (part.form != Form::value)
    return part.form == Form::filler && part.children.empty() && part.inner == none;
  if (part.item != nullptr) return part.item->field->column.type == Type::bytes;
  const Node& node = *parts.region_of(id).node;
  const Range range = node.ranges[part.range];
  if (table_of(node, range) == nullptr) return !range.value;
  return range.schema->columns[range.column].type == Type::bytes;
}

std::string value_json(const Node& node, NumberAllowance& allowance) {
  std::string out;
  append_node(out, node, allowance);
  return out;
}

std::string value_json(const Parts& parts, PartId id, NumberAllowance& allowance) {
  const Part& part = parts[id];
  if (part.form == Form::entry && part.inner != none)
    return value_json(*parts.regions()[part.inner].node, allowance);
  if (part.is_whole && is_raw(parts, id) && (part.form == Form::filler || part.item == nullptr))
    return json_of_bytes(parts.bytes_of(id));
  const Node& node = *parts.region_of(id).node;
  std::string out;
  if (part.item != nullptr) {
    append_item(out, node, *part.item, allowance);
  } else if (part.range != none) {
    const Range range = node.ranges[part.range];
    const Table* table = table_of(node, range);
    if (table == nullptr) return std::to_string(range.value.value_or(0));
    append_cell(out, *table, range.row, range.column);
  }
  return out.empty() ? "null" : out;
}

std::string numbers_text(const Outline::Item& array, std::size_t first, std::size_t count) {
  const NumberBlock block = *block_of(&array);
  std::string text;
  for (std::size_t at = first; at < std::min(first + count, block.size()); ++at)
    text.append(at > first ? ", " : "").append(cell_text(array.field->column, block[at], {}, 0));
  return text;
}

std::string value_text(const Parts& parts, PartId id, std::size_t most) {
  const Part& part = parts[id];
  if (part.form == Form::entry && part.inner != none)
    return describe_entry(*parts.regions()[part.inner].node);
  if (part.form == Form::array) {
    const std::optional<NumberBlock> block = block_of(part.item);
    const std::size_t count =
        block ? block->size() : std::ranges::count_if(part.children, [&](PartId child) {
          return parts[child].index != none;
        });
    return counted(count, "item") + (part.is_whole ? "" : " so far");
  }
  if (part.inner != none) return counted(parts.regions()[part.inner].bytes.size(), "plain byte");
  if (!part.is_whole && !part.children.empty()) return {};
  if (!part.is_whole) return parts.refusals().contains(id) ? "refused" : "not read";
  if (part.form == Form::absent) return "absent";
  if (part.form == Form::filler) {
    return part.children.empty() ? show_bytes(parts.bytes_of(id))
                                 : counted(part.children.size(), "run") + " of bytes";
  }
  if (part.form != Form::value) return {};
  if (part.item != nullptr)
    return cell_text(part.item->field->column, part.item->cell, part.item->bytes, most);
  const Node& node = *parts.region_of(id).node;
  const Range range = node.ranges[part.range];
  if (const Table* table = table_of(node, range)) {
    const Column& column = range.schema->columns[range.column];
    const std::optional<Cell> cell = (*table)[range.row].get(range.column);
    if (!cell) return "null";
    return cell_text(column, *cell, column.in_heap() ? table->bytes(*cell) : ByteSpan(), most);
  }
  return range.value ? std::to_string(*range.value) : show_bytes(parts.bytes_of(id));
}

}  // namespace tor::show
