#include "codec/layout/analysis/constants.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/lookup.hpp"

namespace tor::layout {
namespace {

/// Quoted text is put into the field's encoding, and hex is the bytes themselves.
std::string content_of(const model::ByteString& type, const Literal& literal) {
  const std::string bytes = literal.as_bytes(std::nullopt, false);
  if (literal.text.starts_with('"')) return type.content_for(bytes);
  return std::string(
      as_text(type.is_filled() ? type.content_of(as_bytes(bytes)) : as_bytes(bytes)));
}

std::string bytes_for(const Field& field, const Size& size, Literal literal) {
  const auto& type = field.as<model::ByteString>();
  const std::string& end = type.terminator;
  if (literal.bytes) literal.bytes = content_of(type, literal);
  const std::string bytes = literal.as_bytes(end.empty() ? size.fixed : std::nullopt,
                                             type.encoding->is_text || type.is_filled());
  if (!end.empty() && type.mark_use != model::ByteString::MarkUse::through &&
      type.find(as_bytes(bytes + end), end) < bytes.size()) {
    throw CellError{"it holds the bytes that end it"};
  }
  return type.is_filled() ? literal.bytes.value_or("") : bytes;
}

/// False if a value of the label has a case already.
bool add_label(CaseMap& cases, const Field& choice, const model::Label& label,
               const model::Type& type) {
  if (label.is_other) return std::exchange(cases.other, &choice) == nullptr;
  if (const auto* text = type.as<model::ByteString>()) {
    return (label.is_prefix ? cases.by_prefix : cases.by_text)
        .emplace(content_of(*text, label.whole), &choice)
        .second;
  }
  if (label.is_prefix) throw CellError{"\"starts\" is for text, and a number chooses this case"};
  const model::Number& number = *type.as<model::Number>();
  const auto [from, to] = label.range.value_or(std::pair(label.whole, label.whole));
  const std::optional<Int> first = from.as_number(number.type, number.names());
  const std::optional<Int> last = to.as_number(number.type, number.names());
  if (!first || !last || *last < *first) {
    std::vector<std::string> known;
    if (number.names() != nullptr) known = number.names()->list();
    known.emplace_back("other");
    throw CellError{fmt::format("expected a number, a range like 1..5 or \"other\", found \"{}\"{}",
                                label.whole.text, suggestion(label.whole.text, known))};
  }
  const auto after = cases.by_number.upper_bound(*last);
  if (after != cases.by_number.begin() && std::prev(after)->second.last >= *first) return false;
  cases.by_number[*first] = {*last, &choice};
  return true;
}

CaseMap map_cases(const Field& variant, const Formula& selector) {
  const model::Type& type = selector.result;
  CaseMap cases{.of_text = type.as<model::ByteString>() != nullptr};
  for (std::size_t at = 0; at < variant.inner.size(); ++at) {
    const Field& choice = *variant.inner[at];
    for (const model::Label& label : variant.as<model::Switch>().cases->cases[at].labels) {
      if (!choice.source.in_cell("Case", [&] { return add_label(cases, choice, label, type); })) {
        choice.source.fail("Case", fmt::format("{} already has a case", label.whole.text));
      }
    }
  }
  return cases;
}

}  // namespace

const Field* CaseMap::find(const Value& value) const {
  if (of_text) {
    const auto found = by_text.find(value.as_text());
    if (found != by_text.end()) return found->second;
    // Of the beginnings that match, the longest is the last in order.
    const auto prefix = std::find_if(by_prefix.rbegin(), by_prefix.rend(), [&](const auto& one) {
      return value.as_text().starts_with(one.first);
    });
    return prefix != by_prefix.rend() ? prefix->second : other;
  }
  const auto after = by_number.upper_bound(value.number);
  if (after == by_number.begin()) return other;
  const Span& span = std::prev(after)->second;
  return span.last >= value.number ? span.choice : other;
}

bool FieldConstants::allows(Int value) const {
  return numbers.empty() || std::ranges::count(numbers, value) > 0;
}

bool FieldConstants::allows(std::string_view content) const {
  return bytes.empty() || std::ranges::count(bytes, content) > 0;
}

FieldConstants constants_of_value(const Field& field, const Size& size) {
  FieldConstants own;
  if (field.value == nullptr) return own;
  for (const Literal& literal : field.value->bytes) {
    own.bytes.push_back(
        field.source.in_cell("Value", [&] { return bytes_for(field, size, literal); }));
  }
  const std::vector<Int>& numbers = field.value->numbers;
  if (numbers.size() > 1) own.numbers = numbers;
  if (numbers.size() != 1 || field.usually()) return own;
  own.number = numbers.front();
  // A word such as `ab` is the byte 0xAB only if no field has that name.
  visit_references(field.value->expr, [&](const Reference& reference) {
    if (!find_routes(field, Clause::value, reference).empty()) own.number.reset();
  });
  return own;
}

Constants find_constants(const FieldTree& tree, const Sizes& sizes, const Formulas& formulas) {
  Constants constants(tree);
  for (const Field& field : tree) {
    constants[field] = constants_of_value(field, sizes[field]);
    if (field.kind == Kind::variant)
      constants[field].cases = map_cases(field, formulas.of(field, Clause::selector));
  }
  return constants;
}

}  // namespace tor::layout
