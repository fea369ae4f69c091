#include "harness/jobs/survey/trait.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "codec/base/text.hpp"

namespace tor::survey {
namespace {

/// How many printable bytes start these, and how far NULs then follow.
std::pair<std::size_t, std::size_t> text_and_fill(ByteSpan bytes) {
  const auto text_end = std::ranges::find_if_not(bytes, is_printable);
  const auto fill_end =
      std::find_if(text_end, bytes.end(), [](std::uint8_t byte) { return byte != 0; });
  return {text_end - bytes.begin(), fill_end - bytes.begin()};
}

bool trait_fits(const Trait& trait, ByteSpan view) {
  if (view.size() < trait.place.end()) return false;
  const ByteSpan bytes = view.subspan(trait.place.offset, trait.place.size);
  if (trait.kind == Trait::Kind::constant) return as_text(bytes) == trait.constant;
  if (trait.kind == Trait::Kind::text) return text_and_fill(bytes).second == bytes.size();
  return all_zero(trait.place.big_endian ? bytes.first(trait.zero_bytes)
                                         : bytes.last(trait.zero_bytes));
}

/// Each record that was read.
template <class Test>
bool every_record(const Extent& records, const Specimen& specimen, const Test& test) {
  if (!records.holds(specimen)) return false;
  const std::uint64_t size = records.stride.fixed;
  const std::uint64_t end = std::min<std::uint64_t>(
      specimen.start.size(), records.header.fixed + *records.count.in(specimen.start) * size);
  for (std::uint64_t at = records.header.fixed; at + size <= end; at += size) {
    if (!test(specimen.start.subspan(at, size))) return false;
  }
  return true;
}

/// Finds the traits of some headers, or of some records.
class TraitSearch {
 public:
  TraitSearch(std::vector<ByteSpan> views, std::size_t misses_allowed, std::vector<bool> free,
              std::size_t word_base, bool big_endian)
      : views_(std::move(views)),
        least_(views_.size() - misses_allowed),
        free_(std::move(free)),
        word_base_(word_base),
        big_endian_(big_endian) {
    for (std::size_t at = 0; at < free_.size(); ++at) {
      std::array<std::size_t, 256> counts{};
      std::size_t present = 0;
      for (const ByteSpan view : views_) {
        if (at >= view.size()) continue;
        ++counts.at(view[at]);
        ++present;
      }
      const auto commonest = std::ranges::max_element(counts) - counts.begin();
      shared_.push_back(counts.at(commonest) >= least_ ? std::optional(static_cast<char>(commonest))
                                                       : std::nullopt);
      if (present < least_) free_[at] = false;
    }
  }

  std::vector<Trait> run() {
    std::vector<Trait> traits;
    for (std::size_t at = 0; at < free_.size(); ++at) {
      if (std::optional<Trait> text = text_at(at)) take(*text, traits);
    }
    for (std::size_t at = 0; at < free_.size(); ++at) {
      for (const std::size_t size : {4, 2, 1}) {
        if (free_from(at) < size || (at + 4 - word_base_) % size != 0) continue;
        if (std::optional<Trait> word = word_at(at, size)) take(*word, traits);
      }
    }
    std::ranges::sort(traits, {}, [](const Trait& trait) { return trait.place.offset; });
    return traits;
  }

 private:
  std::size_t free_from(std::size_t at) const {
    const auto first = free_.begin() + static_cast<std::ptrdiff_t>(at);
    return std::find(first, free_.end(), false) - first;
  }

  std::size_t support_of(const Trait& trait) const {
    return std::ranges::count_if(views_, [&](ByteSpan view) { return trait_fits(trait, view); });
  }

  /// Runs of zeros, and of letters, become one constant.
  void take(const Trait& trait, std::vector<Trait>& traits) {
    std::fill_n(free_.begin() + static_cast<std::ptrdiff_t>(trait.place.offset), trait.place.size,
                false);
    if (!traits.empty() && traits.back().kind == Trait::Kind::constant &&
        trait.kind == Trait::Kind::constant && traits.back().place.end() == trait.place.offset) {
      Trait joined = traits.back();
      joined.constant += trait.constant;
      joined.place.size += trait.place.size;
      const ByteSpan bytes = as_bytes(joined.constant);
      if ((all_zero(bytes) || std::ranges::all_of(bytes, is_printable)) &&
          support_of(joined) == std::max(support_of(trait), support_of(traits.back()))) {
        traits.back() = joined;
        return;
      }
    }
    traits.push_back(trait);
  }

  /// Printable bytes that vary, and the NULs that fill their field.
  std::optional<Trait> text_at(std::size_t at) const {
    constexpr std::size_t shortest = 4;
    // A random byte is printable one time in three.
    constexpr std::size_t least_varied_letters = 32;
    const std::size_t room = free_from(at);
    if (room < shortest) return std::nullopt;
    std::vector<std::size_t> reaches;
    std::set<std::string_view> texts;
    for (const ByteSpan view : views_) {
      if (view.size() <= at) continue;
      const auto [length, reach] =
          text_and_fill(view.subspan(at, std::min(room, view.size() - at)));
      if (length == 0) continue;
      reaches.push_back(reach);
      texts.insert(as_text(view.subspan(at, length)));
    }
    if (reaches.size() < least_) return std::nullopt;
    std::ranges::sort(reaches, std::greater());
    std::size_t size = reaches[least_ - 1];
    std::set<std::string_view> cut_texts;
    for (const std::string_view text : texts) cut_texts.insert(text.substr(0, size));
    std::size_t longest = 0;
    std::size_t letters = 0;
    std::size_t varied_letters = 0;
    for (const std::string_view text : cut_texts) {
      longest = std::max(longest, text.size());
      letters += text.size();
      for (std::size_t index = 0; index < text.size(); ++index)
        varied_letters += shared_[at + index] ? 0 : 1;
    }
    if (size < shortest || varied_letters < least_varied_letters || letters < 3 * cut_texts.size())
      return std::nullopt;
    // Zeros past a word's end are likelier to be of the next field.
    if (const std::size_t spare = (at + size + 4 - word_base_) % 4; size - spare >= longest)
      size -= spare;
    Trait trait;
    trait.kind = Trait::Kind::text;
    trait.place = {at, size};
    return trait;
  }

  /// A constant, or a number whose high bytes are 0. Taking those zeros for a constant would make
  /// a page refuse the first larger value.
  std::optional<Trait> word_at(std::size_t at, std::size_t size) const {
    constexpr std::size_t least_bits = 24;
    Trait trait;
    trait.place = {at, size, big_endian_};
    for (std::size_t index = 0; index < size && shared_[at + index]; ++index)
      trait.constant += *shared_[at + index];
    std::size_t known_bytes = size;
    const auto is_zero = [&](std::size_t rank) {
      return shared_[at + (big_endian_ ? size - 1 - rank : rank)] == '\0';
    };
    // A zero in the middle makes it two numbers.
    if (size == 4 && is_zero(1) && !is_zero(2)) return std::nullopt;
    if (trait.constant.size() < size) {
      trait.kind = Trait::Kind::number;
      while (is_zero(size - 1 - trait.zero_bytes)) ++trait.zero_bytes;
      known_bytes = trait.zero_bytes;
    }
    // A lone byte that most have is likelier to be part of a field that varies.
    if (8 * known_bytes * (least_ - 1) < least_bits ||
        support_of(trait) < (size == 1 ? views_.size() : least_))
      return std::nullopt;
    return trait;
  }

  std::vector<ByteSpan> views_;
  std::size_t least_;  ///< The views that a trait must fit.
  std::vector<bool> free_;
  std::size_t word_base_;
  bool big_endian_;
  std::vector<std::optional<char>> shared_;  ///< The byte that enough views have at each offset.
};

}  // namespace

std::string constant_text(std::string_view bytes) {
  if (std::ranges::all_of(
          as_bytes(bytes),
          [](std::uint8_t byte) { return std::isalnum(byte) != 0 || byte == ' '; }) &&
      bytes.find("  ") == bytes.npos)
    return fmt::format("\"{}\"", bytes);
  std::vector<std::string> pairs;
  for (const std::uint8_t byte : as_bytes(bytes)) pairs.push_back(fmt::format("{:02X}", byte));
  return join(pairs, " ");
}

bool Trait::is_numeric() const {
  if (kind != Kind::constant) return kind == Kind::number;
  const bool is_word = place.size == 2 || place.size == 4;
  return place.size == 1 || (is_word && constant.find_first_not_of('\xFF') != constant.npos &&
                             !constant_text(constant).starts_with('"'));
}

std::string Trait::value() const {
  constexpr std::uint64_t largest_decimal = 999'999;
  if (all_zero(as_bytes(constant))) return "0";
  if (!is_numeric()) return constant_text(constant);
  const std::uint64_t number = *Word{0, place.size, place.big_endian}.in(as_bytes(constant));
  return number <= largest_decimal ? std::to_string(number) : fmt::format("0x{:X}", number);
}

bool Trait::holds(const Specimen& specimen) const {
  if (!in_records) return trait_fits(*this, specimen.start);
  return every_record(*in_records, specimen,
                      [&](ByteSpan record) { return trait_fits(*this, record); });
}

Json Trait::describe() const {
  const std::string where = in_records ? " of each record" : "";
  std::string text = is_numeric()
                         ? place.text() + where + " is"
                         : fmt::format("the {} bytes at {}{} are", place.size, place.offset, where);
  Json json = Json::Object{{"kind", kind == Kind::constant ? "constant"
                                    : kind == Kind::number ? "number"
                                                           : "text"}};
  if (kind == Kind::constant) text += ' ' + value();
  if (kind == Kind::number)
    text += fmt::format(" a number under {}", std::uint64_t{1} << 8 * (place.size - zero_bytes));
  if (kind == Kind::text) text += " text";
  json.set("text", text)
      .set("offset", place.offset)
      .set("size", place.size)
      .set("in_record", in_records.has_value());
  if (is_numeric()) json.set("type", place.type());
  if (kind == Kind::constant) json.set("bytes", to_hex(as_bytes(constant)));
  return json;
}

std::vector<Trait> propose_header_traits(const Specimens& specimens, std::size_t end,
                                         const std::vector<Word>& explained, bool big_endian) {
  std::vector<bool> free(end);
  for (std::size_t at = specimens.magic_size; at < end; ++at)
    free[at] =
        std::ranges::none_of(explained, [&](const Word& word) { return word.overlaps({at, 1}); });
  std::vector<ByteSpan> headers;
  headers.reserve(specimens.all.size());
  for (const Specimen& one : specimens.all) headers.push_back(one.start);
  return TraitSearch(std::move(headers), specimens.misses_allowed(), std::move(free),
                     specimens.word_base(), big_endian)
      .run();
}

std::vector<Trait> propose_record_traits(const Specimens& specimens, const Extent& records) {
  constexpr std::size_t most_of_an_entry = 256;
  constexpr std::size_t least_records = 8;
  constexpr std::uint64_t record_reach = 256;
  std::set<std::string_view> distinct;
  for (const Specimen& one : specimens.all) {
    const std::size_t enough = distinct.size() + most_of_an_entry;
    every_record(records, one, [&](ByteSpan record) {
      distinct.insert(as_text(record));
      return distinct.size() < enough;
    });
  }
  if (distinct.size() < least_records) return {};
  std::vector<ByteSpan> views;
  views.reserve(distinct.size());
  for (const std::string_view record : distinct) views.push_back(as_bytes(record));
  std::vector<Trait> traits =
      TraitSearch(std::move(views), 0,
                  std::vector(std::min(records.stride.fixed, record_reach), true), 0,
                  records.count.big_endian)
          .run();
  for (Trait& trait : traits) trait.in_records = records;
  std::erase_if(traits, [&](const Trait& trait) {
    return specimens.support([&](const Specimen& one) { return trait.holds(one); }) == 0;
  });
  return traits;
}

bool TextTail::holds(const Specimen& specimen) const {
  const std::uint64_t end = std::min<std::uint64_t>(specimen.used, specimen.start.size());
  if (end <= offset) return specimen.size >= offset;
  return specimen.start[offset] != 0 && reads_as_text(specimen.start.subspan(offset, end - offset));
}

Json TextTail::describe() const {
  return Json::Object{{"kind", "text"},
                      {"text", fmt::format("all from {} on is text", offset)},
                      {"offset", offset}};
}

std::optional<TextTail> propose_text_tail(const Specimens& specimens, std::size_t earliest) {
  constexpr std::uint64_t least_letters = 16;
  TextTail tail;
  for (tail.offset = earliest; tail.offset <= header_reach; ++tail.offset) {
    const auto is_long = [&](const Specimen& one) {
      return one.used >= tail.offset + least_letters;
    };
    if (2 * std::ranges::count_if(specimens.all, is_long) <= std::ssize(specimens.all)) break;
    if (specimens.support([&](const Specimen& one) { return tail.holds(one); }) > 0) return tail;
  }
  return std::nullopt;
}

}  // namespace tor::survey
