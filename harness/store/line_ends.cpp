#include "harness/store/line_ends.hpp"

#include "harness/support/hash.hpp"

namespace tor {
namespace {

std::string sha256_with_line_end(ByteSpan bytes, std::string_view line_end) {
  Hasher hasher;
  std::string_view rest = as_text(bytes);
  for (std::size_t end = rest.find('\n'); end != rest.npos; end = rest.find('\n')) {
    const std::string_view line = rest.substr(0, end);
    // Every CR goes, since a careless conversion turns CR LF into CR CR LF.
    hasher.add(as_bytes(line.substr(0, line.find_last_not_of('\r') + 1)));
    hasher.add(as_bytes(line_end));
    rest.remove_prefix(end + 1);
  }
  hasher.add(as_bytes(rest));
  return hasher.finish();
}

}  // namespace

std::optional<std::string> sha256_with_lf(ByteSpan bytes) {
  if (as_text(bytes).find("\r\n") == std::string_view::npos) return std::nullopt;
  return sha256_with_line_end(bytes, "\n");
}

bool only_line_ends_differ(ByteSpan bytes, const std::string& sha256,
                           const std::optional<std::string>& with_lf) {
  return sha256_with_line_end(bytes, "\n") == with_lf.value_or(sha256) ||
         sha256_with_line_end(bytes, "\r\n") == sha256;
}

}  // namespace tor
