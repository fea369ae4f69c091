#include "harness/jobs/import/import.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/store/guards.hpp"

namespace tor::cli {

Command import_command() {
  return {"import",
          "Write pages from a Kaitai Struct description",
          {{"FILE", "", "The .ksy file", true},
           {"--out", "DIR", "The folder for --docs; the pages go into its formats/", true},
           {"--imports", "DIR", "Where to find imports that start with a slash", false, true}},
          {"tor import bmp.ksy --out pages --imports kaitai_struct_formats"},
          [](const Workspace& workspace, const Given& given) {
            return ksy::import_description(
                workspace, {*given.path("FILE"), *given.path("--out"), given.paths("--imports")});
          },
          /*takes_program=*/false,
          {guard::foreign_file}};
}

}  // namespace tor::cli
