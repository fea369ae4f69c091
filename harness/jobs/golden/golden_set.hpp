#pragma once

#include "harness/jobs/golden/accepted_tables.hpp"
#include "harness/store/source_lock.hpp"
#include "harness/store/staged_folder.hpp"

namespace tor {

/// The part of a golden set that holds no game content.
struct GoldenSet {
  bool hashes_only = false;
  Lock lock;
  Records records;
  AcceptedTables tables;

  /// Whether the folder has any of a set's own files.
  static bool exists_in(const fs::path& folder);

  /// Throws Failure if the set is absent or damaged.
  static GoldenSet read(const fs::path& folder);
  void write(StagedFolder& staged) const;

  /// The sources under `paths`, named from the root that the set was accepted from, and spelt
  /// as in the set.
  Corpus scan(const Workspace& workspace, const std::vector<fs::path>& paths,
              const fs::path& folder) const;

  /// What a source is to be decoded with: the options given, or else those recorded for it.
  DecodeOptions options_for(const Workspace& workspace, const std::string& name) const;
};

}  // namespace tor
