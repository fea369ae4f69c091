#include "codec/base/text.hpp"
#include "codec/formats/invk/invk.hpp"
#include "codec/formats/invk/mirrors.hpp"
#include "codec/formats/pgrs/pgrs.hpp"

namespace tor::invk {
namespace {

// These keep the view linear when many children, rows and tasks share an id.
constexpr std::size_t most_rows_shown = 8;
constexpr std::size_t most_actions_shown = 16;

/// The PGRS rows that go with an invk entry, and the tasks that they run.
class Consequences {
 public:
  explicit Consequences(const Surroundings& around) : story_(task::story_of(around)) {
    if (const Table* tasks = task::accepted_rows(story_.tasks)) {
      task::for_each_body(*tasks, [&](const task::Body& body) {
        tasks_.try_emplace(body.id(), body.listing(most_actions_shown));
      });
    }
    const Table* steps = task::accepted_rows(story_.steps);
    for (std::size_t index = 0; steps != nullptr && index < steps->size(); ++index) {
      const Row row{steps, index};
      by_scene_[row.cell("scene_id")].push_back(row);
      if (row.cell("invk_id") != 0) by_invk_id_[row.cell("invk_id")].push_back(row);
      if (row.cell("next_if_type") == pgrs::asks_invk) {
        by_target_[row.cell("next_if_target")].push_back(row);
      }
    }
  }

  void add_lines(Cell section, Cell id, std::vector<std::string>& lines) const {
    // With no rows between them, as in the Warren Report, a child runs the task of its own id.
    if (story_.steps == nullptr && tasks_.contains(id)) {
      lines.push_back(
          fmt::format("  -> task {} id {}: {}", story_.tasks->entry, id, tasks_.at(id)));
    }
    if (section == task::asked_section) add_rows(by_target_, id, "asked by", lines);
    add_rows(task::plays_scenes(section) ? by_scene_ : by_invk_id_, id, "->", lines);
  }

 private:
  struct Row {
    const Table* table;
    std::size_t index;

    std::optional<Cell> cell(std::string_view name) const {
      const std::optional<std::size_t> column = table->schema().find(name);
      return column ? (*table)[index].get(*column) : std::nullopt;
    }
  };
  using Rows = std::map<std::optional<Cell>, std::vector<Row>>;

  void add_rows(const Rows& rows, Cell id, std::string_view relation,
                std::vector<std::string>& lines) const {
    const auto found = rows.find(id);
    if (found == rows.end()) return;
    for (std::size_t at = 0; at < std::min(found->second.size(), most_rows_shown); ++at) {
      const Row& row = found->second[at];
      std::vector<std::string> cells;
      for (const std::string_view name : {"scene_id", "stage_id", "map_id", "next_scene_id"}) {
        if (const std::optional<Cell> cell = row.cell(name))
          cells.push_back(fmt::format("{} {}", name, *cell));
      }
      lines.push_back(fmt::format("  {} pgrs {} row {}: {}", relation, story_.steps->entry,
                                  row.index, join(cells, ", ")));
      add_task("task", row.cell("task_id"), lines);
      if (const std::string branch = pgrs::branch_of(*row.table, row.index); !branch.empty())
        lines.push_back("     " + branch);
      add_task("next task", row.cell("next_task_id"), lines);
    }
    if (found->second.size() > most_rows_shown) {
      lines.push_back("  and " + counted(found->second.size() - most_rows_shown, "more row"));
    }
  }

  void add_task(std::string_view label, std::optional<Cell> id,
                std::vector<std::string>& lines) const {
    if (!id || *id == 0) return;
    const auto found = tasks_.find(*id);
    lines.push_back(fmt::format("     {} {}: {}", label, *id,
                                found == tasks_.end() ? "(not found)" : found->second));
  }

  task::Story story_;
  std::map<Cell, std::string> tasks_;
  Rows by_scene_;
  Rows by_invk_id_;
  Rows by_target_;
};

}  // namespace

std::vector<std::string> Invk::view(const Surroundings& around) const {
  const Table* rows = task::main_table(around.node);
  if (rows == nullptr) return {};
  const Consequences consequences(around);
  const Mirrors mirrors(*rows);
  std::vector<std::string> lines;
  task::for_each_body(*rows, [&](const task::Body& child) {
    std::string condition;
    if (const Formula* formula = conditions_.formula_of(child)) {
      condition = formula->wording(child.size() - 1,
                                   [&](std::size_t test) { return child.wording(test + 1); });
      const std::optional<Cell> count = child.get(0, task::column::value);
      if (count && count != static_cast<Cell>(child.size() - 1)) {
        condition += fmt::format("  (but the combiner's count is {})", *count);
      }
    } else {
      condition = child.listing();
    }
    lines.push_back(fmt::format("{} {}: {}", rows->show(child.first_row(), section_column),
                                child.id(), condition));
    if (const std::optional<std::size_t> twin = mirrors.twin_row(child)) {
      lines.push_back(fmt::format("  also in {}, with {} condition",
                                  rows->show(*twin, section_column),
                                  mirrors.differs(child) ? "another" : "the same"));
    }
    consequences.add_lines(child.section(), child.id(), lines);
  });
  return lines;
}

}  // namespace tor::invk
