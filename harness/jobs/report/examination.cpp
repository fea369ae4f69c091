#include "harness/jobs/report/examination.hpp"

#include "codec/base/text.hpp"
#include "codec/core/surroundings.hpp"
#include "harness/jobs/report/facts.hpp"
#include "harness/jobs/report/probes.hpp"
#include "harness/jobs/report/published.hpp"
#include "harness/jobs/report/warnings.hpp"
#include "harness/jobs/report/zlib_search.hpp"
#include "harness/verify/verify.hpp"

namespace tor::report {
namespace {

struct ExaminedFile {
  FileResult round_trip;
  FileResult read_back;
  SourceStreams streams;
  std::set<std::string> editions;
  std::vector<std::pair<std::string, std::string>> published;  ///< See Origin.
  bool is_published = false;  ///< The whole file is one such entry.
  std::vector<std::string> needed_tolerant;
};

/// The entries of a file that are refused without the options that waive rules.
std::vector<std::string> entries_needing_leniency(const Workspace& workspace, const Source& source,
                                                  const Loaded& loaded) {
  DecodeOptions strict = workspace.decoding;
  for (const auto& format : workspace.registry->formats()) {
    for (const FormatOption& option : format->info().options) {
      if (option.lenient) strict.settings.erase(std::string(option.name));
    }
  }
  std::vector<std::string> entries;
  if (strict.settings == workspace.decoding.settings) return entries;
  const Tree tree = decode(*workspace.registry, source.name, loaded.bytes, strict);
  walk(tree.root, [&](const Node& node, const Node* /*parent*/) {
    if (node.refusals.empty()) return;
    const Node* lenient = loaded.tree->root.find(node.entry, node.layer);
    if (lenient != nullptr && lenient->refusals.empty())
      entries.push_back(source.name + node.entry);
  });
  return entries;
}

/// Whether so few of its bytes are free that someone could try them all against its hash.
bool is_guessable(const FileResult& file) {
  constexpr std::uint64_t fewest_bytes = 16;
  const bool all_counted = file.verdict == Verdict::identical;
  const std::uint64_t unknown = all_counted ? file.tally.typed + file.tally.carried : file.size;
  return file.verdict != Verdict::skipped && unknown > 0 && unknown < fewest_bytes;
}

/// What the entries showed when each field was read on its own.
struct Evidence {
  ClaimEvidence claims;
  Probes probes;
  Pictures pictures;
};

class Examiner {
 public:
  Examiner(const Workspace& workspace, bool include_content)
      : facts(workspace),
        workspace_(workspace),
        index_(*workspace.registry),
        published_(workspace.registry->spec()),
        include_content_(include_content) {}

  /// Threads may call this together.
  ExaminedFile run(std::size_t position, const Source& source) {
    Loaded loaded = load(workspace_, source);
    ExaminedFile file{check(workspace_, source, loaded),
                      read_back_in_memory(workspace_, source, loaded), SourceStreams::in(loaded)};
    facts.add(position, source, loaded);
    if (!loaded.tree) return file;
    file.needed_tolerant = entries_needing_leniency(workspace_, source, loaded);
    const std::size_t refusals = refusals_in(*loaded.tree, source.name).size();

    // The verdicts above come from the decoders' usual paths, which record no ranges.
    loaded.tree.reset();
    DecodeOptions itemised = workspace_.decoding;
    itemised.ranges = true;
    const Tree tree = decode(*workspace_.registry, source.name, loaded.bytes, itemised);
    if (std::vector<Problem> now = refusals_in(tree, source.name); now.size() > refusals) {
      append(file.read_back.problems, std::move(now));
    }
    Evidence found;
    {
      const std::scoped_lock lock(mutex_);
      found.pictures = evidence.pictures.for_file(position);
    }
    walk_surroundings(tree.root, Neighbours(), [&](const Surroundings& around) {
      const Node& node = around.node;
      if (node.carried() || !node.refusals.empty()) return;
      if (!node.identity.empty()) file.editions.insert(node.identity);
      if (const std::string* real = published_.match(node)) {
        file.published.emplace_back(source.name + node.entry, *real);
        if (&node == &tree.root) file.is_published = true;
      }
      const Stage examining(workspace_.clock(), "survey fields");
      found.claims.add(index_, node);
      found.pictures.add(index_, position, source.name, around, include_content_);
      const Stage stage(workspace_.clock(), "probe");
      if (node.length > workspace_.decoding.limits.inflated) {
        // Each probe is a damaged copy in memory.
        file.round_trip.remarks.push_back(
            fmt::format("{}{}: too large to probe; {} raises the limit", source.name, node.entry,
                        limit::inflated.flag));
      } else if (!node.holds_refusal()) {
        found.probes.add(*workspace_.registry, workspace_.decoding, source.name, node);
        try_constants(*workspace_.registry, workspace_.decoding, source.name, node, index_,
                      found.claims);
      }
    });
    const std::scoped_lock lock(mutex_);
    evidence.claims.add(found.claims);
    evidence.probes.add(found.probes);
    evidence.pictures.add(std::move(found.pictures));
    return file;
  }

  Facts facts;
  Evidence evidence;

 private:
  const Workspace& workspace_;
  ClaimIndex index_;
  PublishedEntries published_;
  bool include_content_;
  std::mutex mutex_;
};

NamedList<SourceResult> source_results(const std::vector<FileResult>& trips,
                                       const std::vector<FileResult>& reads) {
  NamedList<SourceResult> sources;
  for (std::size_t at = 0; at < trips.size(); ++at) {
    sources.add(trips[at].name,
                {trips[at].size, trips[at].sha256, std::string(name_of(trips[at].verdict)),
                 std::string(name_of(reads[at].verdict))});
  }
  return sources;
}

Rebuilds rebuilds_of(const Counts& trip, const Counts& read) {
  return {{trip.total(), trip.identical, trip.different, trip.refused},
          {read.total(), read.identical, read.different, read.refused}};
}

ByteCounts bytes_of(const Tally& tally, std::uint64_t reused) {
  return {tally.typed, tally.derived, tally.carried, reused};
}

NamedList<FormatResult> format_results(const std::vector<FileResult>& files, const Totals& trip,
                                       const Totals& read, const ClaimEvidence& claims) {
  std::map<const Format*, std::vector<std::string>> entries;
  for (const FileResult& file : files) {
    std::map<const Format*, std::vector<std::string>> in_file;
    for (const LayerResult& layer : file.layers) in_file[layer.format].push_back(layer.entry);
    for (const auto& [format, names] : in_file) {
      if (!format->is_container()) entries[format].push_back(short_form(file.name, names));
    }
  }
  NamedList<FormatResult> formats;
  for (const FormatTotals& totals : trip.formats) {
    const Format& format = *totals.format;
    const FormatTotals* read_back = read.find(format.name());
    FormatResult& result = formats.add(
        format.name(), {rebuilds_of(totals.counts, read_back ? read_back->counts : Counts())});
    result.container = format.is_container();
    result.bytes = bytes_of(totals.tally, totals.reused);
    result.no_typed_byte = totals.untyped;
    result.bytes_by_confidence = claims.bytes_by_grade(format);
    result.expected_entries = totals.listed;
    result.expected_entries_present = totals.listed_found();
    result.absent_entries = totals.absent;
    result.stray_entries = totals.stray;
    result.entries = std::move(entries[&format]);
  }
  return formats;
}

NamedList<std::uint64_t> tallied(const std::map<std::string, std::size_t>& counts) {
  NamedList<std::uint64_t> list;
  for (const auto& [name, count] : counts) list.add(name.empty() ? "none" : name, count);
  return list;
}

ReportedProblem reported(const Problem& problem, bool include_content) {
  // What is said about an entry quotes its bytes or rows. What is said about the run does not.
  ReportedProblem reported{problem.entry, std::string(problem.verdict),
                           problem.rule,  problem.offset,
                           problem.field, problem.entry.empty() ? problem.message : ""};
  if (!include_content) return reported;
  reported.content = problem.details;
  if (!problem.entry.empty()) reported.content->insert(reported.content->begin(), problem.text());
  return reported;
}

/// A read-back meets each refusal again, and most differences.
void add_problems(const ExaminedFile& file, Outcome& outcome) {
  std::set<std::string> said;
  for (const FileResult* result : {&file.round_trip, &file.read_back}) {
    for (const Problem& problem : result->problems) {
      if (said.insert(problem.text()).second) outcome.problems.push_back(problem);
    }
  }
  append(outcome.warnings, file.round_trip.warnings);
}

}  // namespace

std::string short_form(const std::string& file, const std::vector<std::string>& entries) {
  const auto after = [](const std::string& entry) {
    const std::size_t digits = entry.rfind('#') + 1;
    return entry.substr(0, digits) +
           std::to_string(parse_number(entry.substr(digits)).value_or(0) + 1);
  };
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < entries.size(); first = ++last) {
    while (last + 1 < entries.size() && entries[last + 1] == after(entries[last])) ++last;
    runs.push_back(first == last ? entries[first] : entries[first] + '-' + entries[last]);
  }
  return file + join(runs, ", ");
}

Examination examine(const Workspace& workspace, const Corpus& corpus, ExaminationOptions options) {
  const Spec& spec = workspace.registry->spec();
  Examiner examiner(workspace, options.include_content);
  std::vector<ExaminedFile> files = workspace.workers.map(corpus.sources, [&](const Source& one) {
    return examiner.run(&one - corpus.sources.data(), one);
  });

  Outcome outcome = corpus.begin_outcome();
  Origin& origin = options.origin;
  std::vector<FileResult> trips;
  std::vector<FileResult> reads;
  std::vector<std::string> remarks;
  std::vector<std::string> needed_tolerant;
  std::vector<std::string> tiny_sources;
  std::vector<Source> unpublished;
  std::vector<SourceStreams> streams;
  for (ExaminedFile& file : files) {
    streams.push_back(std::move(file.streams));
    if (!file.is_published) unpublished.push_back(corpus.sources[trips.size()]);
    append(origin.published, std::move(file.published));
    add_problems(file, outcome);
    for (const std::string& remark : file.round_trip.remarks)
      remarks.push_back(options.include_content ? remark : without_values(remark));
    append(needed_tolerant, std::move(file.needed_tolerant));
    if (is_guessable(file.round_trip)) tiny_sources.push_back(file.round_trip.name);
    for (const std::string& edition : file.editions) ++origin.editions[edition];
    const bool known = file.round_trip.verdict != Verdict::skipped;
    if (known && file.editions.empty() && !file.is_published) ++origin.files_of_no_edition;
    trips.push_back(std::move(file.round_trip));
    reads.push_back(std::move(file.read_back));
  }
  origin.synthetic = origin.synthetic || has_synthetic_source(unpublished);
  if (options.lock) origin.golden = compare_with_lock(corpus, trips, *options.lock);
  const Totals trip(*workspace.registry, trips);
  const Totals read(*workspace.registry, reads);
  require_counts(workspace, trip, options.expected, outcome);
  // The count of required entries leaves them out, even with no --expect.
  if (options.expected.empty()) append(outcome.warnings, trip.stray_warnings());

  const ZlibSearch zlib = search_streams(workspace, corpus, streams, options.recompress);

  PageSet pages;
  std::vector<const Format*> formats;
  for (const FormatTotals& totals : trip.formats) {
    formats.push_back(totals.format);
    add_pages_of(*totals.format, pages);
  }
  const Evidence& evidence = examiner.evidence;
  const NamedList<std::string> tables = table_hashes(spec, pages);
  Results results{
      .sources = source_results(trips, reads),
      .tables_sha256 = hash_of_all(tables),
      .tables = tables,
      .options = workspace.decoding,
      .expected = tallied({options.expected.begin(), options.expected.end()}),
      .provenance = origin.provenance(spec),
      .files = {rebuilds_of(trip.files, read.files), trip.skipped, trip.stray_files()},
      .formats = format_results(trips, trip, read, evidence.claims),
      .bytes = bytes_of(trip.tally, trip.reused),
      .carried_entries = trip.carried_entries,
      .not_decoded = trip.not_decoded,
      .carried = trip.carried,
      .streams = {trip.streams_reused, trip.streams_compressed},
      .zlib_settings = tallied(zlib.settings),
      .zlib_sample = zlib.sample,
      .layout_notes = tallied(trip.layout_notes),
      .remarks = std::move(remarks),
      .needed_tolerant = std::move(needed_tolerant),
      .tiny_sources = std::move(tiny_sources),
      .probes = evidence.probes.results(formats, outcome.problems),
      .facts = examiner.facts.test(pages, outcome.problems),
      .claims = evidence.claims.results(spec, pages, origin.builds(spec), options.include_content),
      .superseded = superseded_in(spec, pages),
      .gates = gates_in(spec, pages)};
  results.pages_passed_over = pages_passed_over(workspace, results);
  for (const Problem& problem : outcome.problems) {
    results.problems.push_back(reported(problem, options.include_content));
  }
  NamedList<ByteMaps> maps =
      std::move(examiner.evidence.pictures).chosen(results, options.include_content);
  return {std::move(results), std::move(maps), std::move(outcome)};
}

}  // namespace tor::report
