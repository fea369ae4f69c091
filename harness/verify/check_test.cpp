#include "codec/core/encoder.hpp"
#include "harness/jobs/golden/accept.hpp"
#include "harness/jobs/golden/gate.hpp"
#include "harness/verify/verify.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// The invk codec, with an encoder that writes 00 FF as the header's padding.
class BrokenInvk final : public Format {
 public:
  static const FormatInfo& broken_info() {
    static const FormatInfo broken = [] {
      FormatInfo copy = registry().find("invk")->info();
      copy.load = load_format<BrokenInvk>;
      return copy;
    }();
    return broken;
  }

  explicit BrokenInvk(const Spec& spec)
      : Format(broken_info()), real_(registry().find("invk")->info().load(spec)) {}
  Match recognise(const Candidate& candidate) const override { return real_->recognise(candidate); }
  std::size_t decode(Decoder& in) const override { return real_->decode(in); }
  void encode(Encoder& out) const override {
    real_->encode(out);
    out.buffer()[6] = 0;
  }

 private:
  std::unique_ptr<Format> real_;
};

class BrokenEncoder : public ProgramTest {
 protected:
  BrokenEncoder() {
    std::vector<const FormatInfo*> formats = built_in_formats();
    std::ranges::replace(formats, &registry().find("invk")->info(), &BrokenInvk::broken_info());
    workspace.registry = std::make_shared<Registry>(std::vector<PageText>(), formats);
  }

  Workspace workspace = Workspace::open();
  std::vector<fs::path> paths{dir / "Data/event", dir / "Data/WarrenReport"};
};

TEST_F(BrokenEncoder, LeavesNoEntryOrFileIdentical) {
  const Corpus corpus = Corpus::scan(workspace, paths);
  const Outcome outcome = summarise(workspace, corpus, round_trip(workspace, corpus), {});
  EXPECT_THAT(outcome.summary, Contains("0/21 invk entries byte-identical, 21 different"));
  EXPECT_THAT(outcome.summary, Contains("0/11 files byte-identical, 11 different"));
  EXPECT_EQ(outcome.exit_code(), 1);
  EXPECT_EQ(outcome.problems.at(0).text(),
            "WarrenReport/WarrenReport.dat#11 padding: FF -> 00 (offset 6)");
}

TEST_F(BrokenEncoder, IsNeverAcceptedAsGolden) {
  EXPECT_EQ(accept(workspace, paths, {dir / "golden"}).exit_code(), 1);
  EXPECT_FALSE(has("golden"));
}

TEST_F(BrokenEncoder, FailsTheGateAsChangedBytes) {
  ASSERT_TRUE(accept(Workspace::open(), paths, {dir / "golden", true}).ok());
  const Outcome outcome = gate(workspace, paths, {dir / "golden"});
  EXPECT_EQ(outcome.problems.size(), 21U);
  for (const Problem& problem : outcome.problems) {
    EXPECT_EQ(problem.verdict, "bytes_changed");
    EXPECT_THAT(problem.json().dump(), Not(HasSubstr("FF")));
  }
}

}  // namespace
}  // namespace tor::test
