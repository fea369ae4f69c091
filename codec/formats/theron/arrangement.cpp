#include "codec/formats/theron/arrangement.hpp"

#include <fmt/format.h>

#include "codec/core/refusal.hpp"

namespace tor::theron {
namespace {

/// "drator map 1 x 4 y 0"
std::string describe(const Schema& schema, Cell dungeon, const Place& place) {
  std::string text = *schema.columns.front().names->name_of(dungeon);
  for (std::size_t at = 0; at < place.size(); ++at) {
    text += fmt::format(" {} {}", schema.columns[1 + at].name, place[at]);
  }
  return text;
}

}  // namespace

std::vector<std::size_t> rows_of(const Table& table, Cell dungeon) {
  std::vector<std::size_t> rows;
  for (std::size_t row = 0, end = table.size(); row < end; ++row) {
    if (table[row][0] == dungeon) rows.push_back(row);
  }
  return rows;
}

std::vector<std::size_t> arrange(const Table& table, Cell dungeon,
                                 const std::vector<Place>& places) {
  const Schema& schema = table.schema();
  const std::size_t absent = table.size();
  std::vector<std::size_t> rows(places.size(), absent);
  std::optional<RowError> stray;
  Place place;
  for (const std::size_t row : rows_of(table, dungeon)) {
    place.assign(table[row].cells() + 1, table[row].cells() + schema.key.size());
    const auto found = std::ranges::lower_bound(places, place);
    const bool known = found != places.end() && *found == place;
    if (known && rows[found - places.begin()] == absent) {
      rows[found - places.begin()] = row;
    } else if (!stray) {
      stray = {schema.name, row, schema.columns[place.size()].name,
               fmt::format("expected {} {} for {}, found {}", known ? "one" : "no", schema.unit,
                           describe(schema, dungeon, place), known ? "a second" : "one")};
    }
  }
  if (const auto gap = std::ranges::find(rows, absent); gap != rows.end()) {
    // After a row is deleted, the last is the stray one, and the gap is the cause.
    RowError error = stray.value_or(RowError{.table = schema.name});
    error.message +=
        fmt::format("{}expected one {} for {}, found none", stray ? "; " : "", schema.unit,
                    describe(schema, dungeon, places[gap - rows.begin()]));
    throw std::move(error);
  }
  if (stray) throw RowError(*stray);
  return rows;
}

std::vector<Place> numbered(std::size_t count) {
  std::vector<Place> places(count);
  for (std::size_t number = 0; number < count; ++number) {
    places[number] = {static_cast<Cell>(number)};
  }
  return places;
}

}  // namespace tor::theron
