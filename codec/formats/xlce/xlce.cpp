#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/xlce/battle_units.hpp"
#include "codec/formats/xlce/sheet_format.hpp"

namespace tor::xlce {

const FormatInfo& info();

namespace {

class Xlce final : public SheetFormat {
 public:
  explicit Xlce(const Spec& spec)
      : SheetFormat(xlce::info(), spec), unit_file_(add_schema(unit_file_schema())) {}

  std::size_t decode(Decoder& in) const override {
    const std::size_t length = SheetFormat::decode(in);
    note_unit_file(in, header(), unit_file_);
    return length;
  }

  std::vector<Finding> lint(const Surroundings& around) const override {
    return lint_battle_units(around);
  }

 private:
  const Schema& unit_file_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "xlce",
      .rules = {"xlce.magic", "xlce.rows_offset", "xlce.row_size", "xlce.truncated"},
      .truncated = "xlce.truncated",
      .tables = {sheets_kind("xlce")},
      .load = load_format<Xlce>,
      .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::xlce
