#include "harness/jobs/report/facts.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor::report {
namespace {

constexpr std::size_t most_counter_examples = 5;

std::vector<std::string> example_lines(const sql::Answer& answer) {
  std::vector<std::string> lines;
  for (const Json::Array& row : answer.rows) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (std::size_t at = 0; at < row.size(); ++at) {
      cells.push_back(
          fmt::format("{}={}", answer.columns[at],
                      row[at].is_null() ? "NULL" : excerpt(sql::value_text(row[at]), 80)));
    }
    lines.push_back(join(cells, ", "));
  }
  return lines;
}

sql::Answer ask(sql::Database& database, const sql::Query& query, std::size_t most_rows) {
  return database.select(query, {.most_rows = most_rows, .bounded = true});
}

/// An optional cell, which a page may fill with a dash.
std::string_view filled(std::string_view cell) {
  return cell == "-" || cell == "–" || cell == "—" ? "" : cell;
}

}  // namespace

Facts::Facts(const Workspace& workspace) : workspace_(workspace), catalog_(*workspace.registry) {
  for (const PageTable* table : workspace.registry->spec().tables({}, "facts")) {
    for (const PageRow& row : table->rows) {
      const std::vector<std::string_view> listed =
          split(filled(table->cell(row, "Applies to")), ',');
      const std::vector<std::string> identities(listed.begin(), listed.end());
      Fact& fact = facts_.emplace_back(
          Fact{table->page, std::string(table->cell(row, "Fact")),
               std::string(table->cell(row, "Query")),
               &databases_.try_emplace(identities, catalog_, identities).first->second});
      try {
        fact.counter_examples = fact.database->prepare(fact.query);
        std::vector<std::string> unknown = fact.counter_examples->unknown_names;
        if (const std::string_view rows = filled(table->cell(row, "Tested on")); !rows.empty()) {
          fact.tested_on = fact.database->prepare(rows);
          for (const std::string& message : fact.tested_on->unknown_names) {
            if (std::ranges::count(unknown, message) == 0) unknown.push_back(message);
          }
        }
        fact.error = join(unknown, "; ");
      } catch (const sql::Error& error) {
        fact.error = error.message;
      }
    }
  }
}

void Facts::add(std::size_t position, const Source& source, const Loaded& loaded) {
  const Stage stage(workspace_.clock(), "fill tables");
  for (auto& [identities, database] : databases_)
    database.add(workspace_, position, source, loaded);
}

std::uint64_t Facts::rows_to_test(const Fact& fact) const {
  const std::string& only = workspace_.decoding.only_format;
  std::uint64_t rows = 0;
  for (const Schema* schema : fact.counter_examples->schemas) {
    rows += fact.database->rows_in(*schema);
    // A table that --format leaves empty would make counter-examples of sound rows.
    for (const auto& format : workspace_.registry->formats()) {
      const bool left_out = !only.empty() && format->name() != only && !format->is_container();
      if (left_out && std::ranges::count(format->schemas(), schema->name, &Schema::name) > 0) {
        return 0;
      }
    }
  }
  if (!fact.tested_on) return rows;
  return ask(*fact.database, *fact.tested_on, 0).count;
}

NamedList<FactResult> Facts::test(const PageSet& pages, std::vector<Problem>& problems) {
  const Stage stage(workspace_.clock(), "test facts");
  NamedList<FactResult> results;
  for (Fact& fact : facts_) {
    if (!pages.contains(fact.page)) continue;
    std::uint64_t rows = 0;
    sql::Answer found;
    try {
      if (fact.error.empty()) rows = rows_to_test(fact);
      if (rows > 0) found = ask(*fact.database, *fact.counter_examples, most_counter_examples);
    } catch (const sql::Error& error) {
      fact.error = error.message;
    }
    const bool failed = !fact.error.empty() || found.count > 0;
    const std::string_view result = failed     ? FactResult::failed
                                    : rows > 0 ? FactResult::holds
                                               : FactResult::not_tested;
    results.add(fact.sentence,
                {fact.page, std::string(result), rows, found.count, fact.query, fact.error});
    if (!failed) continue;
    problems.push_back(
        {.verdict = "fact_failed",
         .message =
             fmt::format("{}: \"{}\": {}", fact.page, fact.sentence,
                         fact.error.empty() ? counted(found.count, "counter-example") : fact.error),
         .details = example_lines(found)});
  }
  return results;
}

}  // namespace tor::report
