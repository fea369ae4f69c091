#include "harness/store/golden/conflicts.hpp"

#include <string_view>

#include "codec/base/text.hpp"

namespace tor {

std::optional<ConflictSides> split_conflicts(ByteSpan text) {
  constexpr std::string_view start = "<<<<<<<";
  std::string_view rest = as_text(text);
  if (rest.find(start) == rest.npos) return std::nullopt;
  enum class Place { both, ours, base, theirs };
  Place place = Place::both;
  ConflictSides sides;
  for (std::size_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    if (place == Place::both && line.starts_with(start)) {
      place = Place::ours;
      if (sides.line == 0) sides.line = number;
    } else if (place == Place::ours && line.starts_with("|||||||")) {
      place = Place::base;
    } else if ((place == Place::ours || place == Place::base) && line.starts_with("=======")) {
      place = Place::theirs;
    } else if (place == Place::theirs && line.starts_with(">>>>>>>")) {
      place = Place::both;
    } else {
      if (place == Place::both || place == Place::ours) sides.ours.append(as_bytes(line));
      if (place == Place::both || place == Place::theirs) sides.theirs.append(as_bytes(line));
    }
    *sides.ours.extend(1) = '\n';
    *sides.theirs.extend(1) = '\n';
  }
  if (sides.line == 0 || place != Place::both) return std::nullopt;
  return sides;
}

}  // namespace tor
