#pragma once

#include <string>
#include <string_view>

/// What the JSON parser cannot tell about the text of a row.
namespace tor {

/// Some tools write a whole float without its point, and the parser then reads an integer: `-0`
/// loses its sign, and 20 digits do not fit. If `line` has such numbers, this gives it in `marked`
/// with `.0` after each.
bool mark_floats(std::string_view line, std::string& marked);

struct NotARow {
  std::string_view kind;  ///< With advice. Empty if it is nothing that people often leave there.
  std::size_t lines_before = 0;
};

/// For text that the parser has refused.
NotARow recognise_non_row(std::string_view text);

}  // namespace tor
