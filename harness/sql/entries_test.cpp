#include <fmt/format.h>

#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Entries : public ProgramTest {
 protected:
  /// Without the heading.
  std::string rows(const std::string& sql, const std::string& rest = "Data") const {
    const std::string csv = tor_ok("query " + quoted_path(sql) + " --csv " + rest).out;
    return csv.substr(csv.find('\n') + 1);
  }
};

TEST_F(Entries, ListEachLayerAndEachUnknownEntryAndFile) {
  const fixtures::Blob messages = fixtures::emes({{7, 1, "hi"}});
  write("in/a.pack", fixtures::pakd({messages, "what\1\2\3"}, {30, 31}));
  write("in/b.bin", "\xDE\x12\x04\x95 and more");
  write("in/empty", "");
  EXPECT_EQ(rows("select entry, file, format, magic, id, size, verdict from entries", "in"),
            "a.pack,a.pack,pakd,pakd,,80,identical\n"
            "a.pack#0,a.pack,emes,EMES,30,21,identical\n"
            "a.pack#1,a.pack,,what,31,16,carried\n"
            "b.bin,b.bin,,hex:de120495,,13,skipped\n"
            "empty,empty,,\"\",,0,skipped\n");
  EXPECT_EQ(rows("select data, typed, derived, carried from entries where id = 30", "in"),
            to_hex(as_bytes(messages)) + ",6,15,0\n");
  EXPECT_EQ(rows("select typeof(data), length(data) from entries", "in/b.bin in/empty"),
            "blob,13\nblob,0\n");
  EXPECT_EQ(rows("select data from entries", "in/a.pack#1"), "77686174010203000000000000000000\n");
}

TEST_F(Entries, CheckAHeaderAndAddUpToTheRoundTrip) {
  EXPECT_EQ(rows("select u16(data, 4), count(*) from entries where format = 'invk' group by 1"),
            "16,21\n");
  const Json bytes = tor_ok("round-trip Data --json").json()["bytes"];
  EXPECT_EQ(rows("select sum(typed), sum(derived), sum(carried), sum(reused) from entries"),
            fmt::format("{},{},{},{}\n", bytes["typed"].count(), bytes["derived"].count(),
                        bytes["carried"].count(), bytes["reused"].count()));
  EXPECT_EQ(rows("select count(*) from entries where length(data) is not size"), "0\n");
  EXPECT_EQ(rows("select * from entries", "Data --jobs 1"),
            rows("select * from entries", "Data --jobs 8"));
}

TEST_F(Entries, JoinOnTheirBytesOverMoreFilesThanAreHeld) {
  for (int file = 0; file < 300; ++file)
    write(fmt::format("in/{:03}", file), fmt::format("\1{}", file % 290));
  EXPECT_EQ(rows("select count(*), min(b.file) from entries a join entries b "
                 "on a.data = b.data and a.file < b.file",
                 "in"),
            "10,290\n");
}

TEST_F(Entries, IncludeThoseThatWereRefused) {
  add_fixture("malformed/bad-seventeen-sections.invk");
  const Ran ran = tor("query 'select verdict, u16(data, 4) n from entries' malformed --csv");
  EXPECT_EQ(ran.code, 1);
  EXPECT_EQ(ran.out, "verdict,n\nrefused,17\n");
}

TEST_F(Entries, CanStateAFact) {
  const auto report = [&](int sections) {
    write("notes/formats/invk.md",
          fmt::format("| Fact | Query |\n|---|---|\n| So many. | `select entry from entries where "
                      "format = 'invk' and u16(data, 4) is not {}` |\n",
                      sections));
    return tor("report Data --docs notes --out reports --review R --force --json");
  };
  EXPECT_EQ(report(16).code, 0);
  EXPECT_THAT(report(15).problems("message"), Contains(HasSubstr("21 counter-examples")));
}

TEST_F(Entries, NumbersAreReadFromBlobs) {
  EXPECT_EQ(
      rows("select u8(b, 1), i8(b, 1), u16(b, 0), i16(b, 0), u16be(b, 1), i16be(b, 1), "
           "u32(b, 0), i32(b, 0), u32be(b, 1), i32be(b, 1), u32(b, 2), u8(null, 0), u8(x'', 0) "
           "from (select x'01fe028003' b)"),
      "254,-2,65025,-511,65026,-510,2147679745,-2147287551,4261576707,-33390589,,,\n");
  for (const char* wrong : {"u8('text', 0)", "u8(x'00', -1)", "u8(x'00', 0.5)"}) {
    const Ran ran = tor("query " + quoted_path(std::string("select ") + wrong) + " Data");
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.err, HasSubstr("u8() expected a blob"));
  }
}

TEST_F(Entries, MedianIsTheMiddleValueOrTheMeanOfTwo) {
  const auto median = [&](const std::string& list) {
    return rows(fmt::format("select median(value), 1 from json_each('[{}]')", list));
  };
  EXPECT_EQ(median("9, 1, null, 4"), "4,1\n");
  EXPECT_EQ(median("9, 1, 2, 5"), "3.5,1\n");
  EXPECT_EQ(median("9223372036854775807, 9223372036854775805"), "9223372036854775806,1\n");
  EXPECT_EQ(median(""), ",1\n");
  EXPECT_THAT(tor("query \"select median('a')\" Data").err, HasSubstr("expected numbers"));
}

}  // namespace
}  // namespace tor::test
