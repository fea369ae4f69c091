#pragma once

#include <mutex>

#include "harness/corpus/load.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/member_folders.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/store/table_copies.hpp"

namespace tor {

inline constexpr std::int64_t export_format_version = 2;
inline constexpr std::string_view manifest_name = "manifest.json";
inline constexpr std::string_view attributes_name = ".gitattributes";

/// The file that an export held first, before another folder's was exported over it.
struct Underlying {
  std::uint64_t size = 0;
  std::string sha256;  ///< Empty if it held none.
};

/// One source's share of an export, as its manifest describes it.
struct ExportedFile {
  std::string name;    ///< The source's path from its root.
  std::string folder;  ///< Of the manifest, from the top of the export.
  std::uint64_t size = 0;
  std::string sha256;
  std::string location;  ///< See location_of().
  Json options;
  TableCopies tables;
  std::vector<Part> parts;
  std::vector<std::string> formats;  ///< Those that it holds, the outermost first.
  std::optional<Underlying> over;
  bool is_version_1 = false;

  /// What a build is compared with, to tell whether it changed.
  Underlying stock() const { return over.value_or(Underlying{size, sha256}); }

  std::string path_of(std::string_view part) const { return folder + '/' + std::string(part); }
};

/// A hash of where a source lay, by which `build` knows not to overwrite it, though the export
/// holds no private path.
std::string location_of(const fs::path& source);

/// An export on disk. Threads may share it.
class ExportFolder {
 public:
  /// Reads every manifest, and keeps writers out from then on. The folder need not exist.
  ExportFolder(const Workspace& workspace, fs::path path);

  const fs::path& path() const { return path_; }
  const std::vector<ExportedFile>& files() const { return files_; }  ///< Sorted by name.
  std::vector<std::string> names() const;
  const ExportedFile* find(std::string_view name) const;

  /// Manifests that could not be read.
  const std::vector<Problem>& problems() const { return problems_; }

  /// A guard for each file of rows or carried bytes that no manifest lists, and that is therefore
  /// not read. With `staged`, only for those that it leaves as they are. Without it, those that a
  /// row may name are left to import(), which has the rows.
  std::vector<Problem> unlisted(const StagedFolder* staged = nullptr) const;

  /// Whether one of the files was exported from this path, however it is spelt.
  bool came_from(const fs::path& path) const;

  /// Throws Failure if the folder is absent, holds no export, or has a manifest that is wrong.
  void require_usable() const;

  /// The whole manifest, in today's format version, for what ExportedFile leaves out.
  Json manifest(const ExportedFile& file) const;

  /// Reads the rows, with the tables that they were written with, and applies Format::derive().
  /// Bad content becomes problems.
  Imported import(const ExportedFile& file) const;

  /// The registry that a file's rows were written with. Throws Failure or PageError.
  const Registry& registry_for(const ExportedFile& file) const;

 private:
  void find_unlisted(std::set<std::string> present);
  Problem unlisted_guard(const std::string& file) const;
  bool is_unread(const ExportedFile& file, const std::string& part, const Imported& imported) const;
  void derive_cells(const ExportedFile& file, const Json& manifest, Imported& imported) const;
  void guard_unnamed_members(const ExportedFile& file, const FolderChanges& changes,
                             Imported& imported) const;

  const Workspace& workspace_;
  fs::path path_;
  FolderLock lock_;
  std::vector<ExportedFile> files_;
  std::vector<Problem> problems_;
  std::set<std::string> unlisted_;
  std::set<std::string> left_to_import_;  ///< New files that a row may name.
  /// Those of them that cannot be members, by ExportedFile::folder.
  std::multimap<std::string, std::string> new_byte_files_;
  std::map<std::string, FolderChanges, std::less<>> changes_;  ///< By ExportedFile::folder.
  std::set<std::string> locations_;
  StoredTables tables_;
};

/// Adds sources to a new or existing export. Nothing changes until the folder is committed.
class ExportWriter {
 public:
  ExportWriter(const Workspace& workspace, const ExportFolder& old, StagedFolder& staged, bool csv);

  /// Writes one source, in place of what the export held for it. `extra` has the keys of its
  /// manifest that follow "layers". Returns the length of the text of its rows. Throws Failure if
  /// the manifest could not be read again. Threads may call this together.
  std::uint64_t add(const Source& source, const Loaded& loaded, const DecodeOptions& options,
                    const Json::Object& extra);

  /// Writes the copies of the tables and .gitattributes, and returns every file that the export
  /// will hold.
  std::vector<ExportedFile> finish(std::vector<std::string>& warnings);

 private:
  void write_attributes(std::vector<std::string>& warnings);

  const Workspace& workspace_;
  const ExportFolder& old_;
  StagedFolder& staged_;
  bool csv_;
  CurrentTables tables_;
  std::mutex mutex_;
  std::map<std::string, ExportedFile> files_;
  std::map<std::string, std::string> folders_;  ///< The source that each new folder is for.
};

/// Reads a manifest, which lies in `folder`. Throws Json::Error.
ExportedFile read_manifest(const Json& stored, std::string folder);

}  // namespace tor
