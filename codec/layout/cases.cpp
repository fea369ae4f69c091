// The Case column of a variant.
#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {
namespace {

bool add_case(Cases& cases, const Field& choice, std::string_view text, const Operand& chosen_by) {
  if (equal_any_case(text, "other")) return std::exchange(cases.other, &choice) == nullptr;
  if (chosen_by.is_text) {
    std::string bytes = bytes_constant(text, std::nullopt, false);
    if (chosen_by.drops_nuls) bytes.resize(length_without_zeros(as_bytes(bytes)));
    return cases.by_text.emplace(std::move(bytes), &choice).second;
  }
  const std::size_t dots = text.starts_with('"') ? text.npos : text.find("..");
  const auto first = number_constant(trim(text.substr(0, dots)), chosen_by.number, chosen_by.names);
  const auto last = dots == text.npos ? first
                                      : number_constant(trim(text.substr(dots + 2)),
                                                        chosen_by.number, chosen_by.names);
  if (!first || !last || *last < *first) {
    std::vector<std::string> known =
        chosen_by.names != nullptr ? chosen_by.names->list() : std::vector<std::string>();
    known.emplace_back("other");
    throw SyntaxError{
        fmt::format("expected a number, a range like 1..5 or \"other\", found \"{}\"{}", text,
                    suggestion(text, known))};
  }
  const auto after = cases.by_number.upper_bound(*last);
  if (after != cases.by_number.begin() && std::prev(after)->second.last >= *first) return false;
  cases.by_number[*first] = {*last, &choice};
  return true;
}

}  // namespace

void read_cases(Field& variant) {
  Cases& cases = variant.cases;
  const Expression& selector = variant.selector.expression;
  Operand chosen_by{.number = *parse_number_type("i64")};
  if (selector.is_operand()) chosen_by = selector.operands().front();
  if (chosen_by.number.size == 0) chosen_by.number = *parse_number_type("u64");
  cases.of_text = chosen_by.is_text;
  for (const Field* choice : cases.fields) {
    const std::string cell = plain_cell(cases.table->cell(*choice->row, "Case"));
    try {
      if (alternatives(cell).empty()) throw SyntaxError{"expected some values, or \"other\""};
      for (const std::string_view one : alternatives(cell)) {
        if (!add_case(cases, *choice, one, chosen_by)) {
          throw SyntaxError{fmt::format("{} already has a case", one)};
        }
      }
    } catch (const SyntaxError& error) {
      choice->fail("Case", error.message);
    }
  }
}

}  // namespace tor::layout
