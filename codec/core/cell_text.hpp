#pragma once

#include "codec/base/text.hpp"
#include "codec/core/schema.hpp"
#include "codec/core/text_encoding.hpp"

/// A text cell holds the file's own bytes. People and SQL see UTF-8, by way of these two.
namespace tor {

/// The characters of a text cell, in `bytes` or else in `buffer`. Nothing if they would not give
/// the same bytes back.
inline std::optional<std::string_view> readable_text(const Column& column, ByteSpan bytes,
                                                     std::string& buffer) {
  if (!column.encoding)
    return is_utf8(as_text(bytes)) ? std::optional(as_text(bytes)) : std::nullopt;
  std::optional<std::string> text = column.encoding->decode(bytes);
  if (!text) return std::nullopt;
  return buffer = std::move(*text);
}

/// The inverse, in `text` or else in `buffer`. Throws TextEncoding::Error.
inline ByteSpan stored_text(const Column& column, std::string_view text, std::string& buffer) {
  if (!column.encoding) return as_bytes(text);
  buffer = column.encoding->encode(text);
  return as_bytes(buffer);
}

}  // namespace tor
