#include "harness/jobs/report/forms.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/document.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/support/build_info.hpp"
#include "harness/support/hash.hpp"

namespace tor::report {
namespace {

/// The forms show the JSON's hash and the JSON holds theirs, so theirs are taken with this in its
/// place.
constexpr const char* hash_placeholder = "JSON-SHA-256";

Forms rendered(const Report& report, const std::string& json_sha256) {
  const Document document = compose(report, json_sha256);
  return {.markdown = render_markdown(document), .html = render_html(document, report)};
}

std::string hash_without(std::string_view text, std::string_view json_sha256) {
  Hasher hasher;
  for (std::size_t at = text.find(json_sha256); at != text.npos; at = text.find(json_sha256)) {
    hasher.add(as_bytes(text.substr(0, at)));
    hasher.add(as_bytes(std::string_view(hash_placeholder)));
    text.remove_prefix(at + json_sha256.size());
  }
  hasher.add(as_bytes(text));
  return hasher.finish();
}

/// Quotes both texts around their first difference.
Problem first_edit(const fs::path& file, std::string_view expected, std::string_view found) {
  constexpr std::size_t margin = 24;
  const auto at =
      static_cast<std::size_t>(std::ranges::mismatch(expected, found).in1 - expected.begin());
  const std::size_t line_start = expected.substr(0, at).rfind('\n') + 1;
  const std::size_t start = std::max(line_start, at - std::min(at, margin));
  const auto excerpt = [&](std::string_view text) {
    return text.substr(start, std::min(text.find('\n', at), at + margin) - start);
  };
  return {.verdict = edited,
          .message = fmt::format(R"(expected "{}", as the JSON gives, found "{}")",
                                 excerpt(expected), excerpt(found)),
          .file = path_text(file),
          .line = line_at(expected, at)};
}

}  // namespace

Forms finish_forms(Report& report) {
  // As a check will read it: a name that is not UTF-8 changes on the way.
  report = parse_report(statement_text(report)).report;
  report.about.headline = headline(report);
  report.about.method = method_paragraph(report);
  const Forms blank = rendered(report, hash_placeholder);
  report.forms = {std::string(build_info.program_sha256), sha256(blank.markdown),
                  sha256(blank.html)};
  std::string json = statement_text(report);
  Forms forms = rendered(report, sha256(json));
  forms.json = std::move(json);
  return forms;
}

void check_forms(const StoredReport& stored, const fs::path& json, Outcome& outcome) {
  const Report& report = stored.report;
  const auto note = [&](const fs::path& file, std::string_view text) {
    outcome.body.push_back(fmt::format("note: {} {}", path_text(file), text));
  };
  if (report.forms.program_sha256.empty()) {
    return note(json,
                "has no hashes of its Markdown and HTML; they, "
                "the Method and the rest of \"about\" were NOT checked");
  }
  const bool same_program = report.forms.program_sha256 == build_info.program_sha256;
  // Another program may have other words for the same results.
  const auto require_text = [&](std::string_view what, const std::string& stated,
                                const std::string& text) {
    if (!same_program || stated == text) return;
    outcome.problems.push_back(
        {.verdict = edited,
         .message = fmt::format("it has another {} than its results give: {}", what, text),
         .file = path_text(json)});
  };
  require_text("headline", report.about.headline, headline(report));
  require_text("Method", report.about.method, method_paragraph(report));
  if (!same_program && report.about.method != method_paragraph(report))
    note(json, "has another Method than its results give: " + method_paragraph(report));
  const Forms forms = rendered(report, stored.sha256);
  const auto check = [&](const char* suffix, const std::string& expected, const std::string& hash) {
    const fs::path file = fs::path(json).replace_extension(suffix);
    if (!exists(file)) return note(file, "is not there, and so was not checked");
    const std::string found = read_with_lf(file);
    if (found == expected) return;
    if (same_program || hash_without(found, stored.sha256) != hash) {
      return outcome.problems.push_back(first_edit(file, expected, found));
    }
    note(file,
         "was rendered by another program, and differs from what this one renders; it was checked "
         "only by the hash that the JSON has for it");
  };
  check(".md", forms.markdown, report.forms.markdown_sha256);
  check(".html", forms.html, report.forms.html_sha256);
}

}  // namespace tor::report
