#include "harness/jobs/survey/specimen.hpp"

#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"

namespace tor::survey {

std::string Word::type(bool usually_big) const {
  const bool is_usual = size == 1 || big_endian == usually_big;
  return fmt::format("u{}{}", 8 * size, is_usual ? "" : big_endian ? "be" : "le");
}

std::string Word::text() const {
  return fmt::format("the {} at {}", type(), offset);
}

std::vector<HeaderWord> header_words(const Specimens& specimens) {
  std::vector<Word> words;
  for (const std::size_t size : {4, 2, 1}) {
    for (std::size_t offset = specimens.magic_size; offset + size <= header_reach; ++offset) {
      words.push_back({offset, size, false});
      if (size > 1) words.push_back({offset, size, true});
    }
  }
  // One byte is always aligned, but any wider word at an even offset is likelier.
  std::ranges::stable_sort(words, {}, [&](const Word& word) {
    if (word.size == 1) return 2;
    return (word.offset - specimens.word_base()) % word.size == 0 ? 0
           : word.offset % 2 == 0                                 ? 1
                                                                  : 3;
  });

  std::vector<HeaderWord> found;
  for (const Word& word : words) {
    std::set<std::uint64_t> values;
    const auto fits = [&](const Specimen& one) {
      const std::optional<std::uint64_t> value = word.in(one.start);
      if (value) values.insert(*value);
      return value && *value <= one.size;
    };
    const auto repeats = [&](const HeaderWord& earlier) {
      return earlier.word.overlaps(word) &&
             std::ranges::all_of(specimens.all, [&](const Specimen& one) {
               return earlier.word.in(one.start) == word.in(one.start);
             });
    };
    if (specimens.support(fits) > 0 && *values.rbegin() > 0 && std::ranges::none_of(found, repeats))
      found.push_back({word, values.size()});
  }
  return found;
}

bool reads_as_text(ByteSpan bytes) {
  constexpr std::size_t longest_character = 4;
  std::size_t nuls = 0;
  for (const std::uint8_t byte : bytes) {
    if (byte == 0) {
      ++nuls;
    } else if (byte == 0x7F || (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r')) {
      return false;
    }
  }
  // The bytes may stop in the middle of a character.
  const std::size_t size = bytes.size();
  while (!bytes.empty() && bytes.back() >= 0x80 && size - bytes.size() < longest_character) {
    const bool starts_character = bytes.back() >= 0xC0;
    bytes = bytes.first(bytes.size() - 1);
    if (starts_character) break;
  }
  return 3 * nuls <= size && is_utf8(as_text(bytes));
}

}  // namespace tor::survey
