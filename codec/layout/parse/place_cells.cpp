#include "codec/layout/parse/place_cells.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"

namespace tor::layout {
namespace {

/// Removes `word` and what follows it from the end of `cell`, and gives the latter.
std::optional<std::string_view> take_last_clause(std::string_view& cell, std::string_view word) {
  const std::size_t at = find_clause(cell, word);
  if (at == cell.npos) return std::nullopt;
  return trim(std::exchange(cell, trim(cell.substr(0, at))).substr(at + word.size()));
}

/// What follows `at`: `start`, `start in pool`, `start, aligned 4`.
void parse_piece(std::string_view cell, model::Place& place) {
  std::vector<std::string_view> parts = comma_list(cell);
  const auto take_option = [&](std::string_view word) {
    const auto is_it = [&](std::string_view part) { return equal_any_case(part, word); };
    return parts.size() > 1 && std::erase_if(parts, is_it) > 0;
  };
  place.may_overlap = take_option("overlapping");
  place.is_fixed = take_option("fixed");
  place.is_optional = take_option("optional");
  const std::string words = join({parts.begin(), parts.end()}, " ");
  std::string_view offset = words;
  std::optional<std::string_view> alignment = take_last_clause(offset, "aligned");
  std::optional<std::string_view> area = take_last_clause(offset, "in");
  if (alignment && !area) area = take_last_clause(*alignment, "in");
  if (alignment) {
    constexpr Int widest = 1 << 20;
    const Int number = parse_constant(*alignment).value_or(0);
    if (number < 1 || number > widest) {
      throw CellError{fmt::format("expected a number from 1 to {} after aligned, found \"{}\"",
                                  widest, *alignment)};
    }
    place.alignment = static_cast<std::size_t>(number);
  }
  if (area) {
    const ExprPtr named = parse_expr(*area);
    if (named->as<Reference>() == nullptr || named->as<Reference>()->aspect != Aspect::value)
      throw CellError{fmt::format("expected a substream after in, found \"{}\"", *area)};
    Reference reference = *named->as<Reference>();
    reference.aspect = Aspect::area;
    place.area = make_expr(std::move(reference), named->text);
  }
  place.at = parse_expr(offset);
}

}  // namespace

void parse_offset(std::string_view cell, model::Place& place) {
  std::string_view rest = cell;
  place.is_view = take_word(rest, "peek");
  if (rest.empty() || equal_any_case(rest, "next")) return;
  if (take_word(rest, "at") && !rest.empty()) {
    parse_piece(rest, place);
  } else if (parse_constant(cell)) {
    place.offset = stated_number(parse_expr(cell));
  } else {
    throw CellError{
        fmt::format(R"(expected a number, "next", "peek" or "at" and an expression, found "{}"{})",
                    cell, suggestion(cell, {"next", "peek", fmt::format("at {}", cell)}))};
  }
}

void parse_size(std::string_view cell, model::Place& place) {
  std::string_view rest = cell;
  if (take_last_clause(rest, "each") == "") {
    place.is_of_each = true;
    cell = rest;
  }
  rest = cell;
  place.to_next = take_word(rest, "to") && take_word(rest, "next") && rest.empty();
  if (place.to_next && (!place.at || place.is_view))
    throw CellError{R"("to next" is for a piece, whose Offset starts with "at")"};
  if (place.to_next && place.is_optional)
    throw CellError{R"("to next" needs all pieces to be known, so this one cannot be optional)"};
  place.takes_rest = place.to_next || equal_any_case(cell, "rest");
  if (cell.empty() || place.takes_rest) return;
  place.size = parse_expr(cell);
  stated_number(place.size);
}

}  // namespace tor::layout
