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

/// A string of a string table, and where its hash lies.
struct HashedString {
  std::size_t table_row = 0;
  std::size_t number = 0;
  std::optional<std::string_view> text;  ///< Nothing for a null pointer.
};

/// The string tables of a zone, as far as its page describes them.
class StringTables {
 public:
  StringTables(const Layouts& layouts, const Content& content) : content_(content) {
    const auto layout = layouts.records.find(string_table);
    if (layout == layouts.records.end()) return;
    hashes_ = field_named(layout->second, string_hashes);
    const Field* array = field_named(layout->second, "strings");
    if (hashes_ == nullptr || !hashes_->content_column || array == nullptr ||
        array->element == nullptr || array->element->fields.empty()) {
      return;
    }
    tables_ = content.find(layout->second.schema->name);
    const Table* items = content.find(array->element->schema->name);
    if (tables_ != nullptr && items != nullptr &&
        array->element->fields.front().kind == Kind::string)
      list_strings(layouts, *array, *items);
  }

  /// Those of one table follow each other.
  const std::vector<HashedString>& strings() const { return strings_; }

  const std::string& table_name() const { return tables_->schema().name; }
  std::size_t hashes_column() const { return *hashes_->content_column; }
  ByteSpan hashes(std::size_t row) const { return array_bytes(content_, *tables_, row, *hashes_); }

  /// False if they are a file of their own, or their pointer is null.
  bool holds_hashes_in_row(std::size_t row) const {
    return !(*tables_)[row].is_null(hashes_column());
  }

  /// With the text, so that an edit to a string whose hash was already odd is a new finding.
  std::string place_of(const HashedString& string) const {
    const std::size_t name = tables_->schema().find("name").value_or(path_column);
    return fmt::format("{} {:.100} string {} \"{:.200}\"", string_table,
                       tables_->show(string.table_row, name), string.number, *string.text);
  }

 private:
  void list_strings(const Layouts& layouts, const Field& array, const Table& items) {
    std::unordered_map<std::string, std::size_t> owners;
    for (std::size_t row = 0; row < tables_->size(); ++row)
      owners[fmt::format("{}.{}", tables_->text((*tables_)[row][path_column]), array.name)] = row;
    const Field& item = array.element->fields.front();
    std::optional<StringsByPath> earlier;
    auto owner = owners.end();
    for (std::size_t row = 0; row < items.size(); ++row) {
      const ConstRow cells = items[row];
      const bool starts = cells[element_column] == 0;
      if (starts) owner = owners.find(std::string(items.text(cells[path_column])));
      if (owner == owners.end()) continue;
      HashedString string{owner->second, starts ? 0 : strings_.back().number + 1};
      const std::string_view pointer = items.text(cells[item.column]);
      if (!cells.is_null(*item.content_column)) {
        string.text = items.text(cells[*item.content_column]);
      } else if (pointer.size() > marker::absolute.size()) {
        if (!earlier) earlier.emplace(layouts, content_);
        string.text = earlier->find(pointer.substr(marker::absolute.size()));
      }
      strings_.push_back(string);
    }
  }

  const Content& content_;
  const Field* hashes_ = nullptr;
  const Table* tables_ = nullptr;
  std::vector<HashedString> strings_;
};

bool is_stale(const HashedString& string, ByteSpan hashes) {
  const std::size_t at = hash_size * string.number;
  return string.text && at + hash_size <= hashes.size() &&
         load_le(&hashes[at], hash_size) != cell_hash_of(*string.text);
}

}  // namespace

std::vector<Finding> lint_string_tables(const Layouts& layouts, const Surroundings& around) {
  const StringTables tables(layouts, around.node.content);
  Findings findings(around);
  for (const HashedString& string : tables.strings()) {
    const ByteSpan hashes = tables.hashes(string.table_row);
    if (!is_stale(string, hashes)) continue;
    const auto message = [&] {
      const std::size_t at = hash_size * string.number;
      Bytes right(hash_size, 0);
      store_le(right.data(), hash_size, cell_hash_of(*string.text));
      return fmt::format(
          "the game may not find it: from byte {}, {}_data has {}, and should have {}", at,
          string_hashes, to_hex(hashes.subspan(at, hash_size)), to_hex(right));
    };
    findings.warn(stale_hash, [&] { return tables.place_of(string); }, message);
  }
  return findings.finish();
}

std::vector<std::string> derive_string_hashes(const Layouts& layouts, Content& content,
                                              const Format::HadFinding& had) {
  const StringTables tables(layouts, content);
  std::vector<std::string> updates;
  std::map<std::size_t, Bytes> derived;
  for (const HashedString& string : tables.strings()) {
    if (!tables.holds_hashes_in_row(string.table_row)) continue;
    // It is made afresh, since a string that was added or removed changes its length.
    Bytes& hashes = derived[string.table_row];
    const ByteSpan before = tables.hashes(string.table_row);
    const std::size_t at = hash_size * string.number;
    // Two runs of rows claim one table, which the encoder will refuse.
    if (at != hashes.size()) return {};
    hashes.append(hash_size, 0);
    if (at + hash_size <= before.size()) std::copy_n(&before[at], hash_size, &hashes[at]);
    if (!is_stale(string, hashes) || had(stale_hash, tables.place_of(string))) continue;
    store_le(&hashes[at], hash_size, cell_hash_of(*string.text));
    updates.push_back(fmt::format("{}: derived its hash", tables.place_of(string)));
  }
  for (const auto& [row, hashes] : derived) {
    Table& rows = *content.find(tables.table_name());
    if (!same_bytes(hashes, tables.hashes(row)))
      rows[row][tables.hashes_column()] = rows.store(hashes);
  }
  return updates;
}

}  // namespace tor::zone
