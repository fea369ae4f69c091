#pragma once

#include "harness/corpus/corpus.hpp"

/// From unknown bytes to a first page.
namespace tor::survey {

/// What each known format covers, and the unknown entries and files by magic.
Outcome map_formats(const Workspace& workspace, const Corpus& corpus);

/// Tests hypotheses on the entries that start with `magic`, which is text or "hex:" and digits.
/// With `draft`, gives them as a page.
Outcome study_group(const Workspace& workspace, const Corpus& corpus, const std::string& magic,
                    bool draft);

/// The values of "TABLE.COLUMN", and the other columns that predict them.
Outcome study_field(const Workspace& workspace, const Corpus& corpus, const std::string& field);

}  // namespace tor::survey
