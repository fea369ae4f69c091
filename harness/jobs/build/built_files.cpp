#include "harness/jobs/build/built_files.hpp"

#include "codec/base/text.hpp"

namespace tor {

BuiltFiles::BuiltFiles(const std::vector<BuildResult>& results, const std::string& table,
                       const BuildOptions& options, bool in_game, std::set<std::string>& listed)
    : folder_(lower(table.substr(0, table.rfind('/') + 1))),
      game_(options.game ? std::vector{*options.game} : std::vector<fs::path>()),
      out_({options.out}),
      listed_(listed) {
  for (const BuildResult& result : results) {
    const std::string name = lower(result.name);
    built_.insert(name);
    if (result.sha256.empty()) continue;
    if (result.written || !options.game) sizes_[name] = result.size;
    if (in_game ? result.written : result.changed) edited_.insert(name);
  }
}

std::optional<std::uint64_t> BuiltFiles::size_left_earlier(const std::string& name) const {
  return built_.contains(name) ? std::nullopt : out_.size_of(name);
}

std::optional<std::uint64_t> BuiltFiles::size_of(std::string_view path) const {
  const std::string name = folder_ + lower(path);
  if (const auto built = sizes_.find(name); built != sizes_.end()) return built->second;
  if (const auto earlier = size_left_earlier(name)) return earlier;
  return game_.size_of(name);
}

std::optional<std::uint64_t> BuiltFiles::edited_size(std::string_view path) const {
  const std::string name = folder_ + lower(path);
  if (!edited_.contains(name)) return size_left_earlier(name);
  listed_.insert(name);
  return sizes_.at(name);
}

}  // namespace tor
