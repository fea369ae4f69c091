#include "harness/jobs/diff/pairing.hpp"

#include "harness/corpus/load.hpp"
#include "harness/corpus/names.hpp"

namespace tor {
namespace {

using NameList = std::vector<std::string>;

bool is_one_file(const Corpus& corpus) {
  return corpus.sources.size() == 1 &&
         corpus.sources.front().with_entry("").name == corpus.parts.front();
}

bool any_paired(const std::vector<FilePair>& pairs) {
  return std::ranges::any_of(
      pairs, [](const FilePair& pair) { return pair.a != nullptr && pair.b != nullptr; });
}

/// The name of each file from the root, or else from the folder that was given.
NameList file_names(const Corpus& corpus, bool from_argument) {
  const std::string& part = corpus.parts.front();
  const std::size_t cut = !from_argument || part.empty() ? 0
                          : is_one_file(corpus)          ? folder_of(part).size()
                                                         : part.size() + 1;
  NameList names;
  for (const Source& source : corpus.sources)
    names.push_back(source.with_entry("").name.substr(cut));
  return names;
}

/// Those of `names`, less the folder above the ones that `others` has, such as "Data/".
NameList without_top(NameList names, const NameList& others) {
  ListedFiles known;
  for (const std::string& name : others) known.add(name, 0);
  const std::string top =
      game_prefix(names, [&](std::string_view name) { return known.size_of(name).has_value(); });
  for (std::string& name : names) name = name_below(top, name).value_or(name);
  return names;
}

std::vector<FilePair> pair_by(const Corpus& a, const NameList& a_names, const Corpus& b,
                              const NameList& b_names) {
  const auto places = pair_names(a_names, b_names);
  std::vector<bool> taken(b.sources.size());
  std::vector<FilePair> pairs;
  for (std::size_t at = 0; at < places.size(); ++at) {
    pairs.push_back(
        {&a.sources[at], places[at] ? &b.sources[*places[at]] : nullptr, a.sources[at].size});
    if (places[at]) taken[*places[at]] = true;
  }
  for (std::size_t at = 0; at < taken.size(); ++at) {
    if (!taken[at]) pairs.push_back({nullptr, &b.sources[at]});
  }
  std::ranges::stable_sort(pairs, {}, [](const FilePair& pair) -> const std::string& {
    return (pair.a ? pair.a : pair.b)->name;
  });
  return pairs;
}

std::vector<FilePair> pair_by_path(const Corpus& a, const Corpus& b) {
  std::vector<FilePair> pairs = pair_by(a, file_names(a, false), b, file_names(b, false));
  if (any_paired(pairs)) return pairs;
  // The roots are at different depths, so go by the paths below the two arguments.
  const NameList left = file_names(a, true);
  const NameList right = file_names(b, true);
  for (const auto& [these, those] :
       {std::pair(without_top(left, right), right), std::pair(left, without_top(right, left))}) {
    if (auto below = pair_by(a, these, b, those); any_paired(below)) return below;
  }
  return pairs;
}

}  // namespace

std::vector<FilePair> pair_files(const Workspace& workspace, Corpus& a, Corpus& b) {
  if (is_one_file(a) && is_one_file(b)) return {{&a.sources.front(), &b.sources.front()}};
  std::vector<FilePair> pairs = pair_by_path(a, b);
  if (!is_one_file(a) && !is_one_file(b)) return pairs;

  Corpus& lone = is_one_file(a) ? a : b;
  Corpus& folder = &lone == &a ? b : a;
  if (!any_paired(pairs)) {
    if (std::vector<Source> members = members_of(workspace, lone.sources.front());
        !members.empty()) {
      lone.sources = std::move(members);
      lone.parts = {""};
      return pair_by_path(a, b);
    }
  }
  std::erase_if(pairs,
                [&](const FilePair& pair) { return (&lone == &a ? pair.a : pair.b) == nullptr; });
  for (Source& source : folder.sources) source = source.with_entry(lone.sources.front().entry);
  return pairs;
}

}  // namespace tor
