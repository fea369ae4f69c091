#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/xlce/sheet_format.hpp"

namespace tor::xlce {

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "xlce",
      .rules = {"xlce.magic", "xlce.rows_offset", "xlce.row_size", "xlce.truncated"},
      .truncated = "xlce.truncated",
      .tables = {sheets_kind("xlce")},
      .load = [](const Spec& spec) -> std::unique_ptr<Format> {
        return std::make_unique<SheetFormat>(xlce::info(), spec);
      },
      .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::xlce
