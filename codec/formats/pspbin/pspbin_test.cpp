#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::psp_archive;

/// A pack of exactly this size, which is a multiple of 16.
Blob pack_of(std::size_t size) {
  return fixtures::pakd({Blob(size - 48, 'x')});
}

std::vector<std::string> archive_files(const Blob& bytes, std::string_view name = "0384.BIN") {
  const Tree tree = decode_blob(bytes, {}, name);
  if (tree.root.format->name() != "pspbin") return {std::string(tree.root.format->name())};
  EXPECT_TRUE(encode_blob(tree) == bytes);
  std::vector<std::string> files;
  files.reserve(tree.root.children.size());
  for (const Node& file : tree.root.children) {
    files.push_back(std::string(file.format->name()) + ' ' + std::to_string(file.length));
  }
  return files;
}

TEST(PspBin, FindsEveryPackAndCarriesWhatLiesBetween) {
  const Blob late_start = Blob(0x8000, '\0') + "sound";
  EXPECT_THAT(archive_files(psp_archive({pack_of(64), pack_of(0x8000), pack_of(0x8010), late_start,
                                         "image", pack_of(80)})),
              ElementsAre("pakd 64", "pakd 32768", "pakd 32784", "raw 98304", "pakd 80"));
  EXPECT_THAT(archive_files(psp_archive({"image", pack_of(64)})),
              ElementsAre("raw 32768", "pakd 64"));
  EXPECT_THAT(archive_files(psp_archive({pack_of(0x110000), pack_of(64)})),
              ElementsAre("pakd 1114112", "pakd 64"));
  EXPECT_THAT(archive_files(psp_archive({pack_of(64), pack_of(64)}, 0x800), "renamed"),
              ElementsAre("pakd 64", "pakd 64"));
}

TEST(PspBin, FindsFilesThatAreNotPacks) {
  const Blob small = fixtures::zip({{"pack", pack_of(64)}});
  const Blob large = fixtures::zip({{"pack", pack_of(0x110000), -1}});
  const std::string zip = "zip " + std::to_string(small.size());
  EXPECT_THAT(archive_files(psp_archive({small, small, small})), ElementsAre(zip, zip, zip));
  EXPECT_THAT(archive_files(psp_archive({large, small})),
              ElementsAre("zip " + std::to_string(large.size()), zip));
  EXPECT_THAT(archive_files(psp_archive({small, "image", fixtures::emes({}), pack_of(64), small})),
              ElementsAre(zip, "raw 32768", "emes 8", "pakd 64", zip));
  EXPECT_THAT(archive_files(large), ElementsAre("zip"));
  EXPECT_THAT(archive_files(psp_archive({small, small}), "a.zip"), ElementsAre("zip"));
}

TEST(PspBin, RowsThatCarryAZipReadBackAsTheyAre) {
  const Tree old = decode_blob(psp_archive({pack_of(64), "image", "sound", pack_of(64)}));
  const Blob zip = fixtures::zip({{"pack", pack_of(64)}});
  const Tree again = decode_blob(psp_archive({pack_of(64), zip, zip, pack_of(64)}),
                                 {.guide = &old.root}, "0384.BIN");
  EXPECT_EQ(rows_text(again.root.content.tables.at(0)), rows_text(old.root.content.tables.at(0)));
}

TEST(PspBin, APackInsideAnotherFileIsNotAFile) {
  const Blob nested = fixtures::pakd({Blob(0x8000 - 48, 'x'), pack_of(64)});
  ASSERT_EQ(nested.substr(0x8000, 4), "pakd");
  EXPECT_THAT(archive_files(nested), ElementsAre("pakd"));
  EXPECT_THAT(archive_files(psp_archive({nested, Blob(0x800, 'x') + pack_of(64)})),
              ElementsAre("pakd 32848", "raw 2112"));
}

TEST(PspBin, OnePackOrNoneIsNoArchive) {
  EXPECT_THAT(archive_files(pack_of(64) + "left over"), ElementsAre("pakd"));
  EXPECT_THAT(archive_files(psp_archive({"sound", "image"})), ElementsAre("raw"));
}

TEST(PspBin, ADamagedPackIsRefusedAndHidesNoOther) {
  for (const std::size_t field : {4, 12}) {
    const Blob damaged = pack_of(64).replace(field, 4, le(0x7FFFFFFF, 4));
    const Tree tree = decode_blob(psp_archive({damaged, pack_of(64)}), {}, "0384.BIN");
    EXPECT_EQ(first_refusal(tree).rule, "pakd.truncated");
    ASSERT_EQ(tree.root.children.size(), 2U);
    EXPECT_FALSE(tree.root.children[1].holds_refusal());
  }
}

TEST(PspBin, AnEditMayFillItsPlaceAndNoMore) {
  Tree tree = decode_blob(psp_archive({pack_of(64), pack_of(64)}));
  const auto resize = [&](std::size_t file, std::size_t size) {
    tree.root.children[file].children[0].content.kept.begin()->second.bytes =
        tree.own(Bytes(as_bytes(pack_of(size).substr(32))));
  };
  resize(0, 0x8000);
  resize(1, 0x9000);
  EXPECT_TRUE(encode_blob(tree) == psp_archive({pack_of(0x8000), pack_of(0x9000)}));
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("#0 had 64 bytes and now has 32768"),
                                                 HasSubstr("#1 had 64 bytes and now has 36864")));
  resize(0, 0x8010);
  EXPECT_THAT(encode_messages(tree),
              ElementsAre("size: #0 has outgrown its place: expected at most the 32768 bytes "
                          "before the next file, found 32784"));
  tree.root.content.tables[0][1][1] = 0x8011;
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("offset: expected a multiple of 2048")));
}

}  // namespace
}  // namespace tor::test
