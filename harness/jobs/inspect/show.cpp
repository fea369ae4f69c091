#include "harness/jobs/inspect/show.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/surroundings.hpp"
#include "harness/corpus/load.hpp"
#include "harness/diff/row_tree.hpp"
#include "harness/jobs/inspect/hex_dump.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

/// The one file or entry that `target` names.
const Source& only_source(const Corpus& corpus, const std::string& target) {
  if (corpus.sources.size() == 1 &&
      corpus.sources.front().with_entry("").name == corpus.parts.front())
    return corpus.sources.front();
  std::error_code error;
  if (fs::is_directory(target, error)) throw Failure("{}: expected a file, found a folder", target);
  throw Failure("{}: it is passed over, as excluded or as left by a file manager", target);
}

void add_layers(const Node& node, std::size_t depth, Outcome& outcome, Json::Array& layers) {
  std::size_t rows = 0;
  for (const Table& table : node.content.tables) rows += table.schema().single ? 0 : table.size();
  std::vector<std::string> facts{counted(node.length, "byte")};
  Json& layer = layers.emplace_back(Json::Object{{"entry", node.entry},
                                                 {"depth", depth},
                                                 {"format", node.format->name()},
                                                 {"size", node.length}});
  if (node.id) {
    facts.push_back(fmt::format("id {}", *node.id));
    layer.set("id", *node.id);
  }
  if (!node.label.empty()) {
    facts.push_back(fmt::format("named \"{}\"", node.label));
    layer.set("name", node.label);
  }
  if (node.carried()) {
    facts.emplace_back("of no known format");
  } else if (!node.format->is_container()) {
    facts.push_back(counted(rows, "row"));
    layer.set("rows", rows);
  } else if (!node.children.empty() && node.children.front().index) {
    facts.push_back(counted(node.children.size(), "entry", "entries"));
  }
  if (!node.identity.empty()) facts.push_back(node.identity);
  for (const Remark& remark : node.remarks) facts.push_back(remark.message);
  if (!node.refusals.empty()) {
    facts.push_back("refused by " + node.refusals.front().rule);
    layer.set("refused", node.refusals.front().rule);
  }
  outcome.body.push_back(fmt::format("{:{}}{}{}: {}", "", 2 * depth,
                                     node.index ? node.entry + ' ' : "", node.format->name(),
                                     join(facts, ", ")));
  for (const Node& child : node.children) add_layers(child, depth + 1, outcome, layers);
}

/// The layout notes and gaps at or below an item, which its cells do not show.
void add_bytes_beside_rows(const RowTree& tree, const ItemPlace& place,
                           std::vector<std::string>& lines) {
  for (const Attachment& one : tree.attachments(place.ref)) {
    if (one.bytes.empty() || one.kind == Attachment::Kind::entry) continue;
    const std::string what =
        one.note != nullptr ? fmt::format("layout note \"{}\"", one.name) : "the gap after it";
    lines.push_back(
        Problem{.message = show_bytes(one.bytes), .field = what, .place = tree.name(place)}.text());
  }
  for (const std::size_t kind : tree.kinds_below({&place.ref, 1})) {
    const RowTree::Items list = tree.list(place.ref, kind);
    for (std::size_t at = 0; at < list.size(); ++at)
      add_bytes_beside_rows(tree, {&place, {0, list[at]}, at, list.size() == 1}, lines);
  }
}

bool has_half_filled_rows(const Node& node) {
  return (!node.refusals.empty() && has_nested_rows(node)) ||
         std::ranges::any_of(node.children, has_half_filled_rows);
}

/// A refusal leaves the last row of a page's table half filled. This makes null its cells for which
/// the node's ranges show no bytes.
Table without_unread_cells(const Node& node, Table table) {
  const Schema& schema = table.schema();
  const std::size_t last = table.size() - 1;
  for (std::size_t column = 0; column < schema.columns.size(); ++column) {
    const Column& rules = schema.columns[column];
    const Cell cell = table[last][column];
    const bool blank = rules.in_heap() ? table.bytes(cell).empty() : cell == 0;
    if (rules.role != Role::data || column == schema.field_column || !blank) continue;
    const auto holds_it = [&](const Range& range) {
      return range.schema == &schema && range.row == last && range.column == column;
    };
    if (!node.ranges.first(holds_it)) table[last][column] = std::nullopt;
  }
  return table;
}

std::vector<std::string> rows_as_lines(const Node& node) {
  std::vector<std::string> lines;
  for (const Table& table : node.content.tables) {
    const bool cut_short = !node.refusals.empty() && table.schema().nested && !table.empty();
    lines.push_back(fmt::format("{}: {}", table.schema().name, counted(table.size(), "row")));
    // As in an export, a long cell is only named.
    const Bytes rows =
        joined(cut_short ? write_rows(without_unread_cells(node, table), ".bin", RowKeys::all)
                         : write_rows(table, ".bin", RowKeys::all));
    for (std::string_view text = as_text(rows); !text.empty();) lines.emplace_back(take_line(text));
  }
  if (has_nested_rows(node) && node.refusals.empty() && !node.content.kept.empty())
    add_bytes_beside_rows(RowTree({&node}, RowTree::Holding::everything), {}, lines);
  return lines;
}

/// Adds what `first` holds, and what each layer that is alone inside it holds.
void add_contents(const Workspace& workspace, const Source& source, const Node& root,
                  const Node& first, const Neighbours& near, bool hex, Outcome& outcome) {
  const Node* next = &first;
  Json::Array contents;
  walk_surroundings(root, near, [&](const auto& around) {
    const Node& node = around.node;
    if (&node != next) return;
    next = node.children.size() == 1 ? &node.children.front() : nullptr;
    Json content = Json::Object{{"entry", node.entry}, {"format", node.format->name()}};
    std::vector<std::string> lines;
    if (hex) {
      if (node.ranges.empty() && next != nullptr) return;
      lines = hex_dump(node, workspace.verbose);
      content.set("fields", fields_json(node));
    } else {
      lines = node.format->view(around);
      if (lines.empty() && !node.format->is_container()) {
        lines = rows_as_lines(node);
        append(lines, node.format->comments(node));
      }
    }
    if (lines.empty()) return;
    if (!hex) content.set("lines", lines);
    contents.push_back(std::move(content));
    outcome.body.emplace_back();
    if (hex)
      outcome.body.push_back(fmt::format("{}{} {}:", source.name, node.entry, node.format->name()));
    append(outcome.body, std::move(lines));
  });
  outcome.json.set("contents", std::move(contents));
}

}  // namespace

Outcome show_entry(const Workspace& workspace, const std::string& target, bool hex) {
  const Corpus corpus = scan_with_exports(workspace, {target});
  Outcome outcome = corpus.begin_outcome();
  // An entry is worded with the help of those around it, so the whole file is loaded.
  const std::string& entry = only_source(corpus, target).entry;
  const Source source = corpus.sources.front().with_entry("");
  DecodeOptions decoding = workspace.decoding;
  decoding.ranges = hex;
  Loaded loaded = load(workspace, source, decoding);
  if (!hex && loaded.tree && has_half_filled_rows(loaded.tree->root)) {
    decoding.ranges = true;
    loaded = load(workspace, source, decoding);
  }
  if (!loaded.tree) {
    outcome.problems.push_back(loaded.problem.value_or(
        Problem{source.name, verdict::nothing_verified,
                loaded.hint.empty() ? "it is of no known format" : "it " + loaded.hint}));
    return outcome;
  }

  const Node& root = loaded.tree->root;
  const Node* node = &entry_or_obstacle(root, source.name, entry);
  outcome.body.push_back(source.name + node->entry);
  outcome.json.set("entry", source.name + node->entry);
  Json::Array layers;
  add_layers(*node, 0, outcome, layers);
  outcome.json.set("layers", std::move(layers));
  const Stage stage(workspace.clock(), "describe");
  add_contents(workspace, source, root, *node, FilesNear(*corpus.disk, source.name), hex, outcome);
  append(outcome.problems, refusals_in(*node, source.name));
  return outcome;
}

}  // namespace tor
