#include "harness/jobs/report/zlib_search.hpp"

#include "harness/support/failure.hpp"
#include "harness/verify/check.hpp"
#include "harness/verify/entries.hpp"

namespace tor::report {
namespace {

constexpr std::uint64_t zlib_sample_bytes = 8 << 20;

/// In the order of the entries, without those of refused layers.
void gather_streams(const Node& node, std::vector<const Kept*>& streams) {
  for (const auto& [name, kept] : node.content.kept) {
    if (node.refusals.empty() && is_zlib_stream(kept)) streams.push_back(&kept);
  }
  for (const Node& child : node.children) gather_streams(child, streams);
}

std::vector<const Kept*> zlib_streams_in(const Loaded& loaded) {
  std::vector<const Kept*> streams;
  if (loaded.tree) gather_streams(loaded.tree->root, streams);
  return streams;
}

}  // namespace

SourceStreams SourceStreams::in(const Loaded& loaded) {
  SourceStreams found{loaded.sha256};
  for (const Kept* stream : zlib_streams_in(loaded)) {
    ++found.count;
    found.payload_bytes += stream->payload->size();
  }
  return found;
}

ZlibSearch search_streams(const Workspace& workspace, const Corpus& corpus,
                          const std::vector<SourceStreams>& streams, bool all) {
  std::uint64_t bytes = 0;
  for (const SourceStreams& source : streams) bytes += source.payload_bytes;
  const std::uint64_t every = all || bytes == 0 ? 1 : (bytes - 1) / zlib_sample_bytes + 1;

  struct Visit {
    std::size_t source;
    std::uint64_t first;  ///< Among that source's streams.
    std::uint64_t size;
  };
  std::vector<Visit> visits;
  std::uint64_t total = 0;
  for (std::size_t at = 0; at < streams.size(); total += streams[at++].count) {
    const std::uint64_t first = (every - total % every) % every;
    if (first < streams[at].count) visits.push_back({at, first, streams[at].payload_bytes});
  }
  const auto results = workspace.workers.map(visits, [&](const Visit& visit) {
    const Source& source = corpus.sources[visit.source];
    const SourceStreams& before = streams[visit.source];
    const Loaded loaded = load_again(workspace, source, before.sha256);
    const std::vector<const Kept*> found = zlib_streams_in(loaded);
    // The same bytes give fewer streams if memory runs out.
    if (found.size() != before.count)
      throw Failure("{}: it could not be decoded a second time as it was at first", source.name);
    std::map<std::string, std::size_t> settings;
    for (std::size_t at = visit.first; at < found.size(); at += every)
      ++settings[search_zlib_settings(*found[at], workspace.clock())];
    return settings;
  });
  ZlibSearch search;
  std::uint64_t tried = 0;
  for (const auto& settings : results) {
    for (const auto& [words, count] : settings) {
      search.settings[words] += count;
      tried += count;
    }
  }
  if (tried < total) search.sample = {every, tried, total};
  return search;
}

}  // namespace tor::report
