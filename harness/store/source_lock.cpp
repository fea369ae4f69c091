#include "harness/store/source_lock.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/folder_lock.hpp"

namespace tor {
namespace {

constexpr std::size_t hash_digits = 64;
constexpr std::string_view escaped_letters = "\\\n\r";
constexpr std::string_view escape_codes = "\\nr";

std::optional<std::string> unescape_name(std::string_view name) {
  std::string plain;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] != '\\') {
      plain += name[at];
      continue;
    }
    const std::size_t code = ++at < name.size() ? escape_codes.find(name[at]) : name.npos;
    if (code == name.npos) return std::nullopt;
    plain += escaped_letters[code];
  }
  return plain;
}

}  // namespace

std::string lock_text(const Lock& lock) {
  std::string text;
  for (const auto& [name, hash] : lock) {
    // To sha256sum a lone dash is standard input.
    std::string escaped = name == "-" ? "./" : "";
    for (const char letter : name) {
      const std::size_t code = escaped_letters.find(letter);
      escaped += code == name.npos ? std::string{letter} : std::string{'\\', escape_codes[code]};
    }
    text += fmt::format("{}{}  {}\n", escaped.find('\\') == name.npos ? "" : "\\", hash, escaped);
  }
  return text;
}

Lock parse_lock(Bytes text, const std::string& file) {
  text = normalise_text(std::move(text));
  Lock lock;
  std::string_view rest = as_text(text);
  for (std::size_t number = 1; !rest.empty(); ++number) {
    std::string_view line = take_line(rest);
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    line.remove_prefix(line.find_first_not_of(" \t"));
    const bool escaped = line.starts_with('\\');
    if (escaped) line.remove_prefix(1);
    const std::optional<Bytes> hash = from_hex(line.substr(0, hash_digits));
    const std::string_view gap = line.substr(std::min(line.size(), hash_digits), 2);
    std::optional<std::string> name;
    if (hash && hash->size() * 2 == hash_digits && (gap == "  " || gap == " *")) {
      line.remove_prefix(hash_digits + gap.size());
      if (line.starts_with("./")) line.remove_prefix(2);
      name = escaped ? unescape_name(line) : std::string(line);
    }
    if (!name || !is_plain_relative(*name)) {
      throw Failure("{}:{}: expected a SHA-256, two spaces and a path below the root", file,
                    number);
    }
    if (!lock.emplace(*name, to_hex(*hash)).second) {
      throw Failure("{}:{}: {} is listed twice", file, number, *name);
    }
  }
  return lock;
}

Lock read_lock(const fs::path& golden_folder) {
  const FolderLock unchanging = FolderLock::for_reading(golden_folder);
  return parse_lock(read_inside(golden_folder, lock_name), path_text(golden_folder / lock_name));
}

std::vector<std::string> locked_names(const Lock& lock, std::string_view prefix) {
  std::vector<std::string> names;
  for (const auto& [name, hash] : lock) {
    if (auto below = name_below(prefix, name)) names.push_back(std::move(*below));
  }
  return names;
}

std::string lock_prefix(const Corpus& corpus, const Lock& lock) {
  std::set<std::string> locked;
  for (const auto& [name, hash] : lock) locked.insert(name_key(name));
  std::string best;
  std::ptrdiff_t most = 0;
  std::string prefix;
  for (fs::path root = corpus.root;; root = root.parent_path()) {
    const std::ptrdiff_t matches = std::ranges::count_if(corpus.sources, [&](const Source& source) {
      return locked.contains(name_key(prefix + source.name));
    });
    if (matches > most) {
      most = matches;
      best = prefix;
    }
    if (root == root.parent_path()) return best;
    prefix.insert(0, path_text(root.filename()) + '/');
  }
}

}  // namespace tor
