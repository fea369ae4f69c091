#include <unordered_set>

#include "codec/core/finding_log.hpp"
#include "codec/formats/pgrs/pgrs.hpp"
#include "codec/formats/task/story.hpp"

namespace tor::pgrs {
namespace {

/// For each id of an entry, a bit for each kind of section that has it.
using Ids = std::map<Cell, unsigned>;
constexpr unsigned asked = 1;
constexpr unsigned playing = 2;
constexpr unsigned selecting = 4;
constexpr unsigned any = asked | playing | selecting;

/// Nothing if there is no entry to ask.
std::optional<Ids> ids_of(const Node* node, bool has_sections) {
  const Table* rows = task::accepted_rows(node);
  if (rows == nullptr) return std::nullopt;
  Ids ids;
  task::for_each_body(*rows, [&](const task::Body& body) {
    ids[body.id()] |= !has_sections                           ? any
                      : body.section() == task::asked_section ? asked
                      : task::plays_scenes(body.section())    ? playing
                                                              : selecting;
  });
  return ids;
}

void note_scenes(const Node& entry, GameFacts& scenes) {
  const Table* rows = task::accepted_rows(&entry);
  const auto scene = rows != nullptr ? rows->schema().find("scene_id") : std::nullopt;
  for (std::size_t row = 0; scene && row < rows->size(); ++row) ++scenes[(*rows)[row][*scene]];
}

constexpr GameQuestion scenes_of_game{.format = "pgrs", .note = note_scenes, .only_excuses = true};

using RowPlace = std::function<std::string(std::size_t row)>;

void lint_scenes(const Surroundings& around, std::size_t scene, const RowPlace& place,
                 Findings& findings) {
  const Table& rows = *task::main_table(around.node);
  const std::optional<std::size_t> next = rows.schema().find("next_scene_id");
  std::unordered_set<Cell> own;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto where = [&] { return place(row); };
    if (row > 0 && rows[row][scene] < rows[row - 1][scene]) {
      findings.warn("pgrs.unsorted", where, [&] {
        return fmt::format("it follows {}, but stock rows are sorted", place(row - 1));
      });
    }
    if (!own.insert(rows[row][scene]).second)
      findings.warn("pgrs.repeated_scene", where, [] { return "an earlier row has this scene"; });
  }
  for (std::size_t row = 0; next && row < rows.size(); ++row) {
    const Cell id = rows[row][*next];
    if (id == 0 || own.contains(id)) continue;
    const GameFacts* elsewhere = task::game_facts(around, scenes_of_game);
    if (elsewhere != nullptr && elsewhere->contains(id)) continue;
    findings.warn(
        "pgrs.dangling_scene", [&] { return fmt::format("{} next_scene_id {}", place(row), id); },
        [] { return "no row of the files at hand has this scene_id, so it leads nowhere"; });
  }
}

void lint_branches(const Surroundings& around, const RowPlace& place, Findings& findings) {
  const Table& rows = *task::main_table(around.node);
  const Branches all(rows.schema());
  task::FlagLint flags(around, findings);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::optional<Branch> branch = all.of(rows[row]);
    if (!branch) continue;
    const auto where = [&] { return place(row); };
    if (branch->type != asks_invk) flags.check_cmp(branch->cmp, where);
    if (const auto kind = branch->flag_kind())
      flags.check_test({*kind, branch->target}, branch->value, where);
  }
}

}  // namespace

std::vector<Finding> lint_rows(const Surroundings& around) {
  const Table& rows = *task::main_table(around.node);
  const Schema& schema = rows.schema();
  const std::optional<std::size_t> scene = schema.find("scene_id");
  const auto place = [&](std::size_t row) {
    return scene ? "scene_id " + rows.show(row, *scene) : fmt::format("row {}", row);
  };
  Findings findings(around);
  if (scene) lint_scenes(around, *scene, place, findings);
  lint_branches(around, place, findings);

  // `kinds` gives those that can serve a row's id, or 0 if it refers to nothing.
  const auto check = [&](std::string_view name, std::string_view format,
                         const std::optional<Ids>& ids, const auto& kinds) {
    const std::optional<std::size_t> column = schema.find(name);
    if (ids && !column) {
      findings.warn(
          "pgrs.unchecked", [&] { return std::string(name); },
          [] { return "the page has no such field, so its ids were not checked"; });
    }
    const std::string dangling = fmt::format("pgrs.dangling_{}", format);
    for (std::size_t row = 0; ids && column && row < rows.size(); ++row) {
      const Cell id = rows[row][*column];
      const unsigned wanted = kinds(row, id);
      const auto found = ids->find(id);
      if (wanted == 0 || (found != ids->end() && (found->second & wanted) != 0)) continue;
      const auto where = [&] { return fmt::format("{} {} {}", place(row), name, id); };
      if (found != ids->end()) {
        findings.warn("pgrs.wrong_section", where, [] {
          return "each child with this id is in a section that serves another purpose";
        });
      } else {
        findings.breaks_game(dangling, where, [&] {
          return fmt::format("no {} entry beside it has the id {}", format, id);
        });
      }
    }
  };
  const task::Story story = task::story_of(around);
  const std::optional<std::size_t> type = schema.find("next_if_type");
  const std::optional<Ids> children = ids_of(story.conditions, /*has_sections=*/true);
  check("invk_id", "invk", children, [&](std::size_t row, Cell id) -> unsigned {
    if (id == 0) return 0;
    // A battle scene's row names its own scene.
    return !scene || rows[row][*scene] == id ? any : asked | selecting;
  });
  check("next_if_target", "invk", children, [&](std::size_t row, Cell) -> unsigned {
    return type && rows[row][*type] == asks_invk ? asked : 0;
  });
  const std::optional<Ids> tasks = ids_of(story.tasks, /*has_sections=*/false);
  const auto unless_zero = [](std::size_t, Cell id) { return id != 0 ? any : 0; };
  check("task_id", "task", tasks, unless_zero);
  check("next_task_id", "task", tasks, unless_zero);
  return findings.finish();
}

}  // namespace tor::pgrs
