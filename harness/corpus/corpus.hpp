#pragma once

#include "harness/corpus/neighbours.hpp"
#include "harness/corpus/workspace.hpp"

namespace tor {

/// The bytes of a source that is no file on disk.
struct MadeBytes {
  SharedBytes bytes;
  Settings settings;              ///< Those that it needs in order to be decoded.
  std::vector<Problem> problems;  ///< If there are any, it has no bytes.
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
};

/// A file as every command sees it. It may lie on disk, in an archive or in an export, or be one
/// entry of such a file.
struct Source {
  fs::path path;
  std::string name;  ///< Relative to the root, with forward slashes. It ends with `entry`.
  std::uint64_t size = 0;
  std::string entry;                ///< "#1", if it is only that entry of its file.
  std::function<MadeBytes()> make;  ///< Set unless the file's bytes are those at `path`.

  /// The entry that the command line named. with_entry() leaves it as it is.
  std::string given_entry;

  bool is_plain_file() const { return entry.empty() && !make; }

  /// The whole file, or another entry of it.
  Source with_entry(const std::string& other) const;
};

std::vector<std::string> names_of(const std::vector<Source>& sources);

/// An argument such as FILE#1#0.
struct PathArgument {
  fs::path path;
  std::string entry;

  /// A file's own name may hold '#', so the longest part that `names_file` is the file.
  static PathArgument split(const fs::path& given,
                            const std::function<bool(const fs::path&)>& names_file = {});
};

/// The files that a command was pointed at.
struct Corpus {
  fs::path root;
  std::vector<std::string> parts;  ///< Each PATH, relative to the root; empty for the root itself.
  std::vector<Source> sources;     ///< Sorted by name.
  std::vector<Problem> problems;   ///< Folders and links that could not be read.
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
  std::vector<std::string> widened;    ///< Each FILE#N that scan() took as its whole file.
  std::vector<std::string> respelled;  ///< From adopt_spellings(): "EVENT/a.dat is event/a.dat".

  /// All that lies on disk, by its path from the root.
  std::shared_ptr<const Neighbours> disk = std::make_shared<Neighbours>();

  /// Lists every file at or below `paths`, except litter, what is excluded, and what is in
  /// `ignored`: the command's own output folder. FILE#N is that entry alone. Throws Failure if one
  /// of `paths` is not a file or a folder.
  static Corpus scan_entries(const Workspace& workspace, const std::vector<fs::path>& paths,
                             const std::optional<fs::path>& ignored = {});

  /// The same, for a command that keeps or checks records of whole files: FILE#N brings its file.
  static Corpus scan(const Workspace& workspace, const std::vector<fs::path>& paths,
                     const std::optional<fs::path>& ignored = {});

  /// Sorts them, and drops those that an earlier one repeats or holds.
  void sort_sources();

  const Source* find(std::string_view name) const;

  /// Gives each source the spelling that its name has among `known`.
  void adopt_spellings(const std::vector<std::string>& known);

  /// Whether a file of this name would have been listed if it existed.
  bool covers(std::string_view name) const;

  /// Throws Failure if writing in `folder` could overwrite a source.
  void refuse_output_over_sources(const fs::path& folder) const;

  /// An outcome that says the root, and holds the problems of the scan.
  Outcome begin_outcome() const;

  // For covers().
  std::shared_ptr<const Exclusions> exclusions = std::make_shared<Exclusions>();
  std::multimap<std::string, std::string> parts_by_key;
};

}  // namespace tor
