#pragma once

#include "harness/verify/check.hpp"

namespace tor {

/// A file, or a member of an archive, that only repeats one which a page's Path table lists.
struct StrayCopy {
  std::string name;
  std::string original;    ///< Its name in the run, or the listed path if it is absent.
  std::size_t result = 0;  ///< Which of the run's results holds it.
  std::string entry;       ///< Where it is in that result. Empty if it is all of it.
};

/// How the files of a run answer to the pages' Path tables.
struct PathMatches {
  std::vector<StrayCopy> strays;

  /// By format: the required entries that no file but a stray copy holds, as "event/a.dat#1".
  std::map<std::string, std::vector<std::string>, std::less<>> absent;
};

/// docs/reports.md, under "Stray copies", has the rules.
PathMatches match_listed_files(const Spec& spec, const std::vector<FileResult>& results);

}  // namespace tor
