#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/document.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/escape.hpp"

namespace tor::report {
namespace {

std::string markdown_cell(const Text& cell) {
  if (cell.look == Look::code) return markdown_code(cell.text);
  return cell.look == Look::bad ? "**" + escape_markdown(cell.text) + "**"
                                : escape_markdown(cell.text);
}

struct MarkdownBlock {
  std::string operator()(const Paragraph& paragraph) const {
    return '\n' + escape_markdown(paragraph.text) + '\n';
  }

  std::string operator()(const Bullets& bullets) const {
    std::string text = "\n";
    for (const std::string& item : bullets.items) text += "- " + escape_markdown(item) + '\n';
    return text;
  }

  std::string operator()(const Grid& grid) const {
    std::string text;
    if (!grid.title.empty()) text += "\n### " + escape_markdown(grid.title) + '\n';
    if (!grid.caption.empty()) text += '\n' + escape_markdown(grid.caption) + ".\n";
    std::string rule = "|";
    text += "\n|";
    for (std::size_t at = 0; at < grid.columns.size(); ++at) {
      text += fmt::format(" {} |", grid.columns[at]);
      rule += grid.is_numeric(at) ? "---:|" : "---|";
    }
    text += '\n' + rule + '\n';
    for (const Line& row : grid.rows) {
      text += '|';
      for (const Text& cell : row) text += fmt::format(" {} |", markdown_cell(cell));
      text += '\n';
    }
    return text;
  }

  std::string operator()(const Paste& paste) const {
    return fmt::format("\n### {}\n\n```markdown\n{}\n```\n", escape_markdown(paste.title),
                       join(paste.lines, "\n"));
  }

  std::string operator()(Figure /*figure*/) const { return {}; }
};

}  // namespace

std::string render_markdown(const Document& document) {
  std::string text = fmt::format(
      "# {}: {}\n\n**{}.** {}\n\n> **{}**\n\nRendered from {}, whose SHA-256 is `{}`. To verify it "
      "and this page:\n\n    {}\n\n## Method\n\n{}\n",
      escape_markdown(document.title), document.stamp,
      document.stamp.front() + lower(document.stamp.substr(1)), escape_markdown(document.verdict),
      escape_markdown(document.provenance), markdown_code(document.json_name), document.json_sha256,
      printable(document.verify_command), document.method);
  for (const Section& section : document.sections) {
    if (section.html_only) continue;
    text += "\n## " + escape_markdown(section.title) + '\n';
    for (const Block& block : section.blocks) text += std::visit(MarkdownBlock(), block);
  }
  return text;
}

}  // namespace tor::report
