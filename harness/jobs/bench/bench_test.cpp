#include "harness/jobs/bench/against.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using MeasureKind = bench::Measure::Kind;

/// With a floor of one second.
bench::Run run_taking(std::vector<double> round_trip, double stage = 0.5) {
  return {.identical = 1,
          .measures = {{MeasureKind::floor, "floor", {1, 1, 1}},
                       {MeasureKind::round_trip, "round trip", std::move(round_trip)},
                       {MeasureKind::stage, "compare", {stage, stage, stage}}}};
}

std::vector<std::string> slowdowns(const bench::Run& earlier, const bench::Run& now) {
  Outcome outcome;
  bench::compare_runs(earlier, now, outcome);
  std::vector<std::string> names;
  names.reserve(outcome.problems.size());
  for (const Problem& problem : outcome.problems)
    names.push_back(problem.message.substr(0, problem.message.find(':')));
  return names;
}

TEST(BenchRatios, AreOfTheMeansWithTheSpreadOfEachTurn) {
  const bench::Ratio ratio({.seconds = {1, 4, 9}}, {.seconds = {1, 2, 3}});
  EXPECT_DOUBLE_EQ(ratio.mean, 14.0 / 6);
  EXPECT_DOUBLE_EQ(ratio.least, 1);
  EXPECT_DOUBLE_EQ(ratio.most, 3);
  EXPECT_NEAR(ratio.standard_error, 0.57735, 1e-5);
}

TEST(BenchRatios, OnlyGrowthPastTheNoiseIsASlowdown) {
  const bench::Run steady = run_taking({2, 2, 2});
  EXPECT_THAT(slowdowns(steady, run_taking({2.3, 2.3, 2.3})), ElementsAre("round trip"));
  EXPECT_THAT(slowdowns(steady, run_taking({2.1, 2.1, 2.1})), IsEmpty());
  EXPECT_THAT(slowdowns(steady, run_taking({2, 2, 2.9})), IsEmpty());
  EXPECT_THAT(slowdowns(steady, run_taking({1, 1, 1})), IsEmpty());
  EXPECT_THAT(slowdowns(steady, run_taking({2, 2, 2}, 0.65)), ElementsAre("compare"));
  EXPECT_THAT(slowdowns(run_taking({2, 2, 2}, 0.01), run_taking({2, 2, 2}, 0.05)), IsEmpty());
}

TEST(BenchRatios, ASlowerMachineIsNoSlowdownButLessWorkFails) {
  const bench::Run earlier = run_taking({2, 2, 2});
  bench::Run now = run_taking({6, 6, 6}, 1.5);
  now.measures.front().seconds = {3, 3, 3};
  EXPECT_THAT(slowdowns(earlier, now), IsEmpty());
  now.identical = 0;
  EXPECT_THAT(slowdowns(earlier, now), ElementsAre(HasSubstr("expected 1 identical")));
}

class Bench : public ProgramTest {
 protected:
  Ran bench(const std::string& flags = {}) const {
    return tor("bench Data/event/event_data.dat --repeats 3 " + flags);
  }

  /// Stores a run as if all but its floor had taken `ratio` times the floor.
  void store_with_ratio(double ratio) const {
    write("run.json", bench("--json").out);
    bench::Run run = bench::Run::read(dir / "run.json");
    for (bench::Measure& measure : run.measures)
      measure.seconds.assign(3, measure.kind == MeasureKind::floor ? 1 : ratio);
    write("run.json", run.json().dump());
  }
};

TEST_F(Bench, GivesTheFloorTheRoundTripItsStagesAndEachCommand) {
  const Json json = bench("--jobs 2 --json --command 'mark=echo x >>marks'").json();
  std::vector<std::string> names;
  for (const Json& measure : json["measures"].array()) {
    names.push_back(measure["name"].string());
    EXPECT_EQ(measure["seconds"].array().size(), 3);
    EXPECT_LE(measure["least_ratio"].real(), measure["most_ratio"].real());
  }
  EXPECT_THAT(names, testing::IsSupersetOf({"floor", "round trip", "inflate", "decode invk",
                                            "encode invk", "round trip, 2 jobs", "mark"}));
  EXPECT_EQ(read("marks"), "x\nx\nx\n");
  EXPECT_EQ(json["data"]["bytes"].count(), read("Data/event/event_data.dat").size());
  EXPECT_GT(json["peak_memory"].count(), 1'000'000);
  const std::string text = bench().out;
  for (const char* part : {"MB/s", "x floor", "spread", "  decode invk", "peak memory", "machine"})
    EXPECT_THAT(text, HasSubstr(part));
}

TEST_F(Bench, FailsAgainstAFasterRunAndPassesAgainstASlowerOne) {
  store_with_ratio(1e6);
  EXPECT_EQ(bench("--against run.json").code, 0);
  store_with_ratio(1e-6);
  const Ran ran = bench("--against run.json --json");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("verdict"), testing::Each("slower"));
}

TEST_F(Bench, RefusesWhatItCannotMeasureOrCompare) {
  store_with_ratio(1);
  write("empty.json", "");
  write("other.json", tor("round-trip Data --json").out);
  for (const auto& [flags, message] : std::vector<std::pair<std::string, std::string>>{
           {"Data/WarrenReport --against run.json", "that run was on other files"},
           {"--against empty.json", "expected what tor bench --json prints"},
           {"--against other.json", "\"format_version\" is missing"},
           {"--command 'bad=echo why >&2; exit 3'", "expected exit code 0, found 3: why"},
           {"--command true", "expected NAME=COMMAND"},
           {"--command a=true --command a=true", "is repeated"}}) {
    const Ran ran = bench(flags);
    EXPECT_EQ(ran.code, 2) << flags;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
  EXPECT_EQ(tor("bench Data --repeats 2").code, 2);
  write("notes/a.txt", "of no known format");
  EXPECT_THAT(tor("bench notes --json").problems("verdict"), ElementsAre("nothing_verified"));
}

}  // namespace
}  // namespace tor::test
