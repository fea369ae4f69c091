#include "harness/diff/excerpt.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tor {
namespace {

/// A place to cut, from `least` to `most`: after a space, or else before a whole character.
std::size_t place_to_cut(std::string_view text, std::size_t least, std::size_t most) {
  if (const std::size_t space = text.rfind(' ', most - 1); space != text.npos && space >= least)
    return space + 1;
  while (most > least && (text[most] & 0xC0) == 0x80) --most;
  return most;
}

}  // namespace

std::string excerpt(std::string_view text, std::size_t most) {
  if (text.size() <= most) return std::string(text);
  return fmt::format("{}...", text.substr(0, place_to_cut(text, most / 2, most)));
}

std::string show_change(std::string_view from, std::string_view to) {
  constexpr std::size_t most = 200;
  constexpr std::size_t lead = 20;
  const std::size_t same = std::ranges::mismatch(from, to).in1 - from.begin();
  const bool skips = std::max(from.size(), to.size()) > most && same >= most / 2;
  const std::size_t start = skips ? place_to_cut(from, same - 2 * lead, same - lead) : 0;
  return fmt::format("{0}{1} -> {0}{2}", skips ? "..." : "", excerpt(from.substr(start), most),
                     excerpt(to.substr(start), most));
}

}  // namespace tor
