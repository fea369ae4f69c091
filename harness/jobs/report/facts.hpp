#pragma once

#include "harness/jobs/report/pages.hpp"
#include "harness/sql/facts.hpp"

namespace tor::report {

/// The facts of every page, with their results as a report records them.
class Facts {
 public:
  explicit Facts(const Workspace& workspace);

  /// Threads may call this together.
  void add(std::size_t position, const Source& source, const Loaded& loaded) {
    facts_.add(position, source, loaded);
  }

  /// Tests the facts of these pages. Each that fails adds to `problems`, with its first
  /// counter-examples as details.
  NamedList<FactResult> test(const PageSet& pages, std::vector<Problem>& problems);

 private:
  const Workspace& workspace_;
  sql::Facts facts_;
};

}  // namespace tor::report
