#include "harness/jobs/query/query.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "harness/corpus/load.hpp"
#include "harness/sql/answer_text.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {
namespace {

void add_answer_json(Answer answer, Json& json) {
  std::set<std::string> taken;
  for (std::string& column : answer.columns) {
    while (!taken.insert(column).second) column += '_';
  }
  Json::Array rows;
  for (Json::Array& values : answer.rows) {
    Json::Object row;
    for (Json& value : std::exchange(values, {})) {
      row.emplace_back(answer.columns[row.size()], std::move(value));
    }
    rows.emplace_back(std::move(row));
  }
  json.set("columns", answer.columns).set("rows", std::move(rows));
}

/// Returns how many files are of a known format.
std::size_t fill(const Workspace& workspace, const Corpus& corpus, Database& database,
                 Outcome& outcome) {
  struct Added {
    bool known = false;
    std::vector<Problem> problems;
  };
  std::vector<Added> files = workspace.workers.map(corpus.sources, [&](const Source& source) {
    const Loaded loaded = load(workspace, source);
    const Stage stage(workspace.clock(), "fill tables");
    database.add(workspace, &source - corpus.sources.data(), source, loaded);
    if (loaded.problem) return Added{true, {*loaded.problem}};
    if (!loaded.tree) return Added{};
    return Added{true, refusals_in(*loaded.tree, source)};
  });
  for (Added& file : files) append(outcome.problems, std::move(file.problems));
  return std::ranges::count_if(files, &Added::known);
}

}  // namespace

Outcome query(const Workspace& workspace, const std::string& sql,
              const std::vector<fs::path>& paths, Style style) try {
  const Catalog catalog(*workspace.registry, sql);
  Database database(catalog);
  const Query prepared = database.prepare(sql);
  const Corpus corpus = scan_with_exports(workspace, paths);
  Outcome outcome = corpus.begin_outcome();
  append(outcome.warnings, prepared.unknown_names);
  const std::size_t known = fill(workspace, corpus, database, outcome);
  if (corpus.sources.empty() || (known == 0 && !database.reads_entries())) {
    outcome.problems.push_back({"", verdict::nothing_verified,
                                fmt::format("found no entry of a known format in {}",
                                            counted(corpus.sources.size(), "file"))});
  } else if (!outcome.problems.empty()) {
    outcome.summary.emplace_back("the answer leaves out the rows of what could not be read");
  }

  const Stage stage(workspace.clock(), "query");
  Answer answer = database.select(prepared);
  if (style == Style::json) {
    add_answer_json(std::move(answer), outcome.json);
  } else {
    outcome.verbatim = style == Style::verbatim_csv;
    outcome.data = style == Style::table ? table_text(answer) : csv_text(answer, outcome.verbatim);
  }
  return outcome;
} catch (const Error& error) {
  throw Failure("SQL: {}", error.message);
}

}  // namespace tor::sql
