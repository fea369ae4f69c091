// Byte counts whose expected values follow from the formats' layouts.

#include "tests/formats/counts.hpp"

#include "codec/core/compression.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"

namespace tor::test {
namespace {

Tally counts_of(const Blob& bytes, DecodeOptions options = {}) {
  options.ranges = true;
  const Tree tree = decode_blob(bytes, options);
  expect_honest_counts(tree.root);
  return expect_every_byte_declared(tree.root).tally;
}

TEST(Counts, OffsetsThatANoteReplaysAreCarried) {
  const fixtures::Tasks tasks{{{1}, {2}}};
  // Typed: two ids. Derived: the header, the terminators and, in stock layout, two offsets.
  EXPECT_EQ(figures(counts_of(tasks.bytes())), std::tuple(4, 8 + 4 + 8, 0));
  EXPECT_EQ(figures(counts_of(tasks.bytes({2, 0}, "\xFF\xFF\xFF\xFF"))), std::tuple(4, 8 + 4, 8));
  EXPECT_EQ(figures(counts_of(tasks.bytes({0, 0}, "\xFF\xFF"))), std::tuple(4, 8 + 2, 8));

  Blob shared = "INVK" + le(16, 2) + "\xFF\xFF";
  for (int section = 0; section < 16; ++section) shared += le(72, 4);
  // The sections share one count of 0, which six zeros of padding follow.
  EXPECT_EQ(figures(counts_of(shared + le(0, 8), {.settings = {{"tolerant", "true"}}})),
            std::tuple(0, 8 + 2 + 6, 64));
}

/// An archive of one member, whose compressed size also covers `slack`.
Blob zip_with_slack(const Blob& text, const Blob& slack) {
  Blob bytes = fixtures::zip({{"a", text}});
  const std::size_t directory = bytes.rfind("PK\1\2");
  const Blob size = le(fixtures::deflate(text).size() + slack.size(), 4);
  bytes.replace(bytes.size() - 6, 4, le(directory + slack.size(), 4));
  return bytes.replace(directory + 20, 4, size).replace(18, 4, size).insert(directory, slack);
}

TEST(Counts, BytesAfterAStreamsEndAreCarriedAndNotDroppedInSilence) {
  const Blob text = "some text, some text";
  const std::size_t stream = fixtures::deflate(text).size();
  const Blob bytes = zip_with_slack(text, Blob(5000, 'x'));
  EXPECT_EQ(counts_of(bytes).carried, 5000U);

  Tree tree = decode_blob(bytes);
  ASSERT_EQ(tree.root.large_carried.size(), 1U);
  const CarriedSpan& span = tree.root.large_carried[0];
  EXPECT_EQ(std::tie(span.field, span.offset, span.size),
            std::tuple("stream_slack", 31 + stream, 5000));
  // An export does not hold the payload that the stream inflated to.
  for (const bool exported : {false, true}) {
    if (exported) tree.root.content.kept.begin()->second.payload.reset();
    const Encoded encoded = expect_every_byte_declared(tree.root);
    EXPECT_EQ(std::tie(encoded.reused_bytes, encoded.tally.carried), std::tuple(stream, 5000));
    EXPECT_EQ(encode_blob(tree), bytes);
  }

  tree.root.children[0].content.kept.begin()->second.bytes = as_bytes("edited");
  EXPECT_EQ(encode_blob(tree, {.drop_displaced = true}), fixtures::zip({{"a", "edited", 9}}));
  EXPECT_THAT(encode_blob(tree), HasSubstr(Blob(5000, 'x') + "PK"));
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("moves the 5000 bytes")));
  EXPECT_EQ(expect_every_byte_declared(tree.root).reused_bytes, 0U);
}

TEST(Counts, EachMethodFindsWhereItsStreamEnds) {
  const Blob text(300'000, 'a');
  Bytes payload(text.size(), 0);
  for (const Compression method : {Compression::deflate, Compression::zlib}) {
    const Blob stream = fixtures::deflate(text, 6, method == Compression::zlib);
    for (const std::size_t slack : {0, 1, 7, 100}) {
      const Blob bytes = stream + Blob(slack, '\0');
      EXPECT_EQ(decompress_prefix(method, as_bytes(bytes), payload), stream.size());
      EXPECT_EQ(slack_after(method, as_bytes(bytes)), slack);
    }
  }
  Bytes block = compress(Compression::lz4, as_bytes(text));
  block.push_back(0);
  EXPECT_FALSE(decompress(Compression::lz4, block, payload));
}

/// Writes four bytes, and says that `claimed` of them are typed.
class Claimant final : public Format {
 public:
  Claimant(const FormatInfo& info, std::size_t claimed) : Format(info), claimed_(claimed) {}
  Match recognise(const Candidate& /*candidate*/) const override { return Match::no; }
  std::size_t decode(Decoder& in) const override { return in.offset(); }
  void encode(Encoder& out) const override {
    out.bytes("AB");
    out.u16("count", 1);
    out.count(Use::typed, claimed_);
  }

 private:
  std::size_t claimed_;
};

TEST(Counts, WhatAnEncoderDoesNotAccountForIsCarried) {
  const FormatInfo info{.name = "claimant"};
  for (const auto& [claimed, typed] : {std::pair(0, 0), {3, 3}, {4, 4}, {5, 0}}) {
    const Claimant format(info, claimed);
    Encoded seen;
    const auto observe = [&](const Node&, const Encoded& encoded) { seen = encoded; };
    EXPECT_EQ(as_text(encode({.format = &format}, {.observe = observe}).value()), "AB" + le(1, 2));
    EXPECT_EQ(figures(seen.tally), std::tuple(typed, 0, 4 - typed));
    EXPECT_EQ(seen.undeclared_bytes, 4U - typed);
  }
}

}  // namespace
}  // namespace tor::test
