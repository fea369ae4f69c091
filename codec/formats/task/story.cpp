#include "codec/formats/task/story.hpp"

#include "codec/base/text.hpp"

namespace tor::task {
namespace {

/// That of the Warren Report. A bound keeps lint linear in a pack of very many entries.
constexpr std::size_t longest_run = 9;
constexpr std::uint64_t reach = 2 * longest_run;

std::uint64_t index_in_pack(const Node* node) {
  return parse_number(std::string_view(node->entry).substr(node->entry.rfind('#') + 1)).value_or(0);
}

using Entries = std::span<const Node* const>;

Entries within_reach(const Surroundings& around) {
  const std::uint64_t own = index_in_pack(&around.node);
  return {std::ranges::lower_bound(around.siblings, own - std::min(own, reach), {}, index_in_pack),
          std::ranges::upper_bound(around.siblings, own + reach, {}, index_in_pack)};
}

/// The one entry of each format, as in a chapter. Nothing if a format has several.
std::optional<Story> only_story(Entries entries) {
  Story story;
  for (const Node* node : entries) {
    const std::string_view format = node->format->name();
    const Node** slot = format == "pgrs"   ? &story.steps
                        : format == "invk" ? &story.conditions
                        : format == "task" ? &story.tasks
                                           : nullptr;
    if (slot != nullptr && std::exchange(*slot, node) != nullptr) return std::nullopt;
  }
  return story;
}

/// A run of invk entries goes with the run of task entries after it, in order. A lone one also goes
/// with a pgrs entry just before it.
Story story_by_order(Entries entries, const Node& own) {
  const auto is = [&](std::size_t at, std::string_view format) {
    return at < entries.size() && entries[at]->format->name() == format;
  };
  for (std::size_t first = 0, end = 0; first < entries.size(); first = end + 1) {
    for (end = first; is(end, "invk");) ++end;
    const std::size_t count = end - first;
    if (count > longest_run) continue;
    std::size_t tasks = 0;
    while (tasks < count && is(end + tasks, "task")) ++tasks;
    for (std::size_t at = first; at < end; ++at) {
      const Story story{count == 1 && at > 0 && is(at - 1, "pgrs") ? entries[at - 1] : nullptr,
                        entries[at], tasks == count ? entries[at + count] : nullptr};
      if (story.steps == &own || story.conditions == &own || story.tasks == &own) return story;
    }
  }
  return {};
}

}  // namespace

Body::Body(const Table& rows, std::size_t first)
    : rows_(rows),
      lead_(rows.schema().columns.size() - column::count),
      first_(first),
      end_(first + 1) {
  while (rows[end_].cells() != rows.end() && rows[end_][lead_ + column::step] != 0) ++end_;
}

std::string Body::wording(std::size_t step) const {
  const auto has = [&](std::size_t at) { return get(step, at).has_value(); };
  const auto show = [&](std::size_t at) { return rows_.show(first_ + step, lead_ + at); };
  if (!has(column::op)) return "nothing";
  const bool has_extra = has(column::extra) && cell(step, column::extra) != 0;
  const Names& comparisons = *rows_.schema().columns[lead_ + column::cmp].names;
  if (has(column::cmp) && comparisons.name_of(cell(step, column::cmp)) != nullptr &&
      has(column::value) && !has_extra) {
    return fmt::format("{}{} {} {}", show(column::op),
                       has(column::target) ? '[' + show(column::target) + ']' : "",
                       show(column::cmp), show(column::value));
  }
  std::vector<std::string> operands;
  for (std::size_t at = column::target; at < column::count; ++at) {
    if (at == column::extra ? !has_extra : !has(at)) continue;
    operands.push_back(rows_.schema().columns[lead_ + at].name + ' ' + show(at));
  }
  return fmt::format("{}({})", show(column::op), join(operands, ", "));
}

std::string Body::listing(std::size_t most) const {
  std::vector<std::string> steps;
  while (steps.size() < std::min(size(), most)) steps.push_back(wording(steps.size()));
  if (size() > most) steps.push_back(fmt::format("and {} more", size() - most));
  return join(steps, "; ");
}

const Table* main_table(const Node& node) {
  for (const Table& table : node.content.tables) {
    if (table.schema().file == "rows") return &table;
  }
  return nullptr;
}

Story story_of(const Surroundings& around) {
  const Entries entries = within_reach(around);
  const std::optional<Story> only = only_story(entries);
  return only ? *only : story_by_order(entries, around.node);
}

const GameFacts* game_facts(const Surroundings& around, const GameQuestion& question) {
  return around.game != nullptr ? around.game->facts(question) : nullptr;
}

const Table* accepted_rows(const Node* node) {
  return node != nullptr && node->refusals.empty() ? main_table(*node) : nullptr;
}

}  // namespace tor::task
