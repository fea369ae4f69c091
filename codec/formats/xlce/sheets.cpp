#include "codec/formats/xlce/sheets.hpp"

#include "codec/base/text.hpp"
#include "codec/layout/record_fit.hpp"

namespace tor::xlce {
namespace {

/// "xlce_shop_prices" for the heading "Shop prices".
std::string table_name(std::string_view page, std::string_view heading) {
  std::string name = fmt::format("{}_", page);
  for (const char letter : lower(heading)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      name += letter;
    } else if (!name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

Sheet::Place read_place(const PageTable& table, const PageRow& row) {
  Sheet::Place place{std::string(table.cell(row, "Path"))};
  if (place.path.empty()) table.fail(row, "Path: expected a path, or * for any, found nothing");
  if (!table.cell(row, "Entries").empty()) {
    PageTable alone{.file = table.file, .columns = table.columns, .rows = {row}};
    place.entries = read_locations(alone).front().entries;
  }
  for (const std::string_view item : split(table.cell(row, "Ids"), ',')) {
    const std::optional<std::uint64_t> id = parse_number(item);
    if (!id) table.fail(row, fmt::format("Ids: expected numbers like 6, 7, found \"{}\"", item));
    place.ids.push_back(*id);
  }
  return place;
}

}  // namespace

std::optional<std::uint64_t> id_in_pack(const Candidate& candidate) {
  const Candidate* layer = &candidate;
  while (!layer->index && layer->outer != nullptr && layer->outer->name == layer->name) {
    layer = layer->outer;
  }
  return layer->id;
}

bool Sheet::is_placed_at(const Candidate& candidate) const {
  const std::string entry = candidate.entry();
  const std::optional<std::uint64_t> id = id_in_pack(candidate);
  return std::ranges::any_of(places, [&](const Place& place) {
    return path_ends_with(candidate.name, place.path) &&
           (place.entries.empty() || std::ranges::count(place.entries, entry) > 0) &&
           (place.ids.empty() || (id && std::ranges::count(place.ids, *id) > 0));
  });
}

TableKind sheets_kind(std::string_view page) {
  return {.page = page,
          .name = "sheets",
          .columns = {"Sheet", "Path"},
          .optional_columns = {"Entries", "Ids"},
          .per_heading = true,
          .makes_claims = false};
}

std::vector<Sheet> read_sheets(const Spec& spec, std::string_view page) {
  std::vector<Sheet> sheets;
  std::vector<std::string> headings;
  for (const PageTable* table : row_records(spec, page)) {
    std::string name = table_name(page, table->heading);
    if (name == table_name(page, "raw") || name == table_name(page, "header") ||
        name == table_name(page, "unit file") ||
        std::ranges::count(sheets, name, &Sheet::name) > 0) {
      throw PageError(table->file, table->line,
                      fmt::format("the table name {} is taken; use another heading", name));
    }
    sheets.push_back({Record(*table, spec), std::move(name)});
    headings.push_back(table->heading);
  }
  for (const PageTable* table : spec.tables(page, "sheets")) {
    for (const PageRow& row : table->rows) {
      const std::string_view named = table->cell(row, "Sheet");
      const auto sheet = std::ranges::find(sheets, table_name(page, named), &Sheet::name);
      if (sheet == sheets.end()) {
        table->fail(row, fmt::format("Sheet: expected the heading of a record of fixed size, "
                                     "found \"{}\"{}",
                                     named, suggestion(named, headings)));
      }
      sheet->places.push_back(read_place(*table, row));
    }
  }
  return sheets;
}

std::string Sheet::first_place() const {
  const Place& place = places.front();
  std::vector<std::string> ids;
  ids.reserve(place.ids.size());
  for (const std::uint64_t id : place.ids) ids.push_back(std::to_string(id));
  return place.path + join(place.entries, ", ") +
         (ids.empty() ? "" : " with id " + join(ids, ", "));
}

const Sheet* choose_sheet(const std::vector<Sheet>& sheets, const Candidate& candidate,
                          std::size_t row_size) {
  const Sheet* placed = nullptr;
  const Sheet* general = nullptr;
  for (const Sheet& sheet : sheets) {
    if (sheet.record.size() != row_size) continue;
    if (sheet.places.empty()) general = &sheet;
    if (sheet.is_placed_at(candidate)) placed = &sheet;
  }
  return placed != nullptr ? placed : general;
}

}  // namespace tor::xlce
