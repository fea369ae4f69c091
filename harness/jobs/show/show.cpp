#include "harness/jobs/show/show.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/surroundings.hpp"
#include "harness/corpus/load.hpp"
#include "harness/jobs/show/hex_dump.hpp"
#include "harness/jobs/show/tree_text.hpp"
#include "harness/jobs/show/viewer.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"
#include "harness/support/mapped_files.hpp"

namespace tor {
namespace show {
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
  for (const Table& table : node.content.tables)
    rows += table.schema().single || table.schema().computed ? 0 : table.item_count();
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
    const auto is_list = [](const Table& table) { return !table.schema().single; };
    if (std::ranges::any_of(node.content.tables, is_list)) facts.push_back(counted(rows, "row"));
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

std::vector<std::string> rows_as_lines(const Node& node) {
  std::vector<std::string> lines;
  for (const Table& table : node.content.tables) {
    lines.push_back(fmt::format("{}: {}", table.schema().name, counted(table.size(), "row")));
    // As in an export, a long cell is only named.
    const Bytes rows = joined(write_rows(table, ".bin", RowKeys::all));
    for (std::string_view text = as_text(rows); !text.empty();) lines.emplace_back(take_line(text));
  }
  append(lines, node.format->comments(node));
  return lines;
}

/// How many fields the limit on rows has room for.
std::size_t most_fields(const Workspace& workspace) {
  constexpr std::size_t bytes_per_field = 256;
  static_assert(sizeof(Part) + sizeof(Outline::Item) <= bytes_per_field);
  return std::clamp<std::size_t>(workspace.decoding.limits.row_memory / bytes_per_field, 1,
                                 none / 4);
}

Loaded load_to_show(const Workspace& workspace, const Source& file, const ShowOptions& options) {
  const bool shows_bytes = options.hex || options.html || options.at;
  DecodeOptions decoding = workspace.decoding;
  decoding.outline_items = most_fields(workspace);
  decoding.ranges = true;
  // A page's tree needs ranges only to tell which of its gaps are carried.
  if (!shows_bytes) decoding.keep_range = [](const Range& one) { return one.use == Use::carried; };
  Loaded loaded = load(workspace, file, decoding);
  if (loaded.tree || loaded.problem || !shows_bytes) return loaded;

  // A file of no known format was only hashed.
  if (loaded.size > decoding.limits.file_size) {
    loaded.problem = Problem::from(
        file.name, limit::file_size.refusal(decoding.limits, std::to_string(loaded.size)));
    return loaded;
  }
  if (!file.make) {
    loaded.bytes =
        loaded.size > most_in_memory ? map_file(os::InputFile(file.path)) : read_file(file.path);
  }
  loaded.tree.emplace().root = {
      .format = &raw_format(), .source = loaded.bytes, .length = loaded.bytes.size()};
  return loaded;
}

/// What --at names.
struct Place {
  PartId part = Parts::root;
  std::optional<std::size_t> offset;  ///< If it gave one: that byte, in `region`.
  std::uint32_t region = 0;
};

Place place_at_offset(Parts& parts, const Node& top, std::uint64_t offset) {
  // Several layers can share the entry's name. The offset of a refusal counts in the refused one.
  for (const auto& [id, placed] : parts.refusals()) {
    const std::uint32_t region = parts[placed.entry].inner;
    if (parts.regions()[region].node->entry == top.entry && placed.refusal->offset == offset)
      return {id, offset, region};
  }
  const PartId owner = parts.owner_of(0, offset);
  if (owner == none) {
    throw Failure("--at {0:#x}: expected an offset below {1} ({1:#x}), the size of the entry",
                  offset, parts[Parts::root].size);
  }
  Place place{owner, offset - parts.region_of(owner).base, parts[owner].region};
  if (const std::optional<NumberBlock> block = block_of(parts[owner].item)) {
    const std::size_t index = (*place.offset - parts[owner].offset) / block->type().size;
    if (index < block->size()) place.part = parts.add_number(owner, index);
  }
  return place;
}

Place find_place(Parts& parts, const Node& top, const std::string& at) {
  if (const std::optional<std::uint64_t> offset = parse_number(at))
    return place_at_offset(parts, top, *offset);
  std::string_view rest = at == "." ? "" : std::string_view(at);
  const PartId found = parts.follow(Parts::root, rest);
  if (rest.empty()) return {found};

  const std::optional<NumberBlock> block = block_of(parts[found].item);
  std::size_t items = block ? block->size() : 0;
  if (rest.starts_with('[') && rest.ends_with(']')) {
    const std::optional<std::uint64_t> index = parse_number(rest.substr(1, rest.size() - 2));
    if (index && *index < items) return {parts.add_number(found, *index)};
  }
  std::vector<std::string> names;
  for (const PartId child : parts[found].children) {
    const Part& part = parts[child];
    if (part.index != none) {
      ++items;
    } else if (part.form != Form::filler && names.size() < 40 &&
               std::ranges::count(names, part.name) == 0) {
      names.emplace_back(part.name);
    }
  }
  const std::string path = parts.path(found);
  std::vector<std::string> held;
  if (items > 0) held.push_back(fmt::format("[0] to [{}]", items - 1));
  append(held, std::move(names));
  throw Failure("--at {}: {} has no \"{}\"; it holds {}{}", at, path.empty() ? "the entry" : path,
                rest.substr(rest.starts_with('.') ? 1 : 0),
                held.empty() ? "no other part" : join(held, ", "),
                parts.is_cut() ? "; --max-row-memory lets more fields be read" : "");
}

/// A path gives its part in full. An offset gives its field among those around it.
std::vector<std::string> lines_at(const Parts& parts, const Place& place, bool hex,
                                  NumberAllowance& allowance) {
  const Part& part = parts[place.part];
  if (!place.offset) {
    if (hex) return hex_dump(parts, place.part, /*whole=*/true);
    return tree_lines(parts, {.top = place.part, .full = place.part, .opens_entries = true},
                      allowance);
  }
  if (hex || part.item == nullptr) {
    const std::vector<PartId>& leaves = parts.regions()[place.region].leaves;
    // A refusal can lie at the very end, where no byte is.
    const auto leaf = std::ranges::find_if(
        leaves, [&](PartId id) { return parts[id].end() > *place.offset || id == leaves.back(); });
    if (leaf == leaves.end()) return {};
    return hex_dump_around(parts, *leaf,
                           std::clamp(*place.offset, parts[*leaf].offset, parts[*leaf].end() - 1));
  }
  PartId record = part.parent;
  while (parts[record].form != Form::record && parts[record].form != Form::entry)
    record = parts[record].parent;
  const bool is_small = part.children.empty() && part.size <= 4096;
  return tree_lines(parts,
                    {.top = record, .full = is_small ? place.part : none, .marked = place.part},
                    allowance);
}

/// Adds what the top entry holds, and what each layer that is alone inside it holds.
void add_contents(const Workspace& workspace, const std::string& file, const Node& root,
                  const Neighbours& near, const Parts& parts, const ShowOptions& options,
                  NumberAllowance& allowance, Outcome& outcome) {
  const Node* next = parts.regions().front().node;
  Json::Array contents;
  walk_surroundings(root, near, [&](const auto& around) {
    const Node& node = around.node;
    if (&node != next) return;
    next = node.children.size() == 1 ? &node.children.front() : nullptr;
    const PartId entry = parts.entry_of(node);
    const bool has_tree = !node.outline.items.empty();
    Json content = Json::Object{{"entry", node.entry}, {"format", node.format->name()}};
    std::vector<std::string> lines;
    if (options.hex) {
      if (entry == none || (node.ranges.empty() && !has_tree && next != nullptr)) return;
      lines = hex_dump(parts, entry, workspace.verbose);
      if (options.json) content.set("fields", fields_json(parts, entry));
    } else {
      lines = node.format->view(around);
      if (lines.empty() && has_tree && entry != none) {
        lines =
            tree_lines(parts, {.top = entry, .full = workspace.verbose ? entry : none}, allowance);
      } else if (lines.empty() && !has_tree && !node.format->is_container()) {
        lines = rows_as_lines(node);
      }
    }
    if (lines.empty()) return;
    if (!options.hex && options.json) content.set("lines", lines);
    contents.push_back(std::move(content));
    outcome.body.emplace_back();
    if (options.hex)
      outcome.body.push_back(fmt::format("{}{} {}:", file, node.entry, node.format->name()));
    append(outcome.body, std::move(lines));
  });
  outcome.json.set("contents", std::move(contents));
}

void refuse_to_overwrite(const fs::path& out, const Source& source) {
  const std::string extension = lower(path_text(out.extension()));
  if (is_same_file(out, source.path))
    throw Failure("--html {}: that is the file to show, so it is not overwritten", path_text(out));
  if (is_regular_file(out) && !fs::is_empty(out) && extension != ".html" && extension != ".htm") {
    throw Failure("--html {}: the file exists and is not named .html, so it is not overwritten",
                  path_text(out));
  }
}

void write_viewer(const Workspace& workspace, const std::string& title, const Parts& parts,
                  PartId selected, const fs::path& out, Outcome& outcome) {
  const Viewer viewer = make_viewer(*workspace.registry, title, parts, selected);
  write_file(out, as_bytes(viewer.html));
  if (!viewer.left_out.empty()) outcome.warnings.push_back(viewer.left_out);
  outcome.summary.push_back("wrote " + path_text(out));
  outcome.json.set("html", path_text(out));
}

/// Whether the limit on fields stopped the outline of this entry, or of one inside it.
bool has_cut_outline(const Node& node) {
  return node.outline.is_cut || std::ranges::any_of(node.children, has_cut_outline);
}

Outcome run(const Workspace& workspace, const std::string& target, const ShowOptions& options) {
  const Corpus corpus = scan_with_exports(workspace, {target});
  Outcome outcome = corpus.begin_outcome();
  // An entry is worded with the help of those around it, so the whole file is loaded.
  const std::string& entry = only_source(corpus, target).entry;
  const Source source = corpus.sources.front().with_entry("");
  if (options.html) refuse_to_overwrite(*options.html, source);
  const Loaded loaded = load_to_show(workspace, source, options);
  if (!loaded.tree) {
    outcome.problems.push_back(loaded.problem.value_or(
        Problem{source.name, verdict::nothing_verified,
                (loaded.hint.empty() ? "it is of no known format" : "it " + loaded.hint) +
                    "; --hex dumps its bytes"}));
    return outcome;
  }
  if (!loaded.hint.empty()) outcome.notes.push_back(fmt::format("{} {}", source.name, loaded.hint));

  const Node& root = loaded.tree->root;
  const Node& node = entry_or_obstacle(root, source.name, entry);
  const std::string name = source.name + node.entry;
  outcome.body.push_back(name);
  outcome.json.set("entry", name);
  Json::Array layers;
  add_layers(node, 0, outcome, layers);
  outcome.json.set("layers", std::move(layers));
  append(outcome.problems, refusals_in(node, source));

  const Stage stage(workspace.clock(), "describe");
  Parts parts(node, options.html ? most_viewer_parts : most_fields(workspace));
  Place place;
  if (options.at) {
    place = find_place(parts, node, *options.at);
    for (Problem& problem : outcome.problems) problem.show.clear();
    const std::string path = parts.path(place.part);
    outcome.body = {path.empty() ? name : name + ' ' + path};
    outcome.json.set("path", path);
  } else if (!parts.refusals().empty() && options.html) {
    place.part = parts.refusals().begin()->first;
  }
  NumberAllowance in_lines{most_fields(workspace)};
  NumberAllowance in_json = in_lines;
  if (options.html) {
    write_viewer(workspace, name, parts, place.part, *options.html, outcome);
  } else if (options.at) {
    append(outcome.body, lines_at(parts, place, options.hex, in_lines));
  } else {
    add_contents(workspace, source.name, root, FilesNear(*corpus.disk, source.name), parts, options,
                 in_lines, outcome);
  }

  if (options.json && !options.html) {
    outcome.json.set("tree", Json::Verbatim{options.at ? value_json(parts, place.part, in_json)
                                                       : value_json(node, in_json)});
  }
  const bool is_cut = in_lines.is_passed || in_json.is_passed || has_cut_outline(node) ||
                      (parts.is_cut() && (options.hex || options.at));
  if (is_cut && !options.html) {
    // A script must not take some of the fields for all of them.
    Problem& problem = outcome.problems.emplace_back(
        Problem::from(name, limit::row_memory.refusal(workspace.decoding.limits, "more")));
    problem.message = fmt::format("only the first {} of the file are shown: {}",
                                  counted(most_fields(workspace), "field"), problem.message);
  }
  return outcome;
}

}  // namespace
}  // namespace show

Outcome show_entry(const Workspace& workspace, const std::string& target,
                   const ShowOptions& options) {
  return show::run(workspace, target, options);
}

}  // namespace tor
