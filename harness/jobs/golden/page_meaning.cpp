#include "harness/jobs/golden/page_meaning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "codec/base/text.hpp"

namespace tor {
namespace {

/// Without the spacing, commas and letter case that do not count outside quotes.
std::string plain_spelling(std::string_view cell) {
  if (cell == "-" || cell == "–" || cell == "—" || cell == "none") return {};
  std::string plain;
  bool quoted = false;
  bool after_gap = false;
  const auto is_in_word = [](char letter) { return is_identifier(std::string{'_', letter}); };
  for (const char letter : cell) {
    quoted = quoted != (letter == '"');
    if (!quoted && (letter == ' ' || letter == ',')) {
      after_gap = true;
      continue;
    }
    if (after_gap && !plain.empty() && is_in_word(plain.back()) && is_in_word(letter)) plain += ' ';
    plain += quoted ? std::string{letter} : lower({&letter, 1});
    after_gap = false;
  }
  return plain;
}

}  // namespace

bool changes_meaning(std::string_view column, std::string_view before, std::string_view now) {
  if (column == "Rule" || column == "Symbol") return false;
  const std::string was = plain_spelling(before);
  const std::string is = plain_spelling(now);
  if (was == is) return false;
  if (column != "Offset" && column != "Size") return true;
  // A number there only states what the rows above it, or its type, imply.
  const auto is_implied = [](const std::string& cell) { return cell.empty() || cell == "next"; };
  return !(is_implied(was) && (is_implied(is) || parse_number(is))) &&
         !(is_implied(is) && parse_number(was));
}

bool only_names_numbers(std::string_view before, std::string_view now, const Spec& spec) {
  const std::string is = plain_spelling(now);
  return std::ranges::any_of(spec.tables({}, "names"), [&](const PageTable* names) {
    return is == plain_spelling(fmt::format("{} as {}", before, names->heading)) ||
           is == plain_spelling(fmt::format("{} as {}.{}", before, names->page, names->heading));
  });
}

std::string why_passed_over(const Workspace& workspace, const std::string& page,
                            const TableRecord& before, const TableRecord* now) {
  const bool is_taken = now != nullptr && now->source->outside;
  const bool differs = now == nullptr || now->rows != before.rows;
  const bool is_tested = before.shapes_rows || before.kind == "facts";
  // Where the table's origin is not known, a difference has to tell.
  const bool was_taken =
      before.origin ? before.origin != TableOrigin::built_in : differs && is_tested;
  const bool is_lost = is_taken ? now->rows.size() < before.rows.size() : was_taken;
  if (is_lost && workspace.partly_read_pages.contains(page))
    return "the set was accepted with it, and a warning says why this run does not read it";
  if (is_taken || before.origin != TableOrigin::outside || !differs || !is_tested) return {};
  const bool is_page_given = std::ranges::any_of(
      workspace.registry->spec().tables(),
      [&](const PageTable& table) { return table.page == page && table.outside; });
  if (!is_page_given)
    return "the set was accepted with it from --docs, and this run lacks that page";
  return now != nullptr ? "it is gone from the page in --docs, so the built-in one is used" : "";
}

}  // namespace tor
