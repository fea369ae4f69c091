#include "codec/layout/model/model.hpp"

#include <fmt/format.h>

#include <limits>

#include "codec/base/text.hpp"

namespace tor::layout::model {

Column Number::column(std::string name) const {
  Column made = type.column(std::move(name));
  if (name_table == nullptr) return made;
  if (type.bits == 64) made.min = std::numeric_limits<Cell>::min();
  made.names_u64 = made.type == tor::Type::u64;
  made.type = tor::Type::name;
  made.names = name_table->names;
  return made;
}

ByteSpan ByteString::content_of(ByteSpan bytes) const {
  if (const std::size_t end = inner_end().empty() ? SIZE_MAX : find(bytes, inner_end());
      end != SIZE_MAX)
    return bytes.first(end + (mark_use == MarkUse::through ? end_mark.size() : 0));
  while (!filling.empty() && as_text(bytes).ends_with(filling))
    bytes = bytes.first(bytes.size() - filling.size());
  return bytes;
}

std::string ByteString::stock_tail(std::size_t size) const {
  std::string tail(mark_use == MarkUse::through ? "" : inner_end());
  while (!filling.empty() && tail.size() < size) tail += filling;
  tail.resize(size);
  return tail;
}

std::string ByteString::content_for(const std::string& quoted) const {
  try {
    std::string bytes = charset && is_utf8(quoted) ? charset->encode(quoted) : quoted;
    const std::string_view unit = !filling.empty() ? filling : end_mark.empty() ? inner_end() : "";
    while (!unit.empty() && bytes.ends_with(unit)) bytes.resize(bytes.size() - unit.size());
    return bytes;
  } catch (const TextEncoding::Error& error) {
    throw CellError{error.message};
  }
}

Column ByteString::column(std::string name) const {
  Column made = encoding->column(std::move(name));
  made.encoding = charset;
  return made;
}

bool Type::is_simple() const {
  if (const auto* bytes = as<ByteString>())
    return bytes->terminator.empty() && bytes->end_mark.empty() && !bytes->charset &&
           bytes->filling.find_first_not_of('\0') == bytes->filling.npos;
  const auto* array = as<Array>();
  const auto* number = (array == nullptr ? *this : *array->item).as<Number>();
  return number != nullptr && number->type.is_word() && !number->type.order_from_data &&
         (array == nullptr || (array->terminator.empty() && !array->until));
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
