// The encodings that ICU converts.
#include "codec/layout/types/standard_encoding.hpp"

#define U_SHOW_CPLUSPLUS_API 0
#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <utf8.h>

#include <array>
#include <climits>
#include <numeric>

#include "codec/base/text.hpp"
#include "codec/layout/types/text_encodings.hpp"

namespace tor::layout {
namespace {

constexpr std::array usual_encodings{
    "utf8",      "utf16le", "utf16be", "utf32le",      "utf32be",      "ascii",
    "latin1",    "cp437",   "cp850",   "windows_1250", "windows_1251", "windows_1252",
    "shift_jis", "euc_jp",  "euc_kr",  "cp949",        "gbk",          "big5"};

/// ICU counts in 32 bits, and a conversion can make a text four times as long.
constexpr std::size_t longest_converted_text = INT_MAX / 8;

struct CloseConverter {
  void operator()(UConverter* converter) const { ucnv_close(converter); }
};
using Converter = std::unique_ptr<UConverter, CloseConverter>;

/// ICU's own name for an encoding, or null. Only its table of aliases is asked, since ucnv_open()
/// would also take options and the name of a file.
const char* icu_name_of(const std::string& name) {
  const auto look_up = [](const std::string& alias) {
    UErrorCode error = U_ZERO_ERROR;
    return ucnv_getAlias(alias.c_str(), 0, &error);
  };
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-.: ") != name.npos)
    return nullptr;
  // To ICU, cp949 is IBM's code page of that number. Everyone else means Microsoft's.
  const char* windows = name.starts_with("cp") ? look_up("windows-" + name.substr(2)) : nullptr;
  return windows != nullptr ? windows : look_up(name);
}

/// Whether a character's bytes depend on nothing before it, such as a shift or a byte order mark.
bool is_stateless(const UConverter* converter) {
  constexpr std::array types{UCNV_SBCS,
                             UCNV_MBCS,
                             UCNV_LATIN_1,
                             UCNV_US_ASCII,
                             UCNV_UTF8,
                             UCNV_CESU8,
                             UCNV_UTF16_BigEndian,
                             UCNV_UTF16_LittleEndian,
                             UCNV_UTF32_BigEndian,
                             UCNV_UTF32_LittleEndian};
  UErrorCode error = U_ZERO_ERROR;
  // "UTF-16LE,version=1" writes a byte order mark.
  const std::string_view name = ucnv_getName(converter, &error);
  return std::ranges::find(types, ucnv_getType(converter)) != types.end() &&
         name.find(",version") == name.npos;
}

class IcuEncoding final : public StandardEncoding {
 public:
  IcuEncoding(std::string name, Converter converter)
      : name_(std::move(name)),
        model_(std::move(converter)),
        unit_(static_cast<std::size_t>(ucnv_getMinCharSize(model_.get()))) {
    UErrorCode error = U_ZERO_ERROR;
    ucnv_setToUCallBack(model_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
    ucnv_setFromUCallBack(model_.get(), UCNV_FROM_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                          &error);
    // IBM's tables, which ICU has for Shift-JIS and the DOS code pages, exchange three control
    // codes and give CP437 a Greek mu for the micro sign. Microsoft's and Unicode's do neither.
    if (to_utf8(*copy(), "\x1A") == "\x1C") {
      from_icu_ = u"\x1C\x7F\x1A";
      corrected_ = u"\x1A\x1C\x7F";
    }
    if (name_ == "cp437") {
      from_icu_ += u"\u03BC\u00B5";
      corrected_ += u"\u00B5\u03BC";
    }
    std::string ascii(128, '\0');
    std::iota(ascii.begin(), ascii.end(), '\0');
    extends_ascii_ = to_utf8(*copy(), ascii) == ascii;
  }

  std::string_view name() const override { return name_; }

  std::optional<std::string> decode(ByteSpan bytes) const override {
    const std::string_view raw = as_text(bytes);
    if (is_same_in_utf8(raw)) return std::string(raw);
    const Converter converter = copy();
    std::optional<std::string> text = to_utf8(*converter, raw);
    if (text && from_utf8(*converter, *text) != raw) text.reset();
    return text;
  }

  std::string encode(std::string_view utf8) const override {
    if (is_same_in_utf8(utf8)) return std::string(utf8);
    require_utf8_text(utf8);
    const Converter converter = copy();
    // ICU drops some characters, such as a soft hyphen, and replaces others by a similar one.
    const auto exactly = [&](std::string_view text) {
      std::optional<std::string> bytes = from_utf8(*converter, text);
      if (bytes && to_utf8(*converter, *bytes) != text) bytes.reset();
      return bytes;
    };
    if (std::optional<std::string> bytes = exactly(utf8)) return std::move(*bytes);
    for (std::string_view rest = utf8; !rest.empty(); rest.remove_prefix(utf8_length(rest))) {
      if (!exactly(rest.substr(0, utf8_length(rest)))) throw missing_character(name_, rest);
    }
    throw Error{
        fmt::format("this text of {} cannot be put in {}", counted(utf8.size(), "byte"), name_)};
  }

  std::string_view nul() const override { return {"\0\0\0\0", unit_}; }

  std::size_t find(ByteSpan bytes, std::string_view mark) const override {
    // Where a unit is a byte, a zero is never part of another character.
    if (unit_ == 1 && mark.starts_with('\0')) return as_text(bytes).find(mark);
    const bool can_split_pair = mark != nul();
    for (std::size_t at = 0; at < bytes.size();) {
      if (starts_with(bytes.subspan(at), mark)) return at;
      at += can_split_pair ? character_size(bytes.subspan(at)) : unit_;
    }
    return std::string_view::npos;
  }

  std::size_t character_size(ByteSpan bytes) const override {
    if (ucnv_getMaxCharSize(model_.get()) == 1 || (extends_ascii_ && bytes[0] < 0x80)) return 1;
    const std::string_view start = as_text(bytes).substr(0, 8);
    if (ucnv_getType(model_.get()) == UCNV_UTF8 && utf8_length(start) > 0)
      return utf8_length(start);
    const char* end = start.data();
    UErrorCode error = U_ZERO_ERROR;
    ucnv_getNextUChar(copy().get(), &end, start.data() + start.size(), &error);
    const bool is_well_formed = U_SUCCESS(error) || error == U_INVALID_CHAR_FOUND;
    const auto size = is_well_formed ? static_cast<std::size_t>(end - start.data()) : 0;
    return std::min(std::max(size, unit_), bytes.size());
  }

 private:
  /// A converter holds the state of a conversion, so threads cannot share one.
  Converter copy() const {
    UErrorCode error = U_ZERO_ERROR;
    Converter converter(ucnv_clone(model_.get(), &error));
    if (!converter) throw std::bad_alloc();
    return converter;
  }

  bool is_same_in_utf8(std::string_view text) const {
    if (ucnv_getType(model_.get()) == UCNV_UTF8) return is_utf8(text);
    return extends_ascii_ &&
           std::ranges::all_of(as_bytes(text), [](std::uint8_t byte) { return byte < 0x80; });
  }

  static void replace(std::u16string& units, std::u16string_view from, std::u16string_view to) {
    for (char16_t& unit : units) {
      if (const std::size_t at = from.find(unit); at != from.npos) unit = to[at];
    }
  }

  std::optional<std::string> to_utf8(UConverter& converter, std::string_view bytes) const {
    if (bytes.size() > longest_converted_text) return std::nullopt;
    std::u16string units(bytes.size() * 2, u'\0');
    UErrorCode error = U_ZERO_ERROR;
    const int made = ucnv_toUChars(&converter, units.data(), static_cast<int>(units.size()),
                                   bytes.data(), static_cast<int>(bytes.size()), &error);
    if (U_FAILURE(error)) return std::nullopt;
    units.resize(made);
    replace(units, from_icu_, corrected_);
    std::string text;
    try {
      utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    } catch (const utf8::invalid_utf16&) {
      return std::nullopt;  // CESU-8 lets half of a surrogate pair through.
    }
    return text;
  }

  std::optional<std::string> from_utf8(UConverter& converter, std::string_view text) const {
    if (text.size() > longest_converted_text) return std::nullopt;
    std::u16string units;
    utf8::utf8to16(text.begin(), text.end(), std::back_inserter(units));
    replace(units, corrected_, from_icu_);
    std::string bytes(units.size() * static_cast<std::size_t>(ucnv_getMaxCharSize(&converter)), 0);
    UErrorCode error = U_ZERO_ERROR;
    const int made = ucnv_fromUChars(&converter, bytes.data(), static_cast<int>(bytes.size()),
                                     units.data(), static_cast<int>(units.size()), &error);
    if (U_FAILURE(error)) return std::nullopt;
    bytes.resize(made);
    return bytes;
  }

  std::string name_;
  Converter model_;   ///< Only ever copied.
  std::size_t unit_;  ///< The length of the shortest character.
  bool extends_ascii_ = false;
  /// Characters that ICU gives, and at the same positions those that are meant.
  std::u16string from_icu_;
  std::u16string corrected_;
};

}  // namespace

void require_utf8_text(std::string_view text) {
  if (!is_utf8(text)) throw TextEncoding::Error{"the text is not UTF-8"};
}

TextEncoding::Error missing_character(std::string_view encoding, std::string_view text) {
  return {fmt::format("{} has no \"{}\" (U+{:04X})", encoding, text.substr(0, utf8_length(text)),
                      static_cast<std::uint32_t>(utf8::peek_next(text.begin(), text.end())))};
}

std::shared_ptr<const StandardEncoding> find_standard_encoding(std::string_view name) {
  std::string shown = lower(name);
  const char* const icu_name = icu_name_of(shown);
  if (icu_name == nullptr) return nullptr;
  UErrorCode error = U_ZERO_ERROR;
  Converter converter(ucnv_open(icu_name, &error));
  if (error == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (!converter || !is_stateless(converter.get())) return nullptr;
  for (const char* usual : usual_encodings) {
    const char* const its_name = icu_name_of(usual);
    if (its_name != nullptr && std::string_view(its_name) == icu_name) shown = usual;
  }
  return std::make_shared<IcuEncoding>(std::move(shown), std::move(converter));
}

std::shared_ptr<const TextEncoding> find_text_encoding(std::string_view name) {
  return find_standard_encoding(name);
}

std::vector<std::string> text_encoding_names() {
  return {usual_encodings.begin(), usual_encodings.end()};
}

}  // namespace tor::layout
