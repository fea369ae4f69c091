#include "harness/store/build_file.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "codec/core/encode.hpp"
#include "codec/layout/analysis/notes.hpp"
#include "harness/corpus/load.hpp"
#include "harness/store/guards.hpp"
#include "harness/store/joined_arrays.hpp"

namespace tor {
namespace {

/// The first row of `given` that `found` lacks. Order does not count: an encoder may sort.
std::optional<std::size_t> first_lost_row(const Table& given, const Table* found) {
  const std::size_t found_size = found == nullptr ? 0 : found->size();
  std::size_t same = 0;
  while (same < given.size() && same < found_size &&
         given.row_hash(same) == found->row_hash(same)) {
    ++same;
  }
  std::unordered_map<std::uint64_t, std::size_t> rest;
  for (std::size_t row = same; row < found_size; ++row) ++rest[found->row_hash(row)];
  for (std::size_t row = same; row < given.size(); ++row) {
    if (rest[given.row_hash(row)]-- == 0) return row;
  }
  return found_size > given.size() ? std::optional(given.size()) : std::nullopt;
}

/// The same where either may have blocks, so that only whole arrays can be compared.
std::optional<std::size_t> first_lost_item(const Table& given, const Table* found) {
  if (found == nullptr || (!given.has_blocks() && !found->has_blocks()))
    return first_lost_row(given, found);
  const JoinedArrays arrays(given);
  const std::optional<std::size_t> lost =
      first_lost_row(arrays.rows(), &JoinedArrays(*found).rows());
  if (!lost) return lost;
  return *lost < arrays.rows().size() ? arrays.origin(*lost, 0).row : given.size();
}

/// Whether a carried entry reads back as anything but its bytes, and perhaps some zeros after them.
bool has_other_bytes(const Node& entry, const Node& again) {
  const auto kept = std::ranges::find(entry.content.kept, KeptKind::carried,
                                      [](const auto& one) { return one.first.kind; });
  if (!entry.carried() || kept == entry.content.kept.end()) return false;
  const ByteSpan given = kept->second.bytes;
  return !starts_with(again.source, as_text(given)) ||
         !all_zero(again.source.subspan(given.size()));
}

std::uint64_t count_misfits(const Node& node) {
  const auto note =
      node.content.kept.find({KeptKind::note, std::string(layout::note::entry_misfits)});
  return note == node.content.kept.end() ? 0 : note->second.length;
}

/// Pairs the layers of the rows with those of the file that was built from them.
class ReadBack {
 public:
  ReadBack(const Imported& imported, CheckedBuild& built) : imported_(imported), built_(built) {}

  void note_order(const Node& node, const Encoded& encoded) {
    if (!std::ranges::is_sorted(encoded.members)) orders_[&node] = encoded.members;
  }

  bool members_changed() const { return imported_.members_changed || !orders_.empty(); }

  /// The formats of the built file. A member that was added as a file is left to be recognised.
  Node guide(const Node& node) const {
    Node result{.format = node.carried() && is_new(node) && node.index ? nullptr : node.format};
    result.content.settings = node.content.settings;
    result.children.reserve(node.children.size());
    for (std::size_t at = 0; at < node.children.size(); ++at)
      result.children.push_back(guide(member_at(node, at)));
    return result;
  }

  void compare(const Node& node, const Node& again) {
    if (node.entry != again.entry || node.layer != again.layer)
      built_.moved[{again.entry, again.layer}] = &node;
    if (const std::string& entry = imported_.exported_entry(node); entry != again.entry)
      built_.renamed[again.entry] = entry;
    if (node.carried() && is_new(node)) {
      walk(again,
           [&](const Node& inner, const Node*) { built_.renamed[inner.entry] = new_entry_mark; });
      return;
    }
    for (const Table& table : node.content.tables) {
      if (table.schema().only_positions() || table.schema().computed) continue;
      const std::string& name = table.schema().name;
      if (const auto row = first_lost_item(table, again.content.find(name))) {
        built_.problems.push_back(imported_.locate(
            node, {name, row, "",
                   "the format cannot hold this: the built file reads back as other rows"}));
      }
    }
    // A view has no rows that could show this.
    if (count_misfits(again) > count_misfits(node)) {
      built_.problems.push_back(imported_.locate(
          node, {.message = "after this edit, more optional fields do not fit than before"}));
    }
    // Only a page can take an entry's place or size from a view, which its writer cannot check.
    const bool is_page =
        !node.content.tables.empty() && node.content.tables.front().schema().nested;
    for (std::size_t at = 0; at < node.children.size(); ++at) {
      if (at < again.children.size()) {
        if (is_page && has_other_bytes(member_at(node, at), again.children[at])) {
          built_.problems.push_back(imported_.locate(
              member_at(node, at),
              {.message =
                   "the format cannot hold this: the built file gives this entry other bytes"}));
        }
        compare(member_at(node, at), again.children[at]);
      } else {
        built_.problems.push_back(imported_.locate(
            member_at(node, at), {.message = "the built file does not hold this entry"}));
      }
    }
  }

 private:
  bool is_new(const Node& node) const {
    return imported_.exported_entry(node).starts_with(new_entry_mark);
  }

  const Node& member_at(const Node& node, std::size_t at) const {
    const auto order = orders_.find(&node);
    return node.children[order == orders_.end() ? at : order->second[at]];
  }

  const Imported& imported_;
  CheckedBuild& built_;
  std::map<const Node*, std::vector<std::size_t>> orders_;
};

/// A format can have risks of its own.
Guard guard_of(Rule rule) {
  return rule == risk::moves_bytes   ? guard::moves_bytes
         : rule == risk::drops_bytes ? guard::drops_bytes
                                     : Guard{rule};
}

}  // namespace

const Node* CheckedBuild::rows_of(const Imported& imported, const Node& layer) const {
  const auto found = moved.find({layer.entry, layer.layer});
  const Node* const rows =
      found != moved.end() ? found->second : imported.tree.root.find(layer.entry, layer.layer);
  return exported_entry(layer.entry) == new_entry_mark ? nullptr : rows;
}

std::string_view CheckedBuild::exported_entry(std::string_view entry) const {
  const auto found = renamed.find(entry);
  return found == renamed.end() ? entry : found->second;
}

CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize,
                        const Allowed& allowed) {
  CheckedBuild built{.problems = imported.problems};
  if (!built.problems.empty()) return built;
  built.guards = imported.guards;
  built.warnings = imported.warnings;
  ReadBack read_back(imported, built);
  const auto observe = [&](const Node& node, const Encoded& encoded) {
    read_back.note_order(node, encoded);
    if (!node.refusals.empty()) {
      built.problems.push_back(
          imported.locate(node, {.message = "it was refused, so it has no rows"}));
    }
    if (encoded.error) built.problems.push_back(imported.locate(node, *encoded.error));
    for (const Risk& found : encoded.risks)
      built.guards.push_back(guard_of(found.rule).raise(imported.name + node.entry, found.message));
    for (const std::string& warning : encoded.warnings) {
      built.warnings.push_back(fmt::format("{}{}: {}", imported.name, node.entry, warning));
    }
  };
  const bool drops = allowed.names(risk::drops_bytes) && !allowed.names(risk::moves_bytes);
  std::optional<Rope> rope = encode_as_rope(
      imported.tree.root, {normalize, /*cells_checked=*/true, observe, options.clock, drops});
  if (!rope) return built;
  SharedBytes bytes = ByteStore().join(std::move(*rope), options.spill);

  const bool reshaped = read_back.members_changed();
  const Node guide = reshaped ? read_back.guide(imported.tree.root) : Node();
  options.guide = reshaped ? &guide : &imported.tree.root;
  Tree decoded = decode(*imported.registry, imported.name, bytes, options);
  built.problems = refusals_in(decoded, imported.name);
  for (Problem& problem : built.problems) problem.message += " (in the file built from these rows)";
  if (built.problems.empty()) read_back.compare(imported.tree.root, decoded.root);
  if (built.problems.empty() && reshaped) {
    // A page can require an entry by its number, which only a reading with no guide looks at.
    options.guide = nullptr;
    options.drop_content = true;
    options.settings.merge(options_settled_in(decoded.root));
    for (Problem& refusal :
         refusals_in(decode(*imported.registry, imported.name, bytes, options), imported.name)) {
      refusal.message += " (once the members have their new numbers)";
      built.guards.push_back(std::move(refusal));
    }
  }
  if (built.problems.empty()) {
    built.bytes = std::move(bytes);
    built.decoded = std::move(decoded);
  }
  return built;
}

}  // namespace tor
