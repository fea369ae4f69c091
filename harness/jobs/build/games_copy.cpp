#include "harness/jobs/build/games_copy.hpp"

#include <fmt/format.h>

#include "harness/corpus/archive.hpp"
#include "harness/corpus/names.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

std::optional<std::string> hash_in(const FolderFiles& game, std::string_view name) {
  const std::optional<fs::path> path = game.path_of(name);
  return path ? std::optional(digest_file(*path)) : std::nullopt;
}

struct Undoing {
  std::string entry;
  std::string copy;  ///< What the message calls the game's file.
  bool edited = false;
  std::string_view advice_if_unedited;
};

void report_undoing(const BuildOptions& options, const Undoing& undoing, OutputFile& output) {
  const std::string game = path_text(options.game.value_or(""));
  const std::string advice =
      undoing.edited ? fmt::format("; \"tor merge {} {} --base STOCK --out DIR\" keeps both",
                                   path_text(options.rows), game)
                     : std::string(undoing.advice_if_unedited);
  output.guards.push_back(game_differs.raise(
      undoing.entry,
      fmt::format("{} in {} is not the one that was exported, so installing this would undo a "
                  "patch or another mod{}",
                  undoing.copy, game, advice)));
}

void check_members(const BuildOptions& options, const FolderFiles& game, const Archive& archive,
                   const MemberHashes& exported, OutputFile& output) {
  const std::string top = game_prefix(
      archive.names, [&](std::string_view name) { return game.size_of(name).has_value(); });
  for (std::size_t at = 0; at < archive.members.size(); ++at) {
    const std::optional<std::string> installed = name_below(top, archive.names[at]);
    if (!installed) continue;
    const std::optional<std::string> theirs = hash_in(game, *installed);
    if (!theirs) continue;
    const Node& member = *archive.members[at];
    const std::string ours = sha256(member.source);
    if (*theirs == ours) continue;
    const std::string name = output.name + member.entry;
    const auto before = exported.find(member.entry);
    if (before == exported.end()) {
      output.guards.push_back(game_differs.raise(
          name, fmt::format("it is not the game's {}, and the export has no hash of this member to "
                            "tell an edit from a patch that installing it would undo",
                            *installed)));
    } else if (*theirs != before->second.sha256) {
      report_undoing(options, {name, *installed, ours != before->second.sha256}, output);
    }
  }
}

}  // namespace

std::optional<std::string> hash_if_game_differs(const FolderFiles& game, const ExportedFile& file) {
  std::optional<std::string> hash = hash_in(game, file.name);
  if (hash == file.sha256 || hash == file.stock().sha256) return std::nullopt;
  return hash;
}

void check_games_copy(const BuildOptions& options, const FolderFiles& game,
                      const ExportedFile& file, const Node& built, const MemberHashes& exported,
                      OutputFile& output) {
  if (game.path_of(file.name)) {
    const std::optional<std::string> theirs = hash_if_game_differs(game, file);
    if (theirs && *theirs != output.sha256)
      report_undoing(options,
                     {file.name, "the copy", output.changed, "; --changed-only leaves it out"},
                     output);
    return;
  }
  const std::vector<Archive> archives = archives_in(built);
  if (!archives.empty()) check_members(options, game, archives.front(), exported, output);
}

}  // namespace tor
