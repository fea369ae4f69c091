#include "codec/base/glob.hpp"

#include "codec/base/text.hpp"

namespace tor {
namespace {

bool name_matches(std::string_view name, std::string_view pattern) {
  std::size_t at = 0;
  std::size_t next = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  while (at < name.size()) {
    if (next < pattern.size() && pattern[next] == '*') {
      retry = {at, ++next};
    } else if (next < pattern.size() &&
               equal_any_case(pattern.substr(next, 1), name.substr(at, 1))) {
      ++at;
      ++next;
    } else if (retry) {
      at = ++retry->first;
      next = retry->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace

bool path_ends_with(std::string_view path, std::string_view pattern) {
  while (true) {
    const std::size_t path_name = path.rfind('/') + 1;
    const std::size_t pattern_name = pattern.rfind('/') + 1;
    if (!name_matches(path.substr(path_name), pattern.substr(pattern_name))) return false;
    if (pattern_name == 0) return true;
    if (path_name == 0) return false;
    path = path.substr(0, path_name - 1);
    pattern = pattern.substr(0, pattern_name - 1);
  }
}

}  // namespace tor
