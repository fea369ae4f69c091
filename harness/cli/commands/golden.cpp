#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/golden/accept.hpp"
#include "harness/jobs/golden/gate.hpp"
#include "harness/jobs/golden/guards.hpp"

namespace tor::cli {

Command accept_command() {
  return {
      "accept",
      "Record goldens: each source's hash, and each entry's verdict, bytes and rows",
      {paths_argument(),
       {"--golden", "DIR", "The golden set to make or update", true},
       {"--hashes-only", "", "Record no game content, so that the set can be published"},
       {"--only", "NAME", "Accept just this file or entry"},
       expect_argument()},
      {"tor accept Data --golden golden --hashes-only",
       "tor accept Data --golden golden --only 'event/event_data.dat#7'"},
      [](const Workspace& workspace, const Given& given) {
        return accept(workspace, given.paths(),
                      {*given.path("--golden"), given.has("--hashes-only"), given.value("--only"),
                       expectations(workspace, given)});
      },
      false,
      {accept_guard::fewer_entries, accept_guard::new_refusal, accept_guard::passed_over_table,
       accept_guard::other_formats, accept_guard::drops_content, accept_guard::leftover_content}};
}

Command gate_command() {
  return {"gate",
          "Check sources and codec against goldens",
          {whole_files_argument(),
           {"--golden", "DIR", "The golden set, which is never written to", true},
           {"--hashes-only", "", "Print no game content, even if the set holds some"},
           expect_argument(),
           junit_argument()},
          {"tor gate Data --golden golden", "tor gate Data --golden golden --junit gate.xml"},
          [](const Workspace& workspace, const Given& given) {
            return gate(workspace, given.paths(),
                        {*given.path("--golden"), given.has("--hashes-only"),
                         expectations(workspace, given)});
          },
          false,
          {gate_guard::failed_fact, gate_guard::unknown_names}};
}

}  // namespace tor::cli
