#pragma once

#include <vector>

#include "codec/base/bytes.hpp"
#include "codec/base/encoding.hpp"  // IWYU pragma: export
#include "codec/base/glob.hpp"      // IWYU pragma: export
#include "codec/base/wording.hpp"   // IWYU pragma: export

namespace tor {

/// ASCII letters only, as the games fold them.
std::string lower(std::string_view text);
bool equal_any_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);

/// The trimmed pieces of `text` that are not empty.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& pieces, std::string_view separator);

/// Removes and returns the first line of `text`, without its LF.
std::string_view take_line(std::string_view& text);

/// The line, counted from 1, that holds the byte at `offset`.
std::size_t line_at(std::string_view text, std::size_t offset);

/// Decimal, or hexadecimal after "0x".
std::optional<std::uint64_t> parse_number(std::string_view text);

/// A letter or underscore, then letters, digits and underscores.
bool is_identifier(std::string_view text);

}  // namespace tor
