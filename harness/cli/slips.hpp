#pragma once

#include "harness/cli/command.hpp"

/// The usual mistakes on a command line, each answered with what to type.
namespace tor::cli {

/// ", as in: " and the command's first example.
std::string as_in(const Command& command);

[[noreturn]] void refuse_unknown_flag(const Command& command, const std::string& word);

/// Throws Failure where a flag would take the next flag for its value, or has none.
void refuse_flag_without_value(const std::vector<Argument>& arguments,
                               const std::vector<std::string>& words);

void refuse_missing_arguments(const Command& command, const Given& given);

/// Throws Failure if the shell has split one PATH at its spaces, or run it on into the next word.
void refuse_misquoted_path(const Given& given);

/// Throws Failure if the SQL is not in its place, or not in quotes.
void refuse_misplaced_sql(const Given& given);

/// Throws Failure if --docs names a page, or the folder that the pages are in.
void refuse_docs_too_deep(const fs::path& docs);

/// Throws Failure for the folder of one exported file, where a whole export is needed.
void refuse_one_file_of_export(const fs::path& folder);

/// Where a run found nothing of a known format, adds what to try next to that problem.
void advise_on_unknown_sources(const Given& given, Outcome& outcome);

/// A folder that an optional flag names, and that is easily given as one more PATH.
struct FolderFlag {
  std::string_view name;
  std::string_view sign;  ///< The name of a file that tor leaves in such a folder.
  bool is_written = true;
};

/// A warning if the last of several PATHs looks meant for `flag`. Throws Failure if it is a folder
/// that has yet to be written.
std::vector<std::string> doubt_last_path(const Given& given, const FolderFlag& flag);

}  // namespace tor::cli
