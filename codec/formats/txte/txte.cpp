#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/formats/pakd/padding.hpp"
#include "codec/formats/xlce/sheet_format.hpp"

namespace tor::txte {

const FormatInfo& info();

namespace {

constexpr Rule no_string_rule = "txte.no_string";

/// Calls `visit(row, column)` for each string cell that is null.
template <class Visit>
void for_each_null_string(const Table& rows, const Visit& visit) {
  const std::vector<Column>& columns = rows.schema().columns;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (columns[column].type == Type::text && rows[row].is_null(column)) visit(row, column);
    }
  }
}

/// The first field, after the row's number, is the key.
std::string place_of_string(const Table& rows, std::size_t row, std::size_t column) {
  const std::vector<Column>& columns = rows.schema().columns;
  return fmt::format("{} {} {}", columns[1].name, rows.show(row, 1), columns[column].name);
}

/// Every cell of the game's own text points at a string.
class Txte final : public xlce::SheetFormat {
 public:
  explicit Txte(const Spec& spec) : SheetFormat(txte::info(), spec) {}

  std::vector<Finding> lint(const Surroundings& around) const override {
    Findings findings(around);
    for (const Table& rows : around.node.content.tables) {
      for_each_null_string(rows, [&](std::size_t row, std::size_t column) {
        findings.warn(
            no_string_rule, [&] { return place_of_string(rows, row, column); },
            [] { return "its offset is 0, where stock text always has a string; write \"\""; });
      });
    }
    return findings.finish();
  }

  std::vector<std::string> derive(Content& content, const HadFinding& had) const override {
    std::vector<std::string> updates;
    for (Table& rows : content.tables) {
      // An export of version 1 does not say which nulls its source had. Its page has no alphabet.
      const auto has_alphabet = [](const Column& column) { return column.encoding != nullptr; };
      if (std::ranges::none_of(rows.schema().columns, has_alphabet)) continue;
      std::vector<std::pair<std::size_t, std::size_t>> left_out;
      for_each_null_string(rows, [&](std::size_t row, std::size_t column) {
        if (!had(no_string_rule, place_of_string(rows, row, column)))
          left_out.emplace_back(row, column);
      });
      for (const auto& [row, column] : left_out) rows[row][column] = rows.store({});
      if (left_out.empty()) continue;
      updates.push_back(fmt::format(
          "{} left out, and written as empty; the first is {}", counted(left_out.size(), "string"),
          place_of_string(rows, left_out.front().first, left_out.front().second)));
    }
    return updates;
  }
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "txte",
      .rules = {"txte.magic", "txte.rows_offset", "txte.row_size", "txte.truncated"},
      .truncated = "txte.truncated",
      .tables = {xlce::sheets_kind("txte")},
      .load = load_format<Txte>,
      .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::txte
