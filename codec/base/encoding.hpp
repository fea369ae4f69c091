#pragma once

#include "codec/base/bytes.hpp"

namespace tor {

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

}  // namespace tor
