#include "codec/formats/bram/bram.hpp"

#include "codec/core/surroundings.hpp"
#include "fixtures/generator/theron/theron.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::backup_ram;
using fixtures::theron_save;

MutableRow::Reference slot_cell(Tree& tree, std::size_t slot, std::string_view column) {
  Table& slots = *tree.root.content.find("bram_slots");
  return slots[slot][slots.schema().find(column).value()];
}

TEST(Bram, EditingThePublishedEmptySaveGivesTheOtherPublishedOne) {
  Tree tree = decode_blob(fixtures::all().files.at("theron/empty.bram"));
  EXPECT_EQ(digest("md5", as_bytes(encode_blob(tree))), "dbdedb0ec809227b289c2bc5b18b9c9d");
  for (const auto& [column, value] : std::map<std::string, Cell>{{"campaign", 1},
                                                                 {"health", 175},
                                                                 {"stamina", 1500},
                                                                 {"mana", 50},
                                                                 {"luck", 80},
                                                                 {"strength", 50},
                                                                 {"dexterity", 40},
                                                                 {"wisdom", 40},
                                                                 {"vitality", 45},
                                                                 {"anti_magic", 40},
                                                                 {"anti_fire", 45}}) {
    slot_cell(tree, 0, column) = value;
  }
  for (const int skill : {0, 1, 2, 3, 4, 11, 13, 19}) {
    slot_cell(tree, 0, "experience_" + std::to_string(skill)) = 1000;
  }
  EXPECT_EQ(digest("md5", as_bytes(encode_blob(tree))), "ffabc8d19b0915d4d9632a7ae2e90a97");
}

TEST(Bram, GathersBytePlanesAfterAnotherGamesEntry) {
  Tree tree = decode_blob(fixtures::all().files.at("theron/two-games.bram"));
  EXPECT_EQ(slot_cell(tree, 2, "temporary_experience_1"), 0x1234);
  EXPECT_EQ(slot_cell(tree, 2, "experience_18"), 0x89ABCDEF);
  EXPECT_EQ(slot_cell(tree, 2, "experience_19"), 1000);
}

TEST(Bram, StaleBytesStayPutWhenAnEntryChangesSize) {
  Tree tree = decode_blob(backup_ram({{1, "A", "1234"}}, "stale"));
  Table& entries = *tree.root.content.find("bram_entries");
  for (const char* data : {"", "123456789"}) {
    entries[0][bram::entry_column::data] = entries.store(as_bytes(data));
    EXPECT_TRUE(encode_blob(tree) == backup_ram({{1, "A", data}}, "stale"));
  }
  entries[0][bram::entry_column::data] = entries.store(Bytes(2017, 0));
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("2048 bytes, found 2049")));
}

TEST(Bram, AFullImageAndASaveOfAnotherSizeAreCarried) {
  for (const std::size_t size : {2015, 2016}) {
    const Blob image = backup_ram({{0x0B00, "DMS-SG.001", Blob(size, 'x')}});
    const Tree tree = decode_blob(image);
    EXPECT_TRUE(tree.root.content.find("bram_slots")->empty());
    EXPECT_TRUE(encode_blob(tree) == image);
  }
}

TEST(Bram, RejectsSlotsOutOfPlaceAndLintsTheSelection) {
  Tree tree = decode_blob(backup_ram({theron_save({}, 3)}));
  EXPECT_EQ(lint(tree.root, Neighbours()).at(0).finding.rule, "bram.selected_slot");
  slot_cell(tree, 1, "slot") = 2;
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("expected slot 1 of save 0")));
}

TEST(Bram, UnformattedMemoryIsSkippedButALostMagicIsRefused) {
  EXPECT_TRUE(decode_blob(Blob(2048, '\0'), {}, "a.bram").root.carried());
  EXPECT_EQ(first_refusal(decode_blob(Blob(2048, 'x'), {}, "a.bram")).rule, "bram.magic");
}

TEST(Bram, StaleBytesStayPutWhenTheImageGrows) {
  const Blob image = backup_ram({{1, "A", "1234"}}, "stale");
  Tree tree = decode_blob(image);
  (*tree.root.content.find("bram"))[0][bram::header_column::image_size] = 8192;
  EXPECT_TRUE(encode_blob(tree) == image + Blob(8192 - image.size(), '\0'));
}

}  // namespace
}  // namespace tor::test
