#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::Padding;
using fixtures::pakd;

TEST(Pakd, ReadsThePublishedHeader) {
  Blob bytes(as_text(
      *from_hex("70616b64 02000000 20000000 a0691301 908e1501 23000000 9b000100 00000000")));
  bytes.resize(0x01158E90);
  const Tree tree = decode_blob(bytes);
  EXPECT_EQ(rows_text(tree.root.content.tables[0]),
            "{\"index\":0,\"id\":35}\n{\"index\":1,\"id\":65691}\n");
  EXPECT_EQ(tree.root.children.at(0).length, 0x011369A0U - 0x20);
  EXPECT_THAT(tree.root.content.kept, IsEmpty());
}

TEST(Pakd, KeepsOtherPaddingAsANoteUntilTheLengthChanges) {
  fixtures::Random random(2);
  const Blob small = fixtures::arbitrary_invk(random, 1).bytes();
  const Blob large = fixtures::arbitrary_invk(random, 3).bytes();
  const Blob bytes = pakd({small}, {}, Padding::none);
  Tree tree = decode_blob(bytes);
  EXPECT_EQ(encode_blob(tree), bytes);
  EXPECT_EQ(encode_blob(tree, {.normalize = true}), pakd({small}));

  const Tree edited = decode_blob(large);
  tree.root.children[0].content = edited.root.content;
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("\"padding\" no longer fits")));
  EXPECT_EQ(encode_blob(tree).substr(16), pakd({large}).substr(32));
}

TEST(Pakd, AcceptsEmptyEntriesAndAnIdTableOfZeros) {
  for (const Blob& bytes : {pakd({}), pakd({"", "a"}), pakd({"", ""}, {}, Padding::none),
                            pakd({"a", "b", "c"}, {0, 0, 0})}) {
    EXPECT_EQ(encode_blob(decode_blob(bytes)), bytes);
  }
}

TEST(Pakd, RefusesBadTablesAtTheFaultyField) {
  const Blob good = pakd({"a", "b"});
  const auto refusal = [&](std::size_t at, std::uint64_t value) {
    const Refusal found = first_refusal(decode_blob(Blob(good).replace(at, 4, le(value, 4))));
    return found.rule + ' ' + std::to_string(found.offset);
  };
  EXPECT_EQ(refusal(4, 4'000'000'000), "pakd.truncated 8");
  EXPECT_EQ(refusal(8, 19), "pakd.offset 8");
  EXPECT_EQ(refusal(12, 31), "pakd.offset 12");
  EXPECT_EQ(refusal(16, good.size() + 1), "pakd.truncated 16");
}

TEST(Pakd, RejectsIdsOnOnlySomeEntries) {
  Tree tree = decode_blob(pakd({"a", "b"}, {1, 2}));
  tree.root.content.tables[0][1][1] = std::nullopt;
  EXPECT_THAT(encode_messages(tree), ElementsAre("id: either every entry has an id or none has"));
}

}  // namespace
}  // namespace tor::test
