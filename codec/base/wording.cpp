#include "codec/base/wording.hpp"

#include <fmt/format.h>

#include <cctype>
#include <numeric>

#include "codec/base/text.hpp"

namespace tor {
namespace {

/// Two neighbours that changed places are one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = std::min({above[j + 1] + 1, row[j] + 1, above[j] + (a[i] == b[j] ? 0 : 1)});
      if (i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j])
        row[j + 1] = std::min(row[j + 1], two_above[j - 1] + 1);
    }
  }
  return row.back();
}

/// The dashes that all flags start with make no two of them alike.
std::string telling_part(std::string_view name) {
  return lower(name.substr(std::min(name.find_first_not_of('-'), name.size())));
}

/// Lower is nearer: slips of the hand first, then names that were cut short or drawn out.
std::optional<std::size_t> remoteness(std::string_view typed, std::string_view name) {
  constexpr std::size_t most_slips = 3;
  constexpr std::size_t shortest_part = 3;
  const std::size_t distance = edit_distance(typed, name);
  const std::size_t slips = std::clamp<std::size_t>((typed.size() + 1) / 4, 1, most_slips);
  if (distance <= slips && distance < typed.size()) return distance;
  if (std::min(typed.size(), name.size()) < shortest_part) return std::nullopt;
  const bool is_last_word =
      name.size() > typed.size() && name.ends_with(typed) &&
      std::isalnum(static_cast<unsigned char>(name[name.size() - typed.size() - 1])) == 0;
  // As "u16" is of "uint16": only letters in the middle are left out.
  const bool is_short_form =
      distance + name.size() == typed.size() && name[0] == typed[0] && name.back() == typed.back();
  if (is_last_word || is_short_form || name.starts_with(typed) || typed.starts_with(name))
    return most_slips + distance;
  return std::nullopt;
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
  const std::string typed = telling_part(misspelt);
  std::size_t best = SIZE_MAX;
  for (const std::string& name : names) {
    if (const auto rank = remoteness(typed, telling_part(name)); rank && *rank < best) {
      best = *rank;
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
