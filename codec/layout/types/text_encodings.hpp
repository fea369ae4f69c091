#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "codec/core/text_encoding.hpp"
#include "codec/pages/page_table.hpp"

namespace tor::layout {

/// By any of its usual names, such as `shift_jis`, `Shift-JIS` or `cp932`. Null if there is none,
/// or if it has shifts or a byte order mark: `utf16` must be `utf16le` or `utf16be`.
std::shared_ptr<const TextEncoding> find_text_encoding(std::string_view name);

/// One name for each of the usual ones, to suggest.
std::vector<std::string> text_encoding_names();

/// A game's own alphabet, from a table `Bytes | Text`. Throws PageError.
std::shared_ptr<const TextEncoding> make_alphabet(const PageTable& table);

}  // namespace tor::layout
