// What the reader and the writer hold for each piece is little, and counts against the limit.

#include <fmt/format.h>

#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ManyPieces : public ProgramTest {
 protected:
  ManyPieces() {
    write("d/formats/t.md", brief_page("#Root\n~~raw[4]~magic~\"STRS\"\n~~u32~n\n~~Item[n]~items\n"
                                       "#Item\n~~u32~offset\nat offset~~cstr~text")
                                .text);
    for (int at = 0; at < 10'000; ++at) texts.push_back(fmt::format("string {:05}", at));
  }

  /// With `is_reversed`, the last item's text comes first.
  Blob file(bool is_reversed) const {
    std::vector<std::size_t> offsets(texts.size());
    Blob pool;
    for (std::size_t at = 0; at < texts.size(); ++at) {
      const std::size_t item = is_reversed ? texts.size() - 1 - at : at;
      offsets[item] = 8 + 4 * texts.size() + pool.size();
      pool += texts[item] + '\0';
    }
    Blob bytes = "STRS" + le(texts.size(), 4);
    for (const std::size_t offset : offsets) bytes += le(offset, 4);
    return bytes + pool;
  }

  std::vector<std::string> texts;
  const std::string flags = " --docs d --max-row-memory 3M";
};

TEST_F(ManyPieces, InTheirOrderAreWrittenAsOneAndStillFollowAnEdit) {
  write("in/a.t", file(false));
  tor_ok("export in --out rows" + flags);
  edit("rows/a.t/item.jsonl", "string 00700", texts[700] = "a much longer string than it was");
  edit("rows/a.t/item.jsonl", "string 05000", texts[5000] = "");
  tor_ok("build rows --out built" + flags);
  EXPECT_TRUE(read("built/a.t") == file(false));
}

TEST_F(ManyPieces, InAnotherOrderAreRefusedOnceTheWriterPassesTheLimit) {
  write("in/a.t", file(true));
  tor_ok("lint in" + flags);
  const Ran ran = tor("round-trip in --json" + flags);
  EXPECT_THAT(ran.problems("rule"), ElementsAre("limit.row_memory"));
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("refused"));
  tor_ok("export in --out rows --docs d");
  EXPECT_THAT(tor("build rows --out built --json" + flags).problems("rule"),
              ElementsAre("limit.row_memory"));
}

TEST(JoinedPieces, NameTheRowWhoseOffsetNoLongerFits) {
  const BriefFormat format("#Root\n~~Item[4]~items\n#Item\n~~u8~offset\nat offset~~cstr~text");
  const std::string bytes = "04 06 08 0A 'a' 00 'b' 00 'c' 00 'd' 00";
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\"a\"", "\"xy\""),
            blob_of("04 07 09 0B 'xy' 00 'b' 00 'c' 00 'd' 00"));
  EXPECT_THAT(format.edited(bytes, "item.jsonl", "\"a\"", '"' + std::string(248, 'x') + '"'),
              HasSubstr("offset would be 257, but it holds 0 to 255"));
}

TEST(JoinedPieces, HaveTheirOffsetsBeforeAChecksumCoversThem) {
  const BriefFormat format(
      "#Root\n~~Item[3]~items\n#Item\n~~Head~head\n~~u8~sum~sum8(head)\n"
      "#Head\n~~u8~offset\nat offset~~cstr~text");
  EXPECT_EQ(
      format.edited("06 06 08 08 0A 0A 'a' 00 'b' 00 'c' 00", "item.jsonl", "\"a\"", "\"xy\""),
      blob_of("06 06 09 09 0B 0B 'xy' 00 'b' 00 'c' 00"));
  const BriefFormat whole(
      "#Root\n~~u8~sum~sum8(items)\n~~Item[3]~items\n#Item\n~~u8~offset\nat offset~~cstr~text");
  EXPECT_EQ(whole.edited("12 04 06 08 'a' 00 'b' 00 'c' 00", "item.jsonl", "\"a\"", "\"xy\""),
            blob_of("14 04 07 09 'xy' 00 'b' 00 'c' 00"));
}

}  // namespace
}  // namespace tor::test
