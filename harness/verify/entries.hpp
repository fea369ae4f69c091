#pragma once

#include "harness/corpus/load.hpp"

namespace tor {

/// One layer of one entry, whether its format is known or not. It points into a `Loaded`.
struct ListedEntry {
  const Node* node = nullptr;  ///< Null for a whole file that has no tree.
  std::string entry;           ///< "#1"
  std::optional<std::uint64_t> id;
  std::uint64_t size = 0;  ///< Without its container's padding, if its format says where it ends.
  bool in_pack = false;    ///< Its container pads it.

  bool is_known() const { return node != nullptr && !node->carried(); }

  /// Whether it is litter, excluded, or an archive's record of a folder.
  bool is_passed_over() const {
    return node != nullptr && (node->passed_over || (size == 0 && node->path.ends_with('/')));
  }
};

/// Parents first. With `identities`, only the entries that have one, or lie in one that has.
std::vector<ListedEntry> list_entries(const Loaded& loaded,
                                      const std::vector<std::string>& identities = {});

/// Up to `most` bytes from `offset`, of a source that has no tree. Throws Failure.
Bytes read_undecoded(const Source& source, const Loaded& loaded, std::uint64_t offset,
                     std::uint64_t most);

inline constexpr std::size_t magic_size = 4;

/// The first `magic_size` bytes of an entry.
std::string magic_of(const Source& source, const Loaded& loaded, const ListedEntry& listed);

/// "EMES", or "hex:de120495" unless it is printable ASCII that starts with no space.
std::string show_magic(std::string_view magic);

/// Reads a source again. Throws Failure if it no longer has this hash.
Loaded load_again(const Workspace& workspace, const Source& source, const std::string& sha256);

}  // namespace tor
