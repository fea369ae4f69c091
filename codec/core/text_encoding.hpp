#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/base/bytes.hpp"

namespace tor {

/// How the bytes of a text stand for characters: Latin-1, Shift-JIS, a game's own alphabet. A cell
/// always holds the file's own bytes, and is decoded only where people or SQL see it. Immutable, so
/// threads can share it.
class TextEncoding {
 public:
  struct Error {
    std::string message;  ///< Such as: latin1 has no "€".
  };

  virtual ~TextEncoding() = default;

  /// As a page names it, in lower case.
  virtual std::string_view name() const = 0;

  /// The text as UTF-8. Nothing unless encode() gives the same bytes back from that.
  virtual std::optional<std::string> decode(ByteSpan bytes) const = 0;

  /// Throws Error for a character that the encoding lacks.
  virtual std::string encode(std::string_view utf8) const = 0;

  /// The bytes that end a `cstr`: two zeros in UTF-16, and otherwise one.
  virtual std::string_view nul() const { return {"\0", 1}; }

  /// Where `mark` first stands on a character's boundary, or npos. It reads no further than that.
  virtual std::size_t find(ByteSpan bytes, std::string_view mark) const = 0;
};

}  // namespace tor
