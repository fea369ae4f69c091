#pragma once

#include "harness/corpus/corpus.hpp"

namespace tor::sql {

enum class Style { table, csv, verbatim_csv, json };

/// Runs one read-only statement over the rows of the files at `paths`.
Outcome query(const Workspace& workspace, const std::string& sql,
              const std::vector<fs::path>& paths, Style style);

}  // namespace tor::sql
