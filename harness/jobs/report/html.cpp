#include <fmt/core.h>

#include "harness/jobs/report/document.hpp"
#include "harness/jobs/report/figures.hpp"
#include "harness/jobs/report/style.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

std::string html_cell(const Text& cell) {
  std::string text = escape_xml(cell.text);
  if (text.empty() || cell.look == Look::plain || cell.look == Look::number) return text;
  if (cell.look == Look::code) return "<code>" + text + "</code>";
  const std::string_view kind = cell.look == Look::grade  ? std::string_view(text)
                                : cell.look == Look::good ? "good"
                                : cell.look == Look::bad  ? "bad"
                                                          : "muted";
  return fmt::format("<span class=\"pill {}\">{}</span>", kind, text);
}

std::string html_table(const Grid& grid) {
  std::vector<std::string_view> classes;
  std::string html = "<div class=\"scroll\"><table><thead><tr>";
  for (std::size_t at = 0; at < grid.columns.size(); ++at) {
    classes.emplace_back(grid.is_numeric(at) ? " class=\"number\"" : "");
    html += fmt::format("<th{}>{}</th>", classes[at], escape_xml(grid.columns[at]));
  }
  html += "</tr></thead><tbody>\n";
  for (const Line& row : grid.rows) {
    html += "<tr>";
    for (std::size_t at = 0; at < row.size(); ++at) {
      html += fmt::format("<td{}>{}</td>", classes[at], html_cell(row[at]));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

struct HtmlBlock {
  const Results& results;
  const Pictures& pictures;
  bool folded = false;  ///< The section has too many rows to show them all at first.

  std::string operator()(const Paragraph& paragraph) const {
    return "<p>" + escape_xml(paragraph.text) + "</p>\n";
  }

  std::string operator()(const Bullets& bullets) const {
    std::string html = "<ul>\n";
    for (const std::string& item : bullets.items) html += "<li>" + escape_xml(item) + "</li>\n";
    return html + "</ul>\n";
  }

  std::string operator()(const Grid& grid) const {
    if (grid.title.empty()) return html_table(grid);
    const auto [seen, all] = grid.seen;
    return fmt::format("<details{}><summary><b>{}</b><span>{}</span>{}</summary>\n{}</details>\n",
                       folded ? "" : " open", escape_xml(grid.title), escape_xml(grid.caption),
                       all == 0 ? "" : bar_html({{"seen", seen}, {"unseen", all - seen}}),
                       html_table(grid));
  }

  std::string operator()(Figure figure) const {
    return figure == Figure::coverage ? coverage_html(results)
                                      : byte_maps_html(results.formats, pictures);
  }
};

bool has_many_rows(const Section& section) {
  constexpr std::size_t most_open_rows = 60;
  std::size_t rows = 0;
  for (const Block& block : section.blocks) {
    if (const Grid* grid = std::get_if<Grid>(&block)) rows += grid->rows.size();
  }
  return rows > most_open_rows;
}

std::string tiles_html(const Results& results) {
  const auto tile = [](std::uint64_t good, std::uint64_t all, std::string_view what) {
    return fmt::format("<div><b class=\"{}\">{}/{}</b>{}</div>",
                       all == 0      ? "muted"
                       : good == all ? "good"
                                     : "bad",
                       good, all, what);
  };
  std::uint64_t identical = 0;
  std::uint64_t entries = 0;
  for (const auto& [name, format] : results.formats) {
    if (format.container) continue;
    identical += format.round_trip.identical;
    entries += format.round_trip.total;
  }
  const RebuildCounts& files = results.files.round_trip;
  const ProbeCounts probes(results.probes);
  const std::size_t held = count_facts(results.facts, FactResult::holds);
  return "<div class=\"tiles\">" + tile(identical, entries, "entries identical") +
         tile(files.identical, files.total, "files identical") +
         tile(probes.held, probes.held + probes.failed, "probed rules refuse") +
         tile(held, held + count_facts(results.facts, FactResult::failed), "tested facts hold") +
         "<div><b class=\"muted\">not run</b>in the game</div></div>\n";
}

}  // namespace

std::string render_html(const Document& document, const Report& report, const Pictures& pictures) {
  std::string links;
  std::string sections;
  std::size_t number = 0;
  for (const Section& section : document.sections) {
    const std::string title = escape_xml(section.title);
    links += fmt::format("<a href=\"#s{}\">{}</a>", ++number, title);
    sections += fmt::format("<section id=\"s{}\"><h2>{}</h2>\n", number, title);
    const HtmlBlock render{report.results, pictures, has_many_rows(section)};
    for (const Block& block : section.blocks) sections += std::visit(render, block);
    sections += "</section>\n";
  }
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: {stamp}</title>
<style>{style}</style></head>
<body><main>
<header><span class="stamp {look}">{stamp}</span><div><h1>{title}</h1><p>{byline}. {verdict}</p></div></header>
<p class="notice {status}">{provenance}</p>
{tiles}<nav>{links}</nav>
<section><h2>Method</h2><p>Markdown for a format page's Method line. A click selects it.</p>
<div class="method">{method}</div></section>
{sections}</main></body></html>
)",
      fmt::arg("title", escape_xml(document.title)),
      fmt::arg("stamp", document.passed ? "PASSED" : "FAILED"),
      fmt::arg("look", document.passed ? "good" : "bad"), fmt::arg("style", style_sheet),
      fmt::arg("byline", escape_xml(document.byline)),
      fmt::arg("verdict", escape_xml(document.verdict)), fmt::arg("status", document.status),
      fmt::arg("provenance", escape_xml(document.provenance)),
      fmt::arg("tiles", tiles_html(report.results)), fmt::arg("links", links),
      fmt::arg("method", escape_xml(document.method)), fmt::arg("sections", sections));
}

}  // namespace tor::report
