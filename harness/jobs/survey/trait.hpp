#pragma once

#include "harness/jobs/survey/extent.hpp"

namespace tor::survey {

/// What the same bytes are, in every header or in every record.
struct Trait final : Hypothesis {
  enum class Kind { constant, number, text };

  Kind kind = Kind::constant;
  Word place;                        ///< Of any size, unless it is a number.
  std::string constant;              ///< Kind::constant.
  std::size_t zero_bytes = 0;        ///< Kind::number: how many of its highest bytes are 0.
  std::optional<Extent> in_records;  ///< If set, it lies in each of these, which have fixed terms.

  /// Whether a constant is best shown as a number.
  bool is_numeric() const;

  /// A constant, as a page writes it.
  std::string value() const;
  bool holds(const Specimen& specimen) const override;
  Json describe() const override;
};

/// Of the bytes after the magic and before `end` that are in none of `explained`.
std::vector<Trait> propose_header_traits(const Specimens& specimens, std::size_t end,
                                         const std::vector<Word>& explained, bool big_endian);

std::vector<Trait> propose_record_traits(const Specimens& specimens, const Extent& records);

/// From some offset on, an entry is text.
struct TextTail final : Hypothesis {
  std::size_t offset = 0;

  bool holds(const Specimen& specimen) const override;
  Json describe() const override;
};

std::optional<TextTail> propose_text_tail(const Specimens& specimens, std::size_t earliest);

/// Text in quotes if a page's cell can hold it so, or else "FF 00".
std::string constant_text(std::string_view bytes);

}  // namespace tor::survey
