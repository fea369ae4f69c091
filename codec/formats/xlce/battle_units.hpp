#pragma once

#include "codec/core/decoder.hpp"
#include "codec/formats/xlce/sheet_format.hpp"

// A battle's sheet of units must agree with the sprite table beside it, and with the copies that
// scenes hold.
namespace tor::xlce {

/// A computed table, whose one row says of which battle file a sheet is the original or a copy.
Schema unit_file_schema();

/// Adds that row, if the sheet that `in` has read is either.
void note_unit_file(Decoder& in, const Header& header, const Schema& schema);

std::vector<Finding> lint_battle_units(const Surroundings& around);

}  // namespace tor::xlce
