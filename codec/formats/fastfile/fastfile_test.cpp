#include "codec/core/probe.hpp"
#include "codec/core/surroundings.hpp"
#include "fixtures/generator/iw8/zones.hpp"
#include "tests/formats/counts.hpp"

namespace tor::test {
namespace {

namespace made = fixtures::iw8;

void set_header(Tree& tree, const char* column, Cell cell) {
  Table& header = *tree.root.content.find("fastfile");
  header[0][*header.schema().find(column)] = cell;
}

TEST(Fastfile, EveryCodecGivesTheSameZone) {
  const made::ZoneWriter zone = made::references("A");
  for (int codec = 0; codec <= 5; ++codec) {
    const Blob bytes = made::fastfile(zone, {.codec = codec, .chunk_size = 100});
    const Tree tree = decode_blob(bytes);
    ASSERT_FALSE(tree.root.holds_refusal()) << codec;
    EXPECT_EQ(as_text(tree.root.innermost().source), zone.body);
    EXPECT_TRUE(encode_blob(tree) == bytes) << codec;
  }
}

TEST(Fastfile, TheHeaderRowChoosesTheFrame) {
  const made::ZoneWriter zone = made::references("A");
  Tree tree = decode_blob(made::fastfile(zone));
  set_header(tree, "codec", 1);
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("chunk_size: expected a number")));
  set_header(tree, "chunk_size", 77);
  EXPECT_TRUE(encode_blob(tree) == made::fastfile(zone, {.codec = 1, .chunk_size = 77}));
}

TEST(Fastfile, NormalizingDropsOddChunks) {
  const made::ZoneWriter zone = made::references("A");
  const Tree tree = decode_blob(
      made::fastfile(zone, {.codec = 1, .chunk_size = 77, .first_chunk = 5, .padding = 1}));
  EXPECT_TRUE(encode_blob(tree, {.normalize = true}) ==
              made::fastfile(zone, {.codec = 1, .chunk_size = 77}));
}

TEST(Fastfile, BytesAfterAChunksZlibStreamAreCarried) {
  Blob bytes = made::fastfile(made::references("A"), {.codec = 2});
  const Tree sound = decode_blob(bytes, {.ranges = true});
  const Range stored = *find_range(sound.root, "stored_length");
  const Range frame = *find_range(sound.root, "frame_size");
  bytes.insert(stored.offset + 12 + *stored.value, 64, 'x');
  for (const Range& size : {stored, frame}) bytes.replace(size.offset, 4, le(*size.value + 64, 4));
  const Tree tree = decode_blob(bytes, {.ranges = true});
  EXPECT_TRUE(encode_blob(tree) == bytes);
  expect_honest_counts(tree.root);
  const Encoded encoded = expect_every_byte_declared(tree.root);
  EXPECT_EQ(encoded.tally.carried, sound.root.tally.carried + 64);
  EXPECT_EQ(static_cast<Cell>(encoded.reused_bytes), stored.value);
}

TEST(Fastfile, OddHeaderFieldsAreKeptAndLinted) {
  Blob bytes = made::fastfile(made::references("A"));
  EXPECT_THAT(lint(decode_blob(bytes).root, Neighbours()), IsEmpty());
  for (const std::size_t at : {0x13, 0x18, 0x1C, 0x87}) bytes[at] ^= 1;
  const Tree tree = decode_blob(bytes);
  EXPECT_TRUE(encode_blob(tree) == bytes);
  EXPECT_EQ(lint(tree.root, Neighbours()).size(), 4U);
}

TEST(Fastfile, EveryChangedByteOfAChunkedFileIsRefusedOrRebuilt) {
  made::ZoneWriter zone;
  zone.begin({}, {"a", "b"});
  for (const int codec : {1, 2, 5}) {
    const Blob whole = made::fastfile(zone, {.codec = codec, .chunk_size = 25});
    for (std::size_t at = 0; at < whole.size(); ++at) {
      const Blob bytes = Blob(whole).replace(at, 1, 1, static_cast<char>(whole[at] ^ 1));
      const Tree tree = decode_as("fastfile", bytes);
      EXPECT_TRUE(tree.root.holds_refusal() || encode_blob(tree) == bytes) << codec << ' ' << at;
    }
  }
}

}  // namespace
}  // namespace tor::test
