#include "harness/corpus/archive.hpp"

#include "codec/base/text.hpp"
#include "codec/core/members.hpp"
#include "harness/corpus/names.hpp"

namespace tor {

std::vector<Archive> archives_in(const Node& root, bool whole) {
  std::vector<Archive> archives;
  walk(root, [&](const Node& node, const Node*) {
    Archive archive{.node = &node, .files = ListedFiles(whole)};
    for (const Node& child : node.children) {
      if (child.path.empty() || child.path.ends_with('/')) continue;
      std::string name = plain_path(child.path);
      archive.files.add(name, size_if_still_compressed(node, child).value_or(child.source.size()));
      if (child.passed_over) continue;
      archive.members.push_back(&child);
      archive.names.push_back(std::move(name));
    }
    if (!archive.members.empty()) archives.push_back(std::move(archive));
  });
  return archives;
}

const Node& innermost_of_file(const Node& file) {
  const Node* node = &file;
  while (!node->children.empty() && !node->children.front().index &&
         node->children.front().path.empty())
    node = &node->children.front();
  return *node;
}

bool is_size_table(const Registry& registry, std::string_view format, std::string_view name) {
  const Format* found = registry.find(format);
  return found != nullptr && !found->info().lists_sizes_of.empty() &&
         std::ranges::any_of(registry.spec().locations(), [&](const Location& location) {
           return location.format == format && path_ends_with(name, location.path);
         });
}

}  // namespace tor
