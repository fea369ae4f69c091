#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/xlce/sheet_format.hpp"

namespace tor::txte {

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "txte",
      .rules = {"txte.magic", "txte.rows_offset", "txte.row_size", "txte.truncated"},
      .truncated = "txte.truncated",
      .tables = {xlce::sheets_kind("txte")},
      .load = [](const Spec& spec) -> std::unique_ptr<Format> {
        return std::make_unique<xlce::SheetFormat>(txte::info(), spec);
      },
      .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::txte
