#include "codec/core/decode.hpp"

#include "codec/base/text.hpp"
#include "codec/core/decode_run.hpp"
#include "codec/core/member_path.hpp"
#include "codec/core/members.hpp"

namespace tor {
namespace {

std::vector<Placed> placed_in(const Registry& registry, std::string_view name,
                              const DecodeOptions& options) {
  std::vector<Placed> placed = registry.spec().required_in(name);
  std::erase_if(placed, [&](const Placed& entry) {
    const std::string& format = entry.location->format;
    return registry.find(format) == nullptr ||
           (!options.only_format.empty() && format != options.only_format);
  });
  return placed;
}

/// Null if there is no such format, or if DecodeOptions::only_format leaves it out.
const Format* wanted_format(const Registry& registry, std::string_view name,
                            const DecodeOptions& options) {
  const Format* const format = registry.find(name);
  const std::string& only = options.only_format;
  if (format == nullptr || only.empty() || name == only) return format;
  return format->info().holds == "*" || format->info().holds == only ? format : nullptr;
}

/// Whether a layer that shares the candidate's name is of this format.
bool is_payload_of(const Candidate& candidate, const Format* format) {
  for (const Candidate* layer = &candidate; layer != nullptr && !layer->index && !layer->is_file();
       layer = layer->outer) {
    if (layer->parent == format) return true;
  }
  return false;
}

/// The format that the pages demand of an entry which was recognised as `found`, if any.
/// Damage to a magic number then becomes a refusal, instead of making the entry vanish.
const Format* demanded_format(const DecodeRun& run, const Node& node, const Format* parent,
                              const Format* found) {
  if (found != nullptr && found->is_container()) return nullptr;
  for (const Placed& placed : run.placed) {
    if (placed.entry == node.entry) return run.registry.find(placed.location->format);
    if (!placed.entry.starts_with(node.entry + '#')) continue;
    const std::vector<std::string>& layers = placed.location->layers;
    auto next = layers.begin();
    if (&node != run.file) {
      next = std::find(layers.begin(), layers.end(), parent->name());
      if (next != layers.end()) ++next;
    }
    if (next != layers.end()) return run.registry.find(*next);
  }
  return nullptr;
}

/// Accounts for a placed entry that is not in the tree.
void report_if_absent(Tree& tree, Node& file, const Placed& placed, const Format& format) {
  Node* node = &file;
  const std::vector<std::string_view> indices =
      split(std::string_view(placed.entry).substr(file.entry.size()), '#');
  for (auto next = indices.begin();;) {
    if (next == indices.end() && node->format == &format) return;
    const bool wraps = !node->children.empty() && !node->children.front().index;
    auto child = node->children.begin();
    if (!wraps) {
      if (next == indices.end()) break;
      child = std::ranges::find(node->children, parse_number(*next++), &Node::index);
      if (child == node->children.end()) break;
    }
    node = &*child;
  }
  if (node->refusals.empty()) {
    node->refusals.push_back(
        {std::string(format.compiled_info().rules.front()), 0, "magic",
         fmt::format("expected the {} entry that the page places at {}, found {} data without it",
                     format.name(), placed.entry.empty() ? "this path" : placed.entry,
                     node->format->name())});
  }
  tree.unreached.push_back({placed.entry, &format});
}

}  // namespace

void DecodeRun::decode_node(Node& node, const Inner& inner, const Nesting& nesting) {
  const Node* const guide = nesting.guide;
  Settings guided_settings;
  if (guide != nullptr) {
    guided_settings = guide->content.settings;
    guided_settings.insert(options.settings.begin(), options.settings.end());
  }
  const ByteSpan bytes = inner.bytes;
  Candidate candidate{.name = nesting.name,
                      .size = bytes.size(),
                      .prefix = bytes.first(std::min(bytes.size(), Candidate::prefix_limit)),
                      .settings = guide != nullptr ? &guided_settings : &options.settings,
                      .registry = &registry,
                      .only_format = options.only_format,
                      .parent = nesting.parent,
                      .outer = nesting.outer,
                      .index = inner.index,
                      .id = inner.id,
                      .suffix = bytes.last(std::min(bytes.size(), Candidate::suffix_limit)),
                      .is_member = !node.path.empty()};
  if (options.digest) {
    candidate.digest = [this, &bytes](std::string_view kind) {
      return options.digest(kind, bytes);
    };
  }

  const bool is_named = node.layer == 0 && node.entry == options.as_entry;
  const std::string given = is_named ? options.read_as() : std::string();
  const std::string_view chosen = given.empty() ? inner.format : given;
  const Format* format = nullptr;
  bool only_resembles = false;
  if (guide != nullptr) {
    format = registry.find(guide->format->name());
  } else if (!chosen.empty()) {
    format = wanted_format(registry, chosen, options);
  } else if (!node.passed_over) {
    format = registry.recognise(candidate);
    const Format* demanded = demanded_format(*this, node, nesting.parent, format);
    // The layer around it has met that demand already.
    if (is_payload_of(candidate, demanded)) demanded = nullptr;
    if (demanded != nullptr) format = demanded;
    only_resembles = format != nullptr && demanded == nullptr && format->info().weak_magic &&
                     !candidate.entry().empty();
    registry.explain_misses(candidate, format, tree.fits);
  }
  node.format = format != nullptr ? format : &raw_format();
  node.left_out = node.carried() && (node.passed_over || !options.only_format.empty());
  node.source = bytes;
  node.length = bytes.size();
  node.label = inner.name;
  node.id = inner.id;

  const Stage stage(options.clock, "decode", node.format->name());
  node.ranges = RangeList(range_budget);
  Decoder in(*this, node, candidate, guide, nesting.depth, guide != nullptr || !chosen.empty());
  try {
    in.attempt([&] {
      node.length = node.format->decode(in);
      if (node.length >= bytes.size() || inner.parent_pads) return;
      in.seek(node.length);
      in.under({});
      const bool stock = node.format->is_pack_padding(in.rest(), node.length);
      const ByteSpan trailer = stock ? in.bytes("pack_padding", in.remaining(), Use::derived)
                                     : in.bytes(trailer_note, in.remaining(), Use::carried);
      in.keep_note(trailer_note, trailer, node.length);
    });
    in.close_range();
    outline_items += node.outline.items.size();
    node.large_carried = in.take_large_carried();
    node.content.had_rows = !std::ranges::all_of(node.content.tables, &Table::empty);
    name_members(node);
    if (options.drop_content) node.content = {};
  } catch (const TableFull&) {
    node.content = {};
    node.ranges.clear();
    node.refusals.push_back(limit::row_memory.refusal(options.limits, "more"));
  } catch (const std::bad_alloc&) {
    node.content = {};
    node.ranges.clear();
    node.refusals.push_back(out_of_memory());
  }
  if (!only_resembles || node.refusals.empty() || node.refusals.front().rule.starts_with("limit."))
    return;
  const Remark remark{
      "misfit",
      fmt::format(
          "it starts as {} does, but {} refuses it at offset {}, so it is carried and not verified",
          format->name(), node.refusals.front().rule, node.refusals.front().offset)};
  node = {.index = node.index, .entry = node.entry, .layer = node.layer};
  Inner unknown = inner;
  unknown.format = raw_format().name();
  decode_node(node, unknown, nesting);
  node.remarks.push_back(remark);
}

void DecodeRun::decode_file(Node& node, const Inner& inner, const Nesting& nesting) {
  // A listed file's own ZIP may name its member after it.
  const bool listed_already = file != nullptr && file->entry == node.entry;
  std::vector<Placed> own;
  node.passed_over =
      !node.path.empty() &&
      (is_litter(node.path) || (options.excludes_member && options.excludes_member(node.path)));
  if (options.guide == nullptr && !listed_already && !node.passed_over)
    own = placed_in(registry, nesting.name, options);
  if (const std::string given = &node == &tree.root ? options.read_as() : ""; !given.empty()) {
    // The pages' demands hold only where they agree with the user.
    std::erase_if(own, [&](const Placed& entry) {
      if (!options.as_entry.empty()) return entry.entry.starts_with(options.as_entry);
      return std::ranges::count(entry.location->layers, given) == 0;
    });
  }
  if (own.empty()) return decode_node(node, inner, nesting);

  for (Placed& entry : own) entry.entry.insert(0, node.entry);
  const Node* const outer_file = std::exchange(file, &node);
  std::swap(placed, own);
  decode_node(node, inner, nesting);
  std::swap(placed, own);
  file = outer_file;
  for (const Placed& entry : own)
    report_if_absent(tree, node, entry, *registry.find(entry.location->format));
}

std::string DecodeOptions::read_as() const {
  const auto found = settings.find(as_setting);
  return found == settings.end() ? "" : found->second;
}

Tree decode(const Registry& registry, std::string_view name, ByteSpan bytes,
            const DecodeOptions& options) {
  Tree tree;
  DecodeRun run{registry, options, tree};
  run.row_budget = std::make_shared<std::uint64_t>(options.limits.row_memory);
  run.range_budget = std::make_shared<std::uint64_t>(options.limits.row_memory);
  run.decode_file(tree.root, {bytes}, {name, options.guide});
  return tree;
}

bool worth_decoding(const Registry& registry, Candidate file, const DecodeOptions& options) {
  if (const std::string given = options.read_as(); !given.empty() && options.as_entry.empty())
    return wanted_format(registry, given, options) != nullptr;
  file.settings = &options.settings;
  file.registry = &registry;
  file.only_format = options.only_format;
  return registry.recognise(file) != nullptr || !placed_in(registry, file.name, options).empty();
}

}  // namespace tor
