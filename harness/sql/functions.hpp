#pragma once

#include "harness/sql/connection.hpp"

namespace tor::sql {

/// Adds `median`, and the readers of a number in a blob: `u8(data, offset)` to `i32be`.
void add_functions(const Connection& connection);

}  // namespace tor::sql
