#include "harness/jobs/report/figures.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

/// Of all maps together, which keeps the page to a few megabytes.
constexpr std::size_t most_stretches = 40'000;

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

std::string stretch_html(const Stretch& stretch) {
  if (stretch.size == 0) {
    return fmt::format(R"(<i class="inner" style="--w:{}" title="an inner layer's bytes"></i>)",
                       stretch.cells);
  }
  const std::string_view grade = grade_names.at(stretch.grade);
  return fmt::format(R"(<i class="{} s{}" style="--w:{}" title="{} at {}, {}, {}, {}"></i>)",
                     stretch.use == Use::carried ? "carried" : grade, shade_of(stretch.field),
                     stretch.cells, escape_xml(stretch.field + stretch.content), stretch.offset,
                     counted(stretch.size, "byte"), name_of(stretch.use), grade);
}

std::string picture_html(const Picture& picture) {
  std::string html = fmt::format(
      "<figure{}><figcaption><code>{}</code><span>{}{}</span></figcaption>"
      "<div class=\"map\" role=\"img\" aria-label=\"Byte map\">",
      picture.view.empty() ? "" : " class=\"wide\"", escape_xml(picture.entry),
      counted(picture.size, "byte"),
      picture.bytes_per_cell > 1 ? fmt::format(", {} to a cell", picture.bytes_per_cell) : "");
  for (const Stretch& stretch : picture.stretches) html += stretch_html(stretch);
  html += "</div>";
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
  return html + "<span></span>" + legend_html({"typed", "derived", "carried"}) +
         legend_html({grade_names.begin(), grade_names.end()}) + "</div>\n";
}

std::string byte_maps_html(const NamedList<FormatResult>& formats, const Pictures& pictures) {
  if (pictures.by_format().empty()) return "<p>No entry was accepted.</p>\n";
  std::vector<std::string_view> keys(grade_names.begin(), grade_names.end());
  keys.insert(keys.end(), {"carried", "inner"});
  std::string html =
      "<p>Each block is a field. Its colour is the confidence that the page states, and its shade "
      "tells it from other fields. Point at one for its name. A cell of several bytes shows its "
      "largest decoded field.</p>" +
      legend_html(keys);
  std::string containers;
  for (const auto& [name, format] : formats) {
    const auto found = pictures.by_format().find(name);
    if (found == pictures.by_format().end()) continue;
    std::string maps;
    std::size_t shown = 0;
    std::size_t stretches = 0;
    for (const auto& [place, picture] : found->second.first) {
      if (stretches > most_stretches / pictures.by_format().size()) break;
      maps += picture_html(picture);
      stretches += picture.stretches.size() + picture.view.size();
      ++shown;
    }
    const bool container = format.container;
    (container ? containers : html) += fmt::format(
        "<details{}><summary><b>{}</b><span>{}{}</span></summary><div class=\"maps\">\n{}</div>"
        "</details>\n",
        container ? "" : " open", escape_xml(name),
        shown < found->second.total ? fmt::format("the first {} of ", shown) : "",
        counted(found->second.total, "entry", "entries"), maps);
  }
  return html + containers;
}

}  // namespace tor::report
