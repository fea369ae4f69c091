#include "harness/jobs/cross_check/edit_targets.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"

namespace tor::cross {
namespace {

bool is_entry_column(const Schema& schema, std::size_t column) {
  return schema.nested && std::ranges::count(schema.entry_columns, column) > 0;
}

/// Why a column cannot be edited, or without one the list of rows. Empty if it can.
std::string_view obstacle_to_editing(const Schema& schema, std::optional<std::size_t> column) {
  if (schema.computed) return "the table is computed from other fields";
  if (!column) {
    if (schema.single) return "it always has one row; name one of its columns";
    return schema.gaps.empty() ? "" : "its rows only say where things were found";
  }
  const Role role = schema.columns[*column].role;
  if (role == Role::computed) return "it is computed from other fields";
  if (is_entry_column(schema, *column)) return "";
  return role == Role::data && column != schema.field_column ? ""
                                                             : "it only says where its row lies";
}

[[noreturn]] void refuse_target(const Format& format, const std::vector<EditTarget>& editable,
                                const std::string& name) {
  const std::string table = name.substr(0, name.find('.'));
  const auto schema = std::ranges::find(format.schemas(), table, &Schema::name);
  const bool has_table = schema != format.schemas().end();
  if (has_table) {
    const std::optional<std::size_t> column =
        name == table ? std::nullopt : schema->find(name.substr(table.size() + 1));
    if (name == table || column) {
      throw Failure("--edit {}: cannot be edited, as {}", name,
                    obstacle_to_editing(*schema, column));
    }
  }
  std::vector<std::string> near;
  for (const EditTarget& target : editable) {
    const std::string its_table = target.name.substr(0, target.name.find('.'));
    if (has_table && (its_table != table || target.name == table)) continue;
    const std::string& shown = has_table ? target.name : its_table;
    if (near.empty() || near.back() != shown) near.push_back(shown);
  }
  const std::string hint = suggestion(has_table ? name : table, near);
  constexpr std::size_t most_listed = 40;
  if (near.size() > most_listed) {
    near.resize(most_listed);
    near.emplace_back("...");
  }
  if (has_table) {
    throw Failure(
        "--edit {}: no such column, and a field that is derived has none; expected one of {}{}",
        name, join(near, ", "), hint);
  }
  throw Failure("--edit {}: no such table in {}; expected all, or one of {}{}", name, format.name(),
                join(near, ", "), hint);
}

/// Returns false if `visit` did.
bool visit_sites_in(const Node& node, const EditTarget& target,
                    const std::function<bool(const EditSite&)>& visit) {
  if (target.schema == nullptr) {
    return std::ranges::all_of(node.children, [&](const Node& child) {
      return child.passed_over || visit({&node, nullptr, 0, &child});
    });
  }
  const Table* table = node.content.find(target.schema->name);
  const std::size_t rows = table == nullptr ? 0 : table->size();
  for (std::size_t row = 0; row < rows; ++row) {
    EditSite site{&node, table, row};
    if (table->block(row) != nullptr) continue;
    if (target.kind != EditTarget::Kind::rows && (*table)[row].is_null(target.column)) continue;
    if (target.kind == EditTarget::Kind::entries) {
      site.entry = node.find(fmt::format("{}#{}", node.entry, (*table)[row][target.column]), 0);
      if (site.entry == nullptr || site.entry->passed_over) continue;
    }
    if (!visit(site)) return false;
  }
  return true;
}

}  // namespace

std::vector<EditTarget> editable_in(const Format& format, std::string_view entry_field) {
  using Kind = EditTarget::Kind;
  const std::list<Schema>& schemas = format.schemas();
  std::vector<EditTarget> targets;
  for (const Schema& schema : schemas) {
    if (obstacle_to_editing(schema, std::nullopt).empty())
      targets.push_back({schema.name, Kind::rows, &schema});
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      if (!obstacle_to_editing(schema, column).empty()) continue;
      targets.push_back({schema.name + '.' + schema.columns[column].name,
                         is_entry_column(schema, column) ? Kind::entries : Kind::cells, &schema,
                         column});
    }
  }
  if (format.is_container() && std::ranges::count(targets, Kind::entries, &EditTarget::kind) == 0) {
    const bool is_page = !schemas.empty() && schemas.front().nested;
    const std::string table(is_page ? schemas.front().name : format.name());
    const auto last = std::find_if(targets.rbegin(), targets.rend(), [&](const EditTarget& one) {
      return one.schema->name == table;
    });
    targets.insert(last.base(), {fmt::format("{}.{}", table, entry_field), Kind::entries});
  }
  return targets;
}

std::vector<EditTarget> choose_targets(const Format& format, std::vector<EditTarget> editable,
                                       const std::vector<std::string>& names) {
  bool all = false;
  for (const std::string& name : names) {
    if (name == "all") {
      all = true;
      continue;
    }
    const auto found = std::ranges::find(editable, name, &EditTarget::name);
    if (found == editable.end()) refuse_target(format, editable, name);
    found->named = true;
  }
  if (!all) std::erase_if(editable, [](const EditTarget& target) { return !target.named; });
  return editable;
}

void visit_sites(const Format& format, const EditTarget& target, const Node& root,
                 const std::function<bool(const EditSite&)>& visit) {
  bool goes_on = true;
  walk(root, [&](const Node& node, const Node*) {
    if (goes_on && node.format == &format) goes_on = visit_sites_in(node, target, visit);
  });
}

}  // namespace tor::cross
