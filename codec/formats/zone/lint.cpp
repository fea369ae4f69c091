#include <unordered_map>

#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/formats/zone/zone.hpp"

namespace tor::zone {
namespace {

constexpr std::size_t hash_size = 4;

std::uint32_t cell_hash_of(std::string_view text) {
  std::uint32_t hash = 0;
  for (const char letter : lower(text)) hash = 31 * hash + static_cast<unsigned char>(letter);
  return hash;
}

const Field* field_named(const Layout& layout, std::string_view name) {
  const auto found = layout.by_name.find(name);
  return found == layout.by_name.end() ? nullptr : found->second;
}

/// The strings of a zone, by the paths that references give them.
class StringsByPath {
 public:
  StringsByPath(const Layouts& layouts, const Content& content) {
    for (const auto& [name, layout] : layouts.records) {
      const Table* rows = content.find(layout.schema->name);
      for (const Field& field : layout.fields) {
        if (rows != nullptr && field.kind == Kind::string) add(*rows, field);
      }
    }
  }

  std::optional<std::string_view> find(std::string_view path) const {
    const auto found = strings_.find(std::string(path));
    return found == strings_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  void add(const Table& rows, const Field& field) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].is_null(*field.content_column)) continue;
      const std::string_view text = rows.text(rows[row][*field.content_column]);
      const std::string_view path = rows.text(rows[row][path_column]);
      // A row does not say whether it is an element of an array.
      const Cell element = rows[row][element_column];
      strings_.emplace(fmt::format("{}[{}].{}", path, element, field.name), text);
      if (element == 0) strings_.emplace(fmt::format("{}.{}", path, field.name), text);
    }
  }

  std::unordered_map<std::string, std::string_view> strings_;
};

ByteSpan array_bytes(const Content& content, const Table& rows, std::size_t row,
                     const Field& array) {
  const std::optional<Cell> file = rows[row].get(array.file_column);
  const auto kept = !file ? content.kept.end()
                          : content.kept.find({KeptKind::carried, std::string(kept::large_array),
                                               static_cast<std::uint64_t>(*file)});
  return kept != content.kept.end() ? kept->second.bytes
                                    : rows.bytes(rows[row][*array.content_column]);
}

}  // namespace

std::vector<Finding> lint_string_tables(const Layouts& layouts, const Surroundings& around) {
  const Content& content = around.node.content;
  const auto layout = layouts.records.find(string_table);
  if (layout == layouts.records.end()) return {};
  const Field* hashes = field_named(layout->second, string_hashes);
  const Field* strings = field_named(layout->second, "strings");
  if (hashes == nullptr || !hashes->content_column || strings == nullptr ||
      strings->element == nullptr || strings->element->fields.empty()) {
    return {};
  }
  const Field& item = strings->element->fields.front();
  const Table* tables = content.find(layout->second.schema->name);
  const Table* items = content.find(strings->element->schema->name);
  if (tables == nullptr || items == nullptr || item.kind != Kind::string) return {};

  std::unordered_map<std::string, std::size_t> owners;
  for (std::size_t row = 0; row < tables->size(); ++row)
    owners[fmt::format("{}.{}", tables->text((*tables)[row][path_column]), strings->name)] = row;
  const std::size_t name_column = tables->schema().find("name").value_or(path_column);
  std::optional<StringsByPath> earlier;
  Findings findings(around);
  for (std::size_t row = 0; row < items->size(); ++row) {
    const ConstRow cells = (*items)[row];
    const auto owner = owners.find(std::string(items->text(cells[path_column])));
    if (owner == owners.end()) continue;
    std::optional<std::string_view> text;
    if (!cells.is_null(*item.content_column)) {
      text = items->text(cells[*item.content_column]);
    } else if (!cells.is_null(item.column)) {
      if (!earlier) earlier.emplace(layouts, content);
      text = earlier->find(items->text(cells[item.column]).substr(marker::absolute.size()));
    }
    const ByteSpan stored = array_bytes(content, *tables, owner->second, *hashes);
    const std::size_t at = hash_size * cells[element_column];
    if (!text || at + hash_size > stored.size()) continue;
    Bytes right(hash_size, 0);
    store_le(right.data(), hash_size, cell_hash_of(*text));
    if (same_bytes(right, stored.subspan(at, hash_size))) continue;
    // With the text, so that an edit to a string whose hash was already odd is a new finding.
    const auto place = [&] {
      return fmt::format("{} {:.100} string {} \"{:.200}\"", string_table,
                         tables->show(owner->second, name_column), cells[element_column], *text);
    };
    findings.warn("zone.stale_hash", place, [&] {
      return fmt::format(
          "the game may not find it: from byte {}, {}_data has {}, and should have {}", at,
          hashes->name, to_hex(stored.subspan(at, hash_size)), to_hex(right));
    });
  }
  return findings.finish();
}

}  // namespace tor::zone
