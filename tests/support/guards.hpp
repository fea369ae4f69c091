#pragma once

#include "tests/support/program.hpp"

namespace tor::test {

class GuardTest : public ProgramTest {
 protected:
  /// Checks all that a guard promises: exit 1, no file changed, and its name in the JSON and in the
  /// advice. Returns the messages.
  std::vector<std::string> expect_stopped(const std::string& arguments,
                                          const std::string& rule) const {
    const auto before = snapshot(".");
    const Ran ran = tor(arguments + " --json");
    EXPECT_EQ(ran.code, 1) << arguments << '\n' << ran;
    EXPECT_THAT(ran.problems("rule"), ::testing::AllOf(Not(IsEmpty()), ::testing::Each(rule)))
        << arguments;
    EXPECT_THAT(ran.problems("message"), ::testing::Each(HasSubstr("--allow " + rule)));
    EXPECT_TRUE(snapshot(".") == before) << arguments;
    return ran.problems("message");
  }

  /// Makes a chapter of an export longer.
  void lengthen(const std::string& rows, const std::string& file = chapter) const {
    edit(rows + '/' + file + "/3.xlce/rows.jsonl", "SYNTHETIC_2", "a much longer key 0123456789");
  }

  static inline const std::string chapter = "event/chapter/chapter_1.dat";
};

}  // namespace tor::test
