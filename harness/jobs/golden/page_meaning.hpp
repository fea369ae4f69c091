#pragma once

#include <string>
#include <string_view>

#include "harness/corpus/workspace.hpp"
#include "harness/store/golden/page_record.hpp"

/// Which changes to a page matter even if every entry decodes to the rows that it did.
namespace tor {

/// False if the cell is only spelt otherwise, or only names a rule or a symbol.
bool changes_meaning(std::string_view column, std::string_view before, std::string_view now);

/// Whether a Type cell has gained `as` and a table of names, and nothing else.
bool only_names_numbers(std::string_view before, std::string_view now, const Spec& spec);

/// Empty unless a table that a set was accepted with is no longer taken from its page, or no longer
/// whole. `now` is what stands in its place, if anything does.
std::string why_passed_over(const Workspace& workspace, const std::string& page,
                            const TableRecord& before, const TableRecord* now);

}  // namespace tor
