// `decimal[10]`, `octal[8]`, `hex[8]`: digits, with spaces or NULs on either side. A field with no
// digits is 0.
#include <algorithm>
#include <array>
#include <charconv>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class TextNumbers final : public WholeNumbers {
 public:
  TextNumbers(std::string_view word, int base) : word_(word), base_(base) {}

  std::vector<std::string> words() const override { return {std::string(word_)}; }

  std::optional<NumberType> type_of(std::string_view word) const override {
    if (word != word_) return std::nullopt;
    return NumberType{.bits = base_ == 16 ? std::uint8_t{64} : std::uint8_t{63},
                      .form = NumberForm::text,
                      .family = this};
  }

  ParsedNumber parse(const NumberType& type, ByteSpan bytes) const override {
    if (bytes.size() < type.size) return {.length = type.size};
    const std::string_view digits = parts_of(as_text(bytes.first(type.size))).digits;
    if (digits.empty()) return {0, type.size};
    std::uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const auto result = std::from_chars(end - digits.size(), end, value, base_);
    if (result.ec != std::errc() || result.ptr != end || !type.holds(value))
      return {.length = type.size};
    return {value, type.size};
  }

  std::optional<std::string> spell(const NumberType& type, Int value,
                                   ByteSpan like) const override {
    const std::optional<Int> found =
        like.size() == type.size ? parse(type, like).value : std::nullopt;
    if (found == value) return std::string(as_text(like));
    const Parts old = parts_of(found ? as_text(like) : "");
    std::string text = digits_of(value, old.digits.find_first_of("ABCDEF") != old.digits.npos);
    if (text.size() > type.size) return std::nullopt;
    const std::size_t room = type.size - text.size();
    const bool has_zeros = old.digits.size() > 1 && old.digits.front() == '0';
    const bool is_left =
        old.before.empty() && !has_zeros && (old.after.size() > 1 || old.after == " ");
    text += old.after.substr(0, room);
    if (is_left) return text.append(type.size - text.size(), old.after.back());
    const char filling = has_zeros || old.before.empty() ? '0' : old.before.back();
    const std::string_view lead = has_zeros ? old.before.substr(0, type.size - text.size()) : "";
    return std::string(lead).append(type.size - text.size() - lead.size(), filling) + text;
  }

 private:
  struct Parts {
    std::string_view before;
    std::string_view digits;
    std::string_view after;
  };

  static Parts parts_of(std::string_view text) {
    constexpr std::string_view filling(" \0", 2);
    const std::size_t first = text.find_first_not_of(filling);
    if (first == text.npos) return {.after = text};
    const std::size_t end = text.find_last_not_of(filling) + 1;
    return {text.substr(0, first), text.substr(first, end - first), text.substr(end)};
  }

  std::string digits_of(Int value, bool in_capitals) const {
    std::array<char, 24> room{};
    const auto number = static_cast<std::uint64_t>(value);
    std::string digits(room.data(), std::to_chars(room.data(), &room.back(), number, base_).ptr);
    for (char& digit : digits) {
      if (in_capitals && digit >= 'a') digit = static_cast<char>(digit - 'a' + 'A');
    }
    return digits;
  }

  std::string_view word_;
  int base_;
};

}  // namespace

void add_text_numbers(Catalog& catalog) {
  static const TextNumbers decimal("decimal", 10);
  static const TextNumbers octal("octal", 8);
  static const TextNumbers hex("hex", 16);
  catalog.numbers.insert(catalog.numbers.end(), {&decimal, &octal, &hex});
}

}  // namespace tor::layout
