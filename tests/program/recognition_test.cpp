// Which format reads a file, where a magic is too short to be trusted alone.

#include "fixtures/generator/tactics_ogre/file_table.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class WhichFormat : public ProgramTest {
 protected:
  /// A page whose magic is the one byte 0A, or that has none.
  void write_page(const std::string& name, bool has_magic, const std::string& places = {}) const {
    write("docs/formats/" + name + ".md",
          brief_page(std::string("#Root\n~ ~u8~magic~") + (has_magic ? "10" : "") +
                     "\n~rest~char[]~text")
                  .text +
              (places.empty() ? "" : "\n| Path | Entries | Required | Layers |\n|-|-|-|-|\n") +
              places);
  }

  std::string files_read_as(const std::string& format) const {
    return tor_ok("query 'select file from " + format + "_root' in --docs docs --csv").out;
  }

  const Blob picture = "\x0A a made-up picture, long enough to hide";
};

TEST_F(WhichFormat, TheGamesCipherIsTriedOnlyForItsFormats) {
  write_page("pic", true);
  write("in/a.pic", picture);
  write("in/hidden.pic", fixtures::obfuscate(picture));
  EXPECT_EQ(files_read_as("pic"), "file\na.pic\n");

  write_page("pic", true, "| a.pic | file | no | |\n| hidden.pic | file | no | obfuscation |\n");
  EXPECT_EQ(files_read_as("pic"), "file\na.pic\nhidden.pic\n");
}

TEST_F(WhichFormat, APathTableLimitsAShortMagic) {
  write_page("pic", true, "| *.pic | file | no | |\n");
  write("in/a.pic", picture);
  write("in/readme.txt", "\nA text that starts with an empty line");
  EXPECT_EQ(files_read_as("pic"), "file\na.pic\n");
}

TEST_F(WhichFormat, APathTableOutranksTheShortMagicOfAnotherPage) {
  write_page("pic", true);
  write_page("save", false, "| *.sav | file | no | |\n");
  write("in/a.pic", picture);
  write("in/b.sav", picture);
  EXPECT_EQ(files_read_as("pic"), "file\na.pic\n");
  EXPECT_EQ(files_read_as("save"), "file\nb.sav\n");
}

TEST_F(WhichFormat, AnEntryThatOnlyStartsLikeASheetOrAFileTableIsCarried) {
  const Blob sheet = "FILE \"a.bin\" BINARY\nTRACK 01 MODE1/2352\nand then something else\n";
  const Blob table = fixtures::file_table({{"a.dat", 1}, {"b.dat", 2}}).substr(0, 40);
  write("in/a.pack", fixtures::pakd({sheet, table}));
  EXPECT_EQ(tor_ok("round-trip in --json").json()["carried_entries"].count(), 2U);

  // As files of their own they are more likely damaged than of another format.
  write("in/sheet.txt", sheet);
  write("in/table.txt", table);
  EXPECT_THAT(tor("round-trip in --json").problems("entry"), ElementsAre("sheet.txt", "table.txt"));
}

TEST_F(WhichFormat, APageThatMayBeBigEndianIsNotReadAsLittleEndian) {
  write("docs/formats/t.md",
        brief_page("#Root\n~ ~raw[4]~magic~\"TTTT\"\n~ ~u16~value").text + "\n- Byte order: big\n");
  write("in/a.bin", blob_of("'TTTT' 0001"));
  const std::string query = "query 'select value from t_root' in --docs docs";
  const Ran ran = tor(query + " --json");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("rule"), ElementsAre("pages.byte_order"));
  EXPECT_EQ(tor_ok(query + " --csv --allow pages.byte_order").out, "value\n256\n");
  edit("docs/formats/t.md", "- Byte", "Byte");
  EXPECT_EQ(tor_ok(query + " --csv").out, "value\n1\n");
}

TEST_F(WhichFormat, ErrorsStayOutOfStandardOutput) {
  const Ran draft = tor("survey Data --magic NONE --draft");
  EXPECT_EQ(draft.out, "");
  EXPECT_THAT(draft.err, HasSubstr("no entry or file starts with NONE"));

  create_symlink("nowhere", dir / "Data/broken");
  const Ran unreadable = tor("round-trip Data");
  EXPECT_THAT(unreadable.err, HasSubstr("unreadable: broken"));
  EXPECT_THAT(unreadable.out, Not(HasSubstr("broken")));
}

}  // namespace
}  // namespace tor::test
