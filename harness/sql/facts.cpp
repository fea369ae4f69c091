#include "harness/sql/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor::sql {
namespace {

constexpr std::size_t most_counter_examples = 5;

std::vector<std::string> example_lines(const Answer& answer) {
  std::vector<std::string> lines;
  for (const Json::Array& row : answer.rows) {
    std::vector<std::string> cells;
    cells.reserve(row.size());
    for (std::size_t at = 0; at < row.size(); ++at) {
      cells.push_back(fmt::format("{}={}", answer.columns[at],
                                  row[at].is_null() ? "NULL" : excerpt(value_text(row[at]), 80)));
    }
    lines.push_back(join(cells, ", "));
  }
  return lines;
}

Answer ask(Database& database, const Query& query, std::size_t most_rows) {
  return database.select(query, {.most_rows = most_rows, .bounded = true});
}

/// An optional cell, which a page may fill with a dash.
std::string_view filled(std::string_view cell) {
  return cell == "-" || cell == "–" || cell == "—" ? "" : cell;
}

std::string queries_of_facts(const Spec& spec) {
  std::string text;
  for (const PageTable* table : spec.tables({}, "facts")) {
    for (const PageRow& row : table->rows)
      text.append(table->cell(row, "Query")).append(" ").append(table->cell(row, "Tested on"));
  }
  return text;
}

}  // namespace

Problem TestedFact::problem() const {
  return {
      .verdict = "fact_failed",
      .message = fmt::format("{}: \"{}\": {}", table->page, sentence,
                             error.empty() ? counted(counter_examples, "counter-example") : error),
      .details = examples};
}

Facts::Facts(const Workspace& workspace, const NameSet& pages)
    : workspace_(workspace),
      catalog_(*workspace.registry, queries_of_facts(workspace.registry->spec())) {
  for (const PageTable* table : workspace.registry->spec().tables({}, "facts")) {
    if (!pages.contains(table->page)) continue;
    for (const PageRow& row : table->rows) {
      const std::vector<std::string_view> listed =
          split(filled(table->cell(row, "Applies to")), ',');
      const std::vector<std::string> identities(listed.begin(), listed.end());
      Database& database = databases_.try_emplace(identities, catalog_, identities).first->second;
      Prepared& prepared = facts_.emplace_back(Prepared{
          {table, std::string(table->cell(row, "Fact")), std::string(table->cell(row, "Query"))},
          &database});
      try {
        prepared.counter_examples = database.prepare(prepared.fact.query);
        std::vector<std::string> unknown = prepared.counter_examples->unknown_names;
        if (const std::string_view rows = filled(table->cell(row, "Tested on")); !rows.empty()) {
          prepared.tested_on = database.prepare(rows, /*in_any_order=*/true);
          for (const std::string& message : prepared.tested_on->unknown_names) {
            if (std::ranges::count(unknown, message) == 0) unknown.push_back(message);
          }
        }
        prepared.fact.error = join(unknown, "; ");
      } catch (const Error& error) {
        prepared.fact.error = error.message;
      }
    }
  }
}

void Facts::add(std::size_t position, const Source& source, const Loaded& loaded) {
  const Stage stage(workspace_.clock(), "fill tables");
  for (auto& [identities, database] : databases_)
    database.add(workspace_, position, source, loaded);
}

std::uint64_t Facts::rows_to_test(const Prepared& prepared, const NameSet& only_formats) const {
  std::uint64_t rows = 0;
  for (const Schema* schema : prepared.counter_examples->schemas) {
    rows += prepared.database->rows_in(*schema);
    // A table that --format leaves empty would make counter-examples of sound rows.
    for (const Format* format : catalog_.formats) {
      const bool left_out = !only_formats.empty() && !only_formats.contains(format->name()) &&
                            !format->is_container();
      if (left_out && std::ranges::count(format->schemas(), schema->name, &Schema::name) > 0) {
        return 0;
      }
    }
  }
  if (!prepared.tested_on) return rows;
  return ask(*prepared.database, *prepared.tested_on, 0).count;
}

std::vector<TestedFact> Facts::test(const NameSet& pages, const NameSet& only_formats) {
  const Stage stage(workspace_.clock(), "test facts");
  std::vector<TestedFact> results;
  for (const Prepared& prepared : facts_) {
    if (!pages.contains(prepared.fact.table->page)) continue;
    TestedFact& fact = results.emplace_back(prepared.fact);
    if (!fact.error.empty()) continue;
    fact.ran = true;
    try {
      fact.rows = rows_to_test(prepared, only_formats);
      if (fact.rows == 0) continue;
      const Answer found =
          ask(*prepared.database, *prepared.counter_examples, most_counter_examples);
      fact.counter_examples = found.count;
      fact.examples = example_lines(found);
    } catch (const Error& error) {
      fact.error = error.message;
    }
  }
  return results;
}

}  // namespace tor::sql
