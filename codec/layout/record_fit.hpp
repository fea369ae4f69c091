#pragma once

#include "codec/core/format.hpp"
#include "codec/pages/spec.hpp"

/// For a format that chooses among the records of its page by the size of an entry's rows.
namespace tor {

/// The record tables of a page that can describe rows, added ones last: all but headers,
/// which start with a `magic`, and tables that have a row of variable size.
std::vector<const PageTable*> row_records(const Spec& spec, std::string_view page);

/// Those that an outside page adds, changes or places elsewhere, but for the header.
std::vector<const PageTable*> outside_records(const Spec& spec, std::string_view page);

/// How a record of `size` bytes fits an entry that is read with `chosen`, which may be null.
/// The size is 0 for a table that row_records() leaves out.
Fit fit_of_rows(const Candidate& entry, const PageTable& table, std::size_t size,
                std::size_t row_size, const PageTable* chosen);

}  // namespace tor
