#pragma once

#include "codec/layout/number.hpp"
#include "codec/pages/page_table.hpp"

namespace tor::layout {

/// Adds the rows of a table `Number | Name`, and allows other numbers too. Throws PageError.
void read_named_numbers(const PageTable& table, Names& names);

/// The column of a number. `names` may be null.
Column column_of(const NumberType& number, std::string name, std::shared_ptr<const Names> names);

}  // namespace tor::layout
