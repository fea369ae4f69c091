// What the release wrote must go on working. SYNTHETIC.md says how it was made.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

class Release : public ProgramTest {
 protected:
  Release() { fs::copy(source_dir / "tests/release", dir, fs::copy_options::recursive); }

  /// As the export and the report had them.
  void drop_the_refused_source() const { fs::remove(dir / "sources/bad-opcode.invk"); }

  const std::string report = "report/2026-12-26-release.json";
};

TEST_F(Release, ItsExportBuildsToTheSameBytes) {
  drop_the_refused_source();
  fs::remove(dir / "sources/loose.emes");  // The release skipped it.
  tor_ok("build export --out built");
  EXPECT_EQ(snapshot("built").size(), 15U);
  EXPECT_TRUE(snapshot("built") == snapshot("sources"));
  tor_ok("read-back sources --rows export");
}

TEST_F(Release, ItsExportCanStillBeEdited) {
  edit("export/0384.BIN/0.invk/rows.jsonl", R"("target":1413)", R"("target":77)");
  tor_ok("build export --out built");
  EXPECT_THAT(tor_ok("show built/0384.BIN#0#0").out, HasSubstr("dungeon_flag[77]"));
  EXPECT_TRUE(read("built/0384.BIN").substr(0x8000) == read("sources/0384.BIN").substr(0x8000));
}

TEST_F(Release, NormalizingCannotDropTheFilesThatItKeptAsATrailer) {
  const Ran ran = tor("build export --out built --normalize --json");
  EXPECT_EQ(ran.code, 1) << ran;
  EXPECT_THAT(ran.problems("entry"), Contains("0384.BIN"));
  EXPECT_THAT(ran.problems("rule"), Each("build.drops_bytes"));
  EXPECT_FALSE(has("built"));
  EXPECT_THAT(tor_ok("build export --out built --normalize --force").err,
              HasSubstr("0384.BIN: build.drops_bytes"));

  tor_ok("export sources/0384.BIN --out export");
  EXPECT_THAT(tor_ok("build export --out again --normalize --force").err,
              Not(HasSubstr("0384.BIN")));
  EXPECT_TRUE(read("again/0384.BIN") == read("sources/0384.BIN"));
}

TEST_F(Release, ItsReportIsStaleButSoundAndCanBeComparedWith) {
  drop_the_refused_source();
  const Ran checked = tor("report --json --check " + report);
  EXPECT_EQ(checked.code, 1) << checked;
  EXPECT_THAT(checked.problems("verdict"), AllOf(Not(IsEmpty()), Each("stale")));
  EXPECT_THAT(checked.problems("message"), Each(Not(HasSubstr("theron"))));
  EXPECT_THAT(checked.json()["remarks"].dump(), HasSubstr("were NOT checked"));

  const Ran verified = tor("report sources --json --verify " + report);
  EXPECT_EQ(verified.code, 1) << verified;
  EXPECT_THAT(verified.problems("verdict"), AllOf(Not(IsEmpty()), Each("different")));
  EXPECT_THAT(verified.problems("message"), Each(Not(HasSubstr(", sha256: "))));

  const Json written = tor_ok("report sources --json --out new --since " + report).json();
  EXPECT_THAT(read(written["written"].array().front().string()),
              HasSubstr("Changes since release of 2026-12-26"));
  EXPECT_THAT(
      tor_ok("report --compare " + report + " new/*.json").out,
      AllOf(HasSubstr("1 fact dropped (Section 14 is used only"), HasSubstr("were NOT checked")));

  edit(report, R"("not run")", R"("passed")");
  EXPECT_THAT(tor("report --json --check " + report).problems("verdict"), Contains("edited"));
}

/// Runs with the full golden set, and with the one of hashes only.
class ReleaseGate : public Release, public ::testing::WithParamInterface<std::string> {
 protected:
  Ran gate(const std::string& flags = {}) const {
    return tor("gate sources --json --golden " + GetParam() + flags);
  }

  /// A page that describes the sheet of 6-byte rows, which the release kept as hex.
  std::string with_described_sheet() const {
    write("docs/formats/xlce.md",
          "## Items\n\n| Offset | Size | Type | Name |\n|---|---|---|---|\n"
          "| 0 | 2 | u16 | `item` |\n| 2 | 4 | str32 | `name` |\n");
    return " --docs docs";
  }

  static std::string remarks(const Ran& ran) { return ran.json()["remarks"].dump(); }
};

TEST_P(ReleaseGate, PassesAndNotesWhatIsNowDecoded) {
  const Ran ran = gate();
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_EQ(ran.json()["files"]["passed"].count(), 17U);
  EXPECT_THAT(remarks(ran), AllOf(HasSubstr("are now decoded"), HasSubstr("0384.BIN")));
  EXPECT_THAT(ran.json()["now_stock"].dump(),
              AllOf(HasSubstr("padded.invk"), HasSubstr("empty.task")));
  EXPECT_THAT(remarks(ran), HasSubstr("is now stock"));
  EXPECT_EQ(gate(" --format invk").code, 0);

  tor_ok("accept sources --golden " + GetParam());
  EXPECT_EQ(remarks(gate()), "[]");
}

TEST_P(ReleaseGate, HexRowsThatNowHaveColumnsAreANoteButNotTheReverse) {
  const Ran ran = gate(with_described_sheet());
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(remarks(ran), AllOf(HasSubstr("0384.BIN#0#2"), HasSubstr("mixed.pack#4")));

  tor_ok("accept sources --golden " + GetParam() + with_described_sheet());
  EXPECT_THAT(gate().problems("entry"), Contains("mixed.pack#4"));
  edit("docs/formats/xlce.md", "| u16 | `item` |", "| u8[2] | `item` |");
  EXPECT_THAT(gate(" --docs docs").problems("verdict"),
              AllOf(Not(IsEmpty()), Each("rows_changed")));
}

TEST_P(ReleaseGate, AChangeBesideWhatIsNowDecodedStillFails) {
  const std::string docs = with_described_sheet();
  write("docs/formats/task.md",
        page_with("task", "`all_of` | value:u8", "`all_of` | extra:u8").text);
  const Ran ran = gate(docs);
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("entry"), AllOf(Contains("0384.BIN#0"), Contains("mixed.pack#0")));
}

INSTANTIATE_TEST_SUITE_P(, ReleaseGate, ::testing::Values("golden", "golden-hashes"),
                         [](const auto& set) { return set.index == 0 ? "Full" : "HashesOnly"; });

}  // namespace
}  // namespace tor::test
