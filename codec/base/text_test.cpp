#include "codec/base/text.hpp"

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

std::string normalised(const std::string& saved) {
  return std::string(as_text(normalise_text(Bytes(as_bytes(saved)))));
}

TEST(Text, UndoesWhatEditorsSave) {
  using std::string_literals::operator""s;
  EXPECT_EQ(normalised("\xEF\xBB\xBF"
                       "a\r\nb\rc\r\r\nd"),
            "a\nb\nc\nd");
  EXPECT_EQ(normalised("\xFF\xFE"
                       "a\0\xE9\0\r\0\n\0\x3D\xD8\x00\xDE"s),
            "aé\n😀");
  EXPECT_EQ(normalised("\xFE\xFF\0a\x20\x14"s), "a—");
  EXPECT_FALSE(
      is_utf8(normalised("\xFF\xFE"
                         "a\0b"s)));
  EXPECT_EQ(normalised("\xFF\xFE\x3D\xD8"
                       "a\0\x00\xDC"s),
            "\xFF"
            "a\xFF");
}

TEST(Text, KnowsMalformedUtf8) {
  EXPECT_TRUE(is_utf8("aé—😀"));
  for (const char* bad : {"\x80", "\xC0\x80", "\xE2\x80", "\xE2\x28\xA1", "\xED\xA0\x80",
                          "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_FALSE(is_utf8(bad)) << show_bytes(as_bytes(bad));
  }
}

TEST(Text, MatchesWholeNamesAtTheEndOfAPath) {
  EXPECT_TRUE(path_ends_with("Game/DATA/Event/event_data.DAT", "event/event_data.dat"));
  EXPECT_TRUE(path_ends_with("a/chapter_2a.dat", "chapter_*.dat"));
  EXPECT_FALSE(path_ends_with("prevent/event_data.dat", "event/event_data.dat"));
  EXPECT_FALSE(path_ends_with("event_data.dat", "event/event_data.dat"));
  EXPECT_FALSE(path_ends_with("chapter_1.dat.bak", "chapter_*.dat"));
}

TEST(Text, SuggestsOnlyANearName) {
  EXPECT_EQ(suggestion("locl_flag", {"global_flag", "local_flag"}),
            "; did you mean \"local_flag\"?");
  EXPECT_EQ(suggestion("zzz", {"global_flag", "local_flag"}), "");
  const std::vector<std::string> flags{"--junit", "--quiet", "--out", "--max-depth", "--format"};
  for (const char* other :
       {"--strict", "--force", "--unit-test", "--put-back", "--pth", "-o", "--"})
    EXPECT_EQ(suggestion(other, flags), "") << other;
  for (const auto& [typed, meant] : {std::pair{"--qiuet", "--quiet"},
                                     {"--output", "--out"},
                                     {"--form", "--format"},
                                     {"--depth", "--max-depth"},
                                     {"-JUNIT", "--junit"}}) {
    EXPECT_EQ(suggestion(typed, flags), std::string("; did you mean \"") + meant + "\"?");
  }
  EXPECT_EQ(suggestion("x", {"y"}), "");
}

TEST(Text, ReadsHexAndNumbersStrictly) {
  EXPECT_EQ(from_hex("00 fF1a"), (Bytes{0, 0xFF, 0x1A}));
  for (const char* bad : {"0", "0g", "-1", "0 0"}) EXPECT_FALSE(from_hex(bad)) << bad;
  EXPECT_EQ(parse_number("0x1F"), 31U);
  for (const char* bad : {"", "-1", "1.0", "0x", "18446744073709551616"})
    EXPECT_FALSE(parse_number(bad)) << bad;
}

TEST(Text, KeepsTextAsTextInMarkdown) {
  EXPECT_EQ(markdown_text("a_b _c_ *d* [e](f) <g> x|y #7 #"),
            R"(a_b \_c\_ \*d\* \[e\](f) \<g\> x\|y #7 \#)");
}

}  // namespace
}  // namespace tor::test
