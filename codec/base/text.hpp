#pragma once

#include <vector>

#include "codec/base/bytes.hpp"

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

/// Decimal, or hexadecimal after "0x".
std::optional<std::uint64_t> parse_number(std::string_view text);

/// A letter or underscore, then letters, digits and underscores.
bool is_identifier(std::string_view text);

/// The length of the UTF-8 character that starts `text`, or 0 if it is not well formed.
std::size_t utf8_length(std::string_view text);
bool is_utf8(std::string_view text);

enum class Encoding { utf8, utf16_little, utf16_big };

/// Removes the byte order mark that starts `text`, if one does, and says what it announces.
Encoding take_byte_order_mark(ByteSpan& text);
Bytes to_utf8(ByteSpan text, Encoding encoding);

/// Turns CRLF and CR into LF.
Bytes with_plain_line_ends(Bytes text);

/// Undoes what editors do to a text file: a byte order mark, UTF-16, and CRLF or CR line ends.
Bytes normalise_text(Bytes saved);

/// Returns UTF-8 unchanged and reads anything else as Windows-1252.
std::string utf8_or_windows_1252(std::string_view text);

/// Escapes what Markdown would take as markup inside a line or a table cell.
std::string markdown_text(std::string_view text);

/// `; did you mean "x"?` for the nearest of `names`, or nothing if none is near.
std::string suggestion(std::string_view misspelt, const std::vector<std::string>& names);

/// "1 entry", "2 entries". Without `several`, the plural adds an s.
std::string counted(std::uint64_t count, std::string_view one, std::string_view several = {});

/// Whether `path` ends with the folders and name in `pattern`, in any letter case.
/// A `*` stands for any part of one name.
bool path_ends_with(std::string_view path, std::string_view pattern);

}  // namespace tor
