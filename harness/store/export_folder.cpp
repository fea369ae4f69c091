#include "harness/store/export_folder.hpp"

#include <set>

#include "codec/core/member_path.hpp"
#include "codec/core/members.hpp"
#include "harness/corpus/names.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/finding_marks.hpp"
#include "harness/store/guards.hpp"
#include "harness/store/member_hashes.hpp"
#include "harness/store/shuffled_rows.hpp"
#include "harness/store/version_1/exports.hpp"
#include "harness/store/version_1/top_bit_nulls.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/identity.hpp"

namespace tor {
namespace {

Problem manifest_problem(std::string entry, const fs::path& file, std::string message,
                         std::size_t line = 0) {
  return {.entry = std::move(entry),
          .verdict = verdict::refused,
          .message = std::move(message),
          .rule = std::string(export_rule),
          .file = file.generic_string(),
          .line = line};
}

/// The folder of a layer is named with its format as a suffix.
bool looks_like_part(const fs::path& relative) {
  const fs::path suffix = relative.extension();
  return suffix == ".jsonl" || (relative.parent_path().has_extension() &&
                                (suffix == ".json" || suffix == csv_suffix || suffix == ".bin"));
}

std::string with_suffix(std::string_view path, std::string_view suffix) {
  return std::string(path.substr(0, path.rfind('.'))).append(suffix);
}

bool is_workbook(std::string_view path) {
  return path.ends_with(".xlsx") || path.ends_with(".xls") || path.ends_with(".ods") ||
         path.ends_with(".tsv");
}

}  // namespace

std::string location_of(const fs::path& source) {
  return sha256(path_text(spelling_on_disk(source))).substr(0, 16);
}

ExportedFile read_manifest(const Json& stored, std::string folder) {
  const Json manifest = version_1::converted_manifest(stored);
  manifest.require_version(export_format_version);
  const Json& source = manifest["source"];
  ExportedFile file{source["path"].plain_path(), std::move(folder), source["size"].count(),
                    source["sha256"].string()};
  file.is_version_1 = stored["format_version"].integer() == 1;
  file.location = manifest["location"].string();
  if (const Json& over = manifest["over"]; !over.is_null())
    file.over = {over["size"].count(), over["sha256"].string()};
  // Only a build that changes the file reads these, but damage must show before that.
  manifest["findings"].string();
  read_member_hashes(manifest);
  file.options = options_json(with_recorded_options({}, manifest["options"]));
  file.tables = read_table_copies(manifest["tables"]);
  file.parts = parts_of(manifest["layers"]);
  for (const Json& layer : manifest["layers"].array()) {
    const std::string& format = layer["format"].string();
    if (std::ranges::count(file.formats, format) == 0) file.formats.push_back(format);
  }
  if (file.formats.empty()) manifest["layers"].fail("\"layers\" is empty");
  return file;
}

ExportFolder::ExportFolder(const Workspace& workspace, fs::path path)
    : workspace_(workspace),
      path_(std::move(path)),
      lock_(FolderLock::for_reading(path_)),
      tables_(workspace, path_) {
  if (!is_directory(path_)) return;
  const Stage stage(workspace.clock(), "read manifests");
  std::set<std::string> present;
  for (fs::recursive_directory_iterator item(path_), end; item != end; ++item) {
    const std::string own = path_text(item->path().filename());
    if (own == ".git" || is_scratch_name(own)) item.disable_recursion_pending();
    if (item->is_directory()) continue;
    const fs::path relative = item->path().lexically_relative(path_);
    if (item.depth() > 0 && own != manifest_name && !own.starts_with('.') && !is_litter(own))
      present.insert(relative.generic_string());
    if (own != manifest_name || item.depth() == 0) continue;
    try {
      files_.push_back(
          read_manifest(Json::parse(as_text(read_inside(path_, relative.generic_string()))),
                        relative.parent_path().generic_string()));
    } catch (const Json::Error& error) {
      problems_.push_back(manifest_problem("", item->path(), error.message, error.line));
    } catch (const Failure& failure) {
      problems_.push_back(manifest_problem("", item->path(), failure.what()));
    }
  }
  std::ranges::sort(files_, {},
                    [](const ExportedFile& file) { return std::tie(file.name, file.folder); });
  for (std::size_t at = 1; at < files_.size(); ++at) {
    if (files_[at].name != files_[at - 1].name) continue;
    problems_.push_back(manifest_problem(
        files_[at].name, path_ / files_[at].path_of(manifest_name),
        fmt::format("{} is also exported in {}; move one of the two out of the export",
                    files_[at].name, files_[at - 1].folder)));
  }
  std::ranges::sort(problems_, {}, &Problem::file);
  for (const ExportedFile& file : files_) locations_.insert(file.location);
  find_unlisted(std::move(present));
}

/// A note beside the rows is harmless. What looks like rows, or lies in a new folder inside an
/// exported file's, was probably meant to be built.
void ExportFolder::find_unlisted(std::set<std::string> present) {
  std::set<std::string, std::less<>> file_folders;
  std::set<std::string, std::less<>> part_folders;
  std::set<std::string, std::less<>> live_folders;  // Those that still hold a part, at any depth.
  std::map<std::string, const Part*> sheets;
  for (const ExportedFile& file : files_) {
    file_folders.insert(file.folder + '/');
    part_folders.insert(file.folder + '/');
    for (const Part& part : file.parts) {
      const std::string path = file.path_of(part.file);
      part_folders.emplace(folder_of(path));
      if (path.ends_with(csv_suffix)) sheets[path] = &part;
      if (present.erase(path) == 0 && !exists(link_status(path_ / path))) {
        changes_[file.folder].missing.insert(part.file);
        continue;
      }
      for (std::string_view folder = folder_of(path);
           !folder.empty() && live_folders.emplace(folder).second;) {
        folder = folder_of(folder.substr(0, folder.size() - 1));
      }
    }
  }
  for (const std::string& path : present) {
    std::size_t top = 0;    // Where the folder of its exported file ends.
    std::size_t start = 0;  // Where the first name that leads to no part starts.
    for (std::size_t end = path.find('/'); end != path.npos; end = path.find('/', end + 1)) {
      const std::string_view above = std::string_view(path).substr(0, end + 1);
      if (file_folders.contains(above)) top = end + 1;
      if (top == end + 1 || live_folders.contains(above)) start = end + 1;
    }
    const std::string item = path.substr(0, path.find('/', start));
    if (top == 0) continue;
    const std::string folder = path.substr(0, top - 1);
    if (member_number_in(item.substr(start))) {
      changes_[folder].numbered[item.substr(top)].insert(path.substr(top));
    } else if (path.ends_with(".bin")) {
      new_byte_files_.emplace(folder, path.substr(top));
    } else {
      continue;
    }
    left_to_import_.insert(path);
  }
  const auto is_in_new_folder = [&](std::string_view path) {
    if (part_folders.contains(folder_of(path))) return false;
    for (std::size_t end = path.find('/'); end != path.npos; end = path.find('/', end + 1)) {
      if (file_folders.contains(path.substr(0, end + 1))) return true;
    }
    return false;
  };
  // Spreadsheets offer to save in a form of their own, which leaves the CSV file without the edits.
  const auto holds_only_edits = [&](const std::string& path) {
    const auto sheet =
        is_workbook(path) ? sheets.find(with_suffix(path, csv_suffix)) : sheets.end();
    return sheet != sheets.end() && is_regular_file(path_ / sheet->first) &&
           is_unedited(*sheet->second, pieces_inside(path_, sheet->first));
  };
  std::erase_if(present, [&](const std::string& path) {
    return !looks_like_part(path) && !is_in_new_folder(path) && !holds_only_edits(path);
  });
  unlisted_ = std::move(present);
}

Problem ExportFolder::unlisted_guard(const std::string& file) const {
  const bool is_rows = file.ends_with(".jsonl") || file.ends_with(".json") ||
                       file.ends_with(csv_suffix) || is_workbook(file);
  return guard::unlisted.raise_in(
      (path_ / file).generic_string(), 0, "",
      fmt::format("no {} lists these {}, so they are in no file that is built", manifest_name,
                  is_rows ? "rows" : "bytes"));
}

bool ExportFolder::is_unread(const ExportedFile& file, const std::string& part,
                             const Imported& imported) const {
  return !imported.named_files.contains(part) &&
         !workspace_.exclusions->excludes(file.path_of(part), path_.generic_string());
}

std::vector<Problem> ExportFolder::unlisted(const StagedFolder* staged) const {
  std::vector<Problem> guards;
  for (const std::string& file : unlisted_) {
    if (staged != nullptr ? staged->settles(file)
                          : left_to_import_.contains(file) ||
                                workspace_.exclusions->excludes(file, path_.generic_string())) {
      continue;
    }
    guards.push_back(unlisted_guard(file));
  }
  return guards;
}

bool ExportFolder::came_from(const fs::path& path) const {
  return locations_.contains(location_of(path)) ||
         locations_.contains(version_1::location_as_typed(path));
}

std::vector<std::string> ExportFolder::names() const {
  std::vector<std::string> all;
  all.reserve(files_.size());
  for (const ExportedFile& file : files_) all.push_back(file.name);
  return all;
}

const ExportedFile* ExportFolder::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(files_, name, std::less(), &ExportedFile::name);
  return found != files_.end() && found->name == name ? &*found : nullptr;
}

void ExportFolder::require_usable() const {
  if (!is_directory(path_)) throw Failure("{}: no such folder", path_text(path_));
  if (!problems_.empty()) throw Failure("{}", problems_.front().text());
  if (files_.empty()) {
    throw Failure("{}: expected the folder that tor export wrote, found no {} below it",
                  path_text(path_), manifest_name);
  }
}

const Registry& ExportFolder::registry_for(const ExportedFile& file) const {
  return file.is_version_1 ? tables_.version_1_registry(file.tables, tables_in(file.parts))
                           : tables_.registry_for(file.tables);
}

Json ExportFolder::manifest(const ExportedFile& file) const {
  return version_1::converted_manifest(
      Json::parse(as_text(read_inside(path_, file.path_of(manifest_name)))));
}

void ExportFolder::derive_cells(const ExportedFile& file, const Json& manifest,
                                Imported& imported) const {
  IsKnown is_known;
  std::uint64_t known = 0;
  walk(imported.tree.root, [&](const Node& node, const Node*) {
    const std::string& entry = imported.exported_entry(node);
    if (entry.starts_with(new_entry_mark)) {
      append(imported.updates, node.format->derive(const_cast<Content&>(node.content),
                                                   [](Rule, std::string_view) { return false; }));
      return;
    }
    std::optional<bool> edited;
    const auto had = [&](Rule rule, std::string_view place) {
      if (!edited) {
        edited = std::ranges::any_of(file.parts, [&](const Part& part) {
          return part.entry == entry && !part.table.empty() &&
                 (!exists(path_ / file.path_of(part.file)) ||
                  !is_unedited(part, pieces_inside(path_, file.path_of(part.file))));
        });
      }
      // The export has marks for only so many, and the rest must not be taken for new.
      if (!*edited || known >= FindingLog::most_compared) return true;
      if (!is_known) is_known = known_by_marks(manifest["findings"].string());
      const bool marked = is_known(entry, rule, place);
      known += marked ? 1 : 0;
      return marked;
    };
    append(imported.updates, node.format->derive(const_cast<Content&>(node.content), had));
  });
}

void ExportFolder::guard_unnamed_members(const ExportedFile& file, const FolderChanges& changes,
                                         Imported& imported) const {
  if (changes.numbered.empty()) return;
  // An archive's rows lie in a folder beside those of its members.
  std::set<fs::path> archives;
  walk(imported.tree.root, [&](const Node& node, const Node*) {
    if (!lists_members(*node.format) || node.content.tables.empty()) return;
    const auto text =
        imported.texts.find({node.entry, node.layer, node.content.tables.front().schema().name});
    archives.insert(fs::path(text->second.file).parent_path().parent_path());
  });
  for (const auto& [item, files] : changes.numbered) {
    const fs::path path = path_ / file.path_of(item);
    const bool is_meant = std::ranges::any_of(files, [&](const std::string& one) {
      return (archives.contains(path.parent_path()) || unlisted_.contains(file.path_of(one))) &&
             is_unread(file, one, imported);
    });
    if (!is_meant) continue;
    imported.guards.push_back(guard::unlisted.raise_in(
        path.generic_string(), 0, "",
        fmt::format("no row names member {} as a new one, so this is in no file that is built",
                    member_number_in(path_text(path.filename())).value_or(0))));
  }
}

Imported ExportFolder::import(const ExportedFile& file) const {
  require_read_as(workspace_.decoding, file.formats.front(), "the export", file.name);
  const auto failed = [&](std::string message, std::size_t line = 0) {
    return Imported{.problems = {manifest_problem(file.name, path_ / file.path_of(manifest_name),
                                                  std::move(message), line)}};
  };
  for (const Part& part : file.parts) {
    const std::string other =
        with_suffix(part.file, part.file.ends_with(csv_suffix) ? ".jsonl" : csv_suffix);
    if (part.table.empty() || !unlisted_.contains(file.path_of(other))) continue;
    return {.problems = {manifest_problem(
                file.name, path_ / file.path_of(other),
                fmt::format("this table was exported as {}, and can have only one form; remove "
                            "this file, or export again in its form",
                            part.file))}};
  }
  try {
    const Json listed = manifest(file);
    Json layers = listed["layers"];
    const auto found = changes_.find(file.folder);
    FolderChanges changes = found != changes_.end() ? found->second : FolderChanges();
    Imported imported = read_edited_layers(
        registry_for(file), layers, file.name, (path_ / file.folder).generic_string(),
        workspace_.decoding,
        [&](const std::string& part) { return pieces_inside(path_, file.path_of(part)); }, changes);
    if (!imported.problems.empty()) return imported;
    guard_unnamed_members(file, changes, imported);
    for (auto [one, end] = new_byte_files_.equal_range(file.folder); one != end; ++one) {
      const std::string path = file.path_of(one->second);
      if (unlisted_.contains(path) && is_unread(file, one->second, imported))
        imported.guards.push_back(unlisted_guard(path));
    }
    version_1::restore_top_bit_values(imported.tree.root);
    guard_against_sorted_rows(imported);
    derive_cells(file, listed, imported);
    return imported;
  } catch (const Json::Error& error) {
    return failed(error.message, error.line);
  } catch (const Failure& failure) {
    return failed(failure.what());
  } catch (const PageError& error) {
    return failed(error.what());
  }
}

}  // namespace tor
