#pragma once

#include "codec/core/limits.hpp"
#include "codec/core/reader.hpp"
#include "codec/core/registry.hpp"
#include "codec/core/stage_clock.hpp"

namespace tor {

/// The setting that names the format of the file, which is then not recognised.
inline constexpr std::string_view as_setting = "as";

struct DecodeOptions {
  Settings settings;
  std::string only_format;  ///< Decode just this format and its containers; carry the rest.
  Limits limits;
  bool ranges = false;  ///< Record each field's range.

  /// Ranges take more memory than rows do, so a caller can keep just some.
  RangeFilter keep_range;

  /// Take the formats and settings from this tree instead of recognising them. An inner node with
  /// no format leaves its entry to be recognised.
  const Node* guide = nullptr;

  /// Gives the lower-case hex "md5" or "sha256" of some bytes, to formats that know editions by
  /// hash.
  std::function<std::string(std::string_view algorithm, ByteSpan)> digest;
  StageClock* clock = nullptr;
  Spill spill;  ///< For payloads that are too large for memory.
  Progress progress;

  /// Says, by its path, whether a member of an archive is only to be carried.
  std::function<bool(std::string_view path)> excludes_member;

  /// Drop each entry's content as soon as it is decoded, for a caller that wants only its ranges.
  bool drop_content = false;

  /// Record the Outline of each entry that a page reads, up to so many items in the whole file.
  std::size_t outline_items = 0;

  /// The entry that `as_setting` is about, such as "#3". Empty for the file itself.
  std::string as_entry;

  /// The value of `as_setting`, or nothing.
  std::string read_as() const;
};

/// Decodes a file. `name` is its path, with forward slashes. Bad input never throws: each refusal
/// is filed in the node that it belongs to. A file of no known format gives a carried root.
Tree decode(const Registry& registry, std::string_view name, ByteSpan bytes,
            const DecodeOptions& options = {});

/// Whether decode() would do more than carry this file. `file` needs a name, size and prefix.
bool worth_decoding(const Registry& registry, Candidate file, const DecodeOptions& options);

}  // namespace tor
