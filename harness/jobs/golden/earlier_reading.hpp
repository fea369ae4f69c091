#pragma once

#include "harness/store/golden/record.hpp"

namespace tor {

/// A source, decoded only as far as its golden was. The codec may since have learnt to read bytes
/// that it carried then. That changes nothing that the golden pins, though it can change the notes
/// and names of what lies around them.
struct EarlierReading {
  Tree tree;
  std::vector<std::string> now_decoded;  ///< The entries that held those bytes, by today's names.
};

/// Nothing if `now` decodes no more than `golden` did. In all else the tree follows `now`, so that
/// any other change still shows.
std::optional<EarlierReading> read_as_earlier(const Registry& registry, const std::string& name,
                                              const Node& now, const FileRecord& golden,
                                              DecodeOptions options);

}  // namespace tor
