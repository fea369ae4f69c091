#include "harness/store/installed_files.hpp"

#include <fmt/format.h>

#include "harness/corpus/names.hpp"
#include "harness/store/guards.hpp"

namespace tor {

InstalledFiles::InstalledFiles(const std::vector<OutputFile>& outputs, std::string_view table,
                               Underlay underlay, bool OutputFile::* edited,
                               std::set<std::string>& listed)
    : folder_(folder_of(table)), underlay_(underlay), listed_(listed) {
  for (const OutputFile& output : outputs) {
    built_.insert(name_key(output.name));
    if (output.sha256.empty()) continue;
    if (output.written || underlay.game == nullptr) sizes_.add(output.name, output.size);
    if (output.*edited) edited_.add(output.name, output.size);
  }
}

std::optional<std::uint64_t> InstalledFiles::size_left_earlier(const std::string& name) const {
  if (underlay_.earlier == nullptr || built_.contains(name_key(name))) return std::nullopt;
  return underlay_.earlier->size_of(name);
}

std::optional<std::uint64_t> InstalledFiles::size_of(std::string_view path) const {
  const std::optional<std::string> name = path_from(folder_, path);
  if (!name) return std::nullopt;
  if (const auto built = sizes_.size_of(*name)) return built;
  if (const auto earlier = size_left_earlier(*name)) return earlier;
  return underlay_.game != nullptr ? underlay_.game->size_of(*name) : std::nullopt;
}

std::optional<std::uint64_t> InstalledFiles::edited_size(std::string_view path) const {
  const std::optional<std::string> name = path_from(folder_, path);
  if (!name) return std::nullopt;
  // With the game at hand, a size that was stale already is put right too.
  if (!edited_.size_of(*name)) return visible() ? size_of(path) : size_left_earlier(*name);
  listed_.insert(name_key(*name));
  const std::optional<std::uint64_t> size = sizes_.size_of(*name);
  return size ? size : edited_.size_of(*name);
}

bool lacks_listing(const OutputFile& output, const Format& table,
                   const std::set<std::string>& listed) {
  return output.resized && !listed.contains(name_key(output.name)) &&
         std::ranges::count(table.info().lists_sizes_of, output.outer_format) > 0;
}

Problem stale_size_of(std::string entry, std::string_view why) {
  return guard::stale_size.raise(std::move(entry), fmt::format("its size changed, but {}", why));
}

Problem stale_size_of(std::string entry, const Format& table_that_lacks_it) {
  return stale_size_of(std::move(entry), fmt::format("the {} does not list it under that path",
                                                     table_that_lacks_it.name()));
}

}  // namespace tor
