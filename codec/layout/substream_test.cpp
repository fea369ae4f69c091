// Substreams and transforms. The bytes are written by hand, or by zlib.
#include <zlib.h>

#include "codec/base/text.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

std::string zlib_hex(std::string_view plain) {
  const Blob bytes = blob_of(plain);
  std::string stream(bytes.size() + 64, '\0');
  uLongf size = stream.size();
  compress2(reinterpret_cast<Bytef*>(stream.data()), &size, as_bytes(bytes).data(), bytes.size(),
            1);
  return to_hex(as_bytes(stream).first(size));
}

Blob unzlib(const Blob& stream) {
  Blob plain(1024, '\0');
  uLongf size = plain.size();
  EXPECT_EQ(uncompress(reinterpret_cast<Bytef*>(plain.data()), &size, as_bytes(stream).data(),
                       stream.size()),
            Z_OK);
  return plain.substr(0, size);
}

TEST(Substream, HasItsOwnOriginAndFollowsAnEdit) {
  const BriefFormat format(R"(#Root
    ~~u8~length
    ~length~substream Names~names
    ~~u8~last
    #Names
    ~~u8~first_at
    ~~u8~second_at
    at first_at~~cstr~first
    at second_at~~cstr~second)");
  const std::string bytes = "09 02 05 'a' 00 EE 'b' 00 DD DD 07";
  EXPECT_THAT(format.rows(bytes), HasSubstr("first:a"));
  EXPECT_EQ(format.edited(bytes, "root.json", "\"a\"", "\"abc\""),
            blob_of("0B 02 07 'abc' 00 EE 'b' 00 DD DD 07"));
  EXPECT_THAT(format.refusal("04 02 05 'a' 00 'xx' 00"),
              HasSubstr("t.truncated at 2, names.second"));
}

TEST(Substream, APoolTakesPiecesFromBeforeAndAfterIt) {
  const BriefFormat format(R"(#Root
    ~~u8~count
    ~~Item[count]~items
    ~~u8~pool_size
    ~pool_size~substream~pool
    ~~u8~title_at
    at title_at in pool~~cstr~title
    #Item
    ~~u8~name_at
    at name_at in pool~~cstr~name)");
  const std::string bytes = "02 03 00 08 'ab' 00 'c' 00 'tt' 00 05";
  EXPECT_THAT(format.rows(bytes), HasSubstr("name:c}"));
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\"ab\"", "\"abxy\""),
            blob_of("02 05 00 0A 'abxy' 00 'c' 00 'tt' 00 07"));
}

TEST(Substream, APieceCanLieInTheEntry) {
  const BriefFormat format(R"(#Root
    ~~cstr~name
    ~2~substream Inner~inner
    #Inner
    ~~u8~text_at
    ~~u8~own~offset(own) + 6
    at text_at in entry~~cstr~text)");
  EXPECT_THAT(format.rows("'a' 00 04 07 'z' 00"), HasSubstr("text:z"));
  EXPECT_EQ(format.edited("'a' 00 04 07 'z' 00", "root.json", "\"a\"", "\"ab\""),
            blob_of("'ab' 00 05 07 'z' 00"));
}

TEST(Substream, AnyTypeLiesBehindATransformAndSeesTheNamesAroundIt) {
  const BriefFormat format(R"(#Root
    ~~u8~count
    ~~u8~plain_size
    ~~u32~sum~crc32(plain(words))
    ~~u8~length
    ~length~Word[count] via zlib[plain_size]~words
    #Word
    ~~uleb~length
    ~~char[length]~text)");
  const std::string stream = zlib_hex("02 'hi' 01 '!'");
  const Blob plain = blob_of("02 'hi' 01 '!'");
  const auto crc_hex = [](const Blob& bytes) {
    const auto crc = static_cast<std::uint32_t>(
        crc32(0, as_bytes(bytes).data(), static_cast<uInt>(bytes.size())));
    return fmt::format("{:08X}", __builtin_bswap32(crc));
  };
  const std::string bytes =
      fmt::format("02 05 {} {:02X} {}", crc_hex(plain), stream.size() / 2, stream);
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:hi}"));
  const Blob built = format.edited(bytes, "word.jsonl", "\n",
                                   "\n{\"root\":0,\"text\":\"" + std::string(130, 'x') + "\"}\n");
  const Blob wanted = blob_of("02 'hi' 82 01") + std::string(130, 'x') + blob_of("01 '!'");
  ASSERT_GT(built.size(), 7U);
  EXPECT_EQ(unzlib(built.substr(7)), wanted);
  EXPECT_EQ(built.substr(0, 7),
            blob_of(fmt::format("03 89 {} {:02X}", crc_hex(wanted), built.size() - 7)));
}

TEST(Substream, AStreamCanHoldANumberThatIsKnownLater) {
  const BriefFormat format(R"(#Root
    ~~Head via zlib~head
    ~~char[head.length]~text
    #Head
    ~~u8~length)");
  const std::string bytes = zlib_hex("02") + " 'ab'";
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:ab"));
  const Blob built = format.edited(bytes, "root.json", "\"ab\"", "\"abc\"");
  ASSERT_TRUE(built.ends_with("abc")) << built;
  EXPECT_EQ(unzlib(built.substr(0, built.size() - 3)), blob_of("03"));
}

TEST(Substream, TransformsApplyInTheReadersOrder) {
  const BriefFormat format(
      "#Root\n~~u8~key\n~rest~char[] via xor(key) via rotate(1) via xor(01 02)~text");
  // 'a' ^ 01 is 60, which is 30 rotated left, and that ^ 0F is 3F.
  EXPECT_EQ(format.rows("0F 3F 3F"), "root {key:15,text:ab}\n");
  EXPECT_EQ(format.edited("0F 3F 3F", "root.json", "15", "0"), blob_of("00 30 30"));
  EXPECT_EQ(BriefFormat("#Root\n~~cstr via xor(FF)~a\n~~u16 via xor(0x0F)~b\n~~u8~c")
                .rows("9E FF 0E 0F 07"),
            "root {a:a,b:1,c:7}\n");
}

TEST(Substream, ManyShortTextsBehindAKeyUndoOnlyTheirOwnBytes) {
  const BriefFormat format(
      "#Root\n~~Item[]~items\n#Item\n~~u8~length\n~~char[length] via xor(1)~a\n~~cstr via "
      "xor(1)~b");
  std::string bytes;
  for (int item = 0; item < 300; ++item) bytes += "01 60 63 01 ";
  DecodeOptions options;
  options.limits.expansion = 300 * 64;
  const Tree tree = format.read(bytes, options);
  ASSERT_FALSE(tree.root.holds_refusal()) << first_refusal(tree).message;
  EXPECT_THAT(rows_text(*tree.root.content.find("t_item")), HasSubstr(R"("a":"a","b":"b")"));
}

TEST(Substream, ARefusalInsideAStreamPointsAtTheStream) {
  const BriefFormat format("#Root\n~~u8~a\n~~Body via zlib~body\n#Body\n~~u8~b\n~~u8~magic~7");
  EXPECT_THAT(format.refusal("00" + zlib_hex("01 08")),
              HasSubstr("t.magic at 1, body.magic: expected 7, found 8"));
}

TEST(Substream, EachItemCanHaveASize) {
  const BriefFormat format(R"(#Root
    ~~u8~length
    ~length each~substream Item[2]~items
    #Item
    ~~u8~at_end~end)");
  EXPECT_THAT(format.rows("02 02 AA 02 BB"), HasSubstr("items "));
}

TEST(Substream, ZerosAtItsEndGiveWayWhereItsSizeIsFixed) {
  const BriefFormat format("#Root\n~4~substream Name~name\n~~u8~last\n#Name\n~~cstr~text");
  EXPECT_EQ(format.edited("'a' 00 00 00 07", "root.json", "\"a\"", "\"abc\""),
            blob_of("'abc' 00 07"));
  EXPECT_EQ(format.edited("'abc' 00 07", "root.json", "abc", "a"), blob_of("'a' 00 00 00 07"));
  EXPECT_THAT(format.edited("'a' 00 00 EE 07", "root.json", "\"a\"", "\"ab\""),
              HasSubstr("its size is 5, but must be 4"));
}

TEST(Substream, EachTransformOfAFieldKeepsItsOwnLeftovers) {
  const BriefFormat chain("#Root\n~3~cstr via xor(1) via xor(2)~text");
  EXPECT_THAT(chain.rows("'b' 03 EE"), HasSubstr("text:a"));
  const BriefFormat nested(
      "#Root\n~~u8~kind\n~~Body by kind via zlib~body\n?Body\n0~cstr via zlib");
  EXPECT_THAT(nested.rows("00" + zlib_hex(zlib_hex("'a' 00"))), HasSubstr("body:a"));
}

}  // namespace
}  // namespace tor::test
