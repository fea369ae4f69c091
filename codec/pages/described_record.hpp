#pragma once

#include "codec/pages/page_table.hpp"

namespace tor {

/// `driving`, with the grades and prose of an outside record of the same heading that has no Value
/// column, and so only describes it. Throws PageError where the two disagree.
PageTable with_evidence_of(const PageTable& driving, const PageTable& describing);

/// An outside record that has no Value column, with that of the built-in one, by the names of the
/// rows. For a page that has a C++ codec, which checks the other cells itself.
PageTable with_values_of(const PageTable& built_in, PageTable outside);

}  // namespace tor
