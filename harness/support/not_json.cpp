#include "harness/support/not_json.hpp"

#include "codec/base/text.hpp"

namespace tor {
namespace {

bool has_comment(std::string_view line) {
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::string_view rest = line.substr(at);
    if (rest[0] == '"') quoted = !quoted;
    if (quoted) {
      if (rest[0] == '\\') ++at;
    } else if (rest[0] == '#' || rest.starts_with("//") || rest.starts_with("/*")) {
      // After an odd quote, what looks like a comment may be text.
      return rest.find('"') == rest.npos || trim(line.substr(0, at)).empty() ||
             trim(line.substr(0, at)).ends_with('}');
    }
  }
  return line.starts_with("--");
}

}  // namespace

std::string_view non_json_kind(std::string_view line) {
  line = trim(line);
  for (const std::string_view marker : {"<<<<<<<", "=======", ">>>>>>>", "|||||||"}) {
    if (line.starts_with(marker)) return "a merge conflict marker; resolve the conflict";
  }
  if (is_lfs_pointer(line)) return lfs_pointer_advice;
  if (has_comment(line)) return "a comment, which JSON cannot hold; remove it";
  return {};
}

bool is_lfs_pointer(std::string_view start) {
  return start.starts_with("version https://git-lfs.github.com/spec/");
}

}  // namespace tor
