#pragma once

#include "harness/sql/database.hpp"

namespace tor::sql {

/// Quoted as in RFC 4180, with LF line ends. An empty string is quoted, which tells it from NULL.
std::string csv_text(const Answer& answer, bool verbatim);

/// Aligned columns under a ruled heading.
std::string table_text(const Answer& answer);

}  // namespace tor::sql
