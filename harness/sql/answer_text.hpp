#pragma once

#include "harness/sql/database.hpp"

namespace tor::sql {

/// Lines end in LF, and a quote in a field is doubled. An empty string is quoted, which tells it
/// from NULL.
std::string csv_text(const Answer& answer, bool verbatim);

/// Aligned columns under a ruled heading.
std::string table_text(const Answer& answer);

}  // namespace tor::sql
