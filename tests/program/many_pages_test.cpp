// With many pages in --docs, a run compiles only those that it meets.

#include <fmt/format.h>

#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ManyPages : public ProgramTest {
 protected:
  ManyPages() {
    for (int number = 10; number < 40; ++number) {
      page(fmt::format("p{}", number),
           fmt::format("#Root\n~~raw[4]~magic~\"PG{}\"\n~~u8~n\n~~Item[n]~items\n#Item\n~~u8~v",
                       number));
    }
    // Only compiling it shows that nothing has this name.
    page("broken", "#Root\n~~raw[4]~magic~\"BROK\"\n~~u8[missing]~items");
    write("in/a", blob_of("'PG17' 02 05 06"));
  }

  void page(const std::string& name, const std::string& rows) const {
    write("d/formats/" + name + ".md", brief_page(rows).text);
  }
};

TEST_F(ManyPages, OneThatNoFileMeetsIsNeitherCompiledNorListed) {
  for (const char* command :
       {"round-trip in", "round-trip in --as p17", "show in/a", "lint in", "export in --out rows",
        "accept in --golden g", "gate in --golden g", "accept in --golden h --hashes-only",
        "gate in --golden h", "report in --out report"}) {
    const Ran ran = tor_ok(command + std::string(" --docs d"));
    EXPECT_THAT(ran.out + ran.err, Not(HasSubstr("p18"))) << command;
  }
  EXPECT_THAT(read("rows/views.sql"), HasSubstr("p17_item"));
  EXPECT_EQ(tor_ok("query 'select sum(v) n from P17_item' in --docs d --csv").out, "n\n11\n");
  EXPECT_EQ(tor_ok("query 'select count(*) n from p18_item' in --docs d --csv").out, "n\n0\n");
}

TEST_F(ManyPages, OneThatOnlyLendsARecordIsNoCauseForAWarning) {
  page("p17", "#Root\n~~raw[4]~magic~\"PG17\"\n~~p18.Item[3]~items");
  write("d/formats/part.md",
        "## Part\n\nTakes: n\n\n| Type | Name | Value |\n|-|-|-|\n| u8[n] | v | |\n");
  EXPECT_THAT(tor_ok("report in --docs d --out report --strict").out, HasSubstr("PASSED"));
}

TEST_F(ManyPages, AFaultInOneThatIsMetOrNamedStopsTheRun) {
  write("other/b", "BROK");
  for (const char* command : {"round-trip other", "round-trip in --as broken", "show other/b",
                              "export in other --out rows", "query 'select * from broken' in"}) {
    const Ran ran = tor(command + std::string(" --docs d"));
    EXPECT_EQ(ran.code, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr("d/formats/broken.md:")) << command;
  }
  EXPECT_FALSE(has("rows/manifest.json"));
}

TEST_F(ManyPages, ConstantsAreFoundBehindAnythingOfAFixedSize) {
  page("deep",
       "#Root\n~~u8~n\n~~Pair[2]~pairs\n~2~u8[n]~few\n~~Head~head\n~~u8[n]~more\nat 16~~u8~end~9\n"
       "#Pair\n~~u8~a\n~~u8~b\n#Head\n~~raw[4]~magic~\"DEEP\"");
  write("in/b", blob_of("02 0102 0304 0506 'DEEP' 0708 000000 09"));
  write("in/c", blob_of("02 0102 0304 0506 'DEEP' 0708 000000 08"));
  tor_ok("round-trip in --docs d --expect deep=1");
}

TEST_F(ManyPages, TwoWithOneMagicMatterOnlyToAFileThatHasIt) {
  page("twin", "#Root\n~~raw[4]~magic~\"PG18\"\n~rest~raw[]~all");
  tor_ok("round-trip in --docs d");
  write("other/b", blob_of("'PG18' 00"));
  const Ran ran = tor("round-trip other --docs d --json");
  EXPECT_THAT(ran.problems("rule"), ElementsAre("pages.ambiguous"));
  EXPECT_THAT(ran.problems("message"), Each(AllOf(HasSubstr("p18.md"), HasSubstr("twin.md"))));
  tor_ok("round-trip other --docs d --as twin");
}

}  // namespace
}  // namespace tor::test
