#include "harness/jobs/query/query.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "harness/corpus/load.hpp"
#include "harness/sql/database.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {
namespace {

/// RFC 4180, with LF line ends. An empty string is quoted, which tells it from NULL.
std::string csv_text(const Answer& answer, bool verbatim) {
  std::string text;
  const auto add_line = [&](const Json::Array& values) {
    for (const Json& value : values) {
      if (&value != values.data()) text += ',';
      const std::string field =
          value.is_string() && !verbatim ? escape_formulas(value.string()) : value_text(value);
      // Readers pass over a blank line, so a NULL that is the whole row is quoted too.
      const bool plain =
          value.is_null() ? values.size() > 1
                          : !field.empty() && field.find_first_of(",\"\r\n") == std::string::npos;
      text += plain ? field : quote_name(field);
    }
    text += '\n';
  };
  add_line({answer.columns.begin(), answer.columns.end()});
  for (const Json::Array& row : answer.rows) add_line(row);
  return text;
}

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string table_text(const Answer& answer) {
  // One long value must not pad every other row.
  constexpr std::size_t widest = 80;
  const auto shown = [](const Json& value) {
    return value.is_null() ? "NULL" : printable(value_text(value));
  };
  const Json::Array header(answer.columns.begin(), answer.columns.end());
  std::vector<std::size_t> widths(header.size());
  std::vector<bool> numeric(header.size(), !answer.rows.empty());
  const auto measure = [&](const Json::Array& row) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::clamp(letters_in(shown(row[at])), widths[at], widest);
      if (&row != &header && row[at].is_string()) numeric[at] = false;
    }
  };
  measure(header);
  std::ranges::for_each(answer.rows, measure);

  std::string text;
  const auto add_line = [&](const Json::Array& row) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string value = shown(row[at]);
      const std::string padding(widths[at] - std::min(widths[at], letters_in(value)), ' ');
      const bool last = at + 1 == row.size();
      text += numeric[at] ? padding + value : last ? value : value + padding;
      text += last ? "\n" : "  ";
    }
  };
  Json::Array rule;
  for (const std::size_t width : widths) rule.emplace_back(std::string(width, '-'));
  add_line(header);
  add_line(rule);
  std::ranges::for_each(answer.rows, add_line);
  return text;
}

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
    if (loaded.problem) return Added{true, {*loaded.problem}};
    if (!loaded.tree) return Added{};
    const Stage stage(workspace.clock(), "fill tables");
    database.add(&source - corpus.sources.data(), source.name, loaded.tree->root);
    return Added{true, refusals_in(*loaded.tree, source.name)};
  });
  for (Added& file : files) append(outcome.problems, std::move(file.problems));
  return std::ranges::count_if(files, &Added::known);
}

}  // namespace

Outcome query(const Workspace& workspace, const std::string& sql,
              const std::vector<fs::path>& paths, Style style) try {
  const Catalog catalog(*workspace.registry);
  Database database(catalog);
  const Query prepared = database.prepare(sql);
  const Corpus corpus = scan_with_exports(workspace, paths);
  Outcome outcome = corpus.begin_outcome();
  append(outcome.warnings, prepared.unknown_names);
  if (fill(workspace, corpus, database, outcome) == 0) {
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
