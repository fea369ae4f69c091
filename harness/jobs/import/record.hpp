#pragma once

#include "harness/jobs/import/row.hpp"

namespace tor::ksy {

/// A type as a record of a page.
struct Record {
  std::vector<Row> rows;
  std::string big_endian_if;  ///< If a switch gives its byte order,
  std::string order_selector;
  std::string known_orders;  ///< and the cases, unless it has one for all other values.
};

/// All that the pages will say.
struct Records {
  std::map<const Type*, Record> by_type;  ///< Without the types that no root leads to.
  std::set<const Enum*> used_enums;
  std::map<const Field*, std::string> values_left_out;  ///< Each with the reason.
};

/// Leaves out `values_left_out`, and any other value that a page cannot say. Throws Error.
Records make_records(const std::vector<const Description*>& descriptions, const Headings& headings,
                     std::map<const Field*, std::string> values_left_out);

/// Kaitai works an instance out when it is first asked for, and a page reads from the top down.
/// So this moves each instance above the first row that needs it.
void order_rows(Records& records);

/// Decides which instances own their bytes, and which are views of bytes that others own.
void choose_views(Records& records);

}  // namespace tor::ksy
