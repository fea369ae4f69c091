#include "harness/jobs/merge/merge.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/merge/guards.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/store/guards.hpp"

namespace tor::cli {

Command merge_command() {
  std::vector<Guard> guards = guard::of_building();
  guards.insert(guards.end(),
                {merging::other_base, merging::misplaced_file, merging::unknown_format});
  return {"merge",
          "Combine the changes that mods or a patch made to the same files",
          {{"SIDE", "", "A folder, an archive or an export, whole or partial", true, true},
           {"--base", "PATH", "The files that every side was made from", true},
           {"--out", "DIR", "Where to write the files that changed", true},
           {"--prefer", "SIDE",
            "Settle conflicts for this side; if repeated, the first is strongest", false, true},
           {"--force", "", "Lift every guard, and write even what would break the game"}},
          {"tor merge ModA ModB.zip --base Data --out both",
           "tor merge mod patched --base stock --out mod-2 --prefer mod"},
          [](const Workspace& workspace, const Given& given) {
            const MergeOptions options{given.paths("SIDE"), *given.path("--base"),
                                       *given.path("--out"), given.paths("--prefer")};
            std::vector<fs::path> all = options.sides;
            all.push_back(options.base);
            return merge(with_tables_of_exports(workspace, all), options);
          },
          /*takes_program=*/false,
          guards};
}

}  // namespace tor::cli
