#pragma once

#include <optional>
#include <string>

#include "codec/layout/types/number.hpp"

namespace tor::layout {

/// A constant in a Value or a Case cell, in each form that it can have. The field that it is for
/// chooses among them: `10` is the number ten for a u8, and the byte 0x10 for raw bytes.
struct Literal {
  std::string text;  ///< For messages.
  std::optional<Int> number;
  std::optional<std::string> bytes;
  std::string name;  ///< What to look for among a number's names.

  /// Nothing if it is no constant of that type. `names` may be null. Throws CellError.
  std::optional<Int> as_number(const NumberType& type, const Names* names) const;

  /// As the `length` bytes of a field, if it has a fixed one; 0 stands for so many zeros. Text may
  /// be shorter if the field is `filled` with NULs. Throws CellError.
  std::string as_bytes(std::optional<std::size_t> length, bool filled) const;
};

/// Bytes as a message shows them: in quotes if they are plain text, and otherwise as hex.
std::string show_constant(std::string_view bytes);

}  // namespace tor::layout
