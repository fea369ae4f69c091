#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "codec/core/node.hpp"

namespace tor {

/// Finds the bytes that golden rows pin by their hash, in what a source decodes to. Nothing is
/// hashed until some are asked for.
class PinnedBytes {
 public:
  /// `root` must outlive all that is found.
  void look_in(const Node& root) { waiting_.push_back(&root); }

  std::optional<ByteSpan> find(std::string_view pin);

 private:
  std::vector<const Node*> waiting_;
  std::map<std::string, ByteSpan, std::less<>> found_;
};

}  // namespace tor
