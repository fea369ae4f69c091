#pragma once

#include "harness/verify/listed_files.hpp"

namespace tor {

struct Counts {
  std::size_t identical = 0;
  std::size_t different = 0;
  std::size_t refused = 0;

  std::size_t total() const { return identical + different + refused; }
  void add(Verdict verdict);
  Json json() const;
};

struct FormatTotals {
  const Format* format = nullptr;
  Counts counts;
  Tally tally;
  std::uint64_t reused = 0;
  std::size_t untyped = 0;  ///< Identical entries with no typed byte. Containers do not count.
  std::size_t listed = 0;   ///< Entries that the page requires of a whole game folder.
  std::vector<std::string> absent;  ///< Those of them that were not in these files.
  std::size_t stray = 0;            ///< How many of `counts` lie in stray copies.

  std::size_t listed_found() const { return listed - absent.size(); }
};

/// The results of a run, added up.
struct Totals {
  Counts files;
  std::size_t skipped = 0;
  std::vector<StrayCopy> strays;
  std::vector<FormatTotals> formats;  ///< Those that were met, in the registry's order.
  Tally tally;
  std::uint64_t reused = 0;
  std::vector<CarriedPart> carried;
  std::size_t carried_entries = 0;
  std::size_t not_decoded = 0;
  std::size_t streams_reused = 0;
  std::size_t streams_compressed = 0;
  std::map<std::string, std::size_t> layout_notes;
  std::map<std::string, std::size_t> zlib_settings;

  Totals(const Registry& registry, const std::vector<FileResult>& results);
  const FormatTotals* find(std::string_view format) const;

  /// How many of `files` are stray copies.
  std::size_t stray_files() const;

  /// One for each stray copy.
  std::vector<std::string> stray_warnings() const;
};

Json tally_json(const Tally& tally);

/// --expect: the number of entries of each format, or of "files".
using Expectations = std::vector<std::pair<std::string, std::size_t>>;

/// The entries that count towards an --expect of `expected`, of the `found` outside stray copies.
/// One that asks for as many as the page lists is not made up by entries from elsewhere.
std::size_t count_towards(std::size_t expected, std::size_t found, std::size_t listed,
                          std::size_t listed_found);

/// Adds a problem if nothing was verified, or if a count is not as expected. If there is an
/// expectation, warns of each stray copy, which it does not count.
void require_counts(const Workspace& workspace, const Totals& totals, const Expectations& expected,
                    Outcome& outcome);

/// The outcome of a round trip or a read-back.
Outcome summarise(const Workspace& workspace, const Corpus& corpus,
                  const std::vector<FileResult>& results, const Expectations& expected);

}  // namespace tor
