#pragma once

#include "harness/support/json.hpp"

namespace tor::report {

/// One place where two JSON documents differ.
struct Change {
  std::vector<std::string> path;
  std::string before;  ///< "absent" if there was no such key.
  std::string after;

  /// "source a.dat, sha256", "table invk: sections" or "formats, invk, round_trip, identical".
  std::string place() const;
};

/// In the order of the documents. The order of keys does not count.
std::vector<Change> changes(const Json& before, const Json& after);

}  // namespace tor::report
