#include "tests/fuzz/targets.hpp"

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class FuzzTarget : public ::testing::TestWithParam<std::string> {};

TEST_P(FuzzTarget, HoldsOnSomeOfItsSeeds) {
  const std::vector<std::string> seeds = fuzz::seeds(GetParam());
  ASSERT_THAT(seeds, Not(IsEmpty()));
  for (std::size_t at = 0; at < seeds.size(); at += 1 + seeds.size() / 20) {
    EXPECT_NO_THROW(fuzz::run(GetParam(), seeds[at])) << seeds[at].substr(0, seeds[at].find('\n'));
  }
}

INSTANTIATE_TEST_SUITE_P(, FuzzTarget, ::testing::ValuesIn(fuzz::targets()),
                         [](const auto& target) { return target.param; });

}  // namespace
}  // namespace tor::test
