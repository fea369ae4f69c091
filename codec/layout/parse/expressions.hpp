#pragma once

#include <optional>
#include <string_view>

#include "codec/layout/model/expr.hpp"
#include "codec/layout/model/literal.hpp"

/// Expressions and constants. docs/page-language.md has the grammar. Mistakes throw CellError.
namespace tor::layout {

/// Whether `a & 1 == 1` is `(a & 1) == 1`, or as in C.
enum class Precedence { bits_first, as_in_c };

ExprPtr parse_expr(std::string_view text, Precedence precedence = Precedence::bits_first);

/// The value of `16`, `0x10` or `2 × 8`. Nothing for any other text.
std::optional<Int> parse_constant(std::string_view text);

/// `type` is that of the number that it is for, if that is known already.
Literal parse_literal(std::string_view text, const NumberType* type = nullptr);

/// The value of an offset, size or count, if it is a constant.
std::optional<std::size_t> stated_number(const ExprPtr& expr);

}  // namespace tor::layout
