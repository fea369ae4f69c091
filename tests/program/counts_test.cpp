#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// An archive of a pack, whose entries are a task, a sheet of hex rows and 32 unknown bytes.
class PrintedCounts : public ProgramTest {
 protected:
  PrintedCounts() { write("in/a.zip", fixtures::zip({{"pack", pack}})); }

  const Blob sheet = "xlce" + le(400, 4) + le(16, 4) + le(3, 4) + Blob(1200, 'x');
  const Blob pack = fixtures::pakd({fixtures::Tasks{{{1}}}.bytes(), sheet, Blob(31, '?')});
  const std::size_t stream = fixtures::deflate(pack).size();
};

TEST_F(PrintedCounts, SayWhatWasOnlyCarriedOrReused) {
  for (const std::string command : {"round-trip", "read-back"}) {
    const std::string out = tor_ok(command + " in --verbose").out;
    EXPECT_THAT(out, HasSubstr("1232 carried (1 entry carried whole, not verified), " +
                               std::to_string(stream) + " reused\n"));
    EXPECT_THAT(out, HasSubstr("identical, but with no typed byte: 1 xlce\n"));
    EXPECT_THAT(out, HasSubstr("a.zip#1: 1200 bytes, xlce hex at offset 16\n"));
    EXPECT_THAT(out, HasSubstr("a.zip#2: 32 bytes, of no known format\n"));
  }
  const Json json = tor_ok("round-trip in --verbose --json").json();
  const Json& bytes = json["bytes"];
  EXPECT_EQ(bytes["reused"].count(), stream);
  EXPECT_EQ(bytes["typed"].count() + bytes["derived"].count() + bytes["carried"].count(),
            read("in/a.zip").size() - stream + pack.size());
  EXPECT_EQ(json["no_typed_byte"].dump(), R"({"xlce":1})");
  EXPECT_EQ(json["carried"].array().size(), 2U);
}

TEST_F(PrintedCounts, CallWhatFormatLeavesOutNotDecoded) {
  const std::string out = tor_ok("round-trip in --verbose --format task").out;
  EXPECT_THAT(out, HasSubstr("a.zip#1: 1232 bytes, not decoded\n"));
  EXPECT_THAT(out, HasSubstr("(2 entries carried whole, not verified; 2 not decoded)"));
  EXPECT_THAT(out, Not(HasSubstr("no known format")));
}

TEST_F(PrintedCounts, AnEntryEmptiedInAnExportGetsTheStockEnding) {
  const Blob bare = "TASK" + le(0, 2) + "\xFF\xFF";
  const Blob one_task = fixtures::Tasks{{{1}}}.bytes();
  write("loose/bare.task", bare);
  write("loose/padded.task", one_task + Blob(16 - one_task.size() % 16, '\0'));
  tor_ok("export loose --out rows");
  write("rows/padded.task/rows.jsonl", "");
  tor_ok("build rows --out built --allow rows.emptied");
  EXPECT_EQ(read("built/bare.task"), bare);
  EXPECT_EQ(read("built/padded.task"), bare + "\xFF\xFF" + Blob(6, '\0'));
}

}  // namespace
}  // namespace tor::test
