#include "codec/core/encoder.hpp"

#include <fmt/format.h>

#include <bitset>

#include "codec/base/text.hpp"
#include "codec/formats/cue/cue.hpp"

namespace tor::cue {
namespace {

/// Writes the value that `{placeholder}` stands for, and returns its column.
std::size_t write_value(Encoder& out, const Table& lines, std::size_t row,
                        std::string_view placeholder) {
  const std::size_t colon = placeholder.find(':');
  const std::string_view name = placeholder.substr(0, colon);
  const std::size_t at = lines.schema().find(name).value_or(column::layout);
  const std::uint64_t digits = colon == placeholder.npos
                                   ? usual_digits
                                   : parse_number(placeholder.substr(colon + 1)).value_or(0);
  if (at == column::line || at == column::layout || digits == 0 || digits > most_digits) {
    lines.reject(row, "layout",
                 fmt::format("expected a placeholder like {{text}} or {{number:1}}, found {{{}}}",
                             placeholder.substr(0, 40)));
  }
  const Cell cell = lines[row][at];
  if (lines[row].is_null(at))
    lines.reject(row, name, "expected a value for the layout, found null");
  if (!lines.schema().columns[at].in_heap()) {
    out.bytes(fmt::format("{:0{}}", cell, digits), Use::typed);
  } else if (lines.text(cell).find_first_of("\r\n") == std::string_view::npos) {
    out.bytes(lines.bytes(cell), Use::typed);
  } else {
    lines.reject(row, name, "expected text of one line, found a line break");
  }
  return at;
}

void write_line(Encoder& out, const Table& lines, std::size_t row) {
  std::bitset<column::layout> written;
  std::string_view layout = lines.text(lines[row][column::layout]);
  for (std::size_t open = 0; (open = layout.find('{')) != layout.npos;) {
    const std::size_t close = layout.find('}', open);
    if (close == layout.npos) lines.reject(row, "layout", "expected a } for each {, found none");
    out.bytes(layout.substr(0, open), Use::carried);
    const std::size_t at = write_value(out, lines, row, layout.substr(open + 1, close - open - 1));
    if (written[at]) lines.reject(row, "layout", "expected each placeholder once, found one twice");
    written.set(at);
    layout.remove_prefix(close + 1);
  }
  out.bytes(layout, Use::carried);
  for (std::size_t at = column::command; at < column::layout; ++at) {
    if (written[at] || lines[row].is_null(at)) continue;
    const std::string& name = lines.schema().columns[at].name;
    lines.reject(row, name,
                 fmt::format("expected null, as the layout has no {{{}}}, found {}", name,
                             lines.show(row, at)));
  }
}

}  // namespace

void Cue::encode(Encoder& out) const {
  const Table& lines = out.table(lines_);
  for (std::size_t row = 0; row < lines.size(); ++row) write_line(out, lines, row);
}

}  // namespace tor::cue
