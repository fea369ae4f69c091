#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(Mlz0, TheEndOfTheBlockIsFoundBeforeAPacksPadding) {
  fixtures::Random random(4);
  for (const std::size_t size : {0, 1, 14, 15, 16, 19, 269, 270, 271, 600}) {
    const Blob plain = random.bytes(size) + Blob(2 * size, '\0');
    const Blob pack = fixtures::pakd({fixtures::mlz0(plain)});
    const Tree tree = decode_blob(pack);
    const Node& block = tree.root.children.at(0);
    EXPECT_EQ(block.length, fixtures::mlz0(plain).size());
    EXPECT_EQ(as_text(block.children.at(0).source), plain);
    EXPECT_EQ(encode_blob(tree), pack);
  }
}

TEST(Mlz0, AnEditedPayloadIsCompressedAfresh) {
  Tree tree = decode_blob(fixtures::mlz0(fixtures::texts({"a", "b", "c", "d"})));
  Table& rows = tree.root.innermost().content.tables.at(0);
  const Blob longer(500, 'z');
  rows[0][2] = rows.store(as_bytes(longer));
  const Blob built = encode_blob(tree);
  EXPECT_LT(built.size(), 100U);
  EXPECT_EQ(as_text(decode_blob(built).root.children.at(0).source),
            fixtures::texts({"a", longer, "c", "d"}));
}

TEST(Mlz0, AHugeSizeIsRefusedBeforeAnythingIsAllocated) {
  const Tree tree = decode_blob(fixtures::mlz0("tiny").replace(4, 4, le(200 << 20, 4)));
  EXPECT_EQ(first_refusal(tree).rule, "mlz0.truncated");
  EXPECT_EQ(tree.buffers.size(), tree.root.source.size()) << "only the copy of the input";
}

}  // namespace
}  // namespace tor::test
