#pragma once

#include "harness/jobs/golden/name_changes.hpp"
#include "harness/jobs/golden/page_changes.hpp"
#include "harness/store/golden/accepted_tables.hpp"

namespace tor {

/// Compares the pages and names that golden layers were accepted with to those of today, each
/// once. What it returns lasts as long as it does. Threads may share it.
class TableHistory {
 public:
  TableHistory(const Workspace& workspace, const AcceptedTables& accepted)
      : workspace_(workspace), registry_(*workspace.registry), accepted_(accepted) {}

  /// How today's page differs from one of the set.
  const std::vector<PageChange>& changes_of(const PageRecord& page) const;

  /// For a layer whose rows are the golden ones. Null if there is no telling what the names were.
  const NameChanges* name_changes(const LayerRecord& golden, const LayerRecord& now,
                                  const Node& node) const;

 private:
  const Naming& naming(const std::vector<const Schema*>& schemas) const;
  std::set<std::string> other_table_names(const Naming& before, const Node& node) const;
  const Format* built_in_format(const Node& node) const;
  const Naming* built_in_naming(const LayerRecord& golden, const Node& node) const;

  const Workspace& workspace_;
  const Registry& registry_;
  const AcceptedTables& accepted_;
  mutable std::mutex mutex_;
  mutable std::map<const PageRecord*, std::vector<PageChange>> page_changes_;
  mutable std::map<std::vector<const Schema*>, Naming> namings_;
  mutable std::map<std::pair<const Naming*, const Naming*>, NameChanges> changes_;
  mutable std::optional<Registry> built_in_;
  mutable SchemaHashes hashes_;
};

}  // namespace tor
