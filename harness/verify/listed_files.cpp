#include "harness/verify/listed_files.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>
#include <span>
#include <tuple>

#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"

namespace tor {
namespace {

constexpr std::array<std::string_view, 7> copy_words{"backup", "bak",  "copy",    "kopie",
                                                     "old",    "orig", "original"};

std::string_view last_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool has_copy_word(std::string_view text) {
  std::string words(text);
  std::ranges::replace_if(words, [](char letter) { return letter < 'a' || letter > 'z'; }, ' ');
  return std::ranges::any_of(split(words, ' '), [](std::string_view word) {
    return std::ranges::count(copy_words, word) > 0;
  });
}

/// The names without extension that a file called `name` may be a copy of, longest first:
/// "a_1 - copy.dat" gives "a_1" among others, but not "a". A dash or underscore joins words,
/// unless the word beyond it says that this is a copy.
std::vector<std::string_view> possible_stems(std::string_view name) {
  const auto joins = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  std::vector<std::size_t> starts{0};
  std::vector<std::size_t> ends{name.size()};
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (!joins(name[at])) {
      starts.push_back(at + 1);
      ends.push_back(at);
    }
    for (const std::string_view word : copy_words) {
      if (!name.substr(at).starts_with(word)) continue;
      starts.push_back(std::min(name.find_first_not_of("_-", at + word.size()), name.size()));
      ends.push_back(name.substr(0, at).find_last_not_of("_-") + 1);
    }
  }
  std::vector<std::string_view> stems;
  for (const std::size_t start : starts) {
    for (const std::size_t end : ends) {
      const bool is_extension = start > 0 && start == name.rfind('.') + 1;
      if (start < end && !is_extension) stems.push_back(name.substr(start, end - start));
    }
  }
  std::ranges::stable_sort(stems, std::greater(), &std::string_view::size);
  return stems;
}

std::string stem_of_path(std::string_view path) {
  const std::string_view name = last_name(path);
  return lower(name.substr(0, name.rfind('.')));
}

/// The folders of `path` above those that `location` names: "backup/" or "".
std::string_view folders_above(std::string_view path, const Location& location) {
  for (auto names = std::ranges::count(location.path, '/') + 1; names > 0; --names) {
    if (path.ends_with('/')) path.remove_suffix(1);
    path = path.substr(0, path.rfind('/') + 1);
  }
  return path;
}

class ListedFileMatcher {
 public:
  ListedFileMatcher(const Spec& spec, const std::vector<FileResult>& results)
      : spec_(spec), results_(results) {
    for (std::size_t at = 0; at < results.size(); ++at) add_files_of(at);
    place_files();
    find_other_copies();
  }

  PathMatches matches() const {
    PathMatches found;
    std::map<const Location*, std::set<std::string>> present;
    for (const auto& [name, file] : files_) {
      for (const Part& part : file.parts) {
        if (!file.copy_of.empty()) {
          found.strays.push_back({name, file.copy_of, part.result, part.member});
          continue;
        }
        for (const Location* location : file.locations) add_entries(part, *location, present);
      }
    }
    for (const Location& location : spec_.locations()) {
      for (const std::string& entry : location.entries) {
        if (location.required && !present[&location].contains(entry))
          found.absent[location.format].push_back(location.path + entry);
      }
    }
    return found;
  }

 private:
  /// A run can take a file in parts, as with the arguments a.dat#7 and a.dat#11.
  struct Part {
    std::size_t result = 0;
    std::string member;    ///< "#3", if the file is that member of an archive.
    std::string argument;  ///< "#7", if the result is only that entry of the file.
    std::span<const LayerResult> layers;
  };

  struct File {
    std::string path;  ///< In lower case.
    std::string sha256;
    std::vector<Part> parts;
    std::vector<const Location*> locations;
    std::string copy_of;
  };

  void add_files_of(std::size_t at) {
    const FileResult& result = results_[at];
    if (result.verdict == Verdict::skipped) return;
    std::string name = result.name;
    while (name.find('#') != name.npos && parse_number(name.substr(name.rfind('#') + 1)))
      name.resize(name.rfind('#'));
    files_.try_emplace(name, File{lower(name), result.sha256})
        .first->second.parts.push_back({at, "", result.name.substr(name.size()), result.layers});
    for (auto first = result.layers.begin(); first != result.layers.end(); ++first) {
      const LayerResult& layer = *first;
      const auto names_it = [&](const Location& location) {
        return path_ends_with(layer.path, last_name(location.path));
      };
      if (layer.path.empty() || std::ranges::none_of(spec_.locations(), names_it)) continue;
      const std::string member = result.name + '/' + layer.path;
      const auto end = std::find_if(first, result.layers.end(), [&](const LayerResult& later) {
        return !is_within_entry(later.entry, layer.entry);
      });
      files_.try_emplace(member, File{lower(member), "", {{at, layer.entry, "", {first, end}}}});
    }
  }

  /// Gives each file at a listed path its locations. If a page's paths are found under several
  /// folders, one of those is the game's and the others hold copies.
  void place_files() {
    std::map<std::string_view, std::map<std::string_view, std::size_t>> folders;
    for (auto& [name, file] : files_) {
      for (const Location& location : spec_.locations()) {
        if (!path_ends_with(name, location.path)) continue;
        file.locations.push_back(&location);
        ++folders[location.format][folders_above(file.path, location)];
      }
    }
    std::map<std::string_view, std::string_view> game_folders;
    for (const auto& [format, counts] : folders) {
      game_folders[format] =
          std::ranges::min_element(counts, {}, [](const auto& folder) {
            return std::tuple(has_copy_word(folder.first), std::ranges::count(folder.first, '/'),
                              SIZE_MAX - folder.second);
          })->first;
    }
    std::map<std::string_view, std::string_view> spellings;
    for (auto& [name, file] : files_) {
      if (file.locations.empty()) continue;
      const auto [first, added] = spellings.emplace(file.path, name);
      if (!added) file.copy_of = first->second;
      for (const Location* location : file.locations) {
        const std::string_view own = folders_above(file.path, *location);
        const std::string_view game = game_folders[location->format];
        // A path that names no folder can lie in several, as in slot1/save.dat and slot2/save.dat.
        const bool may_repeat = location->path.find('/') == std::string::npos &&
                                !own.starts_with(game) && !has_copy_word(own);
        if (own != game && !may_repeat) file.copy_of = name.substr(own.size());
      }
      if (file.copy_of.empty()) placed_formats_.insert(file.locations.front()->format);
    }
  }

  /// Copies under another name, or in a folder that no path lists.
  void find_other_copies() {
    std::map<std::string, std::string, std::less<>> by_stem;
    std::map<std::string, std::string> by_hash;
    std::map<std::string, std::vector<const Location*>, std::less<>> unplaced;
    for (const auto& [name, file] : files_) {
      if (file.locations.empty() || !file.copy_of.empty()) continue;
      by_stem.emplace(stem_of_path(name), name);
      if (!file.sha256.empty()) by_hash.emplace(file.sha256, name);
    }
    for (const Location& location : spec_.locations()) {
      if (location.path.find('*') != std::string::npos) continue;
      if (placed_formats_.contains(location.format)) {
        by_stem.emplace(stem_of_path(location.path), location.path);
      } else {
        unplaced[stem_of_path(location.path)].push_back(&location);
      }
    }
    // Files that were taken out of the game's folders stand for the listed ones, once each.
    for (auto* one : plainest_first()) {
      auto& [name, file] = *one;
      if (!file.copy_of.empty()) continue;
      for (const std::string_view stem : possible_stems(last_name(file.path))) {
        const auto original = by_stem.find(stem);
        const auto wanted = unplaced.find(stem);
        if (original != by_stem.end() && is_copy(file, stem, original->second)) {
          file.copy_of = original->second;
        } else if (original == by_stem.end() && wanted != unplaced.end() &&
                   holds_format(file, wanted->second.front()->format)) {
          file.locations = wanted->second;
          by_stem.emplace(stem, name);
        } else {
          continue;
        }
        break;
      }
      const auto same = by_hash.find(file.sha256);
      if (file.locations.empty() && file.copy_of.empty() && same != by_hash.end())
        file.copy_of = same->second;
    }
  }

  /// Whether a file whose name has `stem` in it repeats `original`.
  bool is_copy(const File& file, std::string_view stem, const std::string& original) const {
    // One that is listed itself, as by a *, must say so in its name.
    if (!file.locations.empty()) {
      std::string rest(last_name(file.path));
      rest.erase(rest.find(stem), stem.size());
      return file.path != lower(original) &&
             (has_copy_word(rest) || rest.find('(') != std::string::npos) &&
             stem != stem_of_path(file.path);
    }
    // So that a.png is no copy of a.wav.
    const auto listed = files_.find(original);
    return std::ranges::any_of(spec_.locations(), [&](const Location& location) {
      const bool lists = listed != files_.end()
                             ? std::ranges::count(listed->second.locations, &location) > 0
                             : location.path == original;
      return lists && holds_format(file, location.format);
    });
  }

  static bool holds_format(const File& file, std::string_view format) {
    return std::ranges::any_of(file.parts, [&](const Part& part) {
      return std::ranges::any_of(
          part.layers, [&](const LayerResult& layer) { return layer.format->name() == format; });
    });
  }

  std::vector<std::pair<const std::string, File>*> plainest_first() {
    std::vector<std::pair<const std::string, File>*> all;
    all.reserve(files_.size());
    for (auto& file : files_) all.push_back(&file);
    std::ranges::stable_sort(all, {}, [](const auto* file) { return file->first.size(); });
    return all;
  }

  void add_entries(const Part& part, const Location& location,
                   std::map<const Location*, std::set<std::string>>& present) const {
    if (!location.required) return;
    for (const LayerResult& layer : part.layers) {
      if (layer.format->name() == location.format)
        present[&location].insert(part.argument + layer.entry.substr(part.member.size()));
    }
  }

  const Spec& spec_;
  const std::vector<FileResult>& results_;
  std::map<std::string, File> files_;          ///< By name.
  std::set<std::string_view> placed_formats_;  ///< Those with a file at one of their paths.
};

}  // namespace

PathMatches match_listed_files(const Spec& spec, const std::vector<FileResult>& results) {
  return ListedFileMatcher(spec, results).matches();
}

}  // namespace tor
