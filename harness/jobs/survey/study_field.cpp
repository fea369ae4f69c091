#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/number_block.hpp"
#include "harness/corpus/load.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/jobs/survey/content_sample.hpp"
#include "harness/jobs/survey/listing.hpp"
#include "harness/jobs/survey/predictor.hpp"
#include "harness/jobs/survey/survey.hpp"
#include "harness/support/failure.hpp"

namespace tor::survey {
namespace {

struct ChosenField {
  const Schema* schema = nullptr;
  std::size_t column = 0;

  std::string name() const { return schema->name + '.' + schema->columns[column].name; }
};

/// A format's name stands for the one table of it that has the column.
ChosenField find_field(const Registry& registry, const std::string& given) {
  std::vector<std::string> names;
  std::vector<std::string> meant;
  ChosenField of_format;
  for (const auto& format : registry.formats()) {
    for (const Schema& schema : format->schemas()) {
      for (ChosenField field{&schema}; field.column < schema.columns.size(); ++field.column) {
        if (equal_any_case(names.emplace_back(field.name()), given)) return field;
        if (!equal_any_case(fmt::format("{}.{}", format->name(), schema.columns[field.column].name),
                            given))
          continue;
        meant.push_back(field.name());
        of_format = field;
      }
    }
  }
  if (meant.size() == 1) return of_format;
  if (meant.size() > 1) throw Failure("--field {}: expected one of {}", given, join(meant, ", "));
  throw Failure("--field: expected TABLE.COLUMN as SQL has them, found \"{}\"{}", given,
                suggestion(given, names));
}

CellKey key_of(const Table& table, std::size_t row, std::size_t column) {
  if (table[row].is_null(column)) return std::nullopt;
  return static_cast<Cell>(table.cell_hash(row, column));
}

std::string short_text(const Table& table, std::size_t row, std::size_t column) {
  constexpr std::size_t longest = 60;
  return excerpt(table.show(row, column), longest);
}

/// Gathers a column's values from all rows, and whole rows from a sample.
class FieldStudy {
 public:
  explicit FieldStudy(const ChosenField& field)
      : field_(field),
        columns_(columns_beside(field)),
        sample_(std::min(most_rows, most_cells / columns_.size())) {}

  /// Threads may call this together.
  void add(std::size_t position, const std::string& entry, const Table& table) {
    std::map<CellKey, Value> values;
    const auto add_row = [&](const Table& own, std::size_t row) {
      // One more than can be counted shows that there are more.
      if (const CellKey key = key_of(own, row, field_.column);
          values.size() <= most_values || key <= values.rbegin()->first) {
        const auto [value, added] = values.try_emplace(key);
        if (added) value->second = {0, short_text(own, row, field_.column), position, entry};
        ++value->second.rows;
        if (values.size() > most_values + 1) values.erase(std::prev(values.end()));
      }
      std::uint64_t hash = 0;
      for (const std::size_t column : columns_) hash = mix_hash(hash, own.cell_hash(row, column));
      sample_.offer(hash, [&] {
        ShownRow shown;
        for (const std::size_t column : columns_)
          shown.push_back({key_of(own, row, column), short_text(own, row, column)});
        return shown;
      });
    };
    if (table.has_blocks()) {
      Table one(table.schema());
      const MutableRow cells = one.add_row();
      for_each_number(table, [&](std::size_t row, Cell number) {
        cells[0] = table[row].get(0);
        cells[block_column] = number;
        add_row(one, 0);
      });
    } else {
      for (std::size_t row = 0, size = table.size(); row < size; ++row) add_row(table, row);
    }
    const std::scoped_lock lock(mutex_);
    rows_ += table.item_count();
    entries_ += table.empty() ? 0 : 1;
    for (auto& [key, value] : values) {
      Value& known = values_.try_emplace(key, Value{0, value.text, position, entry}).first->second;
      value.rows += known.rows;
      if (position < known.position) known = value;
      known.rows = value.rows;
      // The counts of the lowest values stay exact, in whatever order files come.
      if (values_.size() <= most_values) continue;
      values_.erase(std::prev(values_.end()));
      has_more_values_ = true;
    }
  }

  void report(bool verbose, Outcome& outcome) const {
    if (rows_ == 0) {
      outcome.problems.push_back(
          {"", verdict::nothing_verified, fmt::format("found no row of {}", field_.schema->name)});
      return;
    }
    outcome.body.push_back(fmt::format("{}: {} in {}, with {}{}", field_.name(),
                                       counted(rows_, "row"), counted(entries_, "entry", "entries"),
                                       has_more_values_ ? "over " : "",
                                       counted(values_.size(), "value")));
    if (has_more_values_)
      outcome.body.push_back(fmt::format("only {} of the values are counted", most_values));
    const Json::Array values = value_rows();
    add_table(outcome, {"value", "rows", "example"}, values, verbose);
    outcome.json.set("field", field_.name())
        .set("rows", rows_)
        .set("entries", entries_)
        .set("values", values)
        .set("all_values", !has_more_values_);
    report_predictors(verbose, outcome);
  }

 private:
  static constexpr std::size_t most_values = 1 << 16;
  static constexpr std::size_t most_rows = 10'000;
  static constexpr std::size_t most_cells = 500'000;

  struct Value {
    std::uint64_t rows = 0;
    std::string text;
    std::size_t position = 0;  ///< Of the example's file.
    std::string example;
  };

  /// The field's own first. Where a row was found says nothing of its content.
  static std::vector<std::size_t> columns_beside(const ChosenField& field) {
    std::vector<std::size_t> columns{field.column};
    for (std::size_t at = 0; at < field.schema->columns.size(); ++at) {
      if (at != field.column && field.schema->columns[at].role != Role::position)
        columns.push_back(at);
    }
    return columns;
  }

  /// The commonest first.
  Json::Array value_rows() const {
    const Column& column = field_.schema->columns[field_.column];
    Json::Array rows;
    for (const auto& [key, value] : values_) {
      const Json shown = !key                           ? Json()
                         : column.type == Type::integer ? Json(*key)
                                                        : Json(value.text);
      rows.emplace_back(
          Json::Object{{"value", shown}, {"rows", value.rows}, {"example", value.example}});
    }
    std::ranges::stable_sort(rows, std::greater(),
                             [](const Json& row) { return row["rows"].count(); });
    return rows;
  }

  void report_predictors(bool verbose, Outcome& outcome) const {
    constexpr std::size_t enough_rows = 20;
    std::vector<Column> columns;
    columns.reserve(columns_.size());
    for (const std::size_t at : columns_) columns.push_back(field_.schema->columns[at]);
    std::vector<const ShownRow*> rows;
    for (const auto& [hash, row] : sample_.by_hash()) rows.push_back(&row);
    Json::Array found;
    for (const Predictor& predictor : find_predictors(columns, rows, 0)) {
      found.emplace_back(Json::Object{{"column", columns[predictor.column].name},
                                      {"by", predictor.by},
                                      {"right", predictor.right},
                                      {"of", rows.size()},
                                      {"rule", predictor.rule}});
    }
    add_table(outcome, {"column", "by", "right", "of", "rule"}, found, verbose);
    outcome.body.emplace_back();
    const std::string tested = fmt::format("{}{}", sample_.is_whole() ? "" : "a sample of ",
                                           counted(rows.size(), "distinct row"));
    if (values_.size() == 1) {
      outcome.summary.emplace_back("it is constant, so there is nothing to predict");
    } else if (found.empty() && rows.size() < enough_rows) {
      outcome.summary.push_back("too few rows to tell what predicts it: " + tested);
    } else {
      outcome.summary.push_back(
          fmt::format("{} it, in {}",
                      found.empty() ? "no column predicts"
                                    : counted(found.size(), "column predicts", "columns predict"),
                      tested));
    }
    outcome.json.set("predictors", std::move(found));
  }

  ChosenField field_;
  std::vector<std::size_t> columns_;
  ContentSample<ShownRow> sample_;
  std::map<CellKey, Value> values_;
  bool has_more_values_ = false;
  std::uint64_t rows_ = 0;
  std::uint64_t entries_ = 0;
  std::mutex mutex_;
};

}  // namespace

Outcome study_field(const Workspace& workspace, const Corpus& corpus, const std::string& field) {
  const ChosenField chosen = find_field(*workspace.registry, field);
  FieldStudy study(chosen);
  auto problems = workspace.workers.map(corpus.sources, [&](const Source& source) {
    const Loaded loaded = load(workspace, source);
    if (loaded.problem) return std::vector{*loaded.problem};
    if (!loaded.tree) return std::vector<Problem>();
    walk(loaded.tree->root, [&](const Node& node, const Node* /*parent*/) {
      const Table* table = node.content.find(chosen.schema->name);
      if (table != nullptr && node.refusals.empty())
        study.add(&source - corpus.sources.data(), source.name + node.entry, *table);
    });
    return refusals_in(*loaded.tree, source);
  });
  Outcome outcome = corpus.begin_outcome();
  for (std::vector<Problem>& some : problems) append(outcome.problems, std::move(some));
  study.report(workspace.verbose, outcome);
  return outcome;
}

}  // namespace tor::survey
