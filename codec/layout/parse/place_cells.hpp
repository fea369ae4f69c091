#pragma once

#include <string_view>

#include "codec/layout/model/model.hpp"

/// The Offset and Size cells. Mistakes throw CellError.
namespace tor::layout {

void parse_offset(std::string_view cell, model::Place& place);
void parse_size(std::string_view cell, model::Place& place);

}  // namespace tor::layout
