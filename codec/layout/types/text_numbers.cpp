// `decimal[10]`, `octal[8]`, `hex[8]`: digits, with spaces or NULs on either side. A field with no
// digits is 0. Only a decimal can be negative.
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
    return NumberType{.bits = base_ == 8 ? std::uint8_t{63} : std::uint8_t{64},
                      .is_signed = base_ == 10,
                      .form = NumberForm::text,
                      .family = this};
  }

  ParsedNumber parse(const NumberType& type, ByteSpan bytes) const override {
    if (bytes.size() < type.size) return {.length = type.size};
    const Parts parts = parts_of(as_text(bytes.first(type.size)));
    if (parts.digits.empty() && !parts.is_negative) return {0, type.size};
    std::uint64_t digits = 0;
    const char* const end = parts.digits.data() + parts.digits.size();
    const auto result = std::from_chars(end - parts.digits.size(), end, digits, base_);
    const Int value = parts.is_negative ? -Int{digits} : Int{digits};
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
    const std::string sign = value < 0 ? "-" : "";
    const std::string digits = digits_of(value < 0 ? -value : value,
                                         old.digits.find_first_of("ABCDEF") != old.digits.npos);
    if (sign.size() + digits.size() > type.size) return std::nullopt;
    std::size_t room = type.size - sign.size() - digits.size();
    const std::string after(old.after.substr(0, room));
    room -= after.size();
    const bool has_zeros = old.digits.size() > 1 && old.digits.front() == '0';
    if (!has_zeros && !old.before.empty())
      return std::string(room, old.before.back()) + sign + digits + after;
    if (!has_zeros && (old.after.size() > 1 || old.after == " "))
      return sign + digits + after + std::string(room, old.after.back());
    const std::string before(old.before.substr(0, room));
    return before + sign + std::string(room - before.size(), '0') + digits + after;
  }

 private:
  struct Parts {
    std::string_view before;
    std::string_view digits;
    std::string_view after;
    bool is_negative = false;
  };

  static Parts parts_of(std::string_view text) {
    constexpr std::string_view filling(" \0", 2);
    const std::size_t first = text.find_first_not_of(filling);
    if (first == text.npos) return {.after = text};
    const std::size_t end = text.find_last_not_of(filling) + 1;
    const std::size_t sign = text[first] == '-' ? 1 : 0;
    return {text.substr(0, first), text.substr(first + sign, end - first - sign), text.substr(end),
            sign == 1};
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
