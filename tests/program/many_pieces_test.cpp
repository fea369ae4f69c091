// What the reader and the writer hold for each piece is little, and counts against the limit.

#include <fmt/format.h>

#include <numeric>
#include <random>

#include "codec/base/text.hpp"
#include "tests/fuzz/stored.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ManyPieces : public ProgramTest {
 protected:
  ManyPieces() {
    for (int at = 0; at < 10'000; ++at) texts.push_back(fmt::format("string {:05}", at));
  }

  void use_page(const std::string& rest) const {
    write("d/formats/t.md", brief_page("#Root\n~~raw[4]~magic~\"STRS\"\n~~u32~n\n" + rest).text);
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
  const std::string flags = " --docs d --max-row-memory 4M";
};

TEST_F(ManyPieces, TakeLittleMemoryInAnyOrderAndStillFollowAnEdit) {
  for (const auto& [page, lines] :
       {std::pair("~~Item[n]~items\n#Item\n~~u32~offset\nat offset~~cstr~text", "item.jsonl"),
        std::pair("~~u32[n]~starts\nat starts~~cstr[n]~texts", "texts.jsonl")}) {
    use_page(page);
    for (const bool is_reversed : {false, true}) {
      write("in/a.t", file(is_reversed));
      tor_ok("export in --force --out rows" + flags);
      for (const std::size_t at : {700, 5000}) {
        const std::string old = std::exchange(texts[at], texts[at] + " and more");
        edit(std::string("rows/a.t/") + lines, old, texts[at]);
      }
      tor_ok("build rows --out built" + flags);
      EXPECT_TRUE(read("built/a.t") == file(is_reversed)) << page;
    }
  }
}

TEST_F(ManyPieces, ThatEachNeedAFragmentAreRefusedOnceTheWriterPassesTheLimit) {
  use_page("~~Item[n]~items\n#Item\n~~u32~offset~check offset > 0\nat offset~~cstr~text");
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

/// A page, with `$` where a check can make the writer give each piece a fragment of its own.
struct PoolShape {
  std::string page;
  std::string lines;
  std::size_t base = 0;  ///< What its offsets count from.
};

/// A count, the sum of the offsets, the offsets and their texts. Some are shared, lie inside
/// another or follow a gap.
Blob random_pool(std::mt19937& random, std::size_t base) {
  constexpr std::size_t count = 12;
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t at = random() % 2 * count; at > 1; --at)
    std::swap(order[at - 1], order[random() % at]);
  const std::size_t unit = std::size_t{1} << random() % 3;
  std::vector<std::size_t> offsets(count);
  Blob pool;
  std::size_t last = 0;
  for (const std::size_t item : order) {
    const std::size_t kind = pool.empty() ? 9 : random() % 16;
    if (kind == 2) pool += Blob(unit, random() % 2 == 0 ? '\0' : '?');
    if (kind > 1) {
      last = pool.size();
      pool += Blob(unit * (2 + random() % 3) - 1, static_cast<char>('a' + item)) + '\0';
    }
    offsets[item] = 4 + 2 * count + last + (kind == 1 ? unit : 0);
  }
  Blob bytes;
  for (const std::size_t offset : offsets) bytes += le(offset - base, 2);
  std::uint8_t sum = 0;
  for (const std::uint8_t byte : as_bytes(bytes)) sum = static_cast<std::uint8_t>(sum + byte);
  return le(count, 2) + le(sum, 2) + bytes + pool;
}

/// Up to three lines are lengthened, shortened, deleted, copied or moved.
std::string with_random_edits(std::mt19937& random, std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) lines.emplace_back(take_line(text));
  for (std::size_t edits = random() % 4; edits > 0; --edits) {
    const auto own = lines.begin() + static_cast<std::ptrdiff_t>(random() % lines.size());
    std::string line = *own;
    const std::size_t start = line.find(":\"") + 2;
    const std::size_t kind = random() % 6;
    if (kind == 0 || kind == 1) line.insert(start, 1 + random() % 4, 'X');
    if (kind == 2 && line[start] != '"') line.erase(start, 1);
    if (kind == 0 || kind == 2) *own = line;
    if (kind == 3 || kind == 4) lines.erase(own);
    if (kind == 1 || kind >= 4)
      lines.insert(lines.begin() + static_cast<std::ptrdiff_t>(random() % lines.size()), line);
  }
  return join(lines, "\n") + '\n';
}

TEST(JoinedPieces, ComeOutAsIfEachWerePlacedAlone) {
  std::mt19937 random(30);
  const std::string items =
      "#Root\n~~u16~n\n~~u16~sum~sum8(items)\n~~Item[n]~items\n#Item\n~~u16~start$\n";
  for (const PoolShape& shape :
       {PoolShape{items + "at start~~cstr~text", "item.jsonl"},
        PoolShape{items + "at start + 8~~cstr~text", "item.jsonl", 8},
        PoolShape{"#Root\n~~u16~n\n~~u16~sum~sum8(start)\n~~u16[n]~start$\nat start~~cstr[n]~texts",
                  "texts.jsonl"}}) {
    const auto page_with = [&](std::string_view cell) {
      return std::string(shape.page).replace(shape.page.find('$'), 1, cell);
    };
    const BriefFormat joined(page_with(""));
    const BriefFormat alone(page_with("~check start >= 0"));
    for (int round = 0; round < 100; ++round) {
      const std::string bytes = to_hex(as_bytes(random_pool(random, shape.base)));
      const std::string before(as_text(fuzz::Stored(alone.read(bytes).root).parts.at(shape.lines)));
      const std::string after = with_random_edits(random, before);
      const Blob expected = alone.edited(bytes, shape.lines, before, after);
      ASSERT_EQ(joined.edited(bytes, shape.lines, before, after), expected) << bytes << after;
      ASSERT_EQ(expected.find(": "), Blob::npos) << expected;
    }
  }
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
