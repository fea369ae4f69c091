#pragma once

#include <memory>

#include "codec/layout/model/model.hpp"
#include "codec/pages/spec.hpp"

namespace tor::layout {

/// A page that is a format by itself: its first record, and every table that this leads to. Throws
/// PageError.
std::unique_ptr<const model::Page> parse_format(const Spec& spec, std::string_view page);

/// The same for one record that a C++ codec reads. With no `spec`, its cells can name no table.
std::unique_ptr<const model::Page> parse_record(const PageTable& table, const Spec* spec);

}  // namespace tor::layout
