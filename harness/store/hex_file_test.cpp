#include "harness/store/hex_file.hpp"

#include <cctype>

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(HexFile, AFullLineTakesJustTheHexDigits) {
  for (int letter = 0; letter < 256; ++letter) {
    for (const std::size_t at : {0, 15, 16, 63}) {
      const std::string line = std::string(64, '0').replace(at, 1, 1, static_cast<char>(letter));
      std::optional<Bytes> expected;
      if (std::isxdigit(letter) != 0) {
        expected.emplace(32, 0);
        (*expected)[at / 2] =
            static_cast<std::uint8_t>(std::stoi(line.substr(at / 2 * 2, 2), nullptr, 16));
      }
      EXPECT_EQ(from_hex(line), expected) << letter << " at " << at;
      // These mean something else in a file.
      if (letter == 'x' || std::isspace(letter) != 0) continue;
      EXPECT_EQ(read_hex_file(pieces_of(as_bytes(line)), 32), expected) << letter << " at " << at;
      EXPECT_FALSE(read_hex_file(pieces_of(as_bytes(line)), 31));
    }
  }
}

}  // namespace
}  // namespace tor::test
