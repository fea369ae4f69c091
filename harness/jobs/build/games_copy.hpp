#pragma once

#include "harness/corpus/neighbours.hpp"
#include "harness/jobs/build/build.hpp"
#include "harness/store/export_folder.hpp"
#include "harness/store/installed_files.hpp"
#include "harness/store/member_hashes.hpp"

/// Whether installing a build would undo what the game has gained since the export.
namespace tor {

/// The hash of the game's copy of a file, if that is not what was exported, nor what lay under
/// that.
std::optional<std::string> hash_if_game_differs(const FolderFiles& game, const ExportedFile& file);

/// Gives `output` a guard for each of the game's files that it would undo. An
/// archive that the game does not hold is taken to be unpacked over it.
void check_games_copy(const BuildOptions& options, const FolderFiles& game,
                      const ExportedFile& file, const Node& built, const MemberHashes& exported,
                      OutputFile& output);

}  // namespace tor
