#include <fmt/format.h>

#include <atomic>
#include <thread>

#include "codec/base/text.hpp"
#include "codec/layout/types/text_encodings.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using layout::find_text_encoding;

std::string decoded_in(std::string_view encoding, std::string_view bytes) {
  return find_text_encoding(encoding)->decode(as_bytes(blob_of(bytes))).value_or("(none)");
}

std::string encoded_in(std::string_view encoding, std::string_view text) {
  try {
    return find_text_encoding(encoding)->encode(text);
  } catch (const TextEncoding::Error& error) {
    return error.message;
  }
}

using StandardEncodingTables = ProgramTest;

TEST_F(StandardEncodingTables, AgreeWithPythonOnEveryCharacter) {
  // Left out are the private use area, codes that Python writes back differently, and those where
  // vendors differ: CP932's 80, its rows ED and EE, which repeat FA to FC, and two late additions
  // to EUC-KR.
  write("table.py", R"(
import sys
name = sys.argv[1]
for code in [bytes([a]) for a in range(256)] + [bytes([a, b]) for a in range(128, 256) for b in range(64, 256)]:
    text = code.decode(name, "replace")
    if len(text) != 1 or "\ue000" <= text <= "\uf8ff" or text.encode(name, "replace") != code: continue
    if name == "cp932" and code[0] in b"\x80\xed\xee" or name == "euc_kr" and text in "\u20ac\xae": continue
    print(code.hex(), text.encode().hex())
)");
  const std::map<std::string, std::size_t> least{
      {"ascii", 128},   {"latin1", 256},  {"cp1250", 251}, {"cp1251", 255},
      {"cp1252", 251},  {"cp437", 256},   {"cp850", 256},  {"cp932", 7000},
      {"euc_kr", 8000}, {"cp949", 17000}, {"gbk", 21000}};
  for (const auto& [name, count] : least) {
    const Ran ran = sh("python3 table.py " + name);
    const std::vector<std::string_view> lines = split(ran.out, '\n');
    ASSERT_GE(lines.size(), count) << name << ran.err;
    const auto encoding = find_text_encoding(name);
    for (const std::string_view line : lines) {
      const Blob bytes = blob_of(line.substr(0, line.find(' ')));
      const std::string text = blob_of(line.substr(line.find(' ')));
      ASSERT_EQ(encoding->decode(as_bytes(bytes)), text) << name << ' ' << line;
      ASSERT_EQ(encoding->encode(text), bytes) << name << ' ' << line;
    }
  }
}

TEST(StandardEncoding, GoesByItsUsualNames) {
  const std::map<std::string, std::string> names{
      {"Shift-JIS", "shift_jis"}, {"CP932", "shift_jis"},   {"sjis", "shift_jis"},
      {"UTF-8", "utf8"},          {"utf_16_LE", "utf16le"}, {"ISO-8859-1", "latin1"},
      {"Latin-1", "latin1"},      {"US-ASCII", "ascii"},    {"windows1252", "windows_1252"},
      {"cp1251", "windows_1251"}, {"IBM437", "cp437"},      {"EUC-KR", "euc_kr"},
      {"cp936", "gbk"},           {"KOI8-R", "koi8-r"}};
  for (const auto& [given, name] : names) {
    ASSERT_NE(find_text_encoding(given), nullptr) << given;
    EXPECT_EQ(find_text_encoding(given)->name(), name);
  }
  for (const std::string& name : layout::text_encoding_names()) {
    ASSERT_NE(find_text_encoding(name), nullptr) << name;
    EXPECT_EQ(find_text_encoding(name)->name(), name);
  }
  for (const char* name : {"", "Glyphs", "utf16", "utf7", "iso-2022-jp", "UnicodeLittle",
                           "../latin1", "latin1,swaplfnl"}) {
    EXPECT_EQ(find_text_encoding(name), nullptr) << name;
  }
}

TEST(StandardEncoding, ConvertsUnicode) {
  // U+1D11E is the surrogate pair D834 DD1E. A byte order mark is a character like any other.
  EXPECT_EQ(decoded_in("utf16le", "FFFE 4100 34D8 1EDD"), "\uFEFFA\U0001D11E");
  EXPECT_EQ(encoded_in("utf16be", "A\U0001D11E"), blob_of("0041 D834 DD1E"));
  EXPECT_EQ(encoded_in("utf32le", "A\U0001D11E"), blob_of("41000000 1ED10100"));
  EXPECT_EQ(decoded_in("utf8", "E2 82 AC"), "€");
  for (const std::string& name : layout::text_encoding_names()) {
    EXPECT_EQ(decoded_in(name, ""), "") << name;
    EXPECT_EQ(encoded_in(name, ""), "") << name;
  }
}

TEST(StandardEncoding, GivesNoTextThatWouldChangeItsBytes) {
  EXPECT_EQ(decoded_in("shift_jis", "81 E0"), "≒");
  EXPECT_EQ(decoded_in("shift_jis", "87 90"), "(none)");  // NEC's copy of the same sign.
  EXPECT_EQ(decoded_in("shift_jis", "41 82"), "(none)");
  EXPECT_EQ(decoded_in("ascii", "80"), "(none)");
  EXPECT_EQ(decoded_in("utf8", "C0 80"), "(none)");
  EXPECT_EQ(decoded_in("utf8", "ED A0 80"), "(none)");
  EXPECT_EQ(decoded_in("cesu8", "ED A0 80"), "(none)");
  EXPECT_EQ(decoded_in("utf16le", "41 00 42"), "(none)");
  EXPECT_EQ(decoded_in("utf16le", "34 D8 41 00"), "(none)");
}

TEST(StandardEncoding, NamesTheCharacterThatItLacks) {
  EXPECT_EQ(encoded_in("latin1", "é 5 €"), "latin1 has no \"€\" (U+20AC)");
  EXPECT_THAT(encoded_in("ascii", "a\u200Bb"), HasSubstr("U+200B"));
  EXPECT_THAT(encoded_in("shift_jis", "a\u00ADb"), HasSubstr("U+00AD"));
  EXPECT_THAT(encoded_in("shift_jis", "¥"), HasSubstr("U+00A5"));
  EXPECT_THAT(encoded_in("cp1252", "Ａ"), HasSubstr("U+FF21"));
  EXPECT_THAT(encoded_in("gbk", "\U0001D11E"), HasSubstr("U+1D11E"));
  EXPECT_EQ(encoded_in("utf8", "\xFF"), "the text is not UTF-8");
}

TEST(StandardEncoding, FindsAMarkOnlyBetweenCharacters) {
  const auto found = [](std::string_view name, std::string_view bytes, std::string_view mark) {
    return find_text_encoding(name)->find(as_bytes(blob_of(bytes)), blob_of(mark));
  };
  EXPECT_EQ(find_text_encoding("utf16be")->nul(), blob_of("00 00"));
  EXPECT_EQ(find_text_encoding("gbk")->nul(), blob_of("00"));
  EXPECT_EQ(found("utf16le", "4100 0001 0000", "0000"), 4U);
  EXPECT_EQ(found("utf16le", "4100 00", "0000"), std::string::npos);
  EXPECT_EQ(found("utf16be", "010A 000A", "000A"), 2U);
  // The second byte of ソ is a backslash, and so is that of the unassigned 85 5C.
  EXPECT_EQ(found("shift_jis", "835C 855C B1 5C", "5C"), 5U);
  EXPECT_EQ(found("shift_jis", "83 0A", "0A"), 1U);
  EXPECT_EQ(found("shift_jis", "83 00", "00"), 1U);
  EXPECT_EQ(found("gbk", "817C 81", "7C"), std::string::npos);
  EXPECT_EQ(found("utf8", "C3BF FF", "FF"), 2U);
}

TEST(StandardEncoding, CanBeSharedByThreads) {
  const auto encoding = find_text_encoding("shift_jis");
  const Blob whole = blob_of("93FA 967B 8CEA");
  std::atomic<int> wrong = 0;
  const auto work = [&] {
    for (int turn = 0; turn < 5000; ++turn) {
      if (encoding->decode(as_bytes(whole).first(5))) ++wrong;
      if (encoding->decode(as_bytes(whole)) != "日本語") ++wrong;
    }
  };
  std::thread other(work);
  work();
  other.join();
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace tor::test
