#pragma once

#include "codec/layout/model/model.hpp"

/// The paragraphs `Byte order`, `Bit order`, `Encoding` and `Takes`. Mistakes throw PageError.
namespace tor::layout {

/// What `table` is read with. `around` is what the table that names it is read with, or null if
/// there is none on its page. If the table starts a byte order that the data gives, `record`, which
/// may be null, gets its test.
model::Defaults defaults_for(const PageTable& table, const model::Defaults* around,
                             model::Record* record);

std::vector<std::string> parameters_of(const PageTable& table);

}  // namespace tor::layout
