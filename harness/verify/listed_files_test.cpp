#include <string>

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;

class StrayCopies : public ProgramTest {
 protected:
  static inline const std::string chapters = "Data/event/chapter/";

  /// The exit code with --expect invk=21.
  int count_of(const std::string& paths) const {
    return tor("round-trip --quiet --expect invk=21 " + paths).code;
  }
};

TEST_F(StrayCopies, AreNamedAndNotCountedWhateverTheyAreCalled) {
  // Unlike any listed file, so that only the name shows what it is.
  add_fixture("wrappers/loose.invk");
  for (const std::string name :
       {"event/chapter/chapter_1.dat.bak", "event/chapter/chapter_1.pack",
        "event/chapter/chapter_1 - Copy.dat", "event/chapter/CHAPTER_1 (2).DAT",
        "event/chapter/Copy of chapter_1.dat", "event/chapter/chapter_1_old.dat",
        "event/chapter/chapter_1.dat~", "event/chapter/x/chapter_1.dat", "chapter_1.dat"}) {
    write("Data/" + name, read("wrappers/loose.invk"));
    EXPECT_THAT(
        tor_ok("round-trip Data --expect invk=21 --expect files=12").err,
        HasSubstr(name + ": not counted, as it is a stray copy of event/chapter/chapter_1.dat"));
    fs::remove(dir / "Data" / name);
  }
  write("Data/spare", read(chapters + "chapter_1.dat"));
  tor_ok("round-trip Data --expect invk=21 --expect task=19");
  EXPECT_EQ(tor_ok("round-trip Data").err, "");
}

TEST_F(StrayCopies, HideNoMissingFileInAnyCommand) {
  sh("mkdir -p Data/spare && cp -r Data/event Data/spare");
  tor_ok("accept Data --golden g --expect invk=21");
  fs::rename(dir / chapters / "chapter_4.dat", dir / chapters / "chapter_4.dat.bak");
  for (const std::string command : {"round-trip", "read-back", "export --out rows", "report",
                                    "accept --golden h", "gate --golden g"}) {
    const Ran ran = tor(command + " Data --expect invk=21");
    EXPECT_EQ(ran.code, 1) << command;
    EXPECT_THAT(ran.out, HasSubstr("found 20; absent: event/chapter/chapter_4.dat#1")) << command;
    EXPECT_THAT(ran.err, HasSubstr("spare/event/chapter/chapter_4.dat: not counted")) << command;
  }
  tor_ok("report Data --out r");
  EXPECT_THAT(sh("cat r/2*.md").out, AllOf(HasSubstr("WARNED"), HasSubstr("only 20 of the 21"),
                                           HasSubstr("chapter_4.dat.bak: not counted")));
  EXPECT_THAT(tor("report --check r/*.json --allow report.warned --expect invk=21").out,
              HasSubstr("invk=21, found 20"));
}

TEST_F(StrayCopies, OtherFilesCountButStandForNoListedOne) {
  write(chapters + "chapter_10.dat", fixtures::Invk().bytes());
  EXPECT_EQ(tor_ok("round-trip Data --expect invk=22").err, "");
  fs::remove(dir / chapters / "chapter_4.dat");
  EXPECT_EQ(count_of("Data"), 1);
}

TEST_F(StrayCopies, AreNotKnownByAnExtensionThatSpellsAListedName) {
  add_fixture("story/psp.filetable");
  add_fixture("story/reversed.filetable");
  tor_ok("round-trip story --expect filetable=2 --strict");
}

TEST_F(StrayCopies, AreNotFilesThatWereMovedOrGivenInParts) {
  tor_ok("round-trip Data/event/event_data.dat#7 Data/event/event_data.dat#11 " + chapters +
         "chapter_1.dat --expect invk=3 --strict");
  sh("mkdir flat && find Data -name '*.dat' -exec mv {} flat ';' && rm -r Data");
  EXPECT_THAT(tor_ok("report flat --expect invk=21 --strict").out, HasSubstr("PASSED"));
  fs::rename(dir / "flat/chapter_4.dat", dir / "flat/chapter_1.dat.bak");
  EXPECT_EQ(count_of("flat"), 1);
}

TEST_F(StrayCopies, AreFoundInArchives) {
  if (sh("command -v zip").code != 0) GTEST_SKIP() << "zip is not on PATH";
  sh("zip -qr game.zip Data && cp game.zip Data/spare.zip");
  EXPECT_THAT(tor_ok("round-trip Data --expect invk=21").err,
              HasSubstr("spare.zip/Data/event/event_data.dat: not counted"));
  remove_all(dir / "Data");
  EXPECT_THAT(tor_ok("report game.zip --expect invk=21").out, HasSubstr("PASSED"));
}

}  // namespace
}  // namespace tor::test
