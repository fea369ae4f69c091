#include <random>

#include "codec/base/text.hpp"
#include "codec/layout/types/text_encodings.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

/// An alphabet whose rows start on line 10.
class Glyphs {
 public:
  explicit Glyphs(const std::vector<std::vector<std::string>>& rows,
                  const std::string& otherwise = "") {
    PageTable table{
        .file = "t.md", .line = 8, .heading = "Glyphs", .columns = {"Bytes", "Text", "Arguments"}};
    for (const auto& cells : rows) table.rows.push_back({10 + table.rows.size(), cells});
    if (!otherwise.empty()) table.settings[std::string(setting::otherwise)] = {otherwise, 6};
    alphabet = layout::make_alphabet(table);
  }

  /// Fails the test unless the text gives the bytes back.
  std::string read(std::string_view bytes) const {
    std::string text = alphabet->decode(as_bytes(blob_of(bytes))).value();
    EXPECT_EQ(write(text), blob_of(bytes)) << text;
    return text;
  }

  /// The bytes, or else the error.
  std::string write(std::string_view text) const {
    try {
      return alphabet->encode(text);
    } catch (const TextEncoding::Error& error) {
      return error.message;
    }
  }

  std::size_t find(std::string_view bytes, std::string_view mark) const {
    return alphabet->find(as_bytes(blob_of(bytes)), blob_of(mark));
  }

  std::shared_ptr<const TextEncoding> alphabet;
};

Glyphs story_glyphs(const std::string& otherwise = "") {
  return Glyphs({{"01", "t"},
                 {"02", "h"},
                 {"03", "th"},
                 {"04", "t"},
                 {"05", "{"},
                 {"06", "}"},
                 {"07", ""},
                 {"08", "\"the \""},
                 {"01 01", "é"},
                 {"FE", "{wait for key}"},
                 {"FF 82", "{colour}", "4"},
                 {"FF 83", "{colour}", "4"}},
                otherwise);
}

TEST(Alphabet, TakesTheLongestMatchBothWays) {
  const Glyphs glyphs = story_glyphs();
  EXPECT_EQ(glyphs.alphabet->name(), "glyphs");
  EXPECT_EQ(glyphs.read("01 01 01 07 03 07 08 02"), "ét th the h");
  EXPECT_EQ(glyphs.read(""), "");
}

TEST(Alphabet, ShowsControlsBracesAndUnknownBytes) {
  const Glyphs glyphs = story_glyphs();
  EXPECT_EQ(glyphs.read("FF 82 FF 00 00 01 1F 05 FE 06"),
            "{colour 255 0 0 1}{x1F}{{{wait for key}}");
  EXPECT_EQ(glyphs.read("02 FF 82 01"), "h{xFF}{x82}{x01}");
  EXPECT_EQ(glyphs.write("{colour  0xFF 0 0 1 }{x1f}"), blob_of("FF 82 FF 00 00 01 1F"));
}

TEST(Alphabet, ShowsAsBytesWhatWouldBeWrittenDifferently) {
  const Glyphs glyphs = story_glyphs();
  EXPECT_EQ(glyphs.read("04 07 01"), "{x04} t");
  EXPECT_EQ(glyphs.read("01 02"), "{x01}h");
  EXPECT_EQ(glyphs.read("FF 83 01 02 03 04"), "{xFF}{x83}{x01}{x02}{x03}{x04}");
}

TEST(Alphabet, LeavesTheRestToAnotherEncoding) {
  EXPECT_EQ(story_glyphs("utf8").read("'a{' E2 82 AC 03 C3 FE 't'"),
            "a{x7B}€th{xC3}{wait for key}{x74}");
  EXPECT_EQ(Glyphs({{"5C", "¥"}}, "Shift-JIS").read("835C 5C 8790 '{'"), "ソ¥{x87}{x90}{{");
  const Glyphs wide({{"00 E0", "{icon}", "2"}}, "utf16le");
  EXPECT_EQ(wide.read("4100 00E0 0000 00D8 4200"), "A{icon 0 0}{x00}{xD8}B");
  EXPECT_EQ(wide.alphabet->nul(), blob_of("00 00"));
  EXPECT_EQ(wide.find("4100 0001 00E0 0000 0000", "0000"), 8U);
}

TEST(Alphabet, FindsTheEndByDecoding) {
  EXPECT_EQ(story_glyphs().find("02 FF 82 FF 00 00 01 00 02", "00"), 7U);
  EXPECT_EQ(story_glyphs().find("FF 82 00 00", "00"), std::string::npos);
  EXPECT_EQ(story_glyphs().find("02 FE", "FE"), 1U);
  EXPECT_EQ(Glyphs({{"00 41", "A", ""}, {"42 00", "B", ""}}, "").find("0041 4200 00", "00"), 4U);
}

TEST(Alphabet, SaysWhyATextCannotBeWritten) {
  const Glyphs glyphs = story_glyphs();
  const std::map<std::string, std::string> errors{
      {"hz", "glyphs has no \"z\" (U+007A)"},
      {"{color 1 2 3 4}", "no control {color 1 2 3 4}; did you mean \"{colour}\"?"},
      {"{}", "write a real brace as {{"},
      {"h{colour", "a { has no } after it"},
      {"{colour 1 2}", "{colour} takes 4 arguments, found {colour 1 2}"},
      {"{colour}", "takes 4 arguments"},
      {"{wait for key 1}", "takes 0 arguments"},
      {"{colour 1 2 3 256}", "expected a number from 0 to 255, found \"256\""},
      {"tt", "\"t\" would not be read back: the bytes 01 01 are \"é\""},
      {"{xFF}{x82}hhhh", "\"h\" would not be read back"},
      {"\xFF", "not UTF-8"}};
  for (const auto& [text, error] : errors) EXPECT_THAT(glyphs.write(text), HasSubstr(error));
  EXPECT_THAT(Glyphs({{"41", "Б"}}, "ascii").write("A"), HasSubstr("the bytes 41 are \"Б\""));
  EXPECT_THAT(story_glyphs("latin1").write("€"), HasSubstr("latin1 has no \"€\""));
}

TEST(Alphabet, RefusesABadTableByLine) {
  const auto error = [](const std::vector<std::vector<std::string>>& rows,
                        const std::string& otherwise = "") -> std::string {
    try {
      return Glyphs(rows, otherwise).read("");
    } catch (const PageError& refused) {
      return refused.what();
    }
  };
  EXPECT_THAT(error({{"4", "A"}}), HasSubstr("t.md:10: Bytes: expected bytes in hex"));
  EXPECT_THAT(error({{"", "A"}}), HasSubstr("t.md:10: Bytes: expected bytes in hex"));
  EXPECT_EQ(error({{"4a", "A"}, {"4A", "B"}}), "t.md:11: Bytes: 4A has a row already, on line 10");
  for (const char* text : {"{a", "a{b}", "{a}b", "{a}{b}", "{}", "{ }"})
    EXPECT_THAT(error({{"41", text}}), HasSubstr("t.md:10: Text: expected one control")) << text;
  EXPECT_THAT(error({{"41", "{x41}"}}), HasSubstr("another name"));
  EXPECT_THAT(error({{"41", "A", "1"}}), HasSubstr("only a control has them"));
  EXPECT_THAT(error({{"41", "{a}", "many"}}), HasSubstr("Arguments: expected a number"));
  EXPECT_THAT(error({{"41", "{a}", "1"}, {"42", "{a}"}}), HasSubstr("{a} has 1 on line 10"));
  EXPECT_THAT(error({}), HasSubstr("t.md:8: an alphabet needs"));
  EXPECT_THAT(error({{"41", "A"}}, "latn1"), HasSubstr("t.md:6: Otherwise: expected an encoding"));
}

TEST(Alphabet, GivesAnyBytesBack) {
  const Blob pool = blob_of("00 01 01 02 03 04 05 06 07 08 FE FF FF 82 83 C3 A9 '{}xthe '");
  std::mt19937 random(25);
  for (const char* otherwise : {"", "utf8", "shift_jis", "utf16le"}) {
    const Glyphs glyphs = story_glyphs(otherwise);
    for (int turn = 0; turn < 1000 && !HasFailure(); ++turn) {
      Blob bytes(random() % 12, '\0');
      for (char& byte : bytes) byte = pool[random() % pool.size()];
      glyphs.read(to_hex(as_bytes(bytes)));
    }
  }
}

}  // namespace
}  // namespace tor::test
