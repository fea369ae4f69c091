#include "harness/diff/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <iterator>
#include <numeric>

#include "codec/base/text.hpp"
#include "harness/diff/compare_trees.hpp"

namespace tor {
namespace {

Tree decode_like(const Registry& registry, DecodeOptions options, const std::string& name,
                 const Node& guide, ByteSpan bytes, RangeFilter keep = {}) {
  options.guide = &guide;
  options.ranges = options.drop_content = keep != nullptr;
  options.keep_range = std::move(keep);
  return decode(registry, name, bytes, options);
}

bool lies_at(const Range& range, const ChangeSite& site) {
  if (site.offset) return *site.offset >= range.offset && *site.offset - range.offset < range.size;
  return site.table != nullptr && range.schema != nullptr && range.row == site.row &&
         range.schema->name == site.table->schema().name &&
         range.column == site.column.value_or(range.column);
}

/// One side, decoded once more to find the ranges of its changes and of its derived numbers.
class Traced {
 public:
  Traced(const Registry& registry, const DecodeOptions& options, const std::string& name,
         const Node& root, const TreeDifference& difference, std::size_t side) {
    if (root.source.empty()) return;
    const std::vector<Change>& changes = difference.changes.list();
    Tree tree = decode_like(registry, options, name, root, root.source, [&](const Range& range) {
      return (range.use == Use::derived && range.value) ||
             std::ranges::any_of(
                 changes, [&](const Change& change) { return lies_at(range, change.sites[side]); });
    });
    // As little as will do is kept, so that the other side can use the room.
    const auto twin_of = [&](const Node* node) {
      if (node == nullptr) return node;
      return tree.root.find(node->entry.substr(root.entry.size()),
                            node->layer - (node->entry == root.entry ? root.layer : 0));
    };
    for (const auto& layer : difference.layers) {
      if (const Node* twin = twin_of(layer.nodes[side])) add_derived(twin->ranges);
      layer_ends_.push_back(derived_.size());
    }
    for (const Change& change : changes) {
      const Node* node = change.sites[side].node;
      if (const Node* twin = twin_of(node))
        ranges_.try_emplace(node, std::move(const_cast<Node*>(twin)->ranges));
    }
  }

  /// The derived numbers of one of TreeDifference::layers, by field.
  std::map<std::string_view, std::vector<Cell>> derived_in(std::size_t layer) const {
    std::map<std::string_view, std::vector<Cell>> values;
    if (layer_ends_.empty()) return values;
    for (std::size_t at = layer == 0 ? 0 : layer_ends_[layer - 1]; at < layer_ends_[layer]; ++at)
      values[*derived_[at].first].push_back(derived_[at].second);
    return values;
  }

  std::optional<Range> locate(const ChangeSite& site) const {
    if (site.node == nullptr) return std::nullopt;
    const auto traced = ranges_.find(site.node);
    const RangeList& ranges = traced != ranges_.end() ? traced->second : site.node->ranges;
    std::optional<Range> found =
        ranges.first([&](const Range& range) { return lies_at(range, site); });
    if (found && site.number) {
      const std::size_t size = found->schema->block_type->size;
      // Inside a transform there is only the place of the stream.
      if (found->size > 0)
        found = Range{.offset = found->offset + *site.number * size, .size = size};
    }
    if (!site.offset) return found;
    return Range{.offset = *site.offset, .size = 1, .field = found ? found->field : ""};
  }

 private:
  void add_derived(const RangeList& ranges) {
    for (const RangeList::Item& item : ranges.items()) {
      const Range& kind = ranges.kinds()[item.kind];
      if (kind.use == Use::derived && kind.value)
        derived_.emplace_back(&*fields_.insert(kind.field).first, item.value);
    }
  }

  std::map<const Node*, RangeList> ranges_;  ///< Of the layers that listed changes lie in.
  std::set<std::string> fields_;
  std::deque<std::pair<const std::string*, Cell>> derived_;
  std::vector<std::size_t> layer_ends_;  ///< In `derived_`.
};

using Sides = std::array<Traced, 2>;

/// How many numbers of one derived field surely changed. Once rows come, go or move, nothing says
/// which number was which. Then only those count whose value is gone, less any that may have left
/// with their row.
std::size_t changed_numbers(std::vector<Cell> before, std::vector<Cell> after,
                            const Turnover& turnover) {
  const std::size_t shared = std::min(before.size(), after.size());
  if (before.size() == after.size() && (!turnover.any || shared == 1)) {
    return std::inner_product(before.begin(), before.end(), after.begin(), std::size_t{0},
                              std::plus(), std::not_equal_to());
  }
  std::ranges::sort(before);
  std::ranges::sort(after);
  std::vector<Cell> staying;
  std::ranges::set_intersection(before, after, std::back_inserter(staying));
  return shared - std::min(shared, staying.size() + std::min(turnover.removed, turnover.inserted));
}

/// The derived fields whose values differ, such as "invk section_offsets (14)".
std::vector<std::string> moved_fields(const Sides& sides, const TreeDifference& difference) {
  std::map<std::string, std::size_t> moved;
  for (std::size_t layer = 0; layer < difference.layers.size(); ++layer) {
    const LayerPair& pair = difference.layers[layer];
    auto others = sides[1].derived_in(layer);
    for (auto& [field, before] : sides[0].derived_in(layer)) {
      const std::size_t count =
          changed_numbers(std::move(before), std::move(others[field]), pair.turnover);
      if (count > 0) moved[fmt::format("{} {}", pair.nodes[0]->format->name(), field)] += count;
    }
  }
  std::vector<std::string> words;
  words.reserve(moved.size());
  for (const auto& [field, count] : moved) {
    words.push_back(count == 1 ? field : fmt::format("{} ({})", field, count));
  }
  return words;
}

std::vector<Problem> as_problems(const Sides& sides, const Changes& changes,
                                 const std::string& name) {
  std::vector<Problem> problems;
  for (const Change& change : changes.list()) {
    Problem& problem = problems.emplace_back(Problem{.entry = name + change.entry,
                                                     .verdict = verdict::different,
                                                     .message = change.message,
                                                     .field = change.field,
                                                     .place = change.place});
    std::vector<std::string> excerpts;
    for (const std::size_t side : {0, 1}) {
      const std::optional<Range> range = sides[side].locate(change.sites[side]);
      if (!range) continue;
      if (!problem.offset) problem.offset = range->offset;
      if (problem.field.empty() && change.sites[side].offset) problem.field = range->field;
      excerpts.push_back(hex_excerpt(change.sites[side].node->source, range->offset, range->size));
    }
    if (!excerpts.empty()) problem.details.push_back(join(excerpts, "  |  "));
  }
  if (changes.count() > problems.size()) {
    problems.back().details.push_back(fmt::format(
        "and {} in this file", counted(changes.count() - problems.size(), "more difference")));
  }
  return problems;
}

Sides trace(const Registry& registry, const DecodeOptions& options, const std::string& name,
            const Node& a, const Node& b, const TreeDifference& difference) {
  return {Traced(registry, options, name, a, difference, 0),
          Traced(registry, options, name, b, difference, 1)};
}

std::vector<Problem> explain(const Registry& registry, const DecodeOptions& options,
                             const std::string& name, const std::string& entry, const Node& a,
                             const Node& b, TreeDifference difference) {
  if (difference.changes.count() == 0 && difference.packing.empty()) {
    if (same_bytes(a.source, b.source)) return {};
    compare_bytes(a, a.source, b, b.source, "", difference.changes);
    difference.content_differs = true;
  }
  const Sides sides = trace(registry, options, name, a, b, difference);
  std::vector<Problem> problems = as_problems(sides, difference.changes, name + entry);
  if (!difference.content_differs) difference.packing.merge(difference.container_fields);
  const std::string packing = join({difference.packing.begin(), difference.packing.end()}, ", ");
  if (!difference.content_differs) {
    const std::string message = "the content is the same; they differ only in " + packing;
    if (problems.empty()) return {{name + entry, verdict::different, message}};
    problems.back().details.push_back(message);
    return problems;
  }
  if (const auto moved = moved_fields(sides, difference); !moved.empty()) {
    problems.back().details.push_back("consequences: " + join(moved, ", "));
  }
  if (!packing.empty()) problems.back().details.push_back("they also differ in " + packing);
  return problems;
}

}  // namespace

std::vector<Problem> explain_files(const Registry& registry, const DecodeOptions& options,
                                   const std::string& name, const Node& a, const Node& b) {
  const Stage stage(options.clock, "diff");
  return explain(registry, options, name, "", a, b, compare_trees(a, b));
}

std::vector<Problem> explain_rebuild(const Registry& registry, const DecodeOptions& options,
                                     const std::string& name, const Node& node, ByteSpan rebuilt) {
  const Stage stage(options.clock, "diff");
  // If the entry itself was rebuilt well, the difference is in the bytes that follow it.
  const bool in_trailer =
      same_bytes(node.consumed(), rebuilt.first(std::min(rebuilt.size(), node.length))) &&
      !same_bytes(node.source, rebuilt);
  const Tree a =
      decode_like(registry, options, name, node, in_trailer ? node.source : node.consumed());
  const Tree b = decode_like(registry, options, name, node, rebuilt);
  return explain(registry, options, name, node.entry, a.root, b.root,
                 compare_trees(a.root, b.root));
}

std::vector<Problem> explain_rows(const Registry& registry, const DecodeOptions& options,
                                  const std::string& name, const Node& stored, const Node& node) {
  const Stage stage(options.clock, "diff");
  TreeDifference difference;
  compare_tables(stored, node, difference.changes);
  compare_carried(stored, node, false, difference.changes);
  return as_problems(trace(registry, options, name, stored, node, difference), difference.changes,
                     name);
}

void fold_repeats(const std::vector<Problem*>& alike) {
  constexpr std::size_t most = 3;
  std::set<std::string> shown;
  for (Problem* problem : alike) {
    const std::string gist = problem->rule + problem->place + problem->field + problem->message;
    problem->folded = shown.size() == most || !shown.insert(gist).second;
  }
}

void cap_problems(Outcome& outcome, bool verbose) {
  constexpr std::size_t most = 200;
  std::vector<Problem>& problems = outcome.problems;
  if (verbose) {
    for (Problem& problem : problems) problem.folded = false;
    return;
  }
  if (problems.size() > most) {
    std::ranges::stable_partition(problems, [](const Problem& problem) { return !problem.folded; });
    // A path that could not be read decides the exit code, so it must stay.
    std::ranges::stable_partition(
        problems, [](const Problem& problem) { return problem.verdict == verdict::unreadable; });
    outcome.left_out.assign(std::make_move_iterator(problems.begin() + most),
                            std::make_move_iterator(problems.end()));
    problems.resize(most);
    outcome.json.set("problems_left_out", outcome.left_out.size());
  }
  const std::size_t more =
      outcome.left_out.size() + std::ranges::count_if(problems, &Problem::folded);
  if (more == 0) return;
  outcome.summary.insert(outcome.summary.begin(), fmt::format("and {}; --verbose lists them",
                                                              counted(more, "more problem")));
}

}  // namespace tor
