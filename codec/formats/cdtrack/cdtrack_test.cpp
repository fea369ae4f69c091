#include "codec/formats/cdtrack/cdtrack.hpp"

#include "codec/core/surroundings.hpp"
#include "fixtures/generator/theron/theron.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::mode1_sectors;

/// A zero sector, an irregular one, two sound ones and a damaged one.
const Blob& mixed_track() {
  return fixtures::all().files.at("theron/mixed-sectors.bin");
}

/// The tree of the mixed track, with one byte of a sector's user data changed.
Tree with_edited_sector(std::size_t sector) {
  Tree tree = decode_blob(mixed_track());
  Kept& data = tree.root.children.front().content.kept.begin()->second;
  Bytes edited(data.bytes);
  edited[sector * 2048 + 100] ^= 0x55;
  data.bytes = tree.own(std::move(edited));
  return tree;
}

TEST(CdTrack, FramesThePublishedVectors) {
  EXPECT_EQ(cdtrack::edc(as_bytes("123456789")), 0x6EC2EDC4U);
  Bytes sector(2352, 0);
  cdtrack::frame_mode1(sector.data(), 0);
  EXPECT_EQ(digest("md5", sector), "f1763c7f872304e73caf73a881c34988");
  for (std::size_t at = 0; at < 2048; ++at) sector[16 + at] = static_cast<std::uint8_t>(at);
  cdtrack::frame_mode1(sector.data(), 3590);
  EXPECT_EQ(digest("md5", sector), "d4d715f781199cd0c09672ca2a734c08");
  EXPECT_TRUE(mode1_sectors(Blob(as_text(sector).substr(16, 2048)), 3590) == as_text(sector));
}

TEST(CdTrack, StoresOnlyTheFirstAddressOfEachRun) {
  const Blob data = fixtures::Random(1).bytes(2 * 2048);
  const Blob track =
      mode1_sectors(data, -150) + mode1_sectors(data, 4349) + mode1_sectors(data, 449848);
  const Tree tree = decode_blob(track);
  EXPECT_EQ(rows_text(tree.root.content.tables.front()),
            R"({"first_sector":0,"kind":"mode1","sectors":2,"lba":-150,"damaged":0}
{"first_sector":2,"kind":"mode1","sectors":2,"lba":4349,"damaged":0}
{"first_sector":4,"kind":"mode1","sectors":2,"lba":449848,"damaged":0}
)");
  EXPECT_THAT(tree.root.content.kept, IsEmpty());
  EXPECT_EQ(tree.root.tally.derived, 6 * 304 - 9U);
  EXPECT_TRUE(encode_blob(tree) == track);
}

TEST(CdTrack, CountsWhatItCarries) {
  const Tree tree = decode_blob(mixed_track());
  std::vector<std::string> messages;
  messages.reserve(tree.root.remarks.size());
  for (const Remark& remark : tree.root.remarks) messages.push_back(remark.message);
  EXPECT_THAT(messages, ElementsAre("1 zero sector of 5 carried", "1 irregular sector of 5 carried",
                                    HasSubstr("1 damaged sector of 5"), HasSubstr("--edition")));
  EXPECT_EQ(tree.root.tally.carried, 2 * 304 + 288U);
  const auto findings = lint(tree.root, Neighbours());
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_EQ(findings.front().finding.place, "sector 4");
}

TEST(CdTrack, AnEditGetsFreshChecksEvenInADamagedSector) {
  for (const std::size_t sector : {2, 4}) {
    Blob data = mixed_track().substr(sector * 2352 + 16, 2048);
    data[100] ^= 0x55;
    const Blob fresh = mode1_sectors(data, 3232 + static_cast<int>(sector));
    const Tree tree = with_edited_sector(sector);
    EXPECT_TRUE(encode_blob(tree) == Blob(mixed_track()).replace(sector * 2352, 2352, fresh));
    EXPECT_EQ(encode_messages(tree).size(), sector == 4 ? 1U : 0U);
  }
}

TEST(CdTrack, AnEditThatGetsNoChecksIsWarnedOf) {
  EXPECT_THAT(encode_messages(decode_blob(mixed_track())), IsEmpty());
  EXPECT_THAT(encode_messages(with_edited_sector(1)), ElementsAre(HasSubstr("got no EDC or ECC")));
}

TEST(CdTrack, RejectsRowsThatDoNotFitTheUserData) {
  EXPECT_THAT(encode_messages(with_edited_sector(0)), ElementsAre(HasSubstr("zero sector 0")));
  const auto error = [](std::size_t row, std::size_t column, std::optional<Cell> value) {
    Tree tree = decode_blob(mixed_track());
    tree.root.content.tables.front()[row][column] = value;
    return encode_messages(tree).at(0);
  };
  EXPECT_THAT(error(2, cdtrack::column::sectors, 4), HasSubstr("for 6 sectors, found 10240"));
  EXPECT_THAT(error(0, cdtrack::column::sectors, 0xFFFFFFFF), HasSubstr("found 10240"));
  EXPECT_THAT(error(2, cdtrack::column::lba, std::nullopt), HasSubstr("found null"));
  EXPECT_THAT(error(2, cdtrack::column::lba, 449849), HasSubstr("to end by LBA 449849"));
  EXPECT_THAT(error(0, cdtrack::column::kind, cdtrack::kind::irregular), HasSubstr("found none"));
}

TEST(CdTrack, AudioIsNotATrackOfData) {
  EXPECT_TRUE(decode_blob(fixtures::Random(1).bytes(4 * 2352)).root.carried());
  EXPECT_TRUE(decode_blob(Blob(4 * 2352, '\0')).root.carried());
}

}  // namespace
}  // namespace tor::test
