#pragma once

#include "codec/pages/page_table.hpp"

namespace tor {

/// `driving`, with the grades and prose of an outside record of the same heading that has no Value
/// column, and so only describes it. Throws PageError where the two disagree on a number.
PageTable with_evidence_of(const PageTable& driving, const PageTable& describing);

}  // namespace tor
