#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/corpus/load.hpp"

namespace tor {

namespace verdict {
inline constexpr std::string_view source_changed = "source_changed";
inline constexpr std::string_view source_missing = "source_missing";
inline constexpr std::string_view source_new = "source_new";
inline constexpr std::string_view bytes_changed = "bytes_changed";
inline constexpr std::string_view rows_changed = "rows_changed";
inline constexpr std::string_view verdict_changed = "verdict_changed";
inline constexpr std::string_view table_passed_over = "table_passed_over";
inline constexpr std::string_view golden_damaged = "golden_damaged";
}  // namespace verdict

/// Two SHA-256s of what an entry means: its numbers, nulls, text and kept bytes, but no name of a
/// table, field or number.
struct RowsHashes {
  std::string whole;

  /// A page's format names its layout notes after their fields, so a rename changes `whole`. This
  /// leaves those names out. Empty for content that has none.
  std::string nameless;

  static RowsHashes of(const Content& content);

  bool operator==(const RowsHashes&) const = default;
  bool same_but_for_names(const RowsHashes& other) const {
    return whole == other.whole || (!nameless.empty() && nameless == other.nameless);
  }
};

/// What a golden set knows of one layer of one entry. It holds no game content.
struct LayerRecord {
  std::string entry;  ///< "#1"
  std::size_t layer = 0;
  std::string format;
  std::string verdict;  ///< "identical", "carried", "refused" or "holds_refusal".
  std::string rule;     ///< With its offset, for each refusal.
  std::string bytes;    ///< The SHA-256 of its span.
  RowsHashes rows;      ///< Empty if it is carried or refused.
  std::string names;    ///< A hash of the names that the pages give its columns and values.
  std::string stock;    ///< The names of its notes that only mark a stock form.

  /// The keys in AcceptedTables of the pages that its format read, if they are known.
  std::optional<std::vector<std::string>> pages;

  /// The key of what its tables, fields and numbers were called, if it has any and they are known.
  std::optional<std::string> naming;

  /// How many of its own bytes are typed or, in a leaf, derived; if it has rows and that is known.
  std::optional<std::uint64_t> decoded;

  bool operator==(const LayerRecord&) const = default;

  bool is_carried() const { return verdict == "carried"; }
  bool is_refused() const { return verdict == tor::verdict::refused; }

  /// Whether it is `outer`, or lies inside it.
  bool lies_in(const LayerRecord& outer) const;

  /// "invk, identical", "invk, refused by invk.padding at offset 6"
  std::string outcome() const;
};

struct FileRecord {
  Json options = Json::Object();
  std::vector<LayerRecord> layers;  ///< Parents first. None for a file of no known format.

  bool operator==(const FileRecord&) const = default;

  /// The --format that it was recorded with. Empty if it has every format.
  std::string only_format() const;
  bool holds_format(std::string_view format) const;

  /// By entry and layer.
  std::map<std::pair<std::string, std::size_t>, const LayerRecord*> index() const;
};

using Records = std::map<std::string, FileRecord>;

FileRecord record_of(const Loaded& loaded, const DecodeOptions& options);
FileRecord record_of(const Node& root, const std::string& file_hash, const DecodeOptions& options);

using SchemaHashes = std::map<const Schema*, std::string>;

/// See LayerRecord::names. `known` saves hashing a schema twice.
std::string names_hash(const Content& content, SchemaHashes& known);

/// A line for each file and for each of its layers, sorted.
std::string records_text(const Records& records);

/// Throws Failure, naming `file` and the line. If `convert` is given, each line about a layer goes
/// through it once it is known to be unaltered.
Records parse_records(Bytes text, const std::string& file,
                      const std::function<Json(const Json&)>& convert = {});

}  // namespace tor
