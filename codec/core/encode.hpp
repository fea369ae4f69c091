#pragma once

#include "codec/core/node.hpp"
#include "codec/core/stage_clock.hpp"

namespace tor {

/// Something that an edit made the encoder do, and that may well break the file or lose data.
struct Risk {
  Rule rule;
  std::string message;
};

namespace risk {
/// Kept bytes of unknown purpose, such as a trailer, are at another offset than they were.
inline constexpr Rule moves_bytes = "build.moves_bytes";
/// Such bytes are gone.
inline constexpr Rule drops_bytes = "build.drops_bytes";
}  // namespace risk

/// What encoding one node gave.
struct Encoded {
  std::optional<RopeView> bytes;  ///< Nothing if it, or something inside it, failed or was refused.
  std::optional<RowError> error;
  std::vector<std::string> warnings;
  std::vector<Risk> risks;
  Footprint footprint;

  /// The places in Node::children of its inner entries, in the order that a decoder will meet them.
  std::vector<std::size_t> members;
  std::size_t streams_reused = 0;
  std::size_t streams_compressed = 0;

  // Where its bytes came from. These four add up to the length of `bytes` and of any trailer.
  Tally tally;
  std::uint64_t inner_bytes = 0;       ///< Inner entries, which count themselves.
  std::uint64_t reused_bytes = 0;      ///< Kept compressed streams, each up to its end.
  std::uint64_t compressed_bytes = 0;  ///< Fresh ones.

  /// The counts above cover so many bytes more, which are fields inside its own streams.
  std::uint64_t payload_bytes = 0;

  /// Bytes that the encoder did not account for. They prove nothing, so `tally` has them as
  /// carried.
  std::uint64_t undeclared_bytes = 0;
};

struct EncodeOptions {
  bool normalize = false;  ///< Drop every layout note, and so write the stock layout.

  /// The cells are known to fit their columns, because a decoder or a checking reader set them.
  bool cells_checked = false;

  /// Called for each node, children first. The bytes last only for the call.
  std::function<void(const Node&, const Encoded&)> observe;
  StageClock* clock = nullptr;

  /// Drop the kept bytes that an edit would move. Otherwise they are moved where that can be done.
  bool drop_displaced = false;
};

/// Rebuilds a file from its tree's content alone. Nothing if any entry was refused or has rows
/// that cannot be written; `observe` says which.
std::optional<Bytes> encode(const Node& root, const EncodeOptions& options = {});

/// The same without a copy of the long runs of bytes that the tree holds, so it must outlive this.
std::optional<Rope> encode_as_rope(const Node& root, const EncodeOptions& options = {});

}  // namespace tor
