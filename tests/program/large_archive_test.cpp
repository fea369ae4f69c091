// Files just past the size at which they are mapped. ci/bench measures the memory of far larger
// ones.
#include <fstream>

#include "harness/support/failure.hpp"
#include "harness/support/mapped_files.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class LargeArchive : public ProgramTest {
 protected:
  LargeArchive() {
    write("notes/formats/large_archive.md", read(source_dir / "tests/program/large_archive.md"));
  }

  /// `folder`/big, of 70 members of 1 MB.
  void make(const std::string& kind, const std::string& folder, const std::string& edits = "") {
    create_directory(dir / folder);
    const Ran ran = sh(fmt::format("python3 {} {} {}/big 70 {}",
                                   quoted_path(source_dir / "tests/program/large_archive.py"), kind,
                                   folder, edits));
    ASSERT_EQ(ran.code, 0) << ran;
  }

  Ran by_page(const std::string& arguments) const { return tor_ok(arguments + " --docs notes"); }
};

TEST_F(LargeArchive, AnEditOfAMappedFileGivesWhatAnotherWriterDoes) {
  make("page", "base");
  make("page", "wanted", "3=replaced");
  by_page("export base --out rows");
  ASSERT_EQ(sh("for part in rows/*/3.*/data.bin; do printf replaced >$part; done").code, 0);
  by_page("build rows --out built");
  EXPECT_EQ(sh("cmp built/big wanted/big").code, 0);
}

TEST_F(LargeArchive, MappedZipsMerge) {
  make("stored", "base");
  make("stored", "a", "3=three");
  make("stored", "b", "68=late");
  make("stored", "wanted", "3=three 68=late");
  tor_ok("merge a b --base base --out merged");
  EXPECT_EQ(sh("cmp merged/big wanted/big").code, 0);
}

TEST_F(LargeArchive, PayloadsBeyondMemoryNeedAScratchFolderAndLeaveNothingThere) {
  make("deflated", "base");
  EXPECT_EQ(sh("mkdir tmp && TMPDIR=$PWD/tmp tor round-trip base && rmdir tmp").code, 0);
  const Ran ran = sh("TMPDIR=$PWD/tmp tor round-trip base");
  EXPECT_EQ(ran.code, 2) << ran;
  EXPECT_THAT(ran.out + ran.err, HasSubstr("big: cannot make a scratch file"));
}

TEST_F(LargeArchive, AWriteToAMappedFileVoidsTheRun) {
  write("file", "before");
  fs::last_write_time(dir / "file", fs::last_write_time(dir / "file") - std::chrono::hours(1));
  std::optional<SharedBytes> bytes = map_file(os::InputFile(dir / "file"));
  require_mapped_files_unchanged();
  std::fstream(dir / "file") << "after!";
  bytes.reset();
  EXPECT_THAT(require_mapped_files_unchanged, ::testing::Throws<Failure>(::testing::Property(
                                                  &Failure::what, HasSubstr("file changed"))));
}

TEST_F(LargeArchive, AMappedFileThatIsCutShortEndsTheRunWithItsName) {
  write("cut", std::string(100'000, 'x'));
  const auto read_past_the_cut = [&] {
    const SharedBytes bytes = map_file(os::InputFile(dir / "cut"));
    resize_file(dir / "cut", 0);
    std::_Exit(bytes.data()[90'000]);
  };
  EXPECT_EXIT(read_past_the_cut(), ::testing::ExitedWithCode(2), "cut: the file shrank");
}

}  // namespace
}  // namespace tor::test
