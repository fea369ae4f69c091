#include "harness/store/finding_marks.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "codec/core/compression.hpp"

namespace tor {
namespace {

constexpr std::size_t mark_length = 8;

/// Without the message, whose wording may change between the export and the build.
std::string mark_of(std::string_view entry, Rule rule, std::string_view place) {
  return fmt::format("{:08x}", crc32_of(as_bytes(fmt::format("{} {} {}", entry, rule, place))));
}

}  // namespace

IsKnown marking_into(std::string& marks, std::string top) {
  return [&marks, top = std::move(top)](std::string_view entry, Rule rule, std::string_view place) {
    marks += mark_of(entry.substr(top.size()), rule, place);
    return true;
  };
}

IsKnown known_by_marks(std::string_view marks, std::string top) {
  const auto counts = std::make_shared<std::unordered_map<std::string, std::size_t>>();
  for (std::size_t at = 0; at < marks.size(); at += mark_length)
    ++(*counts)[std::string(marks.substr(at, mark_length))];
  return [counts, top = std::move(top)](std::string_view entry, Rule rule, std::string_view place) {
    const auto match = counts->find(mark_of(entry.substr(top.size()), rule, place));
    if (match == counts->end() || match->second == 0) return false;
    --match->second;
    return true;
  };
}

}  // namespace tor
