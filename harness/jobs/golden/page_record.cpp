#include "harness/jobs/golden/page_record.hpp"

namespace tor {
namespace {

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

TableRecord record_table(const PageTable& table) {
  TableRecord record{.kind = std::string(table.kind.name),
                     .heading = table.kind.per_heading ? table.heading : "",
                     .big_endian = table.big_endian && is_layout_table(table),
                     .padded_to = is_layout_table(table) ? table.padded_to : 0,
                     .shapes_rows = table.kind.drives_codec || table.kind.name == "locations",
                     .columns = {table.kind.columns.begin(), table.kind.columns.end()},
                     .source = &table};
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
    if (table.page != page || (codec_only && !table.kind.drives_codec)) continue;
    TableRecord& added = record.tables.emplace_back(record_table(table));
    // A set's own copy of a table does not tell where the original came from.
    added.outside = table.outside && !codec_only;
    added.restated = added.outside && table.restated;
  }
  return record;
}

PageRecord PageRecord::read(std::string page, const Json& stored) {
  PageRecord record{std::move(page)};
  for (const Json& listed : stored.array()) {
    TableRecord& table = record.tables.emplace_back();
    table.kind = listed["kind"].string();
    if (const Json* heading = listed.find("heading")) table.heading = heading->exact_text();
    if (const Json* big = listed.find("big_endian")) table.big_endian = big->boolean();
    if (const Json* padded = listed.find("padded_to")) table.padded_to = padded->count();
    if (const Json* outside = listed.find("outside")) table.outside = outside->boolean();
    if (const Json* restated = listed.find("restated")) table.restated = restated->boolean();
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
    Json& listed = list.emplace_back(Json::Object{{"kind", table.kind}});
    if (!table.heading.empty()) listed.set("heading", Json::exact_text(table.heading));
    if (table.big_endian) listed.set("big_endian", true);
    if (table.padded_to != 0) listed.set("padded_to", table.padded_to);
    if (table.outside) listed.set("outside", true);
    if (table.restated) listed.set("restated", true);
    Json::Array rows;
    rows.push_back(cells_json(table.columns));
    for (const std::vector<std::string>& row : table.rows) rows.push_back(cells_json(row));
    listed.set("shapes_rows", table.shapes_rows).set("rows", std::move(rows));
  }
  return list;
}

std::vector<std::string_view> pages_read_by(const Format& format) {
  if (&format == &raw_format()) return {};
  std::vector<std::string_view> pages = format.info().other_pages;
  pages.insert(pages.begin(), format.name());
  return pages;
}

}  // namespace tor
