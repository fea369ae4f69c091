#include "codec/layout/parse/settings.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"

namespace tor::layout {

model::Defaults defaults_for(const PageTable& table, const model::Defaults* around,
                             model::Record* record) {
  const auto given = [&](std::string_view label) -> const PageSetting* {
    if (const auto own = table.settings.find(label); own != table.settings.end())
      return &own->second;
    const auto of_page = table.page_settings.find(label);
    return around == nullptr && of_page != table.page_settings.end() ? &of_page->second : nullptr;
  };
  model::Defaults defaults = around != nullptr ? *around : model::Defaults{};
  // A page with one byte order throughout has no setting for it.
  if (!table.page_settings.contains(setting::byte_order)) defaults.big_endian = table.big_endian;
  if (const PageSetting* order = given(setting::bit_order))
    defaults.high_bit_first = order->value == "big";
  if (const PageSetting* encoding = given(setting::encoding)) defaults.encoding = encoding;
  const PageSetting* order = given(setting::byte_order);
  if (order == nullptr) return defaults;

  const std::string words = plain_cell(order->value);
  std::string_view test = words;
  const bool is_big = take_word(test, "big") || !take_word(test, "little");
  defaults.order_from_data = take_word(test, "if");
  defaults.big_endian = is_big && !defaults.order_from_data;
  if (!defaults.order_from_data || record == nullptr) return defaults;
  record->order_row.line = order->line;
  const ExprPtr holds = Source{&table, &record->order_row}.in_cell(
      setting::byte_order, [&] { return parse_expr(test); });
  const ExprPtr fails = make_operation(Op::logical_not, holds);
  record->big_if =
      make_expr((is_big ? make_operation(Op::logical_not, fails) : fails)->node, holds->text);
  return defaults;
}

std::vector<std::string> parameters_of(const PageTable& table) {
  std::vector<std::string> names;
  const auto takes = table.settings.find(setting::takes);
  if (takes == table.settings.end()) return names;
  for (const std::string_view name : comma_list(takes->second.value)) {
    if (!is_identifier(name)) {
      throw PageError(
          table.file, takes->second.line,
          fmt::format("Takes: expected names with commas between them, found \"{}\"", name));
    }
    names.emplace_back(name);
  }
  return names;
}

}  // namespace tor::layout
