// Exports and golden sets of format version 1 are converted as they are read, and can be updated
// in part.

#include <cstdint>
#include <random>
#include <string>
#include <utility>

#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

class Version1 : public ProgramTest {
 protected:
  /// `release` is a folder of tests/release, with a final slash unless it is empty.
  void copy_from(const std::string& release, const std::string& name, const std::string& to) const {
    fs::copy(source_dir / "tests/release" / (release + name), dir / to,
             fs::copy_options::recursive);
  }
};

struct StoredSet {
  std::string release;
  std::string folder;
};

class Version1Set : public Version1, public ::testing::WithParamInterface<StoredSet> {
 protected:
  Version1Set() {
    copy_from(GetParam().release, "sources", "in");
    copy_from(GetParam().release, GetParam().folder, "g");
    if (GetParam().release.empty()) {
      fs::create_directories(dir / "docs/formats");
    } else {
      copy_from(GetParam().release, "docs", "docs");
    }
    write("docs/formats/task.md", read(source_dir / "docs/formats/task.md"));
  }

  static bool is_full() { return GetParam().folder == "golden"; }
  Ran gate() const { return tor("gate in --golden g --docs docs --json"); }
  Ran accept(const std::string& flags = {}) const {
    return tor_ok("accept in --golden g --docs docs " + flags);
  }

  void expect_version_2() const {
    EXPECT_THAT(read("g/golden.json"), HasSubstr(R"("format_version": 2)"));
    EXPECT_FALSE(has("g/_tables"));
    EXPECT_EQ(sh("grep -rl _tables/ g").out, "");
  }
};

TEST_P(Version1Set, AcceptingAllOfItGivesTheSetThatANewAcceptDoes) {
  EXPECT_THAT(accept().out, HasSubstr("format version 1 to 2"));
  tor_ok(std::string("accept in --golden new --docs docs") + (is_full() ? "" : " --hashes-only"));
  EXPECT_TRUE(snapshot("g") == snapshot("new"));
  expect_version_2();
}

TEST_P(Version1Set, AcceptingPartOfItKeepsTheGoldensOfAbsentSources) {
  const std::uint64_t files = gate().json()["files"]["passed"].count();
  fs::rename(dir / "in", dir / "away");
  write("in/mixed.pack", read("away/mixed.pack"));
  write("in/psp.pgrs", read("away/psp.pgrs"));
  EXPECT_THAT(accept("--only psp.pgrs").out, Not(HasSubstr("rows_changed")));
  expect_version_2();
  EXPECT_THAT(accept("--only 'mixed.pack#1'").out, Not(HasSubstr("rows_changed")));

  fs::remove_all(dir / "in");
  fs::rename(dir / "away", dir / "in");
  const Ran ran = gate();
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_EQ(ran.json()["files"]["passed"].count(), files);
  edit("docs/formats/task.md", "`all_of` | value:u8", "`all_of` | extra:u8");
  const Ran changed = gate();
  EXPECT_THAT(changed.problems("entry"), AllOf(Contains("padded.invk"), Contains("mixed.pack#0")));
  EXPECT_THAT(changed.problems("verdict"), Each("rows_changed"));
}

TEST_P(Version1Set, AnyKindOfDamageFailsAndAcceptMendsThatOfContent) {
  const auto damaged = AllOf(Not(IsEmpty()), Each("golden_damaged"));
  for (const auto& [path, text] : snapshot("g")) {
    if (path.find('/') != path.npos && !path.starts_with("_tables/invk") &&
        !path.starts_with("files/padded.invk/")) {
      continue;
    }
    write("g/" + path, text.substr(0, text.size() / 2));
    EXPECT_THAT(gate().problems("verdict"), damaged) << path;
    write("g/" + path, text);
  }
  if (!is_full()) return;
  sh("for copy in g/_tables/invk.*; do echo x >>$copy; done");
  EXPECT_THAT(accept().out, HasSubstr("rewrote the damaged goldens of padded.invk"));
  EXPECT_EQ(gate().code, 0);
  expect_version_2();
}

INSTANTIATE_TEST_SUITE_P(, Version1Set,
                         ::testing::Values(StoredSet{"", "golden"}, StoredSet{"", "golden-hashes"},
                                           StoredSet{"1e2dbfc/", "golden"},
                                           StoredSet{"1e2dbfc/", "golden-hashes"}),
                         [](const auto& set) {
                           return std::string(set.param.release.empty() ? "First" : "Release01") +
                                  (set.param.folder == "golden" ? "Full" : "HashesOnly");
                         });

TEST_F(Version1, AFieldWithALayoutNoteCanBeRenamed) {
  copy_from("1e2dbfc/", "", "old");
  edit("old/docs/formats/log.md", "| level |", "| rank |");
  for (const std::string set : {"golden", "golden-hashes"}) {
    const std::string arguments = " old/sources --docs old/docs --golden old/" + set;
    EXPECT_THAT(tor_ok("gate" + arguments).out, HasSubstr("level -> rank"));
    EXPECT_THAT(tor_ok("accept" + arguments).out,
                AllOf(HasSubstr("renamed in odd.log"), Not(HasSubstr("rows_changed"))));
  }
}

TEST_F(Version1, ExportingOneFileIntoAnExportLeavesTheOthersValid) {
  copy_from("1e2dbfc/", "", "old");
  const std::string other = read("old/export/odd.log.box/manifest.json");
  tor_ok("export old/sources/plain.log --docs old/docs --out old/export --strict");
  EXPECT_THAT(read("old/export/plain.log.box/manifest.json"), HasSubstr(R"("format_version": 2)"));
  EXPECT_EQ(read("old/export/odd.log.box/manifest.json"), other);
  tor_ok("build old/export --out built --strict");
  EXPECT_TRUE(snapshot("built") == snapshot("old/sources"));
}

TEST_F(Version1, ADamagedManifestGivesItsLine) {
  copy_from("1e2dbfc/", "export", "rows");
  edit("rows/odd.box/manifest.json", R"("depth":0)", R"("depth":"0")");
  const Ran ran = tor("build rows --out built");
  EXPECT_THAT(ran.out + ran.err, HasSubstr("odd.box/manifest.json:13: "));
}

class Version1Nulls : public Version1 {
 protected:
  /// Exports a file of items, and stores its top-bit numbers as version 1 did.
  void export_items(const std::string& condition, std::uint16_t count) {
    write("pages/formats/f.md", R"(## Root
| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| next | 2 | raw[2] | magic | "AB" | guess | me |
| next | | u16 | n | | guess | me |
| next | | Item[n] | items | | guess | me |

## Item
| Offset | Size | Type | Name | Confidence | Source |
|---|---|---|---|---|---|
| next | | u8 | id | guess | me |
| next | | u8 | k | guess | me |
| next | | i64 if )" + condition + R"( | i | guess | me |
| next | | f64 if k & 64 | f | guess | me |
)");
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto number = [&] {
      return blob_of("00 00 00 00 00 00 00") + (random() % 8 != 0 ? '\x80' : '\x01');
    };
    file = "AB" + Blob{static_cast<char>(count), static_cast<char>(count >> 8)};
    for (std::uint16_t item = 0; item < count; ++item) {
      const auto k = random() % 128;
      file += {static_cast<char>(random()), static_cast<char>(k)};
      if (condition == "k & 4" ? (k & 4) != 0 : k % 3 == 1) file += number();
      if ((k & 64) != 0) file += number();
    }
    write("in/a.f", file);
    tor_ok("export in --docs pages --out rows");
    edit("rows/a.f/manifest.json", R"("format_version": 2)", R"("format_version": 1)");
    edit("rows/a.f/manifest.json", R"("settings":{})", R"("settings":{"null_is_value":"true"})");
    sh(R"(sed -i 's/"-9223372036854775808"/null/; s/:-0\.0/:null/' rows/a.f/item.jsonl)");
    ASSERT_THAT(read("rows/a.f/item.jsonl"), Not(HasSubstr(":-0.0")));
  }

  Blob file;
};

// To encode the file once for each of these would take many minutes.
TEST_F(Version1Nulls, ThousandsBehindAFlagAreRestored) {
  export_items("k & 4", 20000);
  tor_ok("build rows --out built");
  EXPECT_TRUE(read("built/a.f") == file);
}

TEST_F(Version1Nulls, SoAreThoseBehindAnyOtherCondition) {
  export_items("k % 3 == 1", 500);
  tor_ok("build rows --out built");
  EXPECT_TRUE(read("built/a.f") == file);
}

TEST_F(Version1Nulls, AMistakeAmongThemIsStillReported) {
  export_items("k & 4", 500);
  write("rows/a.f/item.jsonl", read("rows/a.f/item.jsonl") + R"({"id":0,"k":0,"i":5})" + '\n');
  const Ran ran = tor("build rows --out built");
  EXPECT_THAT(ran.out + ran.err, HasSubstr("item.jsonl:501: "));
  EXPECT_FALSE(has("built/a.f"));
}

}  // namespace
}  // namespace tor::test
