#include <set>

#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/formats/invk/invk.hpp"
#include "codec/formats/invk/mirrors.hpp"
#include "codec/formats/task/flags.hpp"

namespace tor::invk {
namespace {

/// The values of a PGRS field. Nothing if there are no rows to ask.
std::optional<std::set<Cell>> values_of(const Table* steps, std::string_view field) {
  const auto column = steps != nullptr ? steps->schema().find(field) : std::nullopt;
  if (!column) return std::nullopt;
  std::set<Cell> values;
  for (std::size_t row = 0; row < steps->size(); ++row) values.insert((*steps)[row][*column]);
  return values;
}

std::string contradiction_message(const task::Body& child, const std::vector<std::size_t>& steps) {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> tests;
  while (tests.size() < std::min(steps.size(), most_named)) {
    tests.push_back(child.wording(steps[tests.size()]));
  }
  if (steps.size() > most_named) tests.emplace_back("others");
  return "the condition can never hold, because of " + join(tests, ", ");
}

}  // namespace

std::vector<Finding> Invk::lint(const Surroundings& around) const {
  const Table& rows = *task::main_table(around.node);
  const Table* steps = task::accepted_rows(task::story_of(around).steps);
  const std::optional<std::set<Cell>> selecting = values_of(steps, "invk_id");
  const std::optional<std::set<Cell>> scenes = values_of(steps, "scene_id");
  const Mirrors mirrors(rows);
  std::set<Cell> unequal_twins;
  Findings findings(around);
  task::FlagLint flags(around, findings);
  task::for_each_body(rows, [&](const task::Body& child) {
    const auto place = [&] {
      return fmt::format("{} id {}", rows.show(child.first_row(), section_column), child.id());
    };
    const auto warn = [&](Rule broken, const auto& message) {
      findings.warn(broken, place, message);
    };
    const task::Opcode& head = *instructions_.find(child.cell(0, task::column::op));
    const task::Opcode* action = nullptr;
    const task::Opcode* late_combiner = nullptr;
    std::size_t tests = 0;
    for (std::size_t step = child.size(); step-- > 0;) {
      const task::Opcode* opcode = instructions_.find(child.cell(step, task::column::op));
      if (opcode->kind == task::OpcodeKind::test) ++tests;
      if (opcode->kind == task::OpcodeKind::action) action = opcode;
      if (opcode->kind == task::OpcodeKind::combiner && step > 0) late_combiner = opcode;
    }

    const std::optional<Cell> count = child.get(0, task::column::value);
    const Formula* formula = conditions_.formula_of(child.cell(0, task::column::op));
    if (head.kind != task::OpcodeKind::combiner) {
      warn("invk.no_combiner", [&] {
        return fmt::format("expected a combiner, such as all_of, first; found {}", head.name);
      });
    } else if (count && count != static_cast<Cell>(tests)) {
      warn("invk.combiner_count", [&] {
        return fmt::format("the combiner {} has the count {}, but is followed by {}", head.name,
                           *count, counted(tests, "test"));
      });
    } else if (formula != nullptr && !formula->is_all() && !formula->takes(tests)) {
      warn("invk.combiner_count", [&] {
        return fmt::format("the combiner {} joins {}, but is followed by {}", head.name,
                           counted(formula->tests(), "test"), tests);
      });
    }
    if (late_combiner != nullptr) {
      warn("invk.late_combiner", [&] {
        return fmt::format("the combiner {} is not first; only a row with step 0 starts a child",
                           late_combiner->name);
      });
    }
    if (action != nullptr) {
      warn("invk.action", [&] { return action->name + " belongs in a task, not in a condition"; });
    }
    if (const std::vector<std::size_t> blamed = conditions_.contradiction(child); !blamed.empty()) {
      warn("invk.never_holds", [&] { return contradiction_message(child, blamed); });
    }
    flags.check(child, place);
    const bool is_scene = task::plays_scenes(child.section());
    const std::optional<std::set<Cell>>& with_rows = is_scene ? scenes : selecting;
    if (with_rows && child.section() != task::asked_section && !with_rows->contains(child.id())) {
      warn("invk.no_row", [&] {
        return fmt::format("no pgrs row has this {}, so it leads to nothing",
                           is_scene ? "scene_id" : "invk_id");
      });
    }
    if (child.id() != unmirrored_id && mirrors.differs(child) &&
        unequal_twins.insert(child.id()).second) {
      warn("invk.mirror_differs", [&] {
        return fmt::format("{} has this id with another condition; stock data keeps the two equal",
                           rows.show(*mirrors.twin_row(child), section_column));
      });
    }
  });
  return findings.finish();
}

}  // namespace tor::invk
