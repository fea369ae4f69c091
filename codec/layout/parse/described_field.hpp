#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/layout/model/model.hpp"

namespace tor::layout {

/// A cell that may be prose, such as the Size "1 to 16".
struct Prose {
  std::string text;  ///< For messages.

  /// Whether they differ only in spacing, letter case or the sign for times.
  bool says(std::string_view words) const;
};

/// A row of a record that a C++ codec walks itself. What the page language cannot say, such a row
/// may say in prose, so a cell that does not parse is left out of the field and is no error yet.
struct DescribedField : model::Field {
  Prose offset_cell;  ///< Empty for `next`.
  Prose size_cell;
  Prose type_cell;
  Prose value_cell;
  std::string type_error;  ///< Why its type is no number, bytes, text or array of numbers.
  std::string value_error;

  std::optional<std::size_t> size;       ///< If the Size cell is a number.
  std::optional<std::size_t> type_size;  ///< If the type has a fixed one.

  bool offset_varies() const { return !offset_cell.text.empty() && !place.offset; }
  bool size_varies() const { return !size_cell.text.empty() && !size; }
};

DescribedField parse_described(const PageTable& table, const PageRow& row);

}  // namespace tor::layout
