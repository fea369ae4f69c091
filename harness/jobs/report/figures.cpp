#include "harness/jobs/report/figures.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/claims.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

std::string legend_html(const std::vector<std::string_view>& keys) {
  std::string html = "<p class=\"legend\">";
  for (const std::string_view key : keys) {
    html += fmt::format("<span><i class=\"{0}\"></i>{0}</span>", key);
  }
  return html + "</p>";
}

std::string bar_of(const ByteCounts& bytes) {
  return bar_html({{"typed", bytes.typed},
                   {"derived", bytes.derived},
                   {"carried", bytes.carried},
                   {"reused", bytes.reused}});
}

/// One of three, and always the same for a field, so that its pattern can be followed by eye.
std::size_t shade_of(std::string_view field) {
  std::size_t sum = 0;
  for (const std::uint8_t letter : as_bytes(field)) sum += letter;
  return sum % 3;
}

/// In a map's units, of which one is the gap after each run.
constexpr std::uint64_t cell_width = 5;

/// One path for all of a field's runs, which takes a tenth of the room of an element for each.
std::string field_svg(const MappedField& field) {
  std::string path;
  for (std::size_t at = 0; at + 1 < field.runs.size(); at += 2) {
    path += fmt::format("M{} {}h{}", field.runs[at] % Picture::columns * cell_width,
                        field.runs[at] / Picture::columns, field.runs[at + 1] * cell_width - 1);
  }
  return fmt::format(R"(<path class="{} s{}" d="{}"><title>{} {}at {}, {}, {}, {}</title></path>)",
                     field.use == name_of(Use::carried) ? field.use : escape_xml(field.grade),
                     shade_of(field.name.substr(0, field.name.find(' '))), path,
                     escape_xml(field.name), field.runs.size() > 2 ? "first " : "", field.offset,
                     counted(field.size, "byte"), escape_xml(field.use), escape_xml(field.grade));
}

std::string picture_html(const Picture& picture) {
  constexpr std::uint64_t row_pixels = 11;
  const std::uint64_t cells = (std::max<std::uint64_t>(picture.size, 1) - 1) /
                                  std::max<std::uint64_t>(picture.bytes_per_cell, 1) +
                              1;
  const std::uint64_t rows = (cells + Picture::columns - 1) / Picture::columns;
  std::string html = fmt::format(
      "<figure{}><figcaption><code>{}</code><span>{}{}</span></figcaption>"
      R"(<svg class="map" aria-label="Byte map" viewBox="0 -.5 {} {}" height="{}" )"
      R"(preserveAspectRatio="none">)",
      picture.view.empty() ? "" : " class=\"wide\"", escape_xml(picture.entry),
      counted(picture.size, "byte"),
      picture.bytes_per_cell > 1 ? fmt::format(", {} to a cell", picture.bytes_per_cell) : "",
      Picture::columns * cell_width, rows, rows * row_pixels);
  for (const MappedField& field : picture.fields) html += field_svg(field);
  html += "</svg>";
  if (!picture.view.empty()) {
    html += "<pre>";
    for (const std::string& line : picture.view) html += escape_xml(line) + '\n';
    html += "</pre>";
  }
  return html + "</figure>\n";
}

}  // namespace

std::string bar_html(const std::vector<std::pair<std::string, std::uint64_t>>& parts) {
  std::string html = "<span class=\"bar\">";
  for (const auto& [name, amount] : parts) {
    if (amount == 0) continue;
    html += fmt::format(R"(<i class="{0}" style="flex:{1}" title="{0}: {1}"></i>)",
                        escape_xml(name), amount);
  }
  return html + "</span>";
}

std::string coverage_html(const Results& results) {
  std::string html =
      "<div class=\"coverage\"><span></span><b>Bytes, by how they were rebuilt</b>"
      "<b>Typed and derived bytes, by stated confidence</b>\n";
  for (const auto& [name, format] : results.formats) {
    const ByteCounts& bytes = format.bytes;
    if (bytes.typed + bytes.derived + bytes.carried == 0) continue;
    html += fmt::format(
        "<span>{}</span>{}{}\n", escape_xml(name), bar_of(bytes),
        bar_html({format.bytes_by_confidence.begin(), format.bytes_by_confidence.end()}));
  }
  html += fmt::format("<span>Whole files</span>{}<span></span>\n", bar_of(results.bytes));
  return html + "<span></span>" + legend_html({"typed", "derived", "carried", "reused"}) +
         legend_html({grade_names.begin(), grade_names.end()}) + "</div>\n";
}

std::string byte_maps_html(const Report& report) {
  if (report.byte_maps.empty()) return "<p>No entry was accepted.</p>\n";
  std::vector<std::string_view> keys(grade_names.begin(), grade_names.end());
  keys.emplace_back("carried");
  const std::string lead = lead_format(report.results);
  std::string html =
      "<p>Each block is a field. Its colour is the confidence that the page states, and its shade "
      "tells it from other fields. Point at one for its name. A cell of several bytes shows its "
      "largest decoded field, and an inner layer's bytes are left blank.</p>" +
      legend_html(keys);
  std::string others;
  for (const auto& [name, maps] : report.byte_maps) {
    std::string figures;
    for (const Picture& picture : maps.first) figures += picture_html(picture);
    (name == lead ? html : others) += fmt::format(
        "<details{}><summary><b>{}</b><span>{}{}</span></summary><div class=\"maps\">\n{}</div>"
        "</details>\n",
        name == lead ? " open" : "", escape_xml(name),
        maps.first.size() < maps.total ? fmt::format("the first {} of ", maps.first.size()) : "",
        counted(maps.total, "entry", "entries"), figures);
  }
  return html + others;
}

}  // namespace tor::report
