#include "harness/store/golden/page_record.hpp"

#include <algorithm>
#include <array>

#include "codec/pages/table_text.hpp"

namespace tor {
namespace {

/// In the order of TableOrigin.
constexpr std::array<std::string_view, 3> origin_names{"built_in", "outside", "restated"};

std::optional<TableOrigin> read_origin(const Json& stored) {
  if (stored.is_null()) return std::nullopt;
  const auto* const found = std::ranges::find(origin_names, stored.string());
  if (found == origin_names.end())
    stored.fail("\"origin\": expected built_in, outside, restated or null");
  return static_cast<TableOrigin>(found - origin_names.begin());
}

Json cells_json(const std::vector<std::string>& cells) {
  Json::Array list;
  for (const std::string& cell : cells) list.push_back(Json::exact_text(cell));
  return list;
}

std::vector<std::string> read_cells(const Json& stored) {
  std::vector<std::string> cells;
  for (const Json& cell : stored.array()) cells.push_back(cell.exact_text());
  return cells;
}

/// Few tables have any, so the key is left out if there are none.
void add_settings(Json& table, const std::string& key, const PageSettings& settings) {
  Json::Object values;
  for (const auto& [label, setting] : settings)
    values.emplace_back(label, Json::exact_text(setting.value));
  if (!values.empty()) table.set(key, std::move(values));
}

PageSettings read_settings(const Json& table, std::string_view key) {
  PageSettings settings;
  if (const Json* stored = table.find(key)) {
    for (const auto& [label, value] : stored->object()) settings[label] = {value.exact_text()};
  }
  return settings;
}

TableRecord record_table(const PageTable& table) {
  TableRecord record{.kind = std::string(table.kind.name),
                     .heading = table.kind.per_heading ? table.heading : "",
                     .big_endian = table.big_endian && table.kind.drives_codec,
                     .padded_to = is_layout_table(table) ? table.padded_to : 0,
                     .shapes_rows = table.kind.drives_codec || table.kind.name == "locations",
                     .origin = !table.outside   ? TableOrigin::built_in
                               : table.restated ? TableOrigin::restated
                                                : TableOrigin::outside,
                     .columns = {table.kind.columns.begin(), table.kind.columns.end()},
                     .source = &table};
  if (table.kind.drives_codec) {
    record.settings = table.settings;
    record.page_settings = table.page_settings;
  }
  for (const std::string_view column : table.kind.optional_columns) {
    if (table.has(column) && std::ranges::count(record.columns, column) == 0)
      record.columns.emplace_back(column);
  }
  for (const PageRow& row : table.rows) {
    std::vector<std::string>& cells = record.rows.emplace_back();
    for (const std::string& column : record.columns) cells.emplace_back(table.cell(row, column));
  }
  return record;
}

}  // namespace

std::string_view TableRecord::cell(std::size_t row, std::string_view column) const {
  const std::size_t at = std::ranges::find(columns, column) - columns.begin();
  return at < columns.size() ? rows[row][at] : std::string_view();
}

PageRecord PageRecord::of(const Spec& spec, std::string_view page, bool codec_only) {
  PageRecord record{.page = std::string(page), .codec_only = codec_only};
  for (const PageTable& table : spec.tables()) {
    if (table.page == page && (!codec_only || table.kind.drives_codec))
      record.tables.push_back(record_table(table));
  }
  return record;
}

PageRecord PageRecord::read(std::string page, const Json& stored) {
  PageRecord record{.page = std::move(page), .codec_only = stored["codec_only"].boolean()};
  for (const Json& listed : stored["tables"].array()) {
    TableRecord& table = record.tables.emplace_back();
    table.kind = listed["kind"].string();
    table.heading = listed["heading"].exact_text();
    table.big_endian = listed["big_endian"].boolean();
    table.padded_to = listed["padded_to"].count();
    table.settings = read_settings(listed, "settings");
    table.page_settings = read_settings(listed, "page_settings");
    table.origin = read_origin(listed["origin"]);
    table.shapes_rows = listed["shapes_rows"].boolean();
    for (const Json& row : listed["rows"].array()) {
      std::vector<std::string> cells = read_cells(row);
      if (table.columns.empty()) {
        table.columns = std::move(cells);
      } else if (cells.size() == table.columns.size()) {
        table.rows.push_back(std::move(cells));
      } else {
        row.fail("expected a cell for each column");
      }
    }
    if (table.columns.empty()) listed.fail("expected the names of the columns");
  }
  return record;
}

Json PageRecord::json() const {
  Json::Array list;
  for (const TableRecord& table : tables) {
    Json::Array rows;
    rows.push_back(cells_json(table.columns));
    for (const std::vector<std::string>& row : table.rows) rows.push_back(cells_json(row));
    list.emplace_back(Json::Object{
        {"kind", table.kind},
        {"heading", Json::exact_text(table.heading)},
        {"big_endian", table.big_endian},
        {"padded_to", table.padded_to},
        {"origin",
         table.origin ? Json(origin_names.at(static_cast<std::size_t>(*table.origin))) : Json()},
        {"shapes_rows", table.shapes_rows},
        {"rows", std::move(rows)}});
    add_settings(list.back(), "settings", table.settings);
    add_settings(list.back(), "page_settings", table.page_settings);
  }
  return Json::Object{{"codec_only", codec_only}, {"tables", std::move(list)}};
}

std::string PageRecord::codec_text() const {
  std::list<PageTable> made;
  std::vector<const PageTable*> driving;
  for (const TableRecord& record : tables) {
    // Locations only choose the format of an entry, which its stored rows state.
    if (!record.shapes_rows || record.kind == "locations") continue;
    PageTable& table =
        made.emplace_back(PageTable{.heading = record.heading, .columns = record.columns});
    table.kind = {.columns = {record.columns.begin(), record.columns.end()}, .per_heading = true};
    table.big_endian = record.big_endian;
    table.padded_to = record.padded_to;
    table.settings = record.settings;
    table.page_settings = record.page_settings;
    for (const std::vector<std::string>& cells : record.rows) table.rows.push_back({0, cells});
    driving.push_back(&table);
  }
  return tor::codec_text(driving);
}

std::vector<std::string_view> pages_read_by(const Format& format) {
  if (&format == &raw_format()) return {};
  std::vector<std::string_view> pages = format.info().other_pages;
  pages.insert(pages.begin(), format.name());
  return pages;
}

}  // namespace tor
