#pragma once

#include "tests/support/codec.hpp"

namespace tor::test {

/// A page named `t`, written briefly. In `text`, a line `#Heading` starts a record, `?Heading` a
/// table of cases, `=Heading` one of names and `@Heading` an alphabet. A line such as `Takes: n` is
/// a paragraph; any other is a row, its cells parted by `~`.
PageText brief_page(std::string_view text);

/// From hex digits and 'quoted text'.
Blob blob_of(std::string_view text);

/// The format of such a page.
class BriefFormat {
 public:
  explicit BriefFormat(std::string_view text) : registry_({brief_page(text)}) {}

  const Registry& registry() const { return registry_; }

  /// Whatever the bytes look like.
  Tree read(std::string_view bytes, DecodeOptions options = {}) const;

  /// The root's tables, a line for each: its file's name, then its rows. Fails the test unless the
  /// bytes are rebuilt exactly.
  std::string rows(std::string_view bytes) const;

  /// As "rule at offset, path: message".
  std::string refusal(std::string_view bytes) const;

  /// What the export builds once the first `from` in one of its files is replaced: the bytes, or
  /// else the reason why not.
  std::string edited(std::string_view bytes, const std::string& file, const std::string& from,
                     const std::string& to) const;

 private:
  Registry registry_;
};

}  // namespace tor::test
