#include "harness/jobs/report/provenance.hpp"

#include "codec/base/text.hpp"

namespace tor::report {
namespace {

/// Empty if the pages name no build with this executable.
std::string build_with(const Spec& spec, const std::string& sha256) {
  for (const PageTable* table : spec.tables({}, "builds")) {
    for (const PageRow& row : table->rows) {
      if (to_hex(*from_hex(table->cell(row, "SHA-256"))) == sha256) {
        return std::string(table->cell(row, "Build"));
      }
    }
  }
  return {};
}

}  // namespace

PageSet Origin::builds(const Spec& spec) const {
  PageSet names;
  if (synthetic) return names;
  if (std::string build = build_with(spec, executable_sha256); !build.empty()) {
    names.insert(std::move(build));
  }
  if (files_of_no_edition > 0) return names;
  for (const auto& [edition, count] : editions) names.insert(edition);
  return names;
}

Provenance Origin::provenance(const Spec& spec) const {
  const std::string build = build_with(spec, executable_sha256);
  const bool identified =
      !build.empty() || ((!editions.empty() || !published.empty()) && files_of_no_edition == 0);
  Provenance found{.status = std::string(synthetic    ? Provenance::synthetic
                                         : identified ? Provenance::identified
                                                      : Provenance::unidentified),
                   .golden = golden};
  if (!executable_sha256.empty()) {
    found.executable = {executable_sha256, build.empty() ? std::nullopt : std::optional(build)};
  }
  for (const auto& [edition, count] : editions) found.editions.add(edition, count);
  for (const auto& [entry, name] : published) found.published.add(entry, name);
  return found;
}

bool has_synthetic_source(const std::vector<Source>& sources) {
  std::set<fs::path> searched;
  for (const Source& source : sources) {
    // A link to a synthetic file is as synthetic as the file.
    for (const fs::path& path : {source.path, resolved(source.path)}) {
      for (fs::path folder = path.parent_path(); searched.insert(folder).second;
           folder = folder.parent_path()) {
        std::error_code ignored;
        if (exists(folder / "SYNTHETIC.md", ignored)) return true;
      }
    }
  }
  return false;
}

LockComparison compare_with_lock(const Corpus& corpus, const std::vector<FileResult>& files,
                                 const Lock& lock) {
  const std::string prefix = lock_prefix(corpus, lock);
  std::size_t matching = 0;
  std::vector<std::string> differing;
  std::vector<std::string> unlisted;
  for (const FileResult& file : files) {
    const auto locked = lock.find(prefix + file.name);
    if (locked == lock.end()) {
      if (file.verdict != Verdict::skipped) unlisted.push_back(file.name);
    } else if (locked->second == file.sha256) {
      ++matching;
    } else {
      differing.push_back(file.name);
    }
  }
  std::vector<std::string> missing;
  for (const auto& [locked, hash] : lock) {
    if (!locked.starts_with(prefix)) continue;
    const std::string name = locked.substr(prefix.size());
    if (corpus.covers(name) && !std::ranges::binary_search(files, name, {}, &FileResult::name))
      missing.push_back(name);
  }
  const bool matches = matching > 0 && differing.empty() && unlisted.empty() && missing.empty();
  return {matches, matching, differing, unlisted, missing};
}

}  // namespace tor::report
