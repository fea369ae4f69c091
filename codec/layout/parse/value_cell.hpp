#pragma once

#include <memory>
#include <string_view>

#include "codec/layout/model/model.hpp"

namespace tor::layout {

/// The constants or the expression of a Value cell, for a field of this type. Null if it is empty.
/// Throws CellError.
std::shared_ptr<const model::Constraint> parse_value(std::string_view cell,
                                                     const model::Type& type);

/// The whole cell, which may also have ranges, `check` or `depends on`, for a field whose name and
/// type are set. Throws CellError.
void parse_value_cell(std::string_view cell, model::Field& field);

}  // namespace tor::layout
