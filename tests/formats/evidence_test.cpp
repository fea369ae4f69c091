#include <fmt/format.h>

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

/// The warnings about the project's own pages, once one of them is changed.
std::vector<std::string> evidence_faults(const std::string& page, const std::string& from,
                                         const std::string& to) {
  std::vector<PageText> pages = built_in_pages();
  *std::ranges::find(pages, page, &PageText::name) = page_with(page, from, to);
  std::vector<TableKind> kinds;
  for (const auto& format : registry().formats()) {
    kinds.insert(kinds.end(), format->info().tables.begin(), format->info().tables.end());
  }
  return Spec(pages, {}, kinds).warnings();
}

TEST(Evidence, TheProjectsOwnPagesKeepEveryRule) {
  EXPECT_THAT(evidence_faults("zone", "# zone", "# zone"), IsEmpty());
}

TEST(Evidence, AConfirmedClaimNeedsASource) {
  for (const char* source : {"", "-"}) {
    EXPECT_THAT(
        evidence_faults("zone", "| guess | Inferred |", fmt::format("| confirmed | {} |", source)),
        Contains(HasSubstr("is confirmed, but has no source")));
  }
}

TEST(Evidence, AHoldNeedsAReason) {
  EXPECT_THAT(evidence_faults("zone", "A u32 in ZT, a u16 in later CONV.", ""),
              ElementsAre(HasSubstr("\"surfaceCount\" is on hold, but has no Reason")));
}

TEST(Evidence, ASupersededClaimNeedsItsReplacement) {
  EXPECT_THAT(evidence_faults("zone", "It is 12872 bytes.", "-"),
              ElementsAre(HasSubstr("needs its replacement")));
}

TEST(Evidence, ABuildMustBeNamedByOneHash) {
  const auto unnamed = HasSubstr("no page names the build \"retail\"");
  EXPECT_THAT(evidence_faults("zone", "## Asset types\n", "## Asset types\n\nBuild: `retail`\n"),
              ElementsAre(unnamed));
  EXPECT_THAT(evidence_faults("zone", "graph. | `iw8-replay`", "graph. | `retail`"),
              ElementsAre(unnamed));
  EXPECT_THAT(evidence_faults("zone", "`68fb", "`00fb"),
              ElementsAre(HasSubstr("already has another hash")));
}

TEST(Evidence, OnlyAPageWithSeveralBuildsMustSayWhich) {
  EXPECT_THAT(evidence_faults("zone", "Build: `iw8-replay`", ""),
              Contains(HasSubstr("does not say which of the page's builds")));
  EXPECT_THAT(evidence_faults("fastfile", "Build: `iw8-replay`", ""), IsEmpty());
}

TEST(Evidence, AnOutsidePageIsWarnedAboutByLineAndStillLoads) {
  const Registry with({{"pakd", "mine.md", "| Claim | Confidence |\n|---|---|\n| Odd | hold |\n"}});
  EXPECT_THAT(with.spec().warnings(), Contains(HasSubstr("mine.md:3: \"Odd\" is on hold")));
}

TEST(Evidence, NothingAboutIw8IsConfirmedAndEachClaimNamesItsBuild) {
  std::map<std::string, int> claims_by_build;
  for (const Claim& claim : registry().spec().claims()) {
    if (claim.table->page != "zone" && claim.table->page != "fastfile") continue;
    EXPECT_NE(claim.confidence, Confidence::confirmed) << claim.name;
    ++claims_by_build[claim.build];
  }
  EXPECT_THAT(claims_by_build,
              ElementsAre(::testing::Pair("iw8-game-test", 2), ::testing::Key("iw8-replay")));
}

}  // namespace
}  // namespace tor::test
