#pragma once

#include "harness/jobs/report/pictures.hpp"
#include "harness/jobs/report/provenance.hpp"
#include "harness/verify/totals.hpp"

namespace tor::report {

struct ExaminationOptions {
  Expectations expected;
  Origin origin;  ///< What is known before the run. The run adds what the sources show.
  std::optional<Lock> lock;
  bool include_content = false;
  bool recompress = false;  ///< Search for the zlib settings of every stream, and not of a sample.
};

/// All that one run found.
struct Examination {
  Results results;
  NamedList<ByteMaps> byte_maps;
  Outcome outcome;  ///< Its problems are in full, game content and all.
};

/// Round-trips, reads back and probes every source, a file at a time, then tests the facts.
Examination examine(const Workspace& workspace, const Corpus& corpus, ExaminationOptions options);

/// "a.dat#7, #11-#19" for those entries of the file a.dat.
std::string short_form(const std::string& file, const std::vector<std::string>& entries);

}  // namespace tor::report
