// The text of Tactics Ogre, whose bytes are written out here as its sources give them.

#include "codec/core/text_encoding.hpp"
#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

Blob reborn_control(std::string_view hex) {
  return "\xEF\xA3\xBF" + blob_of(hex);
}

class GameText : public ProgramTest {
 protected:
  static const TextEncoding& encoding_of(std::string_view table) {
    const std::list<Schema>& schemas = registry().find("txte")->schemas();
    const Schema& schema = *std::ranges::find(schemas, table, &Schema::name);
    return *schema.columns.at(schema.find("text").value()).encoding;
  }

  static void expect_both_ways(const TextEncoding& encoding, const Blob& bytes,
                               const std::string& text) {
    EXPECT_EQ(encoding.decode(as_bytes(bytes)), text);
    EXPECT_EQ(encoding.encode(text), bytes) << text;
  }

  std::string error_of(const std::string& text) const {
    try {
      reborn.encode(text);
    } catch (const TextEncoding::Error& error) {
      return error.message;
    }
    return {};
  }

  const TextEncoding& reborn = encoding_of("txte_texts");
  const TextEncoding& psp = encoding_of("txte_psp_texts");
  const Blob mark = reborn_control("81 01 01");
  const Blob space = ' ' + mark;
  const Blob end_if = reborn_control("96");
  const Blob white = reborn_control("82 00 00 00 00");
};

TEST_F(GameText, WrapMarksAreHiddenWhereTheRulePutsThemBack) {
  const Blob line = reborn_control("80");
  for (const auto& [bytes, text] : std::vector<std::pair<Blob, std::string>>{
           {reborn_control("A9") + "Well" + space + "met," + space + reborn_control("93") + '.',
            "{new page}Well met, {hero}."},
           {"a " + space + "b " + line + "c " + reborn_control("86") + ' ',
            "a  b \nc {page break} "},
           {"Staff of the Sage", "{no wrap}Staff of the Sage"},
           {"Et" + space + "toi ?", "Et toi {no wrap}?"},
           {"a-" + mark + "b" + space, "a-{wrap 1 1}b {wrap 1 1}"},
           {"a " + reborn_control("81 09 01") + "b" + space + mark + 'c',
            "a {wrap 9 1}b {wrap 1 1}{wrap 1 1}c"},
           {"{hero}\n\xF4\x80\x80\x80日本", "{{hero}{x0A}{heart}日本"}}) {
    expect_both_ways(reborn, bytes, text);
  }
  EXPECT_THAT(error_of("a{no wrap}b"), HasSubstr("goes at the start of a text, or after a space"));
}

TEST_F(GameText, TheLengthOfAConditionalIsDerived) {
  expect_both_ways(reborn, reborn_control("95 02 01 11") + space + "again" + end_if,
                   "{if 2} again{end if}");
  const Blob inner = reborn_control("95 03 02 01") + Blob(251, 'x') + end_if;
  expect_both_ways(reborn, reborn_control("95 02 02 0C") + inner + end_if,
                   "{if 2}{if 3}" + Blob(251, 'x') + "{end if}{end if}");
  expect_both_ways(reborn, reborn_control("95 02 01 63") + 'a' + end_if, "{if 2 1 99}a{end if}");
  expect_both_ways(psp, blob_of("FF 95 02 01 04 A0 FF 96"), "{if 2}é{end if}");
  EXPECT_EQ(error_of("{if 2}a"), "{if 2} has no {end if} after it");
  EXPECT_EQ(error_of("{if}a{end if}"), "{if} takes 1 argument, found {if}");
  EXPECT_THAT(error_of("{if 2}" + Blob(65021, 'x') + "{end if}"), HasSubstr("at most 65024 bytes"));
}

TEST_F(GameText, TheLayoutHeaderHasRecordsWhileItsFlagIsOdd) {
  const Blob bytes = blob_of("FC 01 00 01 02 08 01 08 41 00 00 00 00 08 42 00 00 00") + "Hi";
  expect_both_ways(psp, bytes, "{layout 1 0 1 2 8 1 8 65 0 0 0 0 8 66 0 0 0}Hi");
  EXPECT_EQ(psp.find(as_bytes(bytes + '\0'), psp.nul()), bytes.size());
  expect_both_ways(psp, blob_of("FC 00 00 01 02 08 0A 00 FF 84 01 02 03"),
                   "{layout 0 0 1 2 8}{glyph 10 0}{number 1 2 3}");
  EXPECT_THAT(error_of("{layout 1 0 0 0 8}"), HasSubstr("takes 11 arguments"));
}

TEST_F(GameText, AnyBytesReadAsTextThatGivesThemBack) {
  fixtures::Random random(29);
  for (const auto& [encoding, start] : {std::pair(&reborn, "\xEF\xA3\xBF"), {&psp, "\xFF"}}) {
    std::vector<Blob> pieces{" ", " ", "a", "{", "}", "\n", "{no wrap}", "\xFC", "\xEF\xA3\xBC"};
    for (const char* op :
         {"80", "81 01 01", "81 01 01", "86", "95 02 01 05", "95 02 01 03", "96", "82"})
      pieces.push_back(start + blob_of(op));
    for (int round = 0; round < 1000; ++round) {
      Blob bytes;
      for (auto count = random.between(0, 8); count > 0; --count)
        bytes += random.between(0, 9) == 0 ? random.bytes(1)
                                           : pieces[random.between(0, pieces.size() - 1)];
      const std::optional<std::string> text = encoding->decode(as_bytes(bytes));
      ASSERT_TRUE(text) << to_hex(as_bytes(bytes));
      ASSERT_EQ(encoding->encode(*text), bytes) << *text;
    }
  }
}

TEST_F(GameText, ALineIsFoundAndEditedBesideOneWithANulInIt) {
  const auto file = [&](const Blob& line) {
    return fixtures::pakd({fixtures::texts({"A", line, "", "", "B", white + "Snow", "", ""})});
  };
  write("in/a.pack", file("Lord" + space + "of" + space + "the" + space + "Isle"));
  EXPECT_EQ(tor_ok("query \"select key from txte_texts where text like '%of the%'\" in --csv").out,
            "key\nA\n");
  EXPECT_THAT(tor_ok("show in/a.pack#0").out, HasSubstr("{colour 0 0 0 0}Snow"));
  tor_ok("export in --out rows");
  edit("rows/a.pack/0.txte/rows.jsonl", "Lord of the Isle", "My lord");
  tor_ok("build rows --out built --strict");
  EXPECT_EQ(read("built/a.pack"), file("My" + space + "lord"));
  EXPECT_THAT(tor("diff in built").out, HasSubstr("My lord"));

  edit("rows/a.pack/0.txte/rows.jsonl", "My lord", "{xEF}{xA3}{xBF}{x88}");
  const Ran cut = tor("build rows --out built");
  EXPECT_THAT(cut.out + cut.err, HasSubstr("rows.jsonl:1: "));
  EXPECT_THAT(cut.out + cut.err, HasSubstr("lacks its last bytes"));
}

TEST_F(GameText, ANewRowGetsEmptyStringsAndAnOldNullStays) {
  write("in/a.txte", fixtures::texts({"A", "a", {}, ""}));
  EXPECT_THAT(tor_ok("lint in").out, HasSubstr("txte.no_string"));
  tor_ok("export in --out rows");
  edit("rows/a.txte/rows.jsonl", "\n", "\n{\"key\":\"B\",\"text\":\"b\"}\n");
  tor_ok("build rows --out built --strict");
  EXPECT_EQ(read("built/a.txte"), fixtures::texts({"A", "a", {}, "", "B", "b", "", ""}));
}

TEST_F(GameText, APspMessageReadsAsWords) {
  write("a.emes", fixtures::emes({{1, 2, blob_of("FF 82 00 01 01 00 99 20 FF 81 01 01 41")}}));
  tor_ok("export a.emes --out rows");
  edit("rows/a.emes/message.jsonl", "{colour 0 1 1 0}à A", "é B\\nC");
  tor_ok("build rows --out built --strict");
  EXPECT_EQ(read("built/a.emes"),
            fixtures::emes({{1, 2, blob_of("A0 20 FF 81 01 01 42 FF 80 43")}}));
}

TEST_F(GameText, AnExportOfVersion1KeepsItsBracesAndCodePoints) {
  fs::copy(source_dir / "tests/release/1e2dbfc/export", dir / "rows", fs::copy_options::recursive);
  write("rows/texts.txte/rows.jsonl",
        R"({"row":0,"key":"K","text":"{hero} a{{\n\uf8ffZ","gender":"","unknown_18":null})");
  edit("rows/loose.emes/message.jsonl", "Made-up words.", "{a} é");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/texts.txte"), fixtures::texts({"K", "{hero} a{{\n\xEF\xA3\xBFZ", "", {}}));
  EXPECT_THAT(read("built/loose.emes"), HasSubstr("{a} é"));
}

TEST(ControlRoles, MistakesInAPageAreReportedByLine) {
  for (const auto& [from, to, error] : std::vector<std::array<std::string, 3>>{
           {"| wrap 1 1 |", "| wrap 1 |", "each of its usual arguments"},
           {"| opens |", "| open |", "expected line break, page break"},
           {"| closes |", "| |", "needs one that closes"},
           {"| page break |", "| line break |", "no other row has"},
           {"5 then 6 while odd", "5 then 6", "Arguments: expected a number, or one like"},
           {"str64 in Reborn alphabet", "str64 in utf16le", "end with one NUL"}}) {
    EXPECT_THAT(page_error({page_with("txte", from, to)}),
                ::testing::AllOf(HasSubstr("txte.md:"), HasSubstr(error)));
  }
}

}  // namespace
}  // namespace tor::test
