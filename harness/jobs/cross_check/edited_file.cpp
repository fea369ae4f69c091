#include "harness/jobs/cross_check/edited_file.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/archive_sizes.hpp"

namespace tor::cross {
namespace {

/// Names the entries below a layer by the numbers that they have now, and records the old names.
void rename_entries(Node& parent, Imported& imported) {
  for (Node& child : parent.children) {
    const std::string old = std::exchange(
        child.entry, child.index ? fmt::format("{}#{}", parent.entry, *child.index) : parent.entry);
    child.layer = child.index ? 0 : parent.layer + 1;
    if (child.entry != old) imported.renamed[{child.entry, child.layer}] = old;
    rename_entries(child, imported);
  }
}

/// Gathers the lines of columns_left_alone(), the nearest row first.
class RowsAround {
 public:
  /// The row and those that it belongs to, without the column `edited`.
  void add_with_parents(const Node& node, const Table& table, std::size_t row,
                        std::optional<std::size_t> edited = {}) {
    add(table, row, edited);
    for (const Link& link : table.schema().links) {
      const Table* parents = node.content.find(link.parent);
      // A decoder gives each row its own number as its key.
      if (const std::optional<Cell> key = table[row].get(link.column); key && parents != nullptr)
        add_with_parents(node, *parents, *key);
    }
  }

  /// Its headers, and the row that holds `entry` if that is given.
  void add_layer(const Node& node, const Node* entry) {
    for (const Table& table : node.content.tables) {
      for (const std::size_t column : table.schema().entry_columns) {
        for (std::size_t row = 0; entry != nullptr && entry->index && row < table.size(); ++row) {
          if (table[row].get(column) == static_cast<Cell>(*entry->index))
            add_with_parents(node, table, row);
        }
      }
    }
    for (const Table& table : node.content.tables) {
      if (table.schema().single) add(table, 0, {});
    }
  }

  std::vector<std::string> take() { return std::move(lines_); }

 private:
  void add(const Table& table, std::size_t row, std::optional<std::size_t> edited) {
    constexpr std::size_t most = 40;
    if (!seen_.emplace(&table, row).second) return;
    const Schema& schema = table.schema();
    std::vector<std::string> cells;
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      const Column& rules = schema.columns[column];
      if (column == edited || rules.role != Role::data || table[row].is_null(column)) continue;
      if (cells.size() == most) {
        cells.emplace_back("...");
        break;
      }
      cells.push_back(rules.name + ' ' + excerpt(table.show(row, column), 24));
    }
    if (!cells.empty())
      lines_.push_back(fmt::format("unchanged in {}: {}", schema.name, join(cells, ", ")));
  }

  std::set<std::pair<const Table*, std::size_t>> seen_;
  std::vector<std::string> lines_;
};

}  // namespace

EditBuilder::EditBuilder(const Workspace& workspace, const GameFiles& story,
                         const std::string& name, const Node& root)
    : workspace_(workspace),
      story_(story),
      name_(name),
      root_(root),
      decoding_(workspace.decoding),
      members_(read_member_hashes(Json::Object{{"members", member_hashes_json(root)}})) {
  decoding_.settings.merge(options_settled_in(root));
  lint_whole(*workspace.registry, name, root, decoding_, {Neighbours(), story, false},
             marking_into(marks_));
}

EditedFile EditBuilder::build(const Node& node, const Edit::Way& way) const {
  const Registry& registry = *workspace_.registry;
  Imported imported{.name = name_, .registry = &registry};
  imported.tree.root = root_;
  Node& copy = copy_of(node, imported.tree);
  EditedFile edited{way(copy, imported.tree)};
  rename_entries(copy, imported);
  imported.members_changed = copy.children.size() != node.children.size();
  const IsKnown had = known_by_marks(marks_);
  copy.format->derive(copy.content, [&](Rule rule, std::string_view place) {
    return had(copy.entry, rule, place);
  });

  OutputFile output{.name = name_};
  CheckedBuild built = build_file(imported, decoding_, /*normalize=*/false, workspace_.allowed);
  const MemberHashes members = as_built(members_, built);
  for (std::uint64_t round = 0; built.bytes && round < decoding_.limits.depth; ++round) {
    if (!update_sizes_in_archives(imported, built, members, output)) break;
    built = build_file(imported, decoding_, /*normalize=*/false, workspace_.allowed);
  }
  if (built.bytes) {
    const IsKnown was_known = known_by_marks(marks_);
    const auto is_known = [&](std::string_view entry, Rule rule, std::string_view place) {
      return was_known(built.exported_entry(entry), rule, place);
    };
    report_new_findings(registry,
                        lint_whole(registry, name_, built.decoded->root, decoding_,
                                   {Neighbours(), story_, false}, is_known),
                        output);
  }
  append(built.guards, std::move(output.guards));
  std::erase_if(built.guards,
                [&](const Problem& guard) { return workspace_.allowed.names(guard.rule); });
  append(built.problems, std::move(built.guards));
  if (built.problems.empty()) {
    edited.bytes = std::move(built.bytes);
  } else {
    built.problems.front().entry.clear();
    edited.refusal = built.problems.front().text();
  }
  return edited;
}

std::vector<std::string> columns_left_alone(const Node& root, const EditSite& site,
                                            const EditTarget& target) {
  RowsAround around;
  if (site.table != nullptr) {
    around.add_with_parents(
        *site.node, *site.table, site.row,
        target.kind == EditTarget::Kind::cells ? std::optional(target.column) : std::nullopt);
  }
  around.add_layer(*site.node, site.entry);
  std::map<const Node*, const Node*> parents;
  walk(root, [&](const Node& node, const Node* parent) { parents[&node] = parent; });
  for (const Node* node = site.node; parents.at(node) != nullptr; node = parents.at(node))
    around.add_layer(*parents.at(node), node);
  return around.take();
}

}  // namespace tor::cross
