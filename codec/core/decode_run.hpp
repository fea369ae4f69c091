#pragma once

#include "codec/core/decoder.hpp"

namespace tor {

/// Where an entry lies.
struct Nesting {
  std::string_view name;  ///< The path of the file or archive member that it is, or is inside.
  const Node* guide = nullptr;
  const Candidate* outer = nullptr;
  const Format* parent = nullptr;
  std::size_t depth = 0;
};

/// The state of decoding one file. Internal to the core.
struct DecodeRun {
  const Registry& registry;
  const DecodeOptions& options;
  Tree& tree;
  const Node* file = nullptr;  ///< The innermost file or archive member that the pages list.
  std::vector<Placed> placed;  ///< What they say that it holds.
  std::shared_ptr<std::uint64_t> row_budget;
  std::shared_ptr<std::uint64_t> range_budget;
  std::uint64_t entries = 0;
  std::uint64_t inflated = 0;
  std::uint64_t steps = 0;
  std::size_t outline_items = 0;  ///< Of the entries that have ended.

  /// Chooses the format of `node`, which has its name, and decodes `inner` into it.
  void decode_node(Node& node, const Inner& inner, const Nesting& nesting);

  /// The same for a file or a member of an archive, which must hold what the pages place there.
  void decode_file(Node& node, const Inner& inner, const Nesting& nesting);
};

}  // namespace tor
