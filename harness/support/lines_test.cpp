#include "harness/support/lines.hpp"

#include "codec/base/text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using namespace std::string_literals;

std::vector<std::string> lines_of(const std::string& saved, std::size_t size, std::size_t longest) {
  Lines lines(pieces_of(as_bytes(saved), size), longest);
  std::vector<std::string> found;
  while (const auto line = lines.next()) found.emplace_back(*line);
  return found;
}

TEST(Lines, AreTheSameHoweverSavedAndWhereverCut) {
  for (const std::string& saved :
       {"a\n\n\xF0\x9F\x98\x80"s, "\xEF\xBB\xBF\x61\r\n\r\n\xF0\x9F\x98\x80\r\n"s,
        "a\r\r\xF0\x9F\x98\x80\r"s, "a\r\r\n\r\r\n\xF0\x9F\x98\x80"s,
        "\xFF\xFE\x61\0\r\0\n\0\r\0\n\0\x3D\xD8\0\xDE"s,
        "\xFE\xFF\0\x61\0\r\0\n\0\r\0\n\xD8\x3D\xDE\0"s}) {
    for (std::size_t size = 1; size <= saved.size(); ++size) {
      EXPECT_THAT(lines_of(saved, size, 4), ElementsAre("a", "", "\xF0\x9F\x98\x80"))
          << show_bytes(as_bytes(saved)) << " in pieces of " << size;
    }
  }
  EXPECT_THAT(lines_of("", 1, 4), IsEmpty());
}

TEST(Lines, PiecesAreNormalisedAsTheWholeIs) {
  constexpr std::string_view awkward("\r\r\r\n\n\0\0\0a\xD8\xDC\xFF\xFE\xEF", 14);
  fixtures::Random random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string saved = std::array{"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}[round % 4];
    for (auto left = random.below(24); left > 0; --left)
      saved += awkward[random.below(awkward.size())];
    const std::size_t size = 1 + random.below(6);
    ASSERT_EQ(joined(normalised(pieces_of(as_bytes(saved), size))),
              normalise_text(Bytes(as_bytes(saved))))
        << to_hex(as_bytes(saved)) << " in pieces of " << size;
  }
}

TEST(Lines, EndAtOneThatIsTooLong) {
  const std::string saved = "1234\n12345\nnever\n";
  for (std::size_t size = 1; size <= saved.size(); ++size) {
    EXPECT_THAT(lines_of(saved, size, 4), ElementsAre("1234", "12345"));
  }
  const auto endless = [] { return as_bytes("xx"); };
  EXPECT_EQ(Lines(endless, 9).next(), "xxxxxxxxxx");
  EXPECT_EQ(Lines(endless, 9).rest(), "xxxxxxxxxx");
}

TEST(Lines, TheRestKeepsItsLineEnds) {
  Lines lines(pieces_of(as_bytes("a\r\nb\r\nc\r\n"), 2), 9);
  EXPECT_EQ(lines.next(), "a");
  EXPECT_EQ(lines.rest(), "b\nc\n");
  EXPECT_EQ(lines.rest(), std::nullopt);
}

}  // namespace
}  // namespace tor::test
