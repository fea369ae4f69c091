#pragma once

#include <memory>
#include <string_view>

#include "codec/layout/model/model.hpp"

namespace tor::layout {

/// `u8[4]` with the Value "RIFF" is one constant, and not four numbers that each equal it. Gives
/// such a type as raw bytes, and any other as it is.
model::Type type_for_value(const model::Type& type, std::string_view cell);

/// The Value cell of a field of this type. Null if it is empty. Throws CellError.
std::shared_ptr<const model::Constraint> parse_value(std::string_view cell,
                                                     const model::Type& type);

}  // namespace tor::layout
