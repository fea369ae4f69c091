#include "harness/store/hex_file.hpp"

#include "codec/base/text.hpp"
#include "codec/core/limits.hpp"
#include "harness/support/lines.hpp"

namespace tor {

std::optional<Bytes> read_hex_file(Pieces text, std::uint64_t most) {
  constexpr std::uint64_t longest = Limits().line_length;
  Lines lines(std::move(text), longest);
  Bytes bytes;
  while (const auto saved = lines.next()) {
    if (saved->size() > longest) return std::nullopt;
    const std::string_view line = trim(*saved);
    if (line.empty()) continue;
    const std::size_t times = line.find('x');
    const std::optional<Bytes> once = from_hex(line.substr(0, times));
    const auto repeats = times == line.npos ? 1 : parse_number(line.substr(times + 1));
    if (!once || once->empty() || !repeats || *repeats > (most - bytes.size()) / once->size()) {
      return std::nullopt;
    }
    for (std::uint64_t done = 0; done < *repeats; ++done) bytes.append(*once);
  }
  return bytes;
}

}  // namespace tor
