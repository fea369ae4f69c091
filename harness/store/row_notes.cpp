#include "harness/store/row_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "codec/base/text.hpp"
#include "harness/support/json.hpp"

namespace tor {

std::optional<Cell> note_index(const Table& table, std::size_t row) {
  const std::optional<std::size_t> key = table.schema().row_key;
  if (key) return table[row].get(*key);
  const std::vector<std::size_t>& members = table.schema().entry_columns;
  const bool has_member = !table.schema().nested && !members.empty();
  return (has_member ? table[row].get(members.front()) : std::nullopt)
      .value_or(static_cast<Cell>(row));
}

bool has_row_notes(const Schema& schema) {
  return !schema.single && !schema.notes.empty();
}

std::map<std::size_t, std::string> notes_by_row(const Table& table, const Content& content,
                                                std::set<KeptName>& written) {
  const Schema& schema = table.schema();
  if (!has_row_notes(schema)) return {};
  // Most tables that could have notes have none.
  std::vector<std::string> names = schema.notes;
  std::erase_if(names, [&](const std::string& name) {
    const auto first = content.kept.lower_bound({KeptKind::note, name});
    return first == content.kept.end() || first->first.name != name;
  });
  std::map<std::size_t, std::string> by_row;
  for (std::size_t row = 0, end = names.empty() ? 0 : table.size(); row < end; ++row) {
    const auto index = static_cast<std::uint64_t>(note_index(table, row).value_or(0));
    Json::Object notes;
    for (const std::string& name : names) {
      const auto note = content.kept.find({KeptKind::note, name, index});
      if (note == content.kept.end() || !written.insert(note->first).second) continue;
      notes.emplace_back(
          name, Json::Object{{"length", note->second.length}, {"hex", to_hex(note->second.bytes)}});
    }
    if (!notes.empty()) by_row[row] = Json(std::move(notes)).dump();
  }
  return by_row;
}

Pieces with_row_notes(Pieces lines, std::map<std::size_t, std::string> by_row) {
  if (by_row.empty()) return lines;
  // Each piece of rows is whole lines, and each line ends with its closing brace.
  return [lines = std::move(lines), by_row = std::move(by_row), row = std::size_t{0},
          text = std::string()]() mutable {
    text.clear();
    for (std::string_view rest = as_text(lines()); !rest.empty(); ++row) {
      const std::string_view line = take_line(rest);
      text += line.substr(0, line.size() - 1);
      if (const auto notes = by_row.find(row); notes != by_row.end())
        text += fmt::format("{}\"{}\":{}", line == "{}" ? "" : ",", row_notes_key, notes->second);
      text += "}\n";
    }
    return as_bytes(text);
  };
}

void add_row_notes(std::string_view json, const Table& table, std::size_t row, Node& node,
                   Tree& tree) {
  const Schema& schema = table.schema();
  const std::optional<Cell> key = note_index(table, row);
  if (!key) {
    throw Json::Error{fmt::format("a row with notes needs a number in \"{}\"",
                                  schema.columns[*schema.row_key].name)};
  }
  const Json notes = Json::parse(json);
  for (const auto& [name, note] : notes.object()) {
    if (std::ranges::count(schema.notes, name) == 0)
      throw Json::Error{
          fmt::format("unknown note \"{:.60}\"{}", name, suggestion(name, schema.notes))};
    std::optional<Bytes> bytes = from_hex(note["hex"].string());
    if (!bytes) throw Json::Error{fmt::format("the bytes of \"{}\" are not valid hex", name)};
    node.content.kept[{KeptKind::note, name, static_cast<std::uint64_t>(*key)}] = {
        tree.own(std::move(*bytes)), note["length"].count()};
  }
}

}  // namespace tor
