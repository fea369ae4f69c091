#pragma once

#include "codec/core/registry.hpp"

namespace tor::report {

/// The real entries whose sizes and hashes the pages list.
class PublishedEntries {
 public:
  explicit PublishedEntries(const Spec& spec);

  /// The name of the one that has the node's whole span, padding included. Null if none has.
  const std::string* match(const Node& node) const;

 private:
  /// By format and size, so that hardly any entry has to be hashed; then by hash.
  std::map<std::pair<std::string_view, std::uint64_t>, std::map<std::string, std::string>> names_;
};

}  // namespace tor::report
