#pragma once

#include <set>

#include "harness/jobs/report/model.hpp"

/// What the Markdown and the HTML both say, so that they cannot disagree. All text is plain.
namespace tor::report {

enum class Look { plain, code, number, grade, good, bad, muted };

struct Text {
  Text(std::string plain = {}, Look how = Look::plain) : text(std::move(plain)), look(how) {}
  Text(const char* plain) : text(plain) {}

  std::string text;
  Look look = Look::plain;
};

using Line = std::vector<Text>;

struct Paragraph {
  std::string text;
};

struct Bullets {
  std::vector<std::string> items;
};

struct Grid {
  std::vector<std::string> columns;
  std::vector<Line> rows;
  std::string title;    ///< With one, the HTML can fold it away.
  std::string caption;  ///< Beside the title.

  /// How many of its rows the run saw, and how many it could have, for a bar.
  std::pair<std::size_t, std::size_t> seen;

  bool is_numeric(std::size_t column) const {
    return std::ranges::any_of(rows,
                               [&](const Line& row) { return row[column].look == Look::number; });
  }
};

/// Drawings that only the HTML has.
enum class Figure { coverage, byte_maps };

/// Lines of Markdown to copy as they are.
struct Paste {
  std::string title;
  std::vector<std::string> lines;
};

using Block = std::variant<Paragraph, Bullets, Grid, Figure, Paste>;

struct Section {
  std::string title;
  std::vector<Block> blocks;
  bool html_only = false;
};

struct Document {
  std::string title;
  std::string byline;
  std::string stamp;       ///< PASSED, WARNED or FAILED.
  std::string verdict;     ///< The sentence after it.
  std::string status;      ///< synthetic, identified or unidentified.
  std::string provenance;  ///< The sentence about that.
  std::string method;      ///< Markdown.
  std::string json_name;
  std::string json_sha256;
  std::string verify_command;
  std::vector<Section> sections;
};

Document compose(const Report& report, const std::string& json_sha256);

/// For each page that the run met, what to paste into it.
Section citations_section(const Report& report, const std::string& json_sha256);

/// The sections on the pages' claims, holds and superseded names.
void add_claim_sections(const Results& results, std::vector<Section>& sections);

std::string render_markdown(const Document& document);
std::string render_html(const Document& document, const Report& report);

inline Text number_text(std::uint64_t number) {
  return {std::to_string(number), Look::number};
}

inline Text code_text(std::string text) {
  return {std::move(text), Look::code};
}

}  // namespace tor::report
