#include "harness/jobs/report/index.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/report/comparison.hpp"
#include "harness/jobs/report/report.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/jobs/report/summary.hpp"
#include "harness/jobs/report/verdict.hpp"
#include "harness/support/failure.hpp"

namespace tor::report {
namespace {

using Listed = Index::Listed;

/// By date, then by name with its numbers as numbers, so that R9 comes before R10.
std::string series_order(const Listed& listed) {
  constexpr std::size_t widest_number = 20;
  std::string key;
  const std::string name = listed.report.stem() + ' ' + listed.stem;
  for (std::size_t at = 0; at < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
    if (digits > 0) key.append(widest_number - std::min(digits, widest_number), '0');
    key += name.substr(at, std::max<std::size_t>(digits, 1));
    at += std::max<std::size_t>(digits, 1);
  }
  return key;
}

std::vector<Listed> reports_in(const fs::path& folder, std::vector<std::string>& unreadable,
                               std::vector<std::string>& warnings) {
  std::set<fs::path> files;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    std::error_code ignored;
    if (file.path().extension() == ".json" && file.is_regular_file(ignored))
      files.insert(file.path());
  }
  std::vector<Listed> all;
  for (const fs::path& file : files) {
    if (!is_report_file(file)) continue;
    try {
      StoredReport stored = read_report(file);
      stored.report.byte_maps = {};
      all.push_back({path_text(file.stem()), std::move(stored.report), !stored.edits.empty()});
    } catch (const Failure& failure) {
      unreadable.push_back(path_text(file.filename()));
      warnings.push_back(fmt::format("{} has no verdict for {}", index_name, failure.what()));
    }
  }
  return all;
}

std::string changes_cell(const Report& before, const Report& after) {
  constexpr std::size_t most_listed = 6;
  std::vector<std::string> parts;
  for (const Difference& difference : differences(before, after)) parts.push_back(difference.what);
  if (const std::size_t all = parts.size(); all > most_listed) {
    parts.resize(most_listed);
    parts.push_back(fmt::format("{} more", all - most_listed));
  }
  return fmt::format("Since {}: {}.", before.about.review,
                     parts.empty() ? "nothing" : join(parts, ", "));
}

std::string index_row(const Listed& listed, const Listed* previous) {
  const Report& report = listed.report;
  const Results& results = report.results;
  std::string link;
  for (const unsigned char letter : listed.stem) {
    const bool plain = std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    link += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  std::string verdict(report.verdict());
  if (const std::vector<std::string> why = reasons(report); !why.empty())
    verdict += ": " + escape_markdown(join(why, "; "));
  const std::string share = share_clause(results);
  const ProbeCounts rules(results.probes);
  return fmt::format(
      "| [{}]({}.md) | {} | {} | {} | {}; {}/{} rules; {}/{} facts | {} |\n",
      escape_markdown(report.about.review), link, escape_markdown(report.about.date),
      listed.is_edited ? "**EDITED**" : verdict, escape_markdown(results.provenance.status),
      escape_markdown(headline_counts(results) + (share.empty() ? "" : "; " + share)), rules.held,
      rules.held + rules.failed, count_facts(results.facts, FactResult::holds),
      results.facts.size() - count_facts(results.facts, FactResult::not_tested),
      previous == nullptr ? "The first." : escape_markdown(changes_cell(previous->report, report)));
}

}  // namespace

std::string reuse_warning(const std::string& review, const fs::path& file) {
  return fmt::format("the name {} was used before, by {}; what cites it now has two meanings",
                     review, path_text(file));
}

Index::Index(const fs::path& folder, const About& newest, std::vector<std::string>& warnings) {
  for (Listed& listed : reports_in(folder, unreadable_, warnings)) {
    if (listed.stem == newest.stem()) {
      replaces_ = true;
      continue;
    }
    if (newest.review != unnumbered && equal_any_case(listed.report.about.review, newest.review))
      warnings.push_back(reuse_warning(newest.review, folder / (listed.stem + ".json")));
    listed_.push_back(std::move(listed));
  }
  const fs::path index = folder / index_name;
  is_users_ = exists(link_status(index)) && !is_report_file(index);
  if (is_users_)
    warnings.push_back(fmt::format("{} is not tor's, and was left as it is", path_text(index)));
}

void Index::write(const Report& newest, StagedFolder& staged) && {
  if (is_users_) return;
  listed_.push_back({newest.stem(), newest});
  std::ranges::sort(listed_, {}, series_order);
  std::erase(unreadable_, newest.stem() + ".json");

  std::string text = fmt::format(
      "{}\n\n# Reviews\n\n| Review | Date | Verdict | Sources | Counts | What changed |\n"
      "|---|---|---|---|---|---|\n",
      index_mark);
  const Listed* previous = nullptr;
  for (const Listed& listed : listed_) text += index_row(listed, std::exchange(previous, &listed));
  for (const std::string& file : unreadable_)
    text += fmt::format("| {} | | **UNREADABLE** | | | |\n", escape_markdown(file));
  staged.write(std::string(index_name), as_bytes(text));
}

}  // namespace tor::report
