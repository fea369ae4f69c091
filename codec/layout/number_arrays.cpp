#include "codec/layout/number_arrays.hpp"

#include <fmt/core.h>

namespace tor::layout {
namespace {

/// How many items an array has, as a text that is equal for equal counts. Empty if nothing says.
std::string count_key(const Field& field) {
  const std::optional<std::size_t> each =
      field.kind == Kind::numbers ? field.number.size : field.item->fixed_size;
  const Formula& formula = field.count ? field.count : field.size;
  if (!formula || (!field.count && (!field.fills || each.value_or(0) == 0))) return {};
  const Int unit = field.count ? 1 : Int{*each};
  const std::optional<Int> base = formula.expression.evaluate([](std::size_t) { return Value{}; });
  std::string key = base && *base % unit == 0 ? fmt::format("{}", *base / unit) : "";
  for (std::size_t at = 0; at < formula.operand_count() && !key.empty(); ++at) {
    const Int factor = formula.expression.factor_of(at);
    key = factor == 0 || factor % unit != 0
              ? ""
              : fmt::format("{} {}*{}", key, factor / unit, formula.slot(at));
  }
  return key.empty() && field.count ? '=' + field.count.text : key;
}

void give_own_rows(Plan& plan, Field& numbers) {
  Field& item = plan.fields.emplace_back(Field{.table = numbers.table,
                                               .row = numbers.row,
                                               .name = numbers.name,
                                               .rule = numbers.rule,
                                               .scope = numbers.scope,
                                               .outer = &numbers,
                                               .order = numbers.order,
                                               .end = numbers.end,
                                               .fixed_size = numbers.number.size,
                                               .least_size = numbers.number.size});
  Field& only = plan.fields.emplace_back(item);
  item.kind = Kind::row;
  item.record = &plan.scopes.emplace_back(Scope{nullptr, &item, numbers.scope->depth + 1, {&only}});
  only.kind = Kind::number;
  only.scope = item.record;
  only.outer = &item;
  only.number = numbers.number;
  only.names = numbers.names;
  only.names_table = numbers.names_table;
  only.value = std::exchange(numbers.value, {});
  only.constant = std::exchange(numbers.constant, {});
  only.allowed_numbers = std::exchange(numbers.allowed_numbers, {});
  only.usually = std::exchange(numbers.usually, false);
  numbers.kind = Kind::array;
  numbers.item = &item;
}

}  // namespace

bool is_scattered(const Field& field) {
  return field.kind == Kind::array && field.item->at;
}

bool can_share_rows(const Field& numbers, const Field& array) {
  if (numbers.scope == array.scope && numbers.outer == array.outer) {
    return numbers.outer->kind != Kind::variant && numbers.condition.text == array.condition.text;
  }
  const Field& both = common_outer(numbers, array);
  return is_certain_in(numbers, both) && is_certain_in(array, both);
}

void attach(Field& numbers, Field& array) {
  if (numbers.host == &array) return;
  if (numbers.host != nullptr || !can_share_rows(numbers, array)) {
    throw SyntaxError{fmt::format(
        "\"{}\" cannot have a number for each item of \"{}\": it must go with no other array, "
        "and both need the same \"if\"",
        numbers.name, array.name)};
  }
  numbers.host = &array;
  array.guests.push_back(&numbers);
}

void house(Plan& plan, Field& numbers) {
  const std::string key = count_key(numbers);
  for (Field* array : numbers.scope->fields) {
    const bool of_records = array->kind == Kind::array && array->item->record->table != nullptr;
    if (numbers.host == nullptr && of_records && !key.empty() && key == count_key(*array) &&
        can_share_rows(numbers, *array)) {
      attach(numbers, *array);
    }
  }
  if (numbers.host == nullptr) return give_own_rows(plan, numbers);

  Field& host = *numbers.host;
  const std::string host_key = count_key(host);
  const auto varying = [](const std::string& of) {
    return of.substr(std::min(of.find(' '), of.size()));
  };
  if (!key.empty() && !host_key.empty() && key != host_key && key[0] != '=' && host_key[0] != '=' &&
      varying(key) == varying(host_key)) {
    numbers.fail("Type", fmt::format("it has another count than \"{}\"; give any further number a "
                                     "row of its own",
                                     host.name));
  }
  const bool gives_count = is_scattered(host) && !host.count && host.guests.front() == &numbers;
  numbers.count_can_differ = !gives_count && (key.empty() || key != host_key);
  common_outer(numbers, host).record->guests.push_back(&numbers);
  for (Field* field : {&numbers, &host}) {
    slot_of(plan, *field, Aspect::count);
    if (field->items_slot != none) continue;
    field->items_slot = plan.variables.size();
    plan.variables.push_back({field, Aspect::count});
  }
}

}  // namespace tor::layout
