#pragma once

#include "harness/jobs/report/examination.hpp"
#include "harness/jobs/report/report.hpp"

namespace tor::report {

/// The sources, without any earlier reports that lie among them.
Corpus scan_sources(const Workspace& workspace, const Inputs& inputs);

/// Files are named from the folder that holds every PATH. If public_command() hides the folders of
/// a PATH, and those names show them all the same, this gives them.
std::optional<std::string> private_folder_in_names(const Workspace& workspace, const Inputs& inputs,
                                                   const Corpus& corpus);

/// Hashes the executable and reads the lock, so that a wrong path fails before the long run.
ExaminationOptions examination_options(const Inputs& inputs);

/// Today in UTC, or the day of SOURCE_DATE_EPOCH, as YYYY-MM-DD.
std::string report_date();

/// A command line for a shell. It leaves out the flags that change no report, and shows an
/// absolute path from the working folder, or else by its last name only.
std::string public_command(const std::vector<std::string>& words);

/// `text`, with each path of the command line `words` shown as public_command() shows it.
std::string with_public_paths(std::string text, const std::vector<std::string>& words);

/// The command that verifies the report which `words` wrote to `json`, with the same pages and
/// limits.
std::string verify_command(const std::vector<std::string>& words, const fs::path& json);

}  // namespace tor::report
