#include "harness/corpus/names.hpp"

#include <utf8proc.h>

#include <map>
#include <memory>

#include "codec/base/text.hpp"
#include "codec/core/member_path.hpp"

namespace tor {
namespace {

/// Nothing if `text` is not UTF-8.
std::optional<std::string> mapped(std::string_view text, utf8proc_option_t option) {
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t length =
      utf8proc_map(as_bytes(text).data(), std::ssize(text), &result, option);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(result, std::free);
  if (length == UTF8PROC_ERROR_NOMEM) throw std::bad_alloc();
  if (length < 0) return std::nullopt;
  return std::string(result, result + length);
}

}  // namespace

std::string name_key(std::string_view name) {
  if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) return lower(name);
  // Unicode's canonical caseless match orders the marks before it folds.
  std::optional<std::string> key = mapped(name, UTF8PROC_DECOMPOSE);
  if (key) key = mapped(*key, UTF8PROC_CASEFOLD);
  if (key) key = mapped(*key, UTF8PROC_COMPOSE);
  return key ? *key : lower(name);
}

std::string portable_name(std::string_view name, std::size_t longest) {
  // Composed, as git on macOS would rename it so.
  const std::optional<std::string> composed = mapped(name, UTF8PROC_COMPOSE);
  std::string safe;
  for (std::string_view rest = composed ? *composed : name; !rest.empty();) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(as_bytes(rest).data(), std::ssize(rest), &code);
    const std::string_view character =
        rest.substr(0, length > 0 ? static_cast<std::size_t>(length) : 1);
    rest.remove_prefix(character.size());
    const utf8proc_category_t kind = length > 0 ? utf8proc_category(code) : UTF8PROC_CATEGORY_CN;
    const bool is_letter_or_digit = kind >= UTF8PROC_CATEGORY_LU && kind <= UTF8PROC_CATEGORY_ND;
    if ((is_letter_or_digit && (composed || length == 1)) || character.find_first_of("+-._") == 0) {
      safe += character;
    } else if (!safe.ends_with('_')) {
      safe += '_';
    }
  }
  safe.erase(safe.find_last_not_of("._") + 1);
  std::size_t start = safe.size() - std::min(safe.size(), longest);
  while (start < safe.size() &&
         (safe[start] == '.' || safe[start] == '_' || (safe[start] & 0xC0) == 0x80))
    ++start;
  return safe.substr(start);
}

std::string plain_path(std::string_view path) {
  const std::string given = with_slashes(path);
  std::vector<std::string> names;
  for (std::size_t start = 0; start < given.size();) {
    const std::size_t end = std::min(given.find('/', start), given.size());
    std::string name = given.substr(start, end - start);
    start = end + 1;
    if (name == ".." && !names.empty() && names.back() != "..") {
      names.pop_back();
    } else if (!name.empty() && name != ".") {
      names.push_back(std::move(name));
    }
  }
  return join(names, "/");
}

std::string_view folder_of(std::string_view name) {
  return name.substr(0, name.rfind('/') + 1);
}

std::vector<std::optional<std::size_t>> pair_names(const std::vector<std::string>& these,
                                                   const std::vector<std::string>& those) {
  std::vector<std::optional<std::size_t>> places(these.size());
  std::vector<bool> taken(those.size());
  for (const bool exact : {true, false}) {
    std::multimap<std::string, std::size_t> unpaired;
    for (std::size_t at = 0; at < those.size(); ++at) {
      if (!taken[at]) unpaired.emplace(exact ? those[at] : name_key(those[at]), at);
    }
    for (std::size_t at = 0; at < these.size(); ++at) {
      if (places[at]) continue;
      const std::string key = exact ? these[at] : name_key(these[at]);
      const auto found = unpaired.lower_bound(key);
      if (found == unpaired.end() || found->first != key) continue;
      places[at] = found->second;
      taken[found->second] = true;
      unpaired.erase(found);
    }
  }
  return places;
}

std::vector<std::optional<std::size_t>> earlier_twins(const std::vector<std::string>& names) {
  std::vector<std::optional<std::size_t>> twins(names.size());
  std::map<std::string, std::size_t> firsts;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const auto [first, added] = firsts.emplace(name_key(names[at]), at);
    if (!added) twins[at] = first->second;
  }
  return twins;
}

std::string game_prefix(const std::vector<std::string>& names,
                        const std::function<bool(std::string_view)>& is_in_game) {
  // A member's name can hold thousands of slashes, and each try costs its whole length.
  constexpr std::size_t deepest = 32;
  std::optional<std::string_view> shortest;
  for (const std::string_view name : names) {
    std::size_t start = 0;
    for (std::size_t depth = 0; depth <= deepest && start < name.size(); ++depth) {
      if (shortest && start >= shortest->size()) break;
      if (is_in_game(name.substr(start))) shortest = name.substr(0, start);
      start = std::min(name.find('/', start), name.size()) + 1;
    }
  }
  return std::string(shortest.value_or(""));
}

std::optional<std::string> name_below(std::string_view prefix, std::string_view name) {
  std::size_t start = 0;
  for (auto levels = std::ranges::count(prefix, '/'); levels > 0; --levels) {
    start = name.find('/', start) + 1;
    if (start == 0) return std::nullopt;
  }
  if (name_key(name.substr(0, start)) != name_key(prefix)) return std::nullopt;
  return std::string(name.substr(start));
}

}  // namespace tor
