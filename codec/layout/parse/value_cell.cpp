#include "codec/layout/parse/value_cell.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"

namespace tor::layout {
namespace {

/// Empty unless every item is a constant.
std::vector<Int> number_constants(const std::vector<std::string_view>& items,
                                  const model::Number& number) {
  std::vector<Int> constants;
  for (const std::string_view item : items) {
    const std::optional<Int> constant =
        parse_literal(item, &number.type).as_number(number.type, number.names());
    if (!constant && number.type.is_float) throw CellError{"a float can only be a constant"};
    if (!constant) return {};
    constants.push_back(*constant);
  }
  return constants;
}

void read_number_value(std::string_view text, const model::Number& number,
                       model::Constraint& value) {
  const bool may_be_field = is_identifier(text);
  try {
    value.numbers = number_constants(alternatives(text), number);
  } catch (const CellError&) {
    if (!may_be_field) throw;
  }
  if (value.numbers.empty() || may_be_field) value.expr = parse_expr(text);
}

}  // namespace

model::Type type_for_value(const model::Type& type, std::string_view cell) {
  const auto* array = type.as<model::Array>();
  if (array == nullptr || cell.empty()) return type;
  const auto* number = array->item->as<model::Number>();
  if (number == nullptr) {
    model::Array outer = *array;
    outer.item = std::make_shared<const model::Type>(type_for_value(*array->item, cell));
    return {outer};
  }
  const std::vector<std::string_view> items = alternatives(cell);
  std::string_view first = items.empty() ? "" : items.front();
  take_word(first, "usually");
  const std::size_t pairs = from_hex(first) ? split(first, ' ').size() : 0;
  const bool is_whole = first.starts_with('"') || (pairs > 1 && pairs != number->type.size);
  const std::size_t count = stated_number(array->count).value_or(0);
  if (!is_whole || count < 2 || count > model::most_array_columns) return type;
  return {model::ByteString{.encoding = catalog().encoding("raw"),
                            .length = count * number->type.size}};
}

std::shared_ptr<const model::Constraint> parse_value(std::string_view cell,
                                                     const model::Type& type) {
  if (cell.empty()) return nullptr;
  const auto value = std::make_shared<model::Constraint>();
  value->text = cell;
  value->in_hex =
      std::ranges::any_of(std::initializer_list<const char*>{"0x", "..", "\""},
                          [&](const char* sign) { return cell.find(sign) != cell.npos; });
  const auto* number = type.leaf().as<model::Number>();
  if (number == nullptr && type.leaf().as<model::ByteString>() == nullptr) {
    throw CellError{"only a number, raw bytes or text can have one"};
  }
  value->usually = take_word(cell, "usually");
  if (cell.empty()) throw CellError{"expected a value after \"usually\""};
  if (number != nullptr) {
    read_number_value(cell, *number, *value);
    return value;
  }
  for (const std::string_view item : alternatives(cell))
    value->bytes.push_back(parse_literal(item));
  if (value->bytes.empty()) throw CellError{"expected text in quotes, or bytes like FF FF"};
  return value;
}

}  // namespace tor::layout
