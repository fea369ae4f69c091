#pragma once

#include "codec/core/node.hpp"
#include "codec/layout/cell_text.hpp"
#include "codec/layout/number.hpp"

namespace tor::layout {

/// A Type cell, taken apart. Its expressions are still text.
struct TypeSyntax {
  enum class Base { number, string_offset, raw, characters, cstr, heading, pad, entry, nothing };

  Base base = Base::nothing;
  NumberType number;
  std::string heading;
  std::size_t alignment = 0;  ///< Of `pad`.

  /// What stands in each pair of brackets, the innermost first. Empty for `[]`.
  std::vector<std::string> counts;
  std::string names;     ///< After `as`.
  std::string selector;  ///< After `by`.
  std::string until;
  std::string condition;  ///< After `if`.
  std::optional<Compression> via;
  std::string plain_size;

  bool is_bytes() const { return base == Base::raw || base == Base::characters; }
};

/// `headings` are those that the cell may name, with their page if it is another. Throws
/// SyntaxError.
TypeSyntax parse_type(std::string_view cell, bool big_endian,
                      const std::vector<std::string>& headings = {});

/// A number such as `u16`, `i32be` or `u8:0..3`. Nothing if `text` is anything else.
std::optional<NumberType> parse_number_type(std::string_view text, bool big_endian = false);

}  // namespace tor::layout
