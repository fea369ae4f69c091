#include "codec/core/compression.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::game_file;
using fixtures::pakd;

constexpr std::string_view chapter_path = "Data/EVENT/chapter/Chapter_1.dat";

Blob some_invk(std::size_t children = 3) {
  fixtures::Random random(1);
  return fixtures::arbitrary_invk(random, children).bytes();
}

TEST(Placed, DamageAtAnyLayerIsARefusalAndTheEntryStillCounts) {
  const Blob pack = pakd({"first", some_invk()});
  const Blob archive = fixtures::zip({{"pack", pack}});
  const std::vector<std::pair<Blob, Rule>> cases{
      {game_file(pakd({"first", "X" + some_invk().substr(1)})), "invk.magic"},
      {game_file(pakd({"first", ""})), "invk.magic"},
      {game_file(pakd({"first", pakd({})})), "invk.magic"},
      {game_file(pakd({some_invk()})), "invk.magic"},
      {game_file("X" + pack.substr(1)), "pakd.magic"},
      {fixtures::obfuscate("X" + archive.substr(1)), "obfuscation.content"},
      {game_file(pack).substr(0, 100), "zip.end_record"},
      {"", "obfuscation.truncated"},
  };
  for (const auto& [bytes, rule] : cases) {
    const Tree tree = decode_blob(bytes, {}, chapter_path);
    EXPECT_EQ(first_refusal(tree).rule, rule);
    std::size_t counted = tree.unreached.size();
    walk(tree.root, [&](const Node& node, const Node*) {
      counted += node.entry == "#1" && node.format->name() == "invk";
    });
    EXPECT_EQ(counted, 1U) << rule;
  }
}

TEST(Placed, AcceptsAnyWrappersAndDemandsNothingElsewhere) {
  const Blob pack = pakd({"first", fixtures::zip({{"inner", some_invk()}})});
  for (const Blob& bytes : {pack, fixtures::obfuscate(pack), game_file(pack)}) {
    EXPECT_EQ(first_refusal(decode_blob(bytes, {}, chapter_path)).rule, "");
  }
  EXPECT_TRUE(decode_blob("not a game file at all", {}, "chapter_1.dat").root.carried());
}

TEST(OnlyFormat, CarriesTheOtherFormats) {
  const Tree tree = decode_blob(game_file(pakd({some_invk()})), {.only_format = "pakd"});
  EXPECT_TRUE(tree.root.innermost().children.at(0).carried());
}

TEST(Limits, EachRefusesByItsNameAndSaysItsFlag) {
  const Blob two = fixtures::zip({{"a", Blob(1000, 'a')}, {"b", Blob(1000, 'b')}});
  const std::vector<std::tuple<Limit, std::uint64_t, Blob>> cases{
      {limit::inflated, 1000, two},
      {limit::expansion, 2000, two},
      {limit::entries, 3, pakd({"a", "b", "c"})},
      {limit::depth, 3, pakd({pakd({"a"})})},
  };
  for (const auto& [limit, enough, bytes] : cases) {
    DecodeOptions options;
    options.limits.*limit.value = enough;
    EXPECT_EQ(first_refusal(decode_blob(bytes, options)).rule, "");
    options.limits.*limit.value = enough - 1;
    const Refusal refusal = first_refusal(decode_blob(bytes, options));
    EXPECT_EQ(refusal.rule, limit.rule);
    EXPECT_THAT(refusal.message, HasSubstr(limit.flag));
  }
  EXPECT_EQ(first_refusal(decode_blob(some_invk(100), {.limits = {.row_memory = 1000}})).rule,
            "limit.row_memory");
}

TEST(Ranges, AFilterSeesEachCompleteRange) {
  const Tree all = decode_blob(some_invk(), {.ranges = true});
  const auto is_op = [](const Range& range) {
    return range.field == "op" && range.schema != nullptr;
  };
  const Tree some = decode_blob(some_invk(), {.ranges = true, .keep_range = is_op});
  EXPECT_EQ(some.root.ranges.size(), all.root.content.tables[0].size());
  EXPECT_FALSE(some.root.ranges.first(std::not_fn(is_op)));
}

TEST(Ranges, AListGivesBackEachPartOfEach) {
  const Schema schema;
  const PageRow row;
  constexpr std::string_view text = "abc";
  const Range plain{1, 2, Use::typed, "field", 3, text, text, nullptr, 4, 5};
  std::vector<Range> added(15, plain);
  added[1].offset = std::size_t{1} << 40;
  added[2].size = 9;
  added[3].use = Use::carried;
  added[4].field = "other";
  added[5].value.reset();
  added[6].value = std::numeric_limits<Cell>::min();
  added[7].heading = text.substr(0, 2);
  added[8].claim = text.substr(0, 2);
  added[9].schema = &schema;
  added[10].row = 9;
  added[11].column = 9;
  added[12].page_row = &row;
  added[13].heading = added[14].claim = "xyz";
  RangeList list;
  for (const Range& range : added) list.add(range);
  ASSERT_EQ(list.size(), added.size());
  for (std::size_t at = 0; at < added.size(); ++at) EXPECT_TRUE(list[at] == added[at]) << at;
  const auto in_first_row = [](const Range& range) { return range.row == 4; };
  EXPECT_TRUE(list.first(in_first_row) == added.front());
  EXPECT_TRUE(list.last(in_first_row) == added.back());
}

TEST(Ranges, AreBoundedAsRowsAre) {
  // Three rows, but a range for each of their fields and for the header's.
  const Blob entry = some_invk(3);
  DecodeOptions options{.limits = {.row_memory = 2000}};
  EXPECT_EQ(first_refusal(decode_blob(entry, options)).rule, "");
  options.ranges = true;
  EXPECT_EQ(first_refusal(decode_blob(entry, options)).rule, "limit.row_memory");
}

TEST(Compression, FindsTheSettingsOfAStream) {
  const Blob plain = some_invk(2000);
  const auto found = [&](Compression method, const Blob& stream) {
    return find_zlib_settings(method, as_bytes(stream), as_bytes(plain)).value_or("none");
  };
  EXPECT_EQ(found(Compression::deflate, fixtures::deflate(plain, 1)),
            "level 1, memLevel 8, default strategy");
  EXPECT_THAT(found(Compression::zlib, fixtures::deflate(plain, 9, true)), HasSubstr("level 9"));
  EXPECT_EQ(find_zlib_settings(Compression::deflate, as_bytes("\x01"), as_bytes("text")),
            std::nullopt);
}

TEST(Compression, EachMethodInflatesWhatItCompressed) {
  for (const Compression method : {Compression::deflate, Compression::zlib, Compression::lz4}) {
    for (const Blob& plain : {Blob(), some_invk(100)}) {
      const Bytes stream = compress(method, as_bytes(plain));
      Bytes again(plain.size(), 0);
      EXPECT_TRUE(decompress(method, stream, again));
      EXPECT_EQ(as_text(again), plain);
      again.push_back(0);
      EXPECT_FALSE(decompress(method, stream, again));
    }
  }
}

TEST(Encode, ChecksCellsThatALibraryUserSet) {
  Tree tree = decode_blob(some_invk());
  const MutableRow row = tree.root.content.tables[0][0];
  row[2] = 70000;
  EXPECT_THAT(encode_messages(tree), ElementsAre("id: 70000 is out of range: expected 0 to 65535"));
  row[0] = 16;
  EXPECT_THAT(encode_messages(tree),
              ElementsAre(HasSubstr("section: expected a number that the page names")));
  tree.root.content.tables.clear();
  EXPECT_THAT(encode_messages(tree), ElementsAre(": the table invk is missing"));
}

TEST(Recognition, TextThatStartsWithAMagicWordIsNotThatFormat) {
  for (const Blob word : {"INVK", "TASK", "PGRS", "pakd", "xlce", "txte", "MLZ0", "HUBM", "IWff"}) {
    EXPECT_TRUE(decode_blob(word + " notes:\r\n\tit is a format").root.carried()) << word;
    EXPECT_FALSE(decode_blob(word + Blob(32, '\0')).root.carried()) << word;
  }
}

TEST(Placed, AlsoHoldsInsideAModArchive) {
  const Blob good = game_file(pakd({"first", some_invk()}));
  const std::string path(chapter_path);
  for (const auto& [bytes, rule] : std::vector<std::pair<Blob, Rule>>{
           {good, ""},
           {game_file(pakd({"first", "X" + some_invk().substr(1)})), "invk.magic"},
           {game_file(pakd({"first"})), "invk.magic"},
           {"", "obfuscation.truncated"}}) {
    EXPECT_EQ(first_refusal(decode_blob(fixtures::zip({{path, bytes}}))).rule, rule);
    const Tree tree = decode_blob(fixtures::zip({{"a/" + path, good}, {path, bytes}, {"b", "c"}}));
    EXPECT_EQ(first_refusal(tree).rule, rule);
    EXPECT_EQ(tree.root.children.at(1).holds_refusal(), !rule.empty());
    EXPECT_FALSE(tree.root.children.at(2).holds_refusal());
  }
}

}  // namespace
}  // namespace tor::test
