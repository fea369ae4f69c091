#include "codec/core/probe.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/formats/counts.hpp"

namespace tor::test {
namespace {

using fixtures::Descriptor;
using fixtures::zip;

std::string zip_rule(const Blob& bytes) {
  return first_refusal(decode_blob(bytes)).rule;
}

TEST(Zip, RebuildsOrdinaryArchives) {
  const Blob inner = zip({{"x", "stored archive"}});
  Blob reordered = zip({{"a", "first"}, {"b", "second"}});
  const auto directory = reordered.begin() + static_cast<std::ptrdiff_t>(reordered.find("PK\1\2"));
  std::rotate(directory, directory + 47, directory + 94);
  Blob no_stream = zip({{"empty", "", -1}});
  no_stream[8] = no_stream[no_stream.find("PK\1\2") + 10] = 8;
  for (const Blob& bytes :
       {zip({}), zip({{"empty", ""}}), zip({{"in.zip", inner, -1}}, inner),
        zip({{"a", "text"}}) + "junk after",
        zip({{.name = "a", .data = "text", .level = -1, .descriptor = Descriptor::plain},
             {.name = "\xFF", .descriptor = Descriptor::with_magic, .gap_before = "gap"}}),
        reordered, no_stream}) {
    EXPECT_EQ(encode_blob(decode_blob(bytes)), bytes);
  }
}

TEST(Zip, NumbersMembersOnlyWhenThereAreSeveral) {
  EXPECT_EQ(decode_blob(zip({{"a", "1"}})).root.children.at(0).entry, "");
  EXPECT_EQ(decode_blob(zip({{"a", "1"}, {"b", "2"}})).root.children.at(1).entry, "#1");
}

TEST(Zip, ABadMemberDoesNotHideTheOthers) {
  Blob bytes = zip({{"a", "first", -1}, {"b", "second", -1}});
  bytes[bytes.find("first")] = 'F';
  const Tree tree = decode_blob(bytes);
  EXPECT_EQ(first_refusal(tree).rule, "zip.crc");
  EXPECT_EQ(first_refusal(tree).offset, bytes.find("PK\1\2") + 16);
  ASSERT_EQ(tree.root.children.size(), 1U);
  EXPECT_EQ(tree.root.children[0].entry, "#1");
}

/// One stored member after `stub`, with every value that can be left to ZIP64 left to it.
Blob zip64_of(const Blob& text, const Blob& stub = {}, const Blob& extensible = {}) {
  const Blob crc = zip({{"a", text}}).substr(14, 4);
  const Blob fields = le(45, 2) + Blob(8, '\0') + crc + Blob(8, '\xFF') + le(1, 2);
  const Blob sizes = le(text.size(), 8) + le(text.size(), 8);
  const Blob other_field = le(9, 2) + le(1, 2) + "x";
  const Blob members = stub + "PK\3\4" + fields + le(25, 2) + "a" + other_field + le(1, 2) +
                       le(16, 2) + sizes + text;
  const Blob directory = "PK\1\2" + le(45, 2) + fields + le(33, 2) + Blob(10, '\0') +
                         Blob(4, '\xFF') + "a" + le(1, 2) + le(24, 2) + sizes + le(stub.size(), 8) +
                         other_field;
  return members + directory + "PK\6\6" + le(44 + extensible.size(), 8) + le(45, 2) + le(45, 2) +
         le(0, 8) + le(1, 8) + le(1, 8) + le(directory.size(), 8) + le(members.size(), 8) +
         extensible + "PK\6\7" + le(0, 4) + le(members.size() + directory.size(), 8) + le(1, 4) +
         "PK\5\6" + Blob(16, '\xFF') + le(0, 2);
}

const std::vector<std::function<Blob(const Blob&)>> unusual_archives{
    [](const Blob& text) { return zip64_of(text); },
    [](const Blob& text) { return zip64_of(text, "stub", "extensible"); },
    [](const Blob& text) { return "stub" + zip64_of(text); },
    [](const Blob& text) { return "stub" + zip64_of(text, "PK00"); },
    [](const Blob& text) {
      return zip({{.name = "a", .data = text, .level = 9, .gap_before = "PK00"}});
    },
    [](const Blob& text) { return "PK\7\10" + zip({{"a", text, 9}}); },
    [](const Blob& text) { return "stub" + zip({{"a", text, -1}}, "comment"); },
};

TEST(Zip, DerivesZip64ValuesAndOffsetsAfterAPrefix) {
  const Blob edited = "a longer text";
  for (const auto& archive_of : unusual_archives) {
    Tree tree = decode_blob(archive_of("text"), {.ranges = true});
    ASSERT_EQ(first_refusal(tree).message, "");
    EXPECT_EQ(encode_blob(tree), archive_of("text"));
    expect_honest_counts(tree.root);
    for (const Rule rule : tree.root.format->info().rules) {
      const ProbeResult result = run_probe(registry(), "a.zip", tree.root, rule, {});
      EXPECT_EQ(result.refused_by, result.tried ? rule : "");
    }
    tree.root.children.at(0).content.kept.begin()->second.bytes = as_bytes(edited);
    EXPECT_EQ(encode_blob(tree, {.normalize = true}), archive_of(edited));
  }
}

TEST(Zip, EachDamagedUnusualArchiveIsRefusedOrRebuiltExactly) {
  for (const auto& archive_of : unusual_archives) {
    const Blob whole = archive_of("text");
    for (std::size_t at = 0; at < whole.size(); ++at) {
      std::vector<Blob> damaged{whole.substr(0, at)};
      for (const int value : {0, 0xFF, whole[at] ^ 1})
        damaged.push_back(Blob(whole).replace(at, 1, 1, static_cast<char>(value)));
      for (const Blob& bytes : damaged) {
        const Tree tree = decode_as("zip", bytes);
        ASSERT_TRUE(tree.root.holds_refusal() || encode_blob(tree) == bytes) << at;
      }
    }
  }
}

TEST(Zip, RefusesZip64RecordsThatAreMissingOrDisagree) {
  const Blob whole = zip64_of("text");
  const auto with = [&](std::size_t at, const Blob& bytes) {
    return zip_rule(Blob(whole).replace(at, bytes.size(), bytes));
  };
  EXPECT_EQ(with(whole.find("PK\6\6"), "QK"), "zip.zip64");
  EXPECT_EQ(with(whole.find("PK\6\7"), "QK"), "zip.end_record");
  EXPECT_EQ(with(whole.find("PK\6\7") + 8, le(1, 8)), "zip.zip64");
  EXPECT_EQ(with(whole.find("PK\6\7") + 16, le(2, 4)), "zip.end_record");
  EXPECT_EQ(with(whole.find("PK\5\6") + 10, le(2, 2)), "zip.end_record");
  EXPECT_EQ(with(whole.find("PK\1\2") + 49, le(16, 2)), "zip.zip64");
  EXPECT_EQ(with(36, le(2, 2)), "zip.zip64");
  EXPECT_EQ(with(40, le(5, 8)), "zip.local_header");
}

TEST(Zip, AnArchiveAtTheEndOfAnotherFormatDoesNotClaimIt) {
  const Blob archive = zip({{"a", "text"}});
  const Tree pack = decode_blob(fixtures::pakd({archive}, {}, fixtures::Padding::none));
  EXPECT_EQ(pack.root.format->name(), "pakd");
  const Blob inside = "text" + archive + "text";
  EXPECT_TRUE(decode_blob(fixtures::pakd({inside})).root.children.at(0).carried());
  EXPECT_TRUE(decode_blob("text" + archive.substr(archive.size() - 22) + "text").root.carried());
  EXPECT_EQ(zip_rule("Q" + archive.substr(1)), "zip.magic");
}

TEST(Zip, ReadsTheLastOfJoinedArchives) {
  const Blob first = zip({{"a", "text"}}, "comment");
  const Blob second = zip({{"b", "other"}}, first);
  for (const Blob& bytes : {first + second, first + first + second + "trailer",
                            "stub" + first + second, zip({}) + second}) {
    const Tree tree = decode_blob(bytes);
    EXPECT_EQ(tree.root.children.at(0).label, "b");
    EXPECT_EQ(encode_blob(tree), bytes);
  }
  EXPECT_EQ(decode_blob(first + second).root.remarks.at(0).name, "joined");
  EXPECT_TRUE(decode_blob(first + zip({})).root.children.empty());
  Blob damaged = zip({{"b", "other"}});
  damaged[damaged.find("PK\1\2")] = 'X';
  EXPECT_EQ(zip_rule(first + damaged), "zip.directory");
  // A stored archive is not the second of two.
  const Blob outer = zip({{"in.zip", first, -1}});
  EXPECT_EQ(zip_rule(outer.substr(0, outer.rfind("PK\1\2"))), "zip.end_record");
}

TEST(Zip, ReadsAnArchiveBetweenAPrefixAndATrailer) {
  for (const Blob& archive : {zip({{"a", "text"}}, "comment"), zip64_of("text")}) {
    const Tree tree = decode_blob("stub" + archive + "signature");
    EXPECT_EQ(as_text(tree.root.children.at(0).source), "text");
    EXPECT_EQ(encode_blob(tree), "stub" + archive + "signature");
  }
}

/// One stored member whose descriptor has 8-byte sizes, and whose local header has no ZIP64 field.
Blob with_wide_descriptor(const Blob& text) {
  Blob bytes =
      zip({{.name = "a", .data = text, .level = -1, .descriptor = Descriptor::with_magic}});
  const std::size_t directory = bytes.find("PK\1\2");
  bytes.replace(bytes.size() - 6, 4, le(directory + 8, 4));
  return bytes.replace(directory - 8, 8, le(text.size(), 8) + le(text.size(), 8));
}

TEST(Zip, ADescriptorKeepsItsEightByteSizes) {
  for (const Blob& text : {Blob("text"), Blob()}) {
    Tree tree = decode_blob(with_wide_descriptor(text));
    EXPECT_EQ(encode_blob(tree), with_wide_descriptor(text));
    tree.root.children.at(0).content.kept.begin()->second.bytes = as_bytes("longer");
    EXPECT_EQ(encode_blob(tree), with_wide_descriptor("longer"));
  }
  Blob wrong = with_wide_descriptor("text");
  EXPECT_EQ(zip_rule(wrong.replace(wrong.find("PK\1\2") - 1, 1, "x")), "zip.local_header");
}

TEST(Zip, ADeclaredAlignmentSurvivesAnEdit) {
  // The multiple is 16 in each: the top bit of the second is a flag.
  for (const auto& [id, multiple] : {std::pair{0xD935, 16}, {0xA11E, 0x8010}}) {
    // The first is the fewest that align the data; the others are too many, and too few.
    for (const std::size_t padding : {8, 24, 1}) {
      const Blob extra = le(id, 2) + le(2 + padding, 2) + le(multiple, 2) + Blob(padding, '\0');
      const Blob bytes = zip({{"a", "text", -1}, {"b", "DATA", -1, extra}});
      ASSERT_EQ(bytes.find("DATA"), 72 + padding);
      Tree tree = decode_blob(bytes, {.ranges = true});
      EXPECT_EQ(tree.root.content.kept.empty(), padding == 8);
      EXPECT_EQ(encode_blob(tree), bytes);
      expect_honest_counts(tree.root);
      tree.root.children.at(0).content.kept.begin()->second.bytes = as_bytes("a longer text");
      const Blob edited = encode_blob(tree);
      EXPECT_EQ(edited.find("DATA"), 96U);
      EXPECT_EQ(zip_rule(edited), "");
    }
  }
}

TEST(Zip, RefusesMembersThatShareBytes) {
  Blob bytes = zip({{"a", "same"}, {"a", "same"}});
  bytes.replace(bytes.rfind("PK\1\2") + 42, 4, le(0, 4));
  EXPECT_EQ(zip_rule(bytes), "zip.overlap");
}

TEST(Zip, RefusesADirectoryWithMoreRecordsThanItsCount) {
  Blob bytes = zip({{"a", "1"}, {"b", "2"}});
  EXPECT_EQ(zip_rule(bytes.replace(bytes.size() - 14, 4, le(1, 2) + le(1, 2))), "zip.directory");
}

TEST(Zip, ReusesAStreamOnlyForTheSamePayload) {
  const Blob text = "some text, some text, some text";
  const Blob edited = "more text, some text, some text, and so on";
  Tree tree = decode_blob(zip({{"a", text, 0}}));
  EXPECT_EQ(encode_blob(tree), zip({{"a", text, 0}}));
  tree.root.children[0].content.kept.begin()->second.bytes = as_bytes(edited);
  EXPECT_EQ(encode_blob(tree), zip({{"a", edited, 9}}));
}

}  // namespace
}  // namespace tor::test
