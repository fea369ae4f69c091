#pragma once

#include "harness/jobs/report/named_list.hpp"
#include "harness/verify/check.hpp"

/// What a report says. Its JSON, Markdown and HTML are all made from this. A verdict or a grade is
/// kept as its word, so that a stored report with another word is found to be edited.
namespace tor::report {

/// How the entries of one format, or the files, came back.
struct RebuildCounts {
  std::uint64_t total = 0;
  std::uint64_t identical = 0;
  std::uint64_t different = 0;
  std::uint64_t refused = 0;

  bool all_identical() const {
    return total > 0 && identical == total && different == 0 && refused == 0;
  }
};

struct Rebuilds {
  RebuildCounts round_trip;
  RebuildCounts read_back;
};

struct ByteCounts {
  std::uint64_t typed = 0;
  std::uint64_t derived = 0;
  std::uint64_t carried = 0;
  std::uint64_t reused = 0;
};

struct SourceResult {
  std::uint64_t size = 0;
  std::string sha256;  ///< Empty if it could not be read.
  std::string round_trip;
  std::string read_back;

  /// The first of its two verdicts that is not "identical", if one is not.
  const std::string& verdict() const {
    return round_trip == name_of(Verdict::identical) ? read_back : round_trip;
  }
};

struct FilesResult : Rebuilds {
  std::uint64_t skipped = 0;
  std::uint64_t stray_copies = 0;
};

struct FormatResult : Rebuilds {
  bool container = false;
  ByteCounts bytes;
  std::uint64_t no_typed_byte = 0;  ///< How many identical entries have none.
  NamedList<std::uint64_t> bytes_by_confidence;
  std::uint64_t expected_entries = 0;
  std::uint64_t expected_entries_present = 0;
  std::vector<std::string> absent_entries;  ///< The rest of the expected ones.
  std::uint64_t stray_entries = 0;          ///< How many of the total lie in stray copies.
  std::vector<std::string> entries;         ///< A short form for each file.
};

struct StreamCounts {
  std::uint64_t reused = 0;
  std::uint64_t compressed = 0;
};

struct Executable {
  std::string sha256;
  std::optional<std::string> build;
};

/// The sources against a golden set's lock.
struct LockComparison {
  bool matches = false;
  std::uint64_t matching = 0;
  std::vector<std::string> differing;
  std::vector<std::string> unlisted;
  std::vector<std::string> missing;
};

struct Provenance {
  static constexpr std::string_view synthetic = "synthetic";
  static constexpr std::string_view identified = "identified";
  static constexpr std::string_view unidentified = "unidentified";

  std::string status;
  std::optional<Executable> executable;
  NamedList<std::uint64_t> editions;  ///< How many files match each.
  NamedList<std::string> published;   ///< By entry: the real one whose hash it has.
  std::optional<LockComparison> golden;
};

struct RuleProbes {
  std::string format;
  std::uint64_t entries = 0;
  std::uint64_t tried = 0;
  std::uint64_t refused = 0;

  bool held() const { return tried > 0 && refused == tried; }
};

struct FactResult {
  static constexpr std::string_view holds = "holds";
  static constexpr std::string_view failed = "failed";
  static constexpr std::string_view not_tested = "not tested";

  std::string page;
  std::string result;
  std::uint64_t rows = 0;
  std::uint64_t counter_examples = 0;
  std::string query;
  std::string error;  ///< What is wrong with its SQL.
};

/// Text where a JSON reader might round the number.
using Bound = std::variant<std::int64_t, std::string>;

struct ValueRange {
  Bound least;
  Bound most;
};

struct ClaimResult {
  std::string confidence;
  std::optional<std::uint64_t>
      occurrences;                    ///< Nothing if no field stands for it, or it is withheld.
  NamedList<ValueRange> values;       ///< By field.
  std::string build;                  ///< That the page states it for.
  std::optional<bool> same_build;     ///< With a build: whether the sources are of it.
  bool open = false;                  ///< A hold, or a name that keeps a doubt.
  std::optional<std::string> reason;  ///< Why it is open.
  std::string row;                    ///< "section 13", if a number outlives its name.
  std::vector<std::string> read_by;   ///< The formats that read it, unless just its page's own did.
  bool only_carried = false;          ///< Its bytes were copied, which is no evidence.
  bool refuses_others = false;  ///< It is a constant, and a copy with other bytes was refused.
};

struct Superseded {
  std::string page;
  std::string old;
  std::string replacement;
  std::string reason;
};

struct InGameGate {
  std::string page;
  std::string gate;
  std::string result = "not run";
};

/// A Problem without game content, unless that was asked for.
struct ReportedProblem {
  std::string entry;
  std::string verdict;
  std::string rule;
  std::optional<std::uint64_t> offset;
  std::string field;
  std::string message;
  std::optional<std::vector<std::string>> content;
};

/// Which streams the search for zlib settings tried, if not all.
struct ZlibSample {
  std::uint64_t every = 0;  ///< One in this many, from the first.
  std::uint64_t tried = 0;
  std::uint64_t total = 0;
};

/// The same for any two runs on the same sources with the same tables and options.
struct Results {
  NamedList<SourceResult> sources;
  std::string tables_sha256;
  NamedList<std::string> tables;  ///< The hashes of those on the pages that the run met.
  DecodeOptions options;          ///< Only the format and the settings are stored.
  NamedList<std::uint64_t> expected;
  Provenance provenance;
  FilesResult files;
  NamedList<FormatResult> formats;
  ByteCounts bytes;
  std::uint64_t carried_entries = 0;
  std::uint64_t not_decoded = 0;
  std::vector<CarriedPart> carried;
  StreamCounts streams;
  NamedList<std::uint64_t> zlib_settings;
  std::optional<ZlibSample> zlib_sample;
  NamedList<std::uint64_t> layout_notes;
  std::vector<std::string> remarks;
  std::vector<std::string> needed_tolerant;    ///< The entries that are refused without it.
  std::vector<std::string> pages_passed_over;  ///< Those with a table that was.
  std::vector<std::string> tiny_sources;     ///< Their content could be guessed from their hashes.
  NamedList<RuleProbes> probes;              ///< By rule.
  NamedList<FactResult> facts;               ///< By sentence.
  NamedList<NamedList<ClaimResult>> claims;  ///< By table, then by name.
  std::vector<Superseded> superseded;
  std::vector<InGameGate> gates;
  std::vector<ReportedProblem> problems;
};

/// What changed since an earlier report.
struct Since {
  struct Item {
    std::string what;
    std::string before;
    std::string after;
  };

  std::string review;
  std::string date;
  std::vector<Item> changes;       ///< Value by value, for scripts.
  std::vector<std::string> words;  ///< For people.
};

/// Who, when and how: none of it changes a result.
struct About {
  std::string review;
  std::optional<std::string> reviewer;
  std::string date;
  std::string version;
  std::string commit;
  std::string command;
  std::vector<std::string> outside_tables;
  bool include_content = false;
  std::optional<std::string> private_folder;  ///< One that is part of the files' names.
  std::string headline;
  std::string method;
  std::vector<std::string> warnings;  ///< They name paths as they were typed, so are no result.
  std::optional<Since> since;
  std::string verify_command;

  /// "2026-10-13-R36", the name of the report's files.
  std::string stem() const { return date + '-' + review; }
};

/// The cells of a byte map that belong to one field, however often the entry has it.
struct MappedField {
  std::string name;  ///< With its value and claim, if content was asked for.
  std::string use;
  std::string grade;
  std::uint64_t offset = 0;         ///< Of the first.
  std::uint64_t size = 0;           ///< Of the first.
  std::vector<std::uint64_t> runs;  ///< The first cell and the length of each run within a row.
};

/// What the HTML shows of one layer of one entry.
struct Picture {
  static constexpr std::size_t columns = 64;
  static constexpr std::size_t most_cells = 12 * columns;

  std::string entry;
  std::uint64_t size = 0;
  std::uint64_t bytes_per_cell = 1;
  std::vector<MappedField> fields;
  std::vector<std::string> view;  ///< From Format::view(), if content was asked for.
};

struct ByteMaps {
  std::uint64_t total = 0;  ///< How many entries could have had one.
  std::vector<Picture> first;
};

/// What ties the Markdown and the HTML to the JSON when another program has rendered them.
struct FormHashes {
  std::string program_sha256;
  std::string markdown_sha256;  ///< With a placeholder for the JSON's hash, as is the next.
  std::string html_sha256;
};

// The names of the checks that warn, and fail nothing.
inline constexpr std::string_view typed_test = "typed bytes";
inline constexpr std::string_view required_test = "required entries";
inline constexpr std::string_view tolerant_test = "no entry needed --tolerant";
inline constexpr std::string_view tables_test = "no table passed over";
inline constexpr std::string_view lock_test = "golden lock";

struct Report {
  About about;
  std::string codec_sha256;
  Results results;
  NamedList<std::string> code;    ///< By folder: the hashes that `codec_sha256` sums up.
  NamedList<ByteMaps> byte_maps;  ///< By format.
  FormHashes forms;

  /// The names of its checks, by how they went.
  struct Tests {
    std::vector<std::string> passed;
    std::vector<std::string> warned;
    std::vector<std::string> failed;
    std::vector<std::string> untried;  ///< There was nothing to try them on.

    /// PASSED, WARNED or FAILED.
    std::string_view verdict() const {
      return !failed.empty() ? "FAILED" : !warned.empty() ? "WARNED" : "PASSED";
    }
  };
  Tests tests() const;
  std::string_view verdict() const { return tests().verdict(); }
  bool failed() const { return !tests().failed.empty(); }

  std::string stem() const { return about.stem(); }
};

/// The format under review: that of --format, or else the first with an --expect, or else the first
/// that is no container. Empty if the run met none.
std::string lead_format(const Results& results);

}  // namespace tor::report
