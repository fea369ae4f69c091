#include "codec/layout/model/model.hpp"

#include <limits>

#include "codec/base/text.hpp"

namespace tor::layout::model {

Column Number::column(std::string name) const {
  Column made = type.column(std::move(name));
  if (name_table == nullptr) return made;
  if (type.bits == 64) made.min = std::numeric_limits<Cell>::min();
  made.type = tor::Type::name;
  made.names = name_table->names;
  return made;
}

bool Type::is_simple() const {
  if (const auto* bytes = as<ByteString>()) return bytes->terminator.empty();
  const auto* array = as<Array>();
  if (array == nullptr) return as<Number>() != nullptr;
  return array->item->as<Number>() != nullptr && array->terminator.empty() && !array->until;
}

ExprPtr Type::count() const {
  if (const auto* bytes = as<ByteString>()) return bytes->count;
  return as<Array>() != nullptr ? as<Array>()->count : nullptr;
}

NumberType Type::word() const {
  NumberType found = leaf().as<Number>() != nullptr ? leaf().as<Number>()->type : NumberType{};
  found.big_endian = found.big_endian && found.size > 1;
  return found;
}

std::string snake_case(std::string_view heading) {
  const auto is_within = [&](std::size_t at, char first, char last) {
    return at < heading.size() && heading[at] >= first && heading[at] <= last;
  };
  std::string name;
  for (std::size_t at = 0; at < heading.size(); ++at) {
    const bool is_upper = is_within(at, 'A', 'Z');
    const bool starts_word =
        at > 0 && is_upper && (is_within(at - 1, 'a', 'z') || is_within(at + 1, 'a', 'z'));
    const bool separates = !is_upper && !is_within(at, 'a', 'z') && !is_within(at, '0', '9');
    if ((starts_word || separates) && !name.empty() && !name.ends_with('_')) name += '_';
    if (!separates) name += heading[at];
  }
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "record" : lower(name);
}

}  // namespace tor::layout::model
