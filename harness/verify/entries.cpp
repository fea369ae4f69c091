#include "harness/verify/entries.hpp"

#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"

namespace tor {

std::vector<ListedEntry> list_entries(const Loaded& loaded,
                                      const std::vector<std::string>& identities) {
  std::vector<ListedEntry> listed;
  const auto gather = [&](const auto& self, const Node& node, const ListedEntry& parent,
                          bool identified) -> void {
    identified = identified || std::ranges::count(identities, node.identity) > 0;
    const ListedEntry own{&node, node.entry, node.id || node.index ? node.id : parent.id,
                          node.length,
                          parent.node != nullptr && parent.node->format->info().pads_entries};
    if (identified) listed.push_back(own);
    for (const Node& child : node.children) self(self, child, own, identified);
  };
  if (loaded.tree) {
    gather(gather, loaded.tree->root, {}, identities.empty());
  } else if (identities.empty()) {
    listed.push_back({.size = loaded.size});
  }
  return listed;
}

Bytes read_undecoded(const Source& source, const Loaded& loaded, std::uint64_t offset,
                     std::uint64_t most) {
  const std::size_t size = std::min(most, loaded.size - offset);
  if (!source.is_plain_file()) return Bytes(ByteSpan(loaded.bytes).subspan(offset, size));
  Bytes bytes;
  os::InputFile(source.path).read_at(offset, {bytes.extend(size), size});
  return bytes;
}

std::string magic_of(const Source& source, const Loaded& loaded, const ListedEntry& listed) {
  if (listed.node != nullptr)
    return std::string(as_text(listed.node->source).substr(0, magic_size));
  return std::string(as_text(read_undecoded(source, loaded, 0, magic_size)));
}

std::string show_magic(std::string_view magic) {
  const bool is_text =
      std::ranges::all_of(magic, [](char byte) { return byte >= ' ' && byte <= '~'; });
  return is_text && !magic.starts_with(' ') && !magic.starts_with("hex:")
             ? std::string(magic)
             : "hex:" + to_hex(as_bytes(magic));
}

Loaded load_again(const Workspace& workspace, const Source& source, const std::string& sha256) {
  Loaded loaded = load(workspace, source);
  if (loaded.problem) throw Failure("{}", loaded.problem->text());
  if (loaded.sha256 != sha256)
    throw Failure("{}: it changed while tor was reading it", source.name);
  return loaded;
}

}  // namespace tor
