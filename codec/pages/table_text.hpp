#pragma once

#include "codec/pages/page_table.hpp"

namespace tor {

/// Tables that drive a codec as a page that can be loaded again, with their settings.
std::string codec_text(const std::vector<const PageTable*>& tables);

/// A table as Markdown, with only the columns that the program reads. Equal for two tables that
/// differ only in prose or spacing.
std::string canonical_text(const PageTable& table, bool with_evidence);

}  // namespace tor
