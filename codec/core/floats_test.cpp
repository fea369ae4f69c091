#include "codec/core/floats.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "codec/core/table.hpp"

namespace tor {
namespace {

// The digits are those that NumPy prints for a float16.
TEST(HalfFloat, HasTheShortestTextThatGivesItBack) {
  const std::map<Cell, std::string> texts{
      {0x0000, "0.0"},     {0x8000, "-0.0"},    {0x0001, "6e-08"},  {0x03FF, "6.1e-05"},
      {0x2400, "0.01563"}, {0x2E66, "0.1"},     {0x3555, "0.3333"}, {0x3C01, "1.001"},
      {0xC000, "-2.0"},    {0x7BFF, "65500.0"}, {0xFC00, "-inf"},   {0x7D01, "nan:0x7d01"}};
  for (const auto& [bits, text] : texts) EXPECT_EQ(float_text(Type::f16, bits), text);
  for (Cell bits = 0; bits <= 0xFFFF; ++bits) {
    if (std::isnan(float_value(Type::f16, bits))) continue;
    ASSERT_EQ(float_bits(Type::f16, std::stod(float_text(Type::f16, bits))), bits);
  }
}

TEST(HalfFloat, RoundsTiesToEvenAndRefusesWhatItWouldLose) {
  EXPECT_EQ(float_bits(Type::f16, 2049), 0x6800);
  EXPECT_EQ(float_bits(Type::f16, 2051), 0x6802);
  EXPECT_EQ(float_bits(Type::f16, 65519), 0x7BFF);
  for (const double lost : {65520.0, -1e300, 0x1p-25})
    EXPECT_EQ(float_bits(Type::f16, lost), std::nullopt);
}

}  // namespace
}  // namespace tor
