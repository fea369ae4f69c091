#include "harness/store/build_file.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "codec/core/encode.hpp"
#include "harness/corpus/load.hpp"
#include "harness/store/guards.hpp"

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
      if (table.schema().only_positions() || table.schema().computed) continue;
      const std::string& name = table.schema().name;
      if (const auto row = first_lost_row(table, again->content.find(name))) {
        problems.push_back(imported.locate(
            node, {name, row, "",
                   "the format cannot hold this: the built file reads back as other rows"}));
      }
    }
  });
}

/// A format can have risks of its own.
Guard guard_of(Rule rule) {
  return rule == risk::moves_bytes   ? guard::moves_bytes
         : rule == risk::drops_bytes ? guard::drops_bytes
                                     : Guard{rule};
}

}  // namespace

CheckedBuild build_file(const Imported& imported, DecodeOptions options, bool normalize,
                        const Allowed& allowed) {
  CheckedBuild built{.problems = imported.problems};
  if (!built.problems.empty()) return built;
  built.guards = imported.guards;
  built.warnings = imported.warnings;
  const auto observe = [&](const Node& node, const Encoded& encoded) {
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
  std::optional<Bytes> bytes = encode(
      imported.tree.root, {normalize, /*cells_checked=*/true, observe, options.clock, drops});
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
