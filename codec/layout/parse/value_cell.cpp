#include "codec/layout/parse/value_cell.hpp"

#include <fmt/format.h>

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

/// `u8[4]` with the Value "RIFF" is one constant, and not four numbers that each equal it. Gives
/// such a type as raw bytes, and any other as it is.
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
  if (!is_whole || !number->type.is_word() || count < 2 || count > model::most_array_columns)
    return type;
  return {model::ByteString{.encoding = catalog().encoding("raw"),
                            .length = count * number->type.size}};
}

/// Removes `check TEST` from the end of a cell. Null if it has none.
ExprPtr take_check(std::string_view& cell) {
  const std::size_t at = find_word(cell, "check");
  if (at == cell.npos) return nullptr;
  const std::string_view before = trim(cell.substr(0, at));
  const std::string_view test = trim(cell.substr(at + 5));
  // Otherwise it is a field of that name, as in `check + 1`.
  const bool starts_value = !test.empty() && (is_name_letter(test[0]) || test[0] == '(' ||
                                              test[0] == '"' || test[0] == '~');
  if (!starts_value || (!before.empty() && !before.ends_with(',') && !before.ends_with(';')))
    return nullptr;
  cell = trim(before.substr(0, before.size() - 1));
  return parse_expr(test);
}

/// The test that a list with ranges, such as `0, 2..5`, stands for. Null if it is no such list.
ExprPtr range_test(std::string_view cell, const model::Field& field) {
  const std::vector<std::string_view> items = alternatives(cell);
  const auto* number = field.type.leaf().as<model::Number>();
  const auto is_range = [](std::string_view item) { return split_range(item).has_value(); };
  if (number == nullptr || std::ranges::none_of(items, is_range)) return nullptr;
  if (items.size() > 100) throw CellError{"expected at most 100 numbers and ranges"};
  const ExprPtr own = make_expr(Reference{.name = field.name});
  ExprPtr test;
  for (const std::string_view item : items) {
    const auto [from, to] = split_range(item).value_or(std::pair(item, item));
    const std::optional<Int> first = parse_literal(from).as_number(number->type, number->names());
    const std::optional<Int> last = parse_literal(to).as_number(number->type, number->names());
    if (!first || !last || *last < *first || number->type.is_float)
      throw CellError{
          fmt::format("expected a whole number or a range like 1..5, found \"{}\"", item)};
    const ExprPtr within =
        make_operation(Op::logical_and, make_operation(Op::at_least, own, make_expr(*first)),
                       make_operation(Op::at_most, own, make_expr(*last)));
    test = test ? make_operation(Op::logical_or, test, within) : within;
  }
  return make_expr(test->node, std::string(cell));
}

/// A magic such as "AB\0C" is compared whole, and does not end at its NUL.
model::Type compared_whole(model::Type type) {
  if (auto* array = std::get_if<model::Array>(&type.form))
    array->item = std::make_shared<const model::Type>(compared_whole(*array->item));
  auto* bytes = std::get_if<model::ByteString>(&type.form);
  if (bytes != nullptr && bytes->encoding->is_text && bytes->length && bytes->filling.empty() &&
      bytes->end_mark.empty()) {
    bytes->filling = bytes->nul();
  }
  return type;
}

}  // namespace

void parse_value_cell(std::string_view cell, model::Field& field) {
  field.check = take_check(cell);
  if (auto* let = std::get_if<model::Let>(&field.type.form)) {
    if (cell.empty()) throw CellError{"expected the expression that this let stands for"};
    let->expr = parse_expr(cell);
    return;
  }
  std::string_view rest = cell;
  if (take_word(rest, "depends") && take_word(rest, "on")) {
    std::string_view each = rest;
    const bool is_of_each =
        take_word(each, "each") && !each.empty() && is_name_letter(each.front());
    const ExprPtr parsed =
        parse_expr(is_of_each ? fmt::format("sum({})", each) : fmt::format("crc32({})", rest));
    if (parsed->as<Reference>() == nullptr)
      throw CellError{"expected fields after \"depends on\", as in a..b"};
    Reference others = *parsed->as<Reference>();
    if (is_of_each) others.fold = Fold::hash;
    field.depends = make_expr(std::move(others), std::string(rest));
    return;
  }
  if (rest = cell; take_word(rest, "usually") && range_test(rest, field))
    throw CellError{"a range cannot follow \"usually\"; list the usual values"};
  if (const ExprPtr test = range_test(cell, field)) {
    field.check = !field.check ? test
                               : make_expr(Expr::Operation{Op::logical_and, test, field.check},
                                           test->text + " and " + field.check->text);
    return;
  }
  field.type = type_for_value(field.type, cell);
  field.value = parse_value(cell, field.type);
  if (field.value != nullptr) field.type = compared_whole(field.type);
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
