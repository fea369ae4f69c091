#include "fixtures/generator/tactics_ogre/file_table.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::file_table;

TEST(FileTable, ALongerPathAndANewFileMoveTheRecords) {
  Tree tree = decode_blob(file_table({{"a", 1}, {"b", 2}}));
  Table& files = *tree.root.content.find("filetable");
  files[0][2] = files.store(as_bytes("a/much/longer/path"));
  files.add_row({std::nullopt, std::nullopt, files.store(as_bytes("c")), 3, std::nullopt});
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("file_count: expected counts")));
  (*tree.root.content.find("filetable_batches"))[1][2] = 2;
  EXPECT_EQ(encode_blob(tree), file_table({{"a/much/longer/path", 1}, {"b", 2}, {"c", 3}}));
}

TEST(FileTable, OtherLayoutsNormalizeToTheStockOne) {
  for (const char* name : {"story/unpadded.filetable", "story/reversed.filetable"}) {
    EXPECT_EQ(encode_blob(decode_blob(fixtures::all().files.at(name)), {.normalize = true}),
              file_table({{"a.dat", 0}, {"b/c.dat", 0}}));
  }
}

TEST(FileTable, TwoFilesCanShareARecord) {
  const Blob bytes = fixtures::file_index({{0, 2, le(0, 8)}}) + fixtures::file_record({"a", 1});
  const Tree tree = decode_blob(bytes);
  EXPECT_EQ(tree.root.content.find("filetable")->size(), 2U);
  EXPECT_EQ(encode_blob(tree), bytes);
}

TEST(FileTable, ASizeThatItsKindCannotHoldIsAnError) {
  Tree tree = decode_blob(fixtures::all().files.at("story/psp.filetable"));
  (*tree.root.content.find("filetable"))[0][3] = 70000;
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("size: ")));
}

TEST(FileTable, IsKnownByItsNameWhenItsMagicIsDamaged) {
  const Blob damaged = "x" + file_table({{"a", 1}}).substr(1);
  EXPECT_EQ(first_refusal(decode_blob(damaged, {}, "Data/filetable.BIN")).rule, "filetable.magic");
  EXPECT_TRUE(decode_blob(damaged, {}, "other.bin").root.carried());
}

TEST(FileTable, EveryChangedByteOfEachLayoutIsRefusedOrRebuiltExactly) {
  for (const char* name : {"story/unpadded.filetable", "story/reversed.filetable"}) {
    const Blob& whole = fixtures::all().files.at(name);
    for (std::size_t at = 0; at < whole.size(); ++at) {
      for (const int change : {0x01, 0x04, 0x08, 0x40}) {
        const Blob bytes = Blob(whole).replace(at, 1, 1, static_cast<char>(whole[at] ^ change));
        const Tree tree = decode_as("filetable", bytes);
        ASSERT_TRUE(tree.root.holds_refusal() || encode_blob(tree) == bytes) << name << ' ' << at;
      }
    }
  }
}

}  // namespace
}  // namespace tor::test
