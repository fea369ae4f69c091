// Runs the guides. In a `console` block each "$ " line is a command, and the lines after it
// must appear in its output, in order; "..." stands for text left out. A command must succeed
// unless it ends in "# exits 1". A block marked `markdown PATH` is saved at that path.

#include "codec/base/text.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Guide : public ProgramTest, public ::testing::WithParamInterface<std::string> {};

TEST_P(Guide, ItsCommandsPrintWhatItShows) {
  // Some guides use files of the checkout.
  for (const char* folder : {"docs", "fixtures"})
    create_directory_symlink(source_dir / folder, dir / folder);
  const std::string guide = read(source_dir / GetParam());
  std::size_t commands = 0;
  std::string block;
  std::string saved;
  std::string unseen;
  for (std::string_view text = guide; !text.empty();) {
    const std::string line(take_line(text));
    if (line.starts_with("```")) {
      if (block.starts_with("markdown ")) write(block.substr(block.find(' ') + 1), saved);
      block = line.substr(3);
      saved.clear();
    } else if (block != "console") {
      saved += line + '\n';
    } else if (line.starts_with("$ ")) {
      const Ran ran = sh("exec 2>&1; " + line.substr(2));
      ASSERT_EQ(ran.code, line.ends_with("# exits 1") ? 1 : 0) << line << '\n' << ran;
      unseen = '\n' + ran.out;
      ++commands;
    } else if (line != "...") {
      const std::size_t dots = line.find("...");
      const std::string start = '\n' + (dots == line.npos ? line + '\n' : line.substr(0, dots));
      const std::size_t at = unseen.find(start);
      ASSERT_NE(at, unseen.npos) << "expected: " << line << "\nin:" << unseen;
      unseen.erase(0, unseen.find('\n', at + 1));
      ASSERT_TRUE(dots == line.npos || line.ends_with("...")) << line;
    }
  }
  EXPECT_GT(commands, 0U);
}

INSTANTIATE_TEST_SUITE_P(, Guide,
                         ::testing::Values("README.md", "docs/modding.md", "docs/translating.md",
                                           "docs/adding-a-format.md", "docs/survey.md",
                                           "docs/architecture.md", "docs/checking-edits.md",
                                           "docs/show.md", "docs/gate.md", "docs/exports.md",
                                           "docs/lint.md", "docs/sql.md", "docs/guards.md",
                                           "docs/reports.md", "docs/limits.md",
                                           "docs/cross-check.md"));

using ManualLinks = ProgramTest;

TEST_F(ManualLinks, LeadToFilesAndHeadings) {
  const Ran ran = sh("python3 -B " + quoted_path(source_dir / "tests/program/links_test.py"));
  EXPECT_EQ(ran.code, 0) << ran;
}

}  // namespace
}  // namespace tor::test
