#pragma once

#include <vector>

#include "harness/jobs/golden/gate_file.hpp"
#include "harness/sql/facts.hpp"

namespace tor {

/// Tests the facts of the pages that a gate's sources are read by.
class GateFacts {
 public:
  explicit GateFacts(const GateContext& context);

  /// Threads may call this together.
  void add(std::size_t position, const Source& source, const Loaded& loaded) {
    facts_.add(position, source, loaded);
  }

  /// `partial` says that some of the set's files were left out.
  void test(const std::vector<FileResult>& results, bool partial, Outcome& outcome);

 private:
  const GateContext& context_;
  sql::Facts facts_;
};

}  // namespace tor
