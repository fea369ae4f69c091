#pragma once

#include <algorithm>
#include <vector>

#include "codec/base/bytes.hpp"

namespace tor::survey {

/// One entry of a group.
struct Specimen {
  ByteSpan start;  ///< Its first bytes, or all. What lies past them is not tested.
  std::uint64_t size = 0;
  std::uint64_t used = 0;  ///< Its size without the zeros at its end.
  bool in_pack = false;    ///< Its container pads it.
};

/// The distinct entries that hypotheses are made from.
struct Specimens {
  std::vector<Specimen> all;
  std::size_t magic_size = 0;

  /// A few odd entries must not hide what the rest have in common.
  std::size_t one_miss_in = 10;

  std::size_t misses_allowed() const { return all.size() / one_miss_in; }

  /// How many pass; 0 if more than a few fail.
  template <class Test>
  std::size_t support(const Test& test) const {
    std::size_t misses = 0;
    for (const Specimen& specimen : all) {
      if (!test(specimen) && ++misses > misses_allowed()) return 0;
    }
    return all.size() - misses;
  }

  /// Where words start. After a magic of two bytes, they are two bytes out of step.
  std::size_t word_base() const { return magic_size % 4 == 2 ? 2 : 0; }
};

/// An unsigned number at a fixed place.
struct Word {
  std::size_t offset = 0;
  std::size_t size = 0;
  bool big_endian = false;

  std::size_t end() const { return offset + size; }
  bool overlaps(const Word& other) const { return offset < other.end() && other.offset < end(); }

  /// Its offset counts from `base`. Nothing if the bytes end too soon.
  std::optional<std::uint64_t> in(ByteSpan bytes, std::uint64_t base = 0) const {
    if (base + end() > bytes.size()) return std::nullopt;
    const std::uint8_t* const first = bytes.data() + base + offset;
    std::uint64_t value = 0;
    for (std::size_t at = 0; at < size; ++at)
      value = value << 8 | first[big_endian ? at : size - 1 - at];
    return value;
  }

  /// "u16", "u32be". With `usually_big`, the suffix is "le" where there is one.
  std::string type(bool usually_big = false) const;

  /// "the u16 at 6"
  std::string text() const;
};

/// A number that is fixed, or that a word of the header gives.
struct Term {
  std::uint64_t fixed = 0;
  std::optional<Word> word;

  std::optional<std::uint64_t> in(ByteSpan bytes) const { return word ? word->in(bytes) : fixed; }
  std::string text() const { return word ? word->text() : std::to_string(fixed); }
};

inline bool reach_past(const std::vector<Word>& words, std::uint64_t end) {
  return std::ranges::any_of(words, [&](const Word& word) { return word.end() > end; });
}

/// A word that could be a count, size or offset: in most specimens it is at most their size.
struct HeaderWord {
  Word word;
  std::size_t distinct_values = 0;
};

/// How far into an entry such words are looked for.
inline constexpr std::size_t header_reach = 64;

/// The likeliest first: aligned, wide and little-endian. Of overlapping words that always agree,
/// only the first is given.
std::vector<HeaderWord> header_words(const Specimens& specimens);

inline bool is_printable(std::uint8_t byte) {
  return byte >= ' ' && byte <= '~';
}

/// UTF-8 with no control character but tabs, line ends and a few NULs.
bool reads_as_text(ByteSpan bytes);

}  // namespace tor::survey
