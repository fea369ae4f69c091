#include <fmt/format.h>

#include "harness/jobs/report/document.hpp"
#include "harness/jobs/report/figures.hpp"
#include "harness/jobs/report/style.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/theme.hpp"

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
  // On a narrow screen the rows of a wide table become cards, whose labels the style takes from
  // here.
  constexpr std::size_t most_plain_columns = 3;
  std::string labels;
  for (std::size_t at = 1; at < grid.columns.size(); ++at) {
    labels += fmt::format("--h{}:'{}';", at + 1, grid.columns[at]);
  }
  std::string html = fmt::format("<div class=\"scroll\"><table{}><thead><tr>",
                                 grid.columns.size() > most_plain_columns
                                     ? fmt::format(R"( class="cards" style="{}")", labels)
                                     : "");
  for (std::size_t at = 0; at < grid.columns.size(); ++at) {
    classes.emplace_back(grid.is_numeric(at) ? " class=\"number\"" : "");
    html += fmt::format("<th{}>{}</th>", classes[at], escape_xml(grid.columns[at]));
  }
  html += "</tr></thead><tbody>\n";
  for (const Line& row : grid.rows) {
    html += "<tr>";
    for (std::size_t at = 0; at < row.size(); ++at) {
      // HTML needs no end tag here, and a long table would have thousands.
      html += fmt::format("<td{}>{}", classes[at], html_cell(row[at]));
    }
    html += "</tr>\n";
  }
  return html + "</tbody></table></div>\n";
}

struct HtmlBlock {
  const Report& report;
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
    return figure == Figure::coverage ? coverage_html(report.results) : byte_maps_html(report);
  }

  std::string operator()(const Paste& paste) const {
    std::string html = "<h3>" + escape_xml(paste.title) + "</h3><div class=\"method\">";
    for (const std::string& line : paste.lines) html += escape_xml(line) + '\n';
    return html + "</div>\n";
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
  const std::string lead = lead_format(results);
  const FormatResult* format = results.formats.find(lead);
  const RebuildCounts entries = format != nullptr ? format->round_trip : RebuildCounts();
  const RebuildCounts& files = results.files.round_trip;
  const ProbeCounts probes(results.probes);
  const std::size_t held = count_facts(results.facts, FactResult::holds);
  return "<div class=\"tiles\">" +
         tile(entries.identical, entries.total, escape_xml(lead) + " entries identical") +
         tile(files.identical, files.total, "files identical") +
         tile(probes.held, probes.held + probes.failed, "probed rules refuse") +
         tile(held, held + count_facts(results.facts, FactResult::failed), "tested facts hold") +
         "<div><b class=\"muted\">not run</b>in the game</div></div>\n";
}

}  // namespace

std::string render_html(const Document& document, const Report& report) {
  std::string links;
  std::string sections;
  std::size_t number = 0;
  for (const Section& section : document.sections) {
    const std::string title = escape_xml(section.title);
    links += fmt::format("<a href=\"#s{}\">{}</a>", ++number, title);
    sections += fmt::format("<section id=\"s{}\"><h2>{}</h2>\n", number, title);
    const HtmlBlock render{report, has_many_rows(section)};
    for (const Block& block : section.blocks) sections += std::visit(render, block);
    sections += "</section>\n";
  }
  return fmt::format(
      R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}: {stamp}</title>
<style>{theme}{style}</style></head>
<body><main>
<header><span class="stamp {look}">{stamp}</span><div><h1>{title}</h1><p>{byline}. {verdict}</p></div></header>
<p class="notice {status}">{provenance}</p>
{tiles}<p class="seal">Rendered from <code>{json}</code>, whose SHA-256 is <code>{hash}</code>.
To verify it and this page: <code class="command">{verify}</code></p>
<nav>{links}</nav>
<section><h2>Method</h2><p>The whole run in one line of Markdown. A click selects it.</p>
<div class="method">{method}</div></section>
{sections}</main></body></html>
)",
      fmt::arg("title", escape_xml(document.title)), fmt::arg("stamp", document.stamp),
      fmt::arg("look", document.stamp == "PASSED"   ? "good"
                       : document.stamp == "WARNED" ? "warn"
                                                    : "bad"),
      fmt::arg("json", escape_xml(document.json_name)), fmt::arg("hash", document.json_sha256),
      fmt::arg("verify", escape_xml(document.verify_command)), fmt::arg("theme", html_theme),
      fmt::arg("style", style_sheet), fmt::arg("byline", escape_xml(document.byline)),
      fmt::arg("verdict", escape_xml(document.verdict)), fmt::arg("status", document.status),
      fmt::arg("provenance", escape_xml(document.provenance)),
      fmt::arg("tiles", tiles_html(report.results)), fmt::arg("links", links),
      fmt::arg("method", escape_xml(document.method)), fmt::arg("sections", sections));
}

}  // namespace tor::report
