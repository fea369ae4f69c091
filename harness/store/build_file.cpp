#include "harness/store/build_file.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "codec/core/encode.hpp"
#include "harness/corpus/load.hpp"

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

void check_rows_survive(const Imported& imported, const Tree& decoded,
                        std::vector<Problem>& problems) {
  walk(imported.tree.root, [&](const Node& node, const Node*) {
    const Node* again = decoded.root.find(node.entry, node.layer);
    if (again == nullptr) {
      problems.push_back(
          imported.locate(node, {.message = "the built file does not hold this entry"}));
      return;
    }
    for (const Table& table : node.content.tables) {
      if (table.schema().only_positions()) continue;
      const std::string& name = table.schema().name;
      if (const auto row = first_lost_row(table, again->content.find(name))) {
        problems.push_back(imported.locate(
            node, {name, row, "",
                   "the format cannot hold this: the built file reads back as other rows"}));
      }
    }
  });
}

}  // namespace

std::vector<Problem> entries_in_trailers(const Imported& imported, const DecodeOptions& options) {
  std::vector<const Node*> owners;
  walk(imported.tree.root, [&](const Node& node, const Node*) {
    const auto trailer = node.content.kept.find({KeptKind::note, std::string(trailer_note)});
    if (trailer != node.content.kept.end() && node.is_layout_note(trailer->first, trailer->second))
      owners.push_back(&node);
  });
  std::vector<Problem> problems;
  const std::optional<Bytes> bytes =
      owners.empty() ? std::nullopt : encode(imported.tree.root, {.cells_checked = true});
  if (!bytes) return problems;
  const Tree today = decode(*imported.registry, imported.name, *bytes, options);
  for (const Node* owner : owners) {
    const Node* now = today.root.find(owner->entry, owner->layer);
    if (now == nullptr || now->format == owner->format || now->children.size() < 2) continue;
    problems.push_back(imported.locate(
        *owner, {.message = fmt::format("normalizing would drop its trailer, which holds the other "
                                        "entries of a {}; export it again, or give --force",
                                        now->format->name())}));
  }
  return problems;
}

CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize) {
  CheckedBuild built{.problems = imported.problems};
  if (!built.problems.empty()) return built;
  built.warnings = imported.warnings;
  const auto observe = [&](const Node& node, const Encoded& encoded) {
    if (!node.refusals.empty()) {
      built.problems.push_back(
          imported.locate(node, {.message = "it was refused, so it has no rows"}));
    }
    if (encoded.error) built.problems.push_back(imported.locate(node, *encoded.error));
    for (const std::string& warning : encoded.warnings) {
      built.warnings.push_back(fmt::format("{}{}: {}", imported.name, node.entry, warning));
    }
  };
  std::optional<Bytes> bytes =
      encode(imported.tree.root, {normalize, /*cells_checked=*/true, observe, options.clock});
  if (!bytes) return built;

  options.guide = &imported.tree.root;
  Tree decoded = decode(*imported.registry, imported.name, *bytes, options);
  built.problems = refusals_in(decoded, imported.name);
  for (Problem& problem : built.problems) problem.message += " (in the file built from these rows)";
  if (built.problems.empty()) check_rows_survive(imported, decoded, built.problems);
  if (built.problems.empty()) {
    built.bytes = std::move(bytes);
    built.decoded = std::move(decoded);
  }
  return built;
}

}  // namespace tor
