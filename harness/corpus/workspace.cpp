#include "harness/corpus/workspace.hpp"

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

std::vector<PageText> read_pages(const fs::path& docs) {
  constexpr std::uint64_t longest_page = 16 << 20;
  if (!is_directory(docs)) throw Failure("--docs {}: no such folder", docs.string());
  const std::optional<fs::path> folder = find_any_case(docs, "formats");
  if (!folder || !is_directory(*folder)) {
    throw Failure("--docs {}: expected the folder that holds formats/, found no formats/ in it",
                  docs.string());
  }
  std::map<std::string, fs::path> by_name;
  for (const fs::directory_entry& entry : fs::directory_iterator(*folder)) {
    const std::string name = lower(entry.path().stem().string());
    if (!equal_any_case(entry.path().extension().string(), ".md") || name.starts_with('.') ||
        entry.is_directory())
      continue;
    if (const auto [first, added] = by_name.emplace(name, entry.path()); !added) {
      throw Failure("{} and {} are both the page of {}; remove one",
                    std::min(first->second, entry.path()).string(),
                    std::max(first->second, entry.path()).string(), name);
    }
  }
  std::vector<PageText> pages;
  pages.reserve(by_name.size());
  for (const auto& [name, path] : by_name) {
    pages.push_back({name, path.lexically_normal().generic_string(),
                     std::string(as_text(read_file(path, longest_page)))});
  }
  return pages;
}

}  // namespace

Workspace Workspace::open(const std::optional<fs::path>& docs) {
  Workspace workspace;
  workspace.registry =
      std::make_shared<Registry>(docs ? read_pages(*docs) : std::vector<PageText>());
  workspace.decoding.digest = digest;
  return workspace;
}

std::vector<std::string> Workspace::tables_taken() const {
  const std::vector<PageText> built_in = built_in_pages();
  std::vector<std::string> lines;
  std::vector<std::string> unchanged;
  fs::path folder;
  for (const std::string& page : registry->spec().pages()) {
    std::vector<std::string> headings;
    std::string file;
    for (const PageTable& table : registry->spec().tables()) {
      if (table.page != page || !table.outside) continue;
      file = table.file;
      const std::string name = table.heading.empty() ? std::string(table.kind.name) : table.heading;
      if (std::ranges::count(headings, name) == 0) headings.push_back(name);
    }
    if (file.empty()) continue;
    const auto own = std::ranges::find(built_in, page, &PageText::name);
    if (own == built_in.end() && !verbose) {
      lines.push_back(fmt::format("{} from {}", page, file));
    } else if (!verbose && as_text(read_file(file)) == own->text) {
      folder = fs::path(file).parent_path();
      unchanged.push_back(fs::path(file).filename().string());
    } else {
      lines.push_back(fmt::format("tables from {}: {}", file, join(headings, ", ")));
    }
  }
  if (!unchanged.empty()) {
    lines.push_back(fmt::format("tables from {}, the same as those built in: all of {}",
                                folder.generic_string(), join(unchanged, ", ")));
  }
  return lines;
}

Json options_json(const DecodeOptions& options) {
  Json json = Json::Object();
  if (!options.only_format.empty()) json.set("format", options.only_format);
  for (const auto& [name, value] : options.settings) json.set(name, value);
  return json;
}

DecodeOptions with_recorded_options(DecodeOptions given, const Json& recorded) {
  for (const auto& [name, value] : recorded.object()) {
    if (name != "format") {
      given.settings.emplace(name, value.string());
    } else if (given.only_format.empty()) {
      given.only_format = value.string();
    }
  }
  return given;
}

}  // namespace tor
