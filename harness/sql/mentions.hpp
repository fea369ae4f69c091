#pragma once

#include "harness/sql/catalog.hpp"

namespace tor::sql {

/// The tables of rows whose names occur in `sql`: all that it reads, and rarely one more.
std::vector<const Schema*> schemas_mentioned(const Catalog& catalog, std::string_view sql);

/// A message for each constant that `sql` compares with a column of names, or of their numbers,
/// and that the pages do not list. Such a comparison is silently never true.
std::vector<std::string> unknown_names(const Catalog& catalog, std::string_view sql);

}  // namespace tor::sql
