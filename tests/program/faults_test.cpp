#include <fmt/format.h>

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "harness/support/folder_lock.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

const std::string preload = "LD_PRELOAD=" + quoted_path(binary_dir / "libinject-faults.so");

struct Writing {
  const char* name;
  const char* arguments;
  bool also_afresh = false;  ///< They share one writer, so one is enough for a new folder.
};

class Faults : public ProgramTest, public ::testing::WithParamInterface<Writing> {
 protected:
  using Files = std::map<std::string, std::string>;

  void make_sources(std::uint64_t seed) const {
    fixtures::Random random(seed);
    for (const char* name : {"in/a.invk", "in/sub/b.invk"})
      write(name, fixtures::arbitrary_invk(random, 2).bytes());
    tor_ok("export in --out rows");
    write("long/a.invk", fixtures::arbitrary_invk(random, 600).bytes());
  }

  Ran run(const std::string& fault) const {
    return sh(fmt::format("SOURCE_DATE_EPOCH=0 {} {} tor {} --jobs 1", preload, fault,
                          GetParam().arguments));
  }

  /// What the next run would find. A killed run can leave a hidden stage, which that removes.
  Files visible() const {
    const FolderLock finishes_commit = FolderLock::for_reading(dir / "out");
    Files files = snapshot("out");
    if (has("out/.tor-written.json")) files[".tor-written.json"] = read("out/.tor-written.json");
    std::erase_if(files, [](const auto& file) { return is_scratch_name(file.first); });
    return files;
  }

  void break_every_call(const char* variable, const Files& old_files,
                        const Files& new_files) const {
    for (int call = 1;; ++call) {
      SCOPED_TRACE(fmt::format("{}={}", variable, call));
      remove_all(dir / "out");
      for (const auto& [path, bytes] : old_files) write("out/" + path, bytes);
      const Ran ran = run(fmt::format("{}={}", variable, call));
      const Files found = visible();
      if (ran.code == 0) {
        EXPECT_TRUE(found == new_files);
        EXPECT_GT(call, 1);
        if (ran.err.find("injected") == std::string::npos) return;
        continue;
      }
      ASSERT_TRUE(ran.code == 137 ||
                  (ran.code == 2 && ran.err.find("No space left") != ran.err.npos))
          << ran;
      EXPECT_TRUE(found == old_files || (ran.code == 137 && found == new_files));
    }
  }
};

TEST_P(Faults, LeaveTheOldOutputOrTheNewWhole) {
  make_sources(1);
  ASSERT_EQ(run("").code, 0);
  const Files old_files = visible();
  make_sources(2);
  ASSERT_EQ(run("").code, 0);
  const Files new_files = visible();
  ASSERT_TRUE(old_files != new_files);
  for (const char* variable : {"TOR_FAIL_AT", "TOR_KILL_AT"}) {
    break_every_call(variable, old_files, new_files);
    if (GetParam().also_afresh) break_every_call(variable, {}, new_files);
  }
  EXPECT_EQ(sh("find . -name '.tor-scratch*'").out, "");
}

INSTANTIATE_TEST_SUITE_P(, Faults,
                         ::testing::Values(Writing{"export", "export in --out out", true},
                                           Writing{"export_in_pieces", "export long --out out"},
                                           Writing{"accept", "accept in --golden out"},
                                           Writing{"report", "report in --out out --force"},
                                           Writing{"build", "build rows --out out"}),
                         [](const auto& writing) { return writing.param.name; });

/// Output folders that people and other runs use too. `out` starts as the output for `old`.
class SharedFolder : public ProgramTest {
 protected:
  SharedFolder() {
    fixtures::Random random(3);
    for (const char* name : {"old/a.invk", "old/b.invk", "new/a.invk", "new/b.invk"})
      write(name, fixtures::arbitrary_invk(random, 2).bytes());
  }

  /// The pause lets the disk's clock move on.
  Ran tor_during(const std::string& command, const std::string& arguments) const {
    return sh(fmt::format("TOR_MEANWHILE={} {} tor {}",
                          quoted_path("unset LD_PRELOAD; sleep 0.02; " + command), preload,
                          arguments));
  }

  /// Starts both while the folder is locked, and unlocks it once each has said that it waits.
  void run_together(const std::string& first, const std::string& second) const {
    const Ran ran = sh(fmt::format(
        "mkdir -p out; exec 9<out; flock 9; tor {} 9<&- 2>a.log & a=$!; tor {} 9<&- 2>b.log & b=$!;"
        "timeout 60 sh -c 'until grep -q waiting a.log && grep -q waiting b.log; do sleep 0.02; "
        "done'; said=$?; exec 9<&-; wait $a && wait $b && test $said = 0",
        first, second));
    EXPECT_EQ(ran.code, 0) << ran << read("a.log") << read("b.log");
  }
};

TEST_F(SharedFolder, RunsTakeTurnsAndSaySo) {
  tor_ok("accept old --golden out");
  run_together("accept new --only a.invk --golden out", "accept new --only b.invk --golden out");
  tor_ok("gate new --golden out");

  remove_all(dir / "out");
  run_together("export new/a.invk --out out", "export new/b.invk --out out");
  tor_ok("export new --out whole");
  EXPECT_TRUE(snapshot("out") == snapshot("whole"));

  remove_all(dir / "out");
  run_together("report old --review one --out out", "report new --review two --out out");
  EXPECT_EQ(snapshot("out").size(), 7U);
  EXPECT_THAT(read("out/index.md"), ::testing::AllOf(HasSubstr("[one]"), HasSubstr("[two]")));
}

TEST_F(SharedFolder, OnlyTorsOwnFilesAreTouched) {
  for (const auto& [command, inside] :
       {std::pair<std::string, std::string>("export --out", "out/a.invk"),
        {"accept --golden", "out/files/a.invk"}}) {
    remove_all(dir / "out");
    tor_ok(command + " out old");
    write(inside + "/before.txt", "mine");
    const std::string describe = fmt::format("stat -c '%i %a' out {}", inside);
    const Ran folders = sh(fmt::format("chmod 750 {} && {}", inside, describe));
    const Ran ran = tor_during("echo mine >" + inside + "/during.txt", command + " out new");
    EXPECT_EQ(ran.code, 0) << ran;
    EXPECT_EQ(sh(describe).out, folders.out);
    EXPECT_TRUE(has(inside + "/before.txt") && has(inside + "/during.txt")) << command;
  }
  EXPECT_THAT(tor_ok("accept new --golden out --hashes-only --force").err, HasSubstr("before.txt"));
  EXPECT_EQ(snapshot("out/files").size(), 2U);
}

TEST_F(SharedFolder, AnEditDuringARunStopsIt) {
  tor_ok("export old --out out");
  auto expected = snapshot("out");
  expected["b.invk/rows.jsonl"] += '\n';
  const Ran ran = tor_during("echo >>out/b.invk/rows.jsonl", "export new --out out --force");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("out/b.invk/rows.jsonl was changed during this run"));
  EXPECT_TRUE(snapshot("out") == expected);
}

TEST_F(SharedFolder, TheNextRunFinishesAKilledOneAndKeepsLaterEdits) {
  tor_ok("export old --out out");
  for (int call = 1; !has("out/.tor-scratch-stage/journal"); ++call) {
    ASSERT_EQ(sh(fmt::format("TOR_KILL_AT={} {} tor export new --out out", call, preload)).code,
              137);
  }
  write("out/b.invk/rows.jsonl", read("out/b.invk/rows.jsonl") + '\n');
  const Ran ran = tor_ok("build out --out built");
  EXPECT_THAT(ran.err, HasSubstr("finishing what an interrupted run began"));
  EXPECT_THAT(ran.err, HasSubstr("b.invk/rows.jsonl: it was changed after the run"));
  EXPECT_TRUE(read("built/a.invk") == read("new/a.invk"));
  EXPECT_TRUE(read("built/b.invk") == read("old/b.invk"));
  EXPECT_FALSE(has("out/.tor-scratch-stage"));
}

TEST_F(SharedFolder, AnyCommandThatReadsAFolderFinishesAKilledWriteFirst) {
  tor_ok("export old --out old-rows");
  tor_ok("export new --out new-rows");
  for (const char* reader : {"round-trip mods", "show mods/out/b.invk", "diff mods/out new",
                             "build new-rows --out other --game mods/out"}) {
    tor_ok("build old-rows --out mods/out");
    for (int call = 1; !has("mods/out/.tor-scratch-stage/journal"); ++call) {
      const std::string kill = fmt::format("TOR_KILL_AT={} {}", call, preload);
      ASSERT_EQ(sh(kill + " tor build new-rows --out mods/out").code, 137);
    }
    EXPECT_THAT(tor_ok(reader).err, HasSubstr("finishing what an interrupted run began"));
    EXPECT_TRUE(snapshot("mods/out") == snapshot("new")) << reader;
  }
}

TEST_F(SharedFolder, AClosedStreamSendsNothingIntoTheOutput) {
  tor_ok("export new --out whole");
  tor_ok("export new --out out --verbose 2>&- <&-");
  EXPECT_TRUE(snapshot("out") == snapshot("whole"));
  EXPECT_EQ(tor("export new --out mute --verbose >&- 2>&-").code, 2);
  EXPECT_TRUE(snapshot("mute") == snapshot("whole"));
}

TEST_F(SharedFolder, ASourceIsKnownUnderAnotherSpelling) {
  create_directory_symlink("old", dir / "OLD-folded");
  const auto folding = [&](const std::string& arguments) {
    return sh("TOR_SPELLING=OLD-folded " + preload + " tor " + arguments);
  };
  const auto before = snapshot("old");
  tor_ok("export old --out rows");
  ASSERT_EQ(folding("export OLD-folded --out typed").code, 0);
  for (const char* rows : {"rows/a.invk/rows.jsonl", "typed/a.invk/rows.jsonl"}) write(rows, "");
  for (const char* arguments : {"build rows --out OLD-folded", "build typed --out old",
                                "export old --out OLD-folded", "accept old --golden OLD-folded"}) {
    EXPECT_THAT(folding(arguments).err, HasSubstr("must not be overwritten")) << arguments;
    EXPECT_TRUE(snapshot("old") == before) << arguments;
  }
}

using Shrinking = ProgramTest;

TEST_F(Shrinking, AFileThatShrinksDuringTheRunGetsAMessage) {
  const Ran ran = sh(preload + " TOR_SHRINK=Data/event/event_data.dat tor round-trip Data --json");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.problems("message"), ElementsAre("the file shrank while it was being read"));
  EXPECT_EQ(ran.json()["formats"]["invk"]["identical"].count(), 18U);
}

}  // namespace
}  // namespace tor::test
