#pragma once

#include <functional>
#include <list>

#include "codec/base/shared_bytes.hpp"
#include "codec/core/outline.hpp"
#include "codec/core/range_list.hpp"
#include "codec/core/refusal.hpp"
#include "codec/core/table.hpp"

namespace tor {

class Format;
struct PageTable;

/// Format options by name, without the dashes: a switch has the value "true".
using Settings = std::map<std::string, std::string, std::less<>>;

/// The bytes that an entry fills in each of its loader's memory areas, for a container that
/// reserves them. Empty for most formats.
using Footprint = std::vector<std::uint64_t>;

enum class Compression { deflate, zlib, lz4, lz4_frame, zstd, ashg };

enum class KeptKind {
  carried,  ///< Content whose format is unknown.
  note,     ///< A departure from the stock layout. Holds only while `length` does.
  stream,   ///< A compressed stream. Reused only while it inflates to the rebuilt payload.
};

std::string_view name_of(KeptKind kind);

struct KeptName {
  KeptKind kind = KeptKind::carried;
  std::string name;
  std::uint64_t index = 0;

  auto operator<=>(const KeptName&) const = default;
};

/// The note for bytes after an entry whose parent has no padding of its own, such as a loose file.
inline constexpr std::string_view trailer_note = "trailer";

/// Bytes that an entry keeps beside its rows.
struct Kept {
  ByteSpan bytes;
  std::uint64_t length = 0;         ///< Notes: the length of what they were found beside.
  std::optional<ByteSpan> payload;  ///< Streams: what they inflated to, if that is still in memory.
  Compression method = Compression::deflate;  ///< Streams, when `payload` is set.
  std::optional<std::uint64_t> offset;  ///< Carried bytes that no edit may move: where they lie.
  std::size_t slack = 0;  ///< Streams, when `payload` is set: how many of `bytes` follow their end.
};

/// All that an encoder sees of its entry, and all that an export holds.
struct Content {
  std::vector<Table> tables;
  std::map<KeptName, Kept> kept;
  Settings settings;      ///< What the decoder settled on, where the bytes alone do not say.
  bool had_rows = false;  ///< Before any edit. Tells an emptied entry from one that was empty.

  const Table* find(std::string_view schema_name) const;
  Table* find(std::string_view schema_name);
};

/// Something that a reader of the results must be told about an accepted entry.
struct Remark {
  std::string name;
  std::string message;
};

/// One layer of one entry.
struct Node {
  const Format* format = nullptr;
  std::optional<std::size_t> index;  ///< The N that it adds to its parent's name as "#N".
  std::string entry;                 ///< What follows the file's path: "", "#1", "#0#3".
  std::size_t layer = 0;             ///< How many layers of the same entry wrap it.
  Content content;
  std::vector<Node> children;

  // The rest is the decoder's record. It is empty in a tree that was read from an export.
  ByteSpan source;         ///< The span that its parent gave it.
  std::size_t length = 0;  ///< How much of that it consumed.
  std::vector<Refusal> refusals;
  std::vector<Remark> remarks;
  Tally tally;
  Footprint footprint;
  RangeList ranges;
  Outline outline;
  std::string label;                ///< Its name in an archive.
  std::optional<std::uint64_t> id;  ///< Its id in a pack.
  std::string identity;             ///< The published edition whose hash it matches.
  std::vector<CarriedSpan> large_carried;
  bool left_out = false;     ///< Carried because of the options, so it may be of a known format.
  std::string path;          ///< With forward slashes, if it is a file of its own in an archive.
  bool passed_over = false;  ///< A member that is only carried, as litter or excluded.

  /// Appends a child and gives it its name.
  Node& add_child(const Format& child_format, std::optional<std::size_t> child_index);

  ByteSpan consumed() const { return source.first(length); }

  /// The last layer that shares its name.
  const Node& innermost() const;
  Node& innermost();

  /// Whether its format is unknown, so that its bytes are only carried.
  bool carried() const;

  /// Whether something that it keeps is a departure from the stock layout. A note is not one if it
  /// only says which of two stock forms the entry has.
  bool is_layout_note(const KeptName& name, const Kept& kept) const;

  /// Whether it or anything inside it was refused.
  bool holds_refusal() const;

  /// The layer that has this name, at or below this one.
  const Node* find(std::string_view entry_name, std::size_t entry_layer) const;
};

/// Calls `visit(node, parent)` for every node, parents first. The root's parent is null.
void walk(const Node& root, const std::function<void(const Node&, const Node*)>& visit);

/// An entry that the pages place in this file, but that a refused outer layer hides.
struct Unreached {
  std::string entry;
  const Format* format = nullptr;
};

/// How near a table of a page came to applying to some bytes.
struct Fit {
  static constexpr std::size_t applied = SIZE_MAX;

  std::size_t nearness = 0;
  std::string reason;        ///< Why it did not apply.
  bool looks_alike = false;  ///< It has the magic, so it may be a damaged entry.
};

using Fits = std::map<const PageTable*, Fit>;

/// The result does not depend on the order of the calls.
void keep_best(Fits& fits, const PageTable& table, Fit fit);

/// A file as rows. It points into the bytes that it was decoded from, and into its registry.
struct Tree {
  Node root;
  std::vector<Unreached> unreached;
  ByteStore buffers;  ///< Inflated payloads, and whatever else spans point to.
  Fits fits;

  Tree() = default;
  Tree(Tree&&) = default;
  Tree& operator=(Tree&&) = default;

  ByteSpan own(Bytes bytes) { return buffers.keep(std::move(bytes)); }
};

}  // namespace tor
