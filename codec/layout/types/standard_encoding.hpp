#pragma once

#include <memory>

#include "codec/core/text_encoding.hpp"

namespace tor::layout {

/// An encoding with a published name, as opposed to a page's alphabet.
class StandardEncoding : public TextEncoding {
 public:
  /// The length of the character that starts `bytes`, which are not empty. Where they are not well
  /// formed, that of one code unit or of as much of it as there is.
  virtual std::size_t character_size(ByteSpan bytes) const = 0;
};

/// As find_text_encoding().
std::shared_ptr<const StandardEncoding> find_standard_encoding(std::string_view name);

/// Throws unless `text` is UTF-8.
void require_utf8_text(std::string_view text);

/// The error for the character that starts `text`: latin1 has no "€" (U+20AC).
TextEncoding::Error missing_character(std::string_view encoding, std::string_view text);

}  // namespace tor::layout
