#pragma once

#include "harness/store/export_folder.hpp"

namespace tor::sql {

inline constexpr std::string_view views_name = "views.sql";

struct Views {
  std::string text;
  std::vector<std::string> warnings;  ///< For the files that DuckDB has no way to name.
};

/// DuckDB statements that make the catalog's tables as views over an export of `files`.
/// `old` holds the tables that files from earlier exports were written with.
Views duckdb_views(const Registry& registry, const ExportFolder& old,
                   const std::vector<ExportedFile>& files);

}  // namespace tor::sql
