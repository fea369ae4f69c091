#pragma once

#include "harness/corpus/load.hpp"

namespace tor {

/// From best to worst. A file's verdict is the worst of its entries'.
enum class Verdict { skipped, identical, different, refused, unreadable };

std::string_view name_of(Verdict verdict);

/// One layer of one entry, of known format.
struct LayerResult {
  std::string entry;  ///< "#1"
  std::size_t layer = 0;
  const Format* format = nullptr;
  Verdict verdict = Verdict::identical;
  Tally tally;               ///< As its encoder counted. Empty if it was not rebuilt.
  std::uint64_t reused = 0;  ///< The bytes of the compressed streams that it reused.
  std::string path;          ///< If it is a file of its own in an archive.
};

/// Bytes that were only carried: a whole entry, or a large span of a decoded one.
struct CarriedPart {
  enum class Kind { unknown_format, not_decoded, span };

  Kind kind = Kind::span;
  std::string entry;  ///< With its file's name.
  std::uint64_t size = 0;
  std::string field;         ///< Spans: "zip stream_slack".
  std::uint64_t offset = 0;  ///< Spans: from the start of that layer.

  /// "of no known format", "not decoded" or "zip stream_slack at offset 60".
  std::string what() const;
  Json json() const;
};

struct FileResult {
  std::string name;
  std::uint64_t size = 0;
  std::string sha256;
  Verdict verdict = Verdict::skipped;
  std::vector<LayerResult> layers;
  std::vector<Problem> problems;
  std::vector<std::string> remarks;
  std::vector<std::string> warnings;
  Tally tally;
  std::uint64_t reused = 0;
  std::vector<CarriedPart> carried;
  std::size_t carried_entries = 0;
  std::size_t not_decoded = 0;  ///< Those of the carried entries that may be of a known format.
  std::size_t streams_reused = 0;
  std::size_t streams_compressed = 0;
  std::map<std::string, std::size_t> layout_notes;   ///< By "format note".
  std::map<std::string, std::size_t> zlib_settings;  ///< After a search. "" counts those not found.
};

struct CheckOptions {
  bool recompress = false;  ///< Search for the zlib settings that reproduce each stream.

  /// Rebuild from this tree, read from an export, instead of from the decoded one.
  const Node* rows = nullptr;

  /// Places a RowError of `rows` in its file.
  std::function<Problem(const Node&, const RowError&)> locate;

  /// What the source was decoded with, if not the workspace's options.
  const DecodeOptions* decoding = nullptr;
};

/// Whether it is a stream that zlib could have made, with its payload.
bool is_zlib_stream(const Kept& kept);

/// The settings that reproduce such a stream, in words. Empty if none do.
std::string search_zlib_settings(const Kept& stream, StageClock* clock);

/// Rebuilds each entry of a source, and compares its own encoder's output with its own span.
FileResult check(const Workspace& workspace, const Source& source, const Loaded& loaded,
                 const CheckOptions& options = {});

}  // namespace tor
