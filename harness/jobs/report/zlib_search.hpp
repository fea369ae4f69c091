#pragma once

#include "harness/corpus/load.hpp"
#include "harness/jobs/report/model.hpp"

namespace tor::report {

/// The streams of one source that zlib could have made.
struct SourceStreams {
  std::string sha256;  ///< Of the source.
  std::uint64_t count = 0;
  std::uint64_t payload_bytes = 0;

  static SourceStreams in(const Loaded& loaded);
};

struct ZlibSearch {
  std::map<std::string, std::size_t> settings;  ///< "" counts the streams that none reproduce.
  std::optional<ZlibSample> sample;             ///< Nothing if every stream was tried.
};

/// Searches for the settings that reproduce each stream, or without `all`, as many as hold about
/// 8 MiB. Those depend on the total, so it loads their sources again. Throws Failure if one has
/// changed.
ZlibSearch search_streams(const Workspace& workspace, const Corpus& corpus,
                          const std::vector<SourceStreams>& streams, bool all);

}  // namespace tor::report
