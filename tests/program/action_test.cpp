#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

/// Runs the script of action.yml as a runner would, with a release in a local folder.
class Action : public ProgramTest {
 protected:
  Action() {
    EXPECT_EQ(sh("mkdir -p " + release + " && cd " + release + " && ln -s " +
                 quoted_path(binary_dir / "tor") +
                 " program && printf '#!/bin/sh\\nexec %s \"$@\"\\n' \"$PWD/program\" "
                 ">tor-linux-x86_64 && sha256sum tor-linux-x86_64 >SHA256SUMS")
                  .code,
              0);
    tor_ok("accept Data --golden golden");
  }

  Ran run(const std::string& inputs) const {
    return sh(
        "env GITHUB_SERVER_URL=file://$PWD RUNNER_TEMP=$PWD RUNNER_OS=Linux RUNNER_ARCH=X64 "
        "TOR_REPOSITORY=us/tor TOR_VERSION=v1 TOR_GOLDEN=golden TOR_GATE= TOR_REPORT= "
        "TOR_OPTIONS= TOR_PROGRAM= " +
        inputs + " " + quoted_path(source_dir / "ci/action"));
  }

  const std::string release = "us/tor/releases/download/v1";
};

TEST_F(Action, GatesEachLineAndFailsWithTheGate) {
  const std::string inputs =
      "TOR_GATE=' Data/event\r\n\nData/WarrenReport\nData/FileTable.bin\n' "
      "TOR_OPTIONS='--strict --quiet'";
  const Ran passed = run(inputs);
  EXPECT_EQ(passed.code, 0) << passed;
  EXPECT_THAT(passed.out, HasSubstr("12/12"));

  write("Data/FileTable.bin", "changed");
  const Ran failed = run(inputs);
  EXPECT_EQ(failed.code, 1) << failed;
  EXPECT_THAT(failed.out, HasSubstr("source_changed"));
}

TEST_F(Action, ALaterPassDoesNotHideAFailure) {
  ASSERT_EQ(sh("SOURCE_DATE_EPOCH=0 tor report Data --out 'my reports' --review A").code, 0);
  const std::string report = "TOR_REPORT='my reports/1970-01-01-A.json' ";
  EXPECT_EQ(run(report).code, 0);
  EXPECT_EQ(run(report + "TOR_OPTIONS='--expect invk=22'").code, 1);
  for (const std::string options : {"--junit a.xml --allow report.warned",
                                    "--hashes-only --junit=b.xml --allow gate.failed_fact"}) {
    const Ran both = run(report + "TOR_GATE=Data TOR_OPTIONS='" + options + "'");
    EXPECT_EQ(both.code, 0) << both;
  }
  EXPECT_TRUE(has("a.xml") && has("b.xml"));
  write("Data/FileTable.bin", "changed");
  EXPECT_EQ(run(report + "TOR_GATE=Data").code, 1);
}

TEST_F(Action, DoesNotPassWithNothingToCheck) {
  const Ran ran = run("TOR_GATE=' '");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("found neither"));
}

TEST_F(Action, RunsOnlyWhatTheReleaseLists) {
  EXPECT_THAT(run("TOR_GATE=Data TOR_VERSION=main").err, HasSubstr("must be the tag of a release"));
  edit(release + "/tor-linux-x86_64", "exec", "touch ran; exec");
  EXPECT_THAT(run("TOR_GATE=Data").err, HasSubstr("does not have the hash"));
  edit(release + "/SHA256SUMS", "tor-linux", "another");
  EXPECT_EQ(run("TOR_GATE=Data").code, 2);
  EXPECT_FALSE(has("ran"));
  EXPECT_EQ(run("TOR_GATE=Data TOR_PROGRAM=tor").code, 0);
}

}  // namespace
}  // namespace tor::test
