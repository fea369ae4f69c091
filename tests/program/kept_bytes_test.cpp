// Bytes that are neither rows nor padding survive an edit, unless the user lets them go.

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/guards.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

class KeptBytes : public GuardTest {
 protected:
  KeptBytes() {
    remove_all(dir / "Data");
    write("docs/formats/t.md", brief_page(R"(#Root
                                             ~ ~raw[4]~magic~"TTTT"
                                             ~ ~cstr~text)")
                                   .text);
  }

  /// Exports one file, and makes the text "old" in it longer.
  void export_and_edit(const Blob& file) const {
    write("in/file", file);
    tor_ok("export in --docs docs --out rows --force");
    ASSERT_EQ(sh("find rows -name root.json | xargs sed -i s/old/longer/").code, 0);
  }

  Blob built_with(const std::string& flags) const {
    tor_ok("build rows --out out " + flags);
    return read("out/file");
  }

  /// The edit stops the build, which offers both ways, and each gives the file that it should.
  void expect_both_ways(const Blob& kept, const Blob& dropped) const {
    EXPECT_THAT(expect_stopped("build rows --out out", "build.moves_bytes"),
                ElementsAre(HasSubstr("--allow build.drops_bytes")));
    EXPECT_EQ(built_with("--allow build.moves_bytes"), kept);
    EXPECT_EQ(built_with("--allow build.drops_bytes"), dropped);
    EXPECT_EQ(built_with("--force"), kept);
  }

  const Blob old_entry = blob_of("'TTTTold' 00");
  const Blob new_entry = blob_of("'TTTTlonger' 00");
};

TEST_F(KeptBytes, ATrailer) {
  export_and_edit(old_entry + "SIGNED");
  expect_both_ways(new_entry + "SIGNED", new_entry);
}

TEST_F(KeptBytes, WhatFollowsAnEntryOfAPack) {
  export_and_edit(fixtures::pakd({old_entry + "SIGNED!", old_entry}));
  expect_both_ways(fixtures::pakd({new_entry + "SIGNED!", new_entry}),
                   fixtures::pakd({new_entry, new_entry}));
}

TEST_F(KeptBytes, ATrailerOfZerosFollowsTheEditUnasked) {
  export_and_edit(old_entry + Blob(40, '\0'));
  EXPECT_EQ(built_with(""), new_entry + Blob(40, '\0'));
  EXPECT_EQ(built_with("--normalize"), new_entry);
}

TEST_F(KeptBytes, NormalizingKeepsATrailerToo) {
  export_and_edit(new_entry + "SIGNED");
  expect_stopped("build rows --out out --normalize", "build.drops_bytes");
  EXPECT_EQ(built_with("--normalize --allow build.drops_bytes"), new_entry);
}

TEST_F(KeptBytes, AMergeThatWouldMoveATrailerStops) {
  write("docs/formats/t.md", brief_page(R"(#Root
                                           ~ ~raw[4]~magic~"TTTT"
                                           ~ ~cstr~one
                                           ~ ~cstr~two)")
                                 .text);
  write("base/file", blob_of("'TTTTa' 00 'b' 00 'SIGNED'"));
  write("one/file", blob_of("'TTTTaa' 00 'b' 00 'SIGNED'"));
  write("two/file", blob_of("'TTTTa' 00 'bb' 00 'SIGNED'"));
  const std::string merge = "merge one two --base base --docs docs --out out";
  expect_stopped(merge, "build.moves_bytes");
  tor_ok(merge + " --allow build.moves_bytes");
  EXPECT_EQ(read("out/file"), blob_of("'TTTTaa' 00 'bb' 00 'SIGNED'"));
}

TEST_F(KeptBytes, TheTailOfAnInvk) {
  fixtures::Random random(1);
  fixtures::Invk invk;
  invk.sections[0] = {fixtures::random_condition(random, 1)};
  write("in/file", invk.bytes() + "\xFF\xFF\xFF");
  tor_ok("export in --out rows");
  invk.sections[0].push_back(fixtures::random_condition(random, 2));
  write("rows/file.invk/rows.jsonl", invk.rows());
  expect_both_ways(invk.bytes() + "\xFF\xFF\xFF", invk.bytes());
}

TEST_F(KeptBytes, TheTailOfATask) {
  const auto tasks = [](unsigned id) {
    return blob_of("'TASK' 0100 FFFF") + le(id, 2) + blob_of("FFFF 10000000");
  };
  write("in/file", tasks(1) + blob_of("FFFF FFFFFF"));
  tor_ok("export in --out rows");
  write("rows/file.task/rows.jsonl",
        R"({"id":1,"step":0,"op":"set_global_flag","target":1,"value":1})");
  expect_stopped("build rows --out out", "build.moves_bytes");
  const Blob dropped = built_with("--allow build.drops_bytes");
  EXPECT_EQ(built_with("--allow build.moves_bytes"), dropped + "\xFF\xFF\xFF");
}

TEST_F(KeptBytes, WhatFollowsTheEndOfAStream) {
  // The generator writes no slack, so its sizes and the offset of the directory are patched.
  const Blob stream = fixtures::deflate(old_entry) + "SLACK";
  Blob archive = fixtures::zip({{.name = "a", .data = old_entry}});
  const std::size_t size = fixtures::deflate(old_entry).size();
  archive.replace(31, size, stream);
  const std::size_t directory = 31 + stream.size();
  archive.replace(18, 4, le(stream.size(), 4));
  archive.replace(directory + 20, 4, le(stream.size(), 4));
  archive.replace(archive.size() - 6, 4, le(directory, 4));
  export_and_edit(archive);

  expect_stopped("build rows --out out", "build.moves_bytes");
  EXPECT_THAT(built_with("--allow build.moves_bytes"), HasSubstr("SLACKPK\x01\x02"));
  EXPECT_THAT(tor_ok("show out/file --docs docs").out, HasSubstr("longer"));
  EXPECT_THAT(built_with("--allow build.drops_bytes"), Not(HasSubstr("SLACK")));
}

TEST_F(KeptBytes, ADepartureFromTheUsualValueFollowsItsLine) {
  write("docs/formats/t.md", brief_page(R"(#Root
                                           ~ ~raw[4]~magic~"TTTT"
                                           ~rest~Item[]~items
                                           #Item
                                           ~ ~u8~value
                                           ~ ~u8~flag~usually 1)")
                                 .text);
  write("in/file", blob_of("'TTTT' 0501 0600 0701"));
  const auto after = [&](const std::string& script) {
    tor_ok("export in --docs docs --out rows --force");
    EXPECT_EQ(sh("sed -i '" + script + "' rows/file.t/item.jsonl").code, 0);
    return built_with("");
  };
  EXPECT_EQ(after(R"(s/"row":1/"row":9/)"), blob_of("'TTTT' 0501 0600 0701"));
  EXPECT_EQ(after(R"(2d; s/"row":2/"row":1/)"), blob_of("'TTTT' 0501 0701"));
  EXPECT_EQ(after(R"(1d; s/"row":1/"row":0/; s/"row":2/"row":1/)"), blob_of("'TTTT' 0600 0701"));
  EXPECT_EQ(after(R"(2{p; s/"row":1/"row":7/})"), blob_of("'TTTT' 0501 0600 0600 0701"));
  EXPECT_EQ(after(R"(s/,"_notes".*/}/)"), blob_of("'TTTT' 0501 0601 0701"));

  tor_ok("export in --docs docs --out rows --force");
  edit("rows/file.t/item.jsonl", "item.flag", "item.flog");
  EXPECT_THAT(tor("build rows --out out").out,
              ::testing::AllOf(HasSubstr("item.jsonl:2"), HasSubstr("did you mean \"item.flag\"")));
}

TEST_F(KeptBytes, ADepartureThatAManifestHoldsIsNotLostWithItsRowNumber) {
  fs::copy(source_dir / "tests/release/1e2dbfc/export-edited", dir / "rows",
           fs::copy_options::recursive);
  edit("rows/odd.box/member.jsonl", "\"row\":2", "\"row\":9");
  expect_stopped("build rows --out out", "build.drops_bytes");
}

TEST_F(KeptBytes, ANewRowOfADungeonDoesNotCoverUnknownBytes) {
  add_fixture("theron/synthetic-us.zip");
  tor_ok("export theron --edition us --out rows");
  ASSERT_EQ(sh(R"(sed -i '3a {"dungeon":"ak_tu_ba","record":3,"next":65534,"type":21,"keep":0,)"
               R"("cursed":1,"poisoned":0,"charges":14,"broken":0,"unknown":1}' )"
               "rows/*.theron/weapon.jsonl")
                .code,
            0);
  expect_stopped("build rows --out out", "build.drops_bytes");
}

}  // namespace
}  // namespace tor::test
