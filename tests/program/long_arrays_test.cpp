// An array of over 4,096 plain numbers is one block in every command, and means what its rows
// would.

#include <fmt/format.h>

#include <map>
#include <random>

#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/merging.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using SampleList = std::vector<std::uint16_t>;

constexpr std::string_view wave_page = "#Root\n~~raw[4]~magic~\"WAVY\"\n~~u32~n\n~~u16[n]~samples";

/// No two of the first 65,536 are equal.
SampleList distinct_samples(std::size_t count) {
  SampleList samples(count);
  for (std::size_t at = 0; at < count; ++at) samples[at] = static_cast<std::uint16_t>(at * 7 + 1);
  return samples;
}

Blob bytes_of_samples(const SampleList& samples) {
  Blob bytes;
  for (const std::uint16_t sample : samples) bytes += le(sample, 2);
  return bytes;
}

Blob wave_of(const SampleList& samples) {
  return "WAVY" + le(samples.size(), 4) + bytes_of_samples(samples);
}

SampleList with_sample(SampleList samples, std::size_t at, std::uint16_t value) {
  samples.at(at) = value;
  return samples;
}

/// With `removed` samples from `at` on replaced by `added`.
SampleList spliced_samples(SampleList samples, std::ptrdiff_t at, std::ptrdiff_t removed,
                           const SampleList& added) {
  samples.insert(samples.erase(samples.begin() + at, samples.begin() + at + removed), added.begin(),
                 added.end());
  return samples;
}

class LongArray : public ProgramTest {
 protected:
  LongArray() {
    use_page(wave_page);
    write("in/a.t", wave_of(samples));
  }

  void use_page(std::string_view text) const { write("d/formats/t.md", brief_page(text).text); }
  Ran run(const std::string& arguments) const { return tor(arguments + " --docs d"); }
  Ran run_ok(const std::string& arguments) const { return tor_ok(arguments + " --docs d"); }

  std::string differences_from(const SampleList& other) const {
    write("other/a.t", wave_of(other));
    return run("diff in other").out;
  }

  const SampleList samples = distinct_samples(5000);
  const std::string lines = "rows/a.t/samples.jsonl";
  const std::string file = "rows/a.t/samples.samples/0.u16le.bin";
  const std::string naming_line = R"({"root":0,"samples":{"file":"samples.samples/0.u16le.bin"}})";
};

TEST_F(LongArray, TakesNoMemoryForEachNumberInAnyCommand) {
  const SampleList many = distinct_samples(60'000);
  write("in/a.t", wave_of(many));
  write("x/a.t", wave_of(with_sample(many, 10, 0)));
  write("y/a.t", wave_of(with_sample(many, 50'000, 0)));
  // That is about one byte for each number.
  const std::string limit = " --max-row-memory 64K";
  for (const char* command :
       {"round-trip in", "export in --out rows", "build rows --out built", "show in/a.t",
        "merge x y --base in --out merged", "accept in --golden g", "gate in --golden g", "lint in",
        "report in --out report", "survey in --field t_samples.samples"})
    run_ok(command + limit);
  EXPECT_THAT(run("diff in y" + limit).out, HasSubstr("samples 50000 samples: 22321 -> 0"));
  EXPECT_EQ(run_ok("query 'select count(*) n from t_samples' in --csv" + limit).out, "n\n60000\n");
  EXPECT_EQ(read("merged/a.t"), wave_of(with_sample(with_sample(many, 10, 0), 50'000, 0)));
  EXPECT_THAT(sh("cat report/*.md").out, HasSubstr("| 60000 | 0 to 65535 |"));
  EXPECT_THAT(run("show in/a.t --json" + limit).problems("rule"), ElementsAre("limit.row_memory"));
}

TEST_F(LongArray, IsAFileBesideTheRowsThatCanGrowAndMixWithLines) {
  run_ok("export in --out rows");
  ASSERT_EQ(read(lines), naming_line + '\n');
  ASSERT_EQ(read(file), bytes_of_samples(samples));
  write(file, read(file).substr(2) + le(0x1234, 2) + le(9, 2));
  write("rows/a.t/samples.samples/1.u16le.bin", le(6, 2));
  write(lines, "{\"root\":0,\"samples\":5}\n" + naming_line +
                   "\n{\"samples\":{\"file\":\"samples.samples/1.u16le.bin\"}}\n");
  EXPECT_THAT(run_ok("build rows --out built --strict").err, Not(HasSubstr("warning")));
  EXPECT_EQ(read("built/a.t"),
            wave_of(spliced_samples(with_sample(samples, 0, 5), 5000, 0, {0x1234, 9, 6})));
}

TEST_F(LongArray, KeepsAnEditOfItsFileOrItsLineFromASecondExport) {
  for (const auto& [path, text] :
       {std::pair(file, Blob(le(7, 2))), std::pair(lines, naming_line + "\n{\"samples\":5}\n")}) {
    write("in/a.t", wave_of(samples));
    run_ok("export in --force --out rows");
    write(path, text);
    // A short array has no file, so this export would remove it.
    for (const SampleList& source : {samples, SampleList{1, 2}}) {
      write("in/a.t", wave_of(source));
      EXPECT_THAT(run("export in --out rows --json").problems("rule"),
                  ElementsAre("export.edited"));
      EXPECT_EQ(read(path), text);
    }
  }
}

TEST_F(LongArray, TakesANewFileOnlyIfARowNamesItAndItIsOfItsType) {
  run_ok("export in --out rows");
  const fs::path folder = fs::path(file).parent_path();
  const auto name_in_a_line = [&](const std::string& name) {
    write(lines, naming_line + "\n" + R"({"samples":{"file":")" + folder.filename().string() + '/' +
                     name + "\"}}\n");
  };
  write(folder / "more.u16le.bin", le(5, 2));
  EXPECT_THAT(run("build rows --out built --json").problems("rule"),
              ElementsAre("export.unlisted"));
  name_in_a_line("more.u16le.bin");
  run_ok("build rows --out built");
  EXPECT_EQ(read("built/a.t"), wave_of(spliced_samples(samples, 5000, 0, {5})));

  fs::rename(dir / folder / "more.u16le.bin", dir / folder / "more.u16be.bin");
  name_in_a_line("more.u16be.bin");
  EXPECT_THAT(run("build rows --out again").out, HasSubstr("whose name ends in .u16le.bin"));
}

TEST_F(LongArray, CanShrinkButNotToPartOfANumber) {
  run_ok("export in --csv --out rows");
  write(file, le(7, 2) + le(8, 2));
  run_ok("build rows --out built");
  EXPECT_EQ(read("built/a.t"), wave_of({7, 8}));
  write(file, "odd");
  const Ran ran = run("build rows --out again");
  EXPECT_THAT(ran.out + ran.err, HasSubstr("samples.csv:2"));
  EXPECT_THAT(ran.out + ran.err, HasSubstr("whole u16le numbers, found 3 bytes"));
  EXPECT_FALSE(has("again/a.t"));
}

TEST_F(LongArray, BuildsFromALineForEachNumberAsOlderExportsHave) {
  run_ok("export in --out rows");
  std::string text;
  for (const std::uint16_t one : samples)
    text += fmt::format("{{\"root\":0,\"samples\":{}}}\n", one);
  write(lines, text);
  run_ok("read-back in --rows rows");
  run_ok("cross-check in --rows rows --format t");
  edit(lines, ":8}", ":9}");
  EXPECT_THAT(run("cross-check in --rows rows --format t").out, HasSubstr("8 -> 9"));
  run_ok("build rows --out built");
  EXPECT_EQ(read("built/a.t"), wave_of(with_sample(samples, 1, 9)));
}

TEST_F(LongArray, FollowsItsRowWhileAShortOneStaysRows) {
  use_page(
      "#Root\n~~raw[4]~magic~\"WAVY\"\n~~u8~n\n~~Sound[n]~sounds\n"
      "#Sound\n~~u16~size\n~size~i16be[]~data");
  const Blob longer = le(8194, 2) + blob_of("FF FE") + Blob(8192, '\1');
  const Blob shorter = le(8192, 2) + Blob(8192, '\0');
  write("in/a.t", "WAVY\3" + longer + shorter + longer);
  EXPECT_EQ(run_ok("query 'select sound, count(*) n, min(data) least from t_data group by 1' in "
                   "--csv")
                .out,
            "sound,n,least\n0,4097,-2\n1,4096,0\n2,4097,-2\n");
  run_ok("export in --out rows");
  EXPECT_EQ(sh("ls rows/a.t/data.data; wc -l <rows/a.t/data.jsonl").out,
            "0.i16be.bin\n4097.i16be.bin\n4098\n");
  sh("cd rows/a.t && sed -i 1d sound.jsonl data.jsonl && rm data.data/0.i16be.bin");
  run_ok("build rows --out built");
  EXPECT_EQ(read("built/a.t"), "WAVY\2" + shorter + longer);
}

TEST_F(LongArray, HasTheSameNumbersInDuckDb) {
  if (sh("command -v duckdb").code != 0) GTEST_SKIP() << "duckdb is not on PATH";
  use_page("#Root\n~~raw[4]~magic~\"WAVY\"\n~~u32~n\n~~i16be[n]~a\n~~f32[n + 1]~b\n~~u64[n + 2]~c");
  write("in/a.t", "WAVY" + le(5000, 4) + blob_of("FF FE") + Blob(9998, '\0') +
                      blob_of("CD CC CC 3D  00 00 C0 7F") + Blob(19'996, '\0') + Blob(8, '\xFF') +
                      Blob(40'008, '\0'));
  run_ok("export in --out rows");
  write("rows/a.t/a.jsonl", read("rows/a.t/a.jsonl") + "{\"root\":0,\"a\":7}\n");
  const Ran ran = sh(
      "cd rows && duckdb -init views.sql -csv -noheader -c 'select count(*), min(a), max(a) from "
      "t_a; select count(b), max(b) from t_b; select max(c) from t_c'");
  EXPECT_EQ(ran.out, "5001,-2,7\n5000,0.1\n18446744073709551615\n") << ran;
}

TEST_F(LongArray, SurveyCountsEachNumber) {
  write("in/a.t", wave_of(with_sample(samples, 4999, 1)));
  EXPECT_THAT(run_ok("survey in --field t_samples.samples").out,
              HasSubstr("5000 rows in 1 entry, with 4999 values"));
}

TEST_F(LongArray, CrossCheckEditsItsNumbersAndTakesItAlongWithItsRow) {
  use_page(
      "#Root\n~~raw[4]~magic~\"WAVY\"\n~~u8~n\n~~Sound[n]~sounds\n#Sound\n~~u32~k\n~~u16[k]~data");
  const auto file_of = [](const SampleList& one) { return wave_of(one).substr(4); };
  const Blob sound = file_of(samples);
  const Blob other = file_of({1, 2});
  write("in/a.t", "WAVY\2" + sound + other);
  write("reader", "head -c 4 \"$1\" | grep -q WAVY && sha256sum <\"$1\" >>seen");
  tor_ok("cross-check in --docs d --format t --edit all --max-row-memory 64K -- sh reader");
  for (const Blob& edited : {"WAVY\2" + other + sound, "WAVY\3" + sound + sound + other,
                             "WAVY\2" + file_of(with_sample(samples, 0, 2)) + other,
                             "WAVY\2" + file_of(spliced_samples(samples, 0, 1, {})) + other})
    EXPECT_THAT(read("seen"), HasSubstr(sha256(edited)));
}

TEST_F(LongArray, DiffNamesEachNumber) {
  EXPECT_THAT(differences_from(with_sample(samples, 4000, 2)),
              HasSubstr("samples 4000 samples: 28001 -> 2 (offset 8008)"));
  const std::string three = differences_from(spliced_samples(
      spliced_samples(with_sample(samples, 4999, 0), 3000, 2, {}), 100, 0, {2, 3, 4}));
  EXPECT_THAT(three, HasSubstr("samples 100: inserted 3 numbers (2, 3, 4)"));
  EXPECT_THAT(three, HasSubstr("samples 3000: removed 2 numbers (21001, 21008)"));
  EXPECT_THAT(three, HasSubstr("samples 4999 samples: 34994 -> 0"));
  EXPECT_THAT(differences_from(spliced_samples(samples, 4000, 1000, {})),
              HasSubstr("samples 4000: removed 1000 numbers"));
}

TEST_F(LongArray, ShowFindsANumberByPathAndByOffset) {
  EXPECT_THAT(run_ok("show in/a.t").out, HasSubstr("samples: 5000 items: 1, 8, 15, "));
  EXPECT_THAT(run_ok("show in/a.t").out, Not(HasSubstr("... (derived)")));
  EXPECT_THAT(run_ok("show in/a.t --at 'samples[4000]'").out, HasSubstr("[4000]: 28001"));
  EXPECT_THAT(run_ok("show in/a.t --at 8009").out, HasSubstr("[4000]: 28001  <- here"));
  EXPECT_THAT(run("show in/a.t --at 'samples[5000]'").err, HasSubstr("[0] to [4999]"));
  EXPECT_EQ(run_ok("show in/a.t --json").json()["tree"]["samples"].array().size(), 5000);
}

TEST_F(LongArray, TheGateNoticesAnotherReadingOfTheSameBytes) {
  run_ok("accept in --golden full");
  run_ok("accept in --golden hashes --hashes-only");
  use_page("#Root\n~~raw[4]~magic~\"WAVY\"\n~~u32~n\n~~u16be[n]~samples");
  EXPECT_THAT(run("gate in --golden full").out, HasSubstr("samples 0 samples: 1 -> 256"));
  EXPECT_THAT(run("gate in --golden hashes").out, HasSubstr("rows_changed"));
}

TEST(LongArrayHash, OfVersion1IsThatOfItsRows) {
  const BriefFormat format("#Root\n~~u16[]~samples");
  const SampleList samples = distinct_samples(5000);
  // Each table has its size, a byte for each column, and then its cells.
  Blob hashed = le(1, 8) + le(0, 1) + le(0, 8) + le(5000, 8) + le(0, 2);
  for (const std::uint16_t one : samples) hashed += le(0, 8) + le(one, 8);
  const RowsHashes stored{version_1::marked_hash(sha256(hashed))};
  for (const bool is_changed : {false, true}) {
    const Tree tree = format.read(
        to_hex(as_bytes(bytes_of_samples(with_sample(samples, 0, is_changed ? 2 : 1)))));
    ASSERT_TRUE(tree.root.content.tables[1].has_blocks());
    const RowsHashes today = RowsHashes::of(tree.root.content);
    EXPECT_EQ(version_1::comparable_hashes(stored, tree.root.content, today).whole != today.whole,
              is_changed);
  }
}

class LongArrayMerge : public MergeTest {
 protected:
  LongArrayMerge() { formats = &format.registry(); }

  Blob merged_waves(const SampleList& base, const SampleList& one, const SampleList& other,
                    std::size_t preferred = 0) {
    return merged({wave_of(base), wave_of(one), wave_of(other)}, preferred);
  }

  const BriefFormat format{wave_page};
  const SampleList noise = distinct_samples(5000);
  const SampleList silence = SampleList(5000);
};

TEST_F(LongArrayMerge, TakesEditsOfOtherNumbersAndAChangeAtTheEnd) {
  for (const SampleList& base : {noise, silence}) {
    const SampleList two = with_sample(with_sample(base, 10, 2), 4000, 3);
    EXPECT_EQ(merged_waves(base, two, with_sample(base, 2000, 4)),
              wave_of(with_sample(two, 2000, 4)));
  }
  const SampleList edited = with_sample(noise, 10, 2);
  for (const SampleList& added : {SampleList(), SampleList(2000, 5)}) {
    const std::ptrdiff_t removed = added.empty() ? 1000 : 0;
    EXPECT_EQ(merged_waves(noise, edited, spliced_samples(noise, 5000 - removed, removed, added)),
              wave_of(spliced_samples(edited, 5000 - removed, removed, added)));
  }
}

TEST_F(LongArrayMerge, NamesTheNumberThatConflicts) {
  const SampleList one = with_sample(with_sample(noise, 10, 2), 70, 3);
  EXPECT_EQ(merged_waves(noise, one, with_sample(noise, 70, 4)), conflict);
  EXPECT_EQ(log.conflicts.at(0).place, "samples 70");
  EXPECT_EQ(merged_waves(noise, one, with_sample(noise, 70, 4), 2),
            wave_of(with_sample(one, 70, 4)));
}

TEST_F(LongArrayMerge, NeverGuessesWhereANumberWent) {
  // Any of the zeros may be the one that was added.
  EXPECT_EQ(merged_waves(silence, SampleList(5001), with_sample(silence, 2000, 1)), conflict);
  // The first number may have been moved to the end, past all the zeros.
  const SampleList click = with_sample(silence, 0, 9);
  EXPECT_EQ(merged_waves(click, with_sample(silence, 4999, 9), with_sample(click, 2000, 1)),
            conflict);
  EXPECT_EQ(merged_waves(noise, spliced_samples(noise, 4500, 500, {}), with_sample(noise, 4600, 2)),
            conflict);
  EXPECT_EQ(merged_waves(noise, spliced_samples(noise, 5000, 0, {2}),
                         spliced_samples(noise, 5000, 0, {3})),
            conflict);
}

/// What a side did to an array, which a merge must work out from the bytes alone.
struct SampleChanges {
  std::map<std::size_t, std::uint16_t> edits;  ///< By the place in the base.
  std::size_t at = 0;
  std::size_t removed = 0;
  SampleList added;

  bool reshapes() const { return removed > 0 || !added.empty(); }
  bool removes(std::size_t place) const { return place >= at && place < at + removed; }

  SampleList applied_to(SampleList base) const {
    for (const auto& [place, value] : edits) base[place] = value;
    return spliced_samples(std::move(base), static_cast<std::ptrdiff_t>(at),
                           static_cast<std::ptrdiff_t>(removed), added);
  }

  /// With the edits of a side that does not reshape. Nothing if the two cannot both be done.
  std::optional<SampleChanges> with(const SampleChanges& other) const {
    SampleChanges both = *this;
    for (const auto& [place, value] : other.edits) {
      if (removes(place) || both.edits.try_emplace(place, value).first->second != value)
        return std::nullopt;
    }
    return both;
  }
};

/// Its new values are in no base. Half of the splices are at the end.
SampleChanges random_sample_changes(std::mt19937& random, std::size_t size, bool reshapes) {
  const auto new_value = [&] { return static_cast<std::uint16_t>(40'000 + random() % 20'000); };
  SampleChanges changes;
  if (reshapes) {
    const bool removes = random() % 2 == 0;
    const std::size_t count = 1 + random() % std::min<std::size_t>(size - 1, 300);
    changes.removed = removes ? count : 0;
    changes.at = size - changes.removed - random() % 2 * (random() % (size - changes.removed));
    changes.added.assign(count - changes.removed, random() % 2 == 0 ? 0 : new_value());
  }
  for (std::size_t edits = random() % 3 + (reshapes ? 0 : 1); edits > 0; --edits) {
    if (const std::size_t place = random() % size; !changes.removes(place))
      changes.edits[place] = new_value();
  }
  return changes;
}

// An array is rows up to 4,096 numbers, so here the versions of one often have different forms.
TEST_F(LongArrayMerge, GivesWhatBothSidesMeantOrAConflict) {
  const BriefFormat sounds(
      "#Root\n~~raw[4]~magic~\"WAVY\"\n~~u32~a\n~~Sound[a]~sounds\n#Sound\n~~u8~id\n~~u16~n\n~~u16["
      "n]~data");
  formats = &sounds.registry();
  std::mt19937 random(30);
  std::size_t allowed = 0;
  std::size_t taken = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<Blob> files(3, "WAVY" + le(2, 4));
    std::optional<Blob> meant = files[0];
    bool renumbers = false;
    for (std::size_t sound = 0; sound < 2; ++sound) {
      SampleList base = distinct_samples(sound == 0 ? 3950 + random() % 300 : 20 + random() % 200);
      for (std::size_t runs = random() % 3; runs > 0; --runs) {
        std::fill_n(base.begin() + static_cast<std::ptrdiff_t>(random() % (base.size() * 3 / 4)),
                    random() % (base.size() / 4), 0);
      }
      const SampleChanges one = random_sample_changes(random, base.size(), random() % 2 == 0);
      const SampleChanges other = random_sample_changes(random, base.size(), false);
      const auto sound_of = [&](const SampleChanges& changes) {
        const SampleList data = changes.applied_to(base);
        return le(sound, 1) + le(data.size(), 2) + bytes_of_samples(data);
      };
      const std::size_t side = 1 + random() % 2;
      files[0] += sound_of({});
      files[side] += sound_of(one);
      files[3 - side] += sound_of(other);
      const std::optional<SampleChanges> both = one.with(other);
      meant = meant && both ? std::optional(*meant + sound_of(*both)) : std::nullopt;
      renumbers = renumbers || (one.reshapes() && one.at + one.removed < base.size());
    }
    const Blob result = merged(files);
    ASSERT_TRUE(result == conflict || result == meant) << round;
    if (!meant || renumbers) continue;
    ++allowed;
    taken += result != conflict ? 1 : 0;
  }
  fmt::print("{} of {} merges that the rules allow were conflicts\n", allowed - taken, allowed);
  EXPECT_GT(allowed, 150);
  EXPECT_GT(taken, allowed * 9 / 10);
}

TEST_F(LongArrayMerge, KeepsArraysThatShareACountInStep) {
  const BriefFormat pair("#Root\n~~raw[4]~magic~\"WAVY\"\n~~u32~n\n~~u16[n]~left\n~~u16[n]~right");
  formats = &pair.registry();
  const auto file = [](const SampleList& left, const SampleList& right) {
    return wave_of(left) + bytes_of_samples(right);
  };
  const SampleList edited = with_sample(silence, 2000, 1);
  const SampleList louder = with_sample(noise, 5, 2);
  EXPECT_EQ(merged({file(noise, silence), file(louder, silence), file(noise, edited)}),
            file(louder, edited));
  const SampleList shifted = spliced_samples(spliced_samples(noise, 5000, 0, {2}), 0, 1, {});
  EXPECT_EQ(merged({file(noise, silence), file(shifted, silence), file(noise, edited)}), conflict);
}

}  // namespace
}  // namespace tor::test
