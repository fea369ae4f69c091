#pragma once

#include "codec/core/node.hpp"
#include "harness/support/json.hpp"

/// What a manifest records of the members of an archive, so that a build can tell which were
/// edited.
namespace tor {

struct MemberHash {
  std::uint64_t size = 0;
  std::string sha256;
};

/// By entry.
using MemberHashes = std::map<std::string, MemberHash>;

/// The "members" of a manifest.
Json member_hashes_json(const Node& root);

/// Throws Json::Error.
MemberHashes read_member_hashes(const Json& manifest);

}  // namespace tor
