#pragma once

#include "harness/store/export_folder.hpp"

/// An export as a source: its files are those that its rows would build.
namespace tor {

/// What one file's rows give, with no file table brought up to date.
MadeBytes build_in_memory(const Workspace& workspace, const ExportFolder& folder,
                          const ExportedFile& file);

/// Corpus::scan_entries(), where a path may also be an export, or a folder, file or entry in one.
Corpus scan_with_exports(const Workspace& workspace, const std::vector<fs::path>& paths);

/// The workspace with the tables that the exports among `paths` were written with, so that their
/// rows keep their names. Unchanged if it has outside pages of its own.
Workspace with_tables_of_exports(const Workspace& workspace, const std::vector<fs::path>& paths);

}  // namespace tor
