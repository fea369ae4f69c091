#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ZlibSample : public ProgramTest {
 protected:
  /// Five streams in three files, which hold `size` bytes in all. Those of level 1 are the second
  /// and the fourth.
  void write_streams(std::size_t size) const {
    const std::string small(1000, 'x');
    write("in/a.zip", fixtures::zip({{"0", std::string(size - 4 * small.size(), 'x')}}));
    write("in/b.zip", fixtures::zip({{"1", small, 1}, {"2", small}, {"3", small, 1}}));
    write("in/c.zip", fixtures::zip({{"4", small}}));
  }

  Json report(const std::string& flags) const {
    const Ran ran = sh("SOURCE_DATE_EPOCH=0 tor report in --review R --force " + flags);
    EXPECT_EQ(ran.code, 0) << ran;
    return Json::parse(read(stem + ".json"))["predicate"]["tor"];
  }

  const std::string stem = "reports/1970-01-01-R";
  const std::string all = R"({"level 1, memLevel 8, default strategy":2,)"
                          R"("level 6, memLevel 8, default strategy":3})";
};

TEST_F(ZlibSample, UpTo8MiBEveryStreamIsTried) {
  write_streams(8 << 20);
  const Json json = report("");
  EXPECT_EQ(json["zlib_settings"].dump(), all);
  EXPECT_EQ(json.find("zlib_sample"), nullptr);
}

TEST_F(ZlibSample, PastThatTheReportStatesItsSampleAndRecompressTriesAll) {
  write_streams((8 << 20) + 1);
  const Json json = report("--jobs 1");
  EXPECT_EQ(json["zlib_settings"].dump(), R"({"level 6, memLevel 8, default strategy":3})");
  EXPECT_EQ(json["zlib_sample"].dump(), R"({"every":2,"tried":3,"total":5})");
  EXPECT_THAT(read(stem + ".md"), HasSubstr("a sample: 3 of the 5 streams, one in every 2"));
  tor_ok("report in --jobs 3 --verify " + stem + ".json");

  const Json whole = report("--recompress");
  EXPECT_EQ(whole["zlib_settings"].dump(), all);
  EXPECT_EQ(whole.find("zlib_sample"), nullptr);
  EXPECT_EQ(sh(whole["about"]["verify_command"].string()).code, 0);
}

}  // namespace
}  // namespace tor::test
