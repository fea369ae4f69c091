#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/store/golden/accepted_tables.hpp"
#include "harness/store/source_lock.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/support/failure.hpp"

namespace tor {

/// A set of a format version that this program does not know. It is not damaged.
struct NewerGoldenSet : Failure {
  using Failure::Failure;
};

/// Whose record stands for a source where git could not merge two. With none, that is damage.
enum class MergeSide { none, ours, theirs };

/// The path in a set of one of the files that hold a source's rows.
std::string golden_content_path(const std::string& source, std::string_view part = "layers.json");

/// The part of a golden set that holds no game content.
struct GoldenSet {
  static constexpr std::string_view records_name = "entries.jsonl";

  bool hashes_only = false;
  Lock lock;
  Records records;
  AcceptedTables tables;

  /// Reads the list of a source's layers, which names the files of its content. Throws Failure or
  /// Json::Error.
  std::function<Json(const std::string& source)> layers_of = [](const std::string&) {
    return Json(Json::Array());
  };

  // What conversion from another format version leaves for the next write() and its caller.
  std::vector<std::string> obsolete_files;
  std::vector<std::string> notes_on_writing;

  bool half_merged = false;  ///< It has conflict markers, or lacks tables that a merge removed.
  std::set<std::string> unsettled;  ///< The sources whose goldens that leaves in doubt.

  /// Whether the folder has any of a set's own files.
  static bool exists_in(const fs::path& folder);

  /// Throws Failure if the set is absent or damaged, or NewerGoldenSet.
  static GoldenSet read(const Workspace& workspace, const fs::path& folder,
                        MergeSide side = MergeSide::none);
  void write(StagedFolder& staged) const;

  /// The sources under `paths`, named from the root that the set was accepted from, and spelt
  /// as in the set.
  Corpus scan(const Workspace& workspace, const std::vector<fs::path>& paths,
              const fs::path& folder) const;

  /// What a source is to be decoded with: the options given, or else those recorded for it.
  DecodeOptions options_for(const Workspace& workspace, const std::string& name) const;
};

}  // namespace tor
