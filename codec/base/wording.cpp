#include "codec/base/wording.hpp"

#include <fmt/core.h>

#include <cctype>
#include <numeric>

#include "codec/base/text.hpp"

namespace tor {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t change = letter == b[at - 1] ? 0 : 1;
      const std::size_t best = std::min({row[at] + 1, row[at - 1] + 1, diagonal + change});
      diagonal = std::exchange(row[at], best);
    }
  }
  return row.back();
}

}  // namespace

std::string markdown_text(std::string_view text) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool special = std::string_view("\\`*[]<>&|~$").find(text[at]) != text.npos ||
                         (text[at] == '_' && !(in_word(at - 1) && in_word(at + 1))) ||
                         (text[at] == '#' && !in_word(at + 1));
    if (special) escaped += '\\';
    escaped += text[at] == '\n' ? ' ' : text[at];
  }
  return escaped;
}

std::string suggestion(std::string_view misspelt, const std::vector<std::string>& names) {
  constexpr std::size_t longest = 100;
  if (misspelt.size() > longest) return {};
  const std::string* nearest = nullptr;
  std::size_t best = misspelt.size() / 2 + 2;
  for (const std::string& name : names) {
    if (const std::size_t distance = edit_distance(lower(misspelt), lower(name)); distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean \"{}\"?", *nearest);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
}

}  // namespace tor
