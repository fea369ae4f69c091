#include "harness/cli/slips.hpp"

#include <cctype>

#include "codec/base/text.hpp"
#include "harness/corpus/corpus.hpp"
#include "harness/sql/views.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

/// "--quiet", "--" or "-q". A magic such as "-lh5-" is a value.
bool looks_like_flag(std::string_view word) {
  return word.starts_with("--") || (word.size() == 2 && word.starts_with('-') &&
                                    std::isalpha(static_cast<unsigned char>(word[1])) != 0);
}

bool is_absent(const fs::path& path) {
  std::error_code error;
  return status(PathArgument::split(path).path, error).type() == fs::file_type::not_found;
}

/// The export that `path` is, or lies in.
std::optional<fs::path> export_around(const fs::path& path) {
  std::error_code error;
  for (fs::path folder = absolute(path, error).lexically_normal(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (exists(folder / sql::views_name, error) && exists(folder / "_tables", error)) return folder;
  }
  return std::nullopt;
}

bool starts_like_sql(std::string_view text) {
  const std::string words = lower(trim(text)) + ' ';
  const std::string first = words.substr(0, words.find_first_of(" \t\r\n(*"));
  return first == "select" || first == "with" || first == "values" || first == "explain";
}

}  // namespace

std::string as_in(const Command& command) {
  return ", as in: " + command.examples.front();
}

void refuse_unknown_flag(const Command& command, const std::string& word) {
  const std::string flag = word.substr(0, word.find('='));
  const std::string start = fmt::format("tor {} has no option {}", command.name, word);
  std::vector<std::string> owners;
  for (const Command& other : commands()) {
    if (other.has(flag)) owners.push_back(other.name);
  }
  if (!owners.empty()) {
    throw Failure("{}, which is for {}; see tor {} --help", start, join(owners, ", "),
                  command.name);
  }
  std::vector<std::string> flags{"--help"};
  for (const Argument& argument : command.all_arguments()) {
    if (!argument.positional()) flags.push_back(argument.name);
  }
  if (const std::string near = suggestion(flag, flags); !near.empty())
    throw Failure("{}{}", start, near);
  throw Failure("{}{}; see tor {} --help", start,
                flag.starts_with("--") ? "" : "; options are written in full", command.name);
}

void refuse_flag_without_value(const std::vector<Argument>& arguments,
                               const std::vector<std::string>& words) {
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    const std::string& word = words[at];
    // After "--out=", as from an empty variable, CLI11 would take the next word.
    const auto flag = std::ranges::find_if(arguments, [&](const Argument& argument) {
      return !argument.value.empty() && (word == argument.name || word == argument.name + '=');
    });
    if (flag == arguments.end()) continue;
    if (word != flag->name || ++at == words.size())
      throw Failure("{}: expected {}, found nothing", flag->name, flag->value);
    if (looks_like_flag(words[at])) {
      throw Failure("{0}: expected {1}, found the option {2}; if that is the {1}, write {0}={2}",
                    word, flag->value, words[at]);
    }
  }
}

void refuse_missing_arguments(const Command& command, const Given& given) {
  std::vector<std::string> missing;
  for (const Argument& argument : command.arguments) {
    if (argument.required && !given.has(argument.name))
      missing.emplace_back(trim(argument.name + ' ' + argument.value));
  }
  if (!missing.empty())
    throw Failure("tor {} needs {}{}", command.name, join(missing, " and "), as_in(command));
}

void refuse_misquoted_path(const Given& given) {
  constexpr std::size_t most_spaces = 16;
  const std::vector<std::string> words = given.all("PATH");
  const auto first = std::ranges::find_if(words, is_absent);
  if (first == words.end()) return;
  std::string whole = *first;
  std::error_code error;
  // Windows takes the \" of "C:\Data\" for a quote inside the argument.
  if (const fs::path folder = whole.substr(0, whole.find('"')); is_directory(folder, error)) {
    throw Failure("{}: its quotes were not closed; leave off any \\ before the closing one",
                  path_text(folder));
  }
  for (const std::string& word :
       std::span(first + 1, std::min<std::size_t>(words.end() - first - 1, most_spaces))) {
    whole += ' ' + word;
    if (!is_absent(whole))
      throw Failure("a path with spaces needs quotes: \"{}\"", path_text(whole));
  }
}

void refuse_misplaced_sql(const Given& given) {
  const std::string sql = given.value("SQL").value_or("");
  if (starts_like_sql(sql)) {
    if (is_identifier(sql))
      throw Failure("expected the SQL in quotes, as one argument, found only \"{}\"", sql);
    return;
  }
  for (const std::string& path : given.all("PATH")) {
    if (starts_like_sql(path) && is_absent(path))
      throw Failure("expected the SQL first, and then each PATH: tor query \"{}\" {}", path, sql);
  }
  std::error_code error;
  if (fs::exists(sql, error))
    throw Failure("expected the text of a SELECT before the PATHs, found the path {}", sql);
}

void refuse_docs_too_deep(const fs::path& docs) {
  std::error_code error;
  if (!exists(docs, error) || exists(docs / "formats", error)) return;
  const fs::path folder = resolved(is_directory(docs) ? docs : absolute(docs).parent_path());
  if (!equal_any_case(path_text(folder.filename()), "formats")) return;
  throw Failure("--docs {}: expected the folder that holds formats/; give --docs {}",
                path_text(docs), shown_path(folder.parent_path()));
}

void refuse_one_file_of_export(const fs::path& folder) {
  std::error_code error;
  if (!is_regular_file(folder / manifest_name, error) || exists(folder / "_tables", error)) return;
  if (const std::optional<fs::path> whole = export_around(folder)) {
    throw Failure("{} is one file of an export; build {}, with --changed-only for just your edits",
                  path_text(folder), shown_path(resolved(*whole)));
  }
}

void advise_on_unknown_sources(const Given& given, Outcome& outcome) {
  const auto problem = std::ranges::find_if(outcome.problems, [](const Problem& one) {
    return one.verdict == verdict::nothing_verified &&
           one.message.find("known format") != std::string::npos;
  });
  if (problem == outcome.problems.end() || given.has("--format")) return;
  for (const fs::path& path : given.paths()) {
    const std::optional<fs::path> rows = export_around(path);
    if (!rows) continue;
    problem->details.push_back(
        is_directory(path) ? fmt::format("{0} is an export: tor build makes its files, and tor "
                                         "read-back PATH --rows {0} checks it",
                                         shown_path(resolved(*rows)))
                           : fmt::format("{} is a part of an export; give the folder that it is in",
                                         path_text(path)));
    return;
  }
  problem->details.emplace_back(
      "tor survey PATH studies unknown files, and --docs DIR reads them by pages of your own");
}

std::vector<std::string> doubt_last_path(const Given& given, const FolderFlag& flag) {
  if (given.has(flag.name) || given.all("PATH").size() < 2 || given.project_lines.contains("PATH"))
    return {};
  const std::vector<fs::path> paths = given.paths();
  if (is_absent(paths.front())) return {};
  const fs::path& last = paths.back();
  const std::string advice =
      fmt::format("to {} it, give {} {}", flag.is_written ? "write to" : "check the rows in",
                  flag.name, path_text(last));
  if (flag.is_written && !last.empty() && !last.has_extension() && is_absent(last))
    throw Failure("{}: No such file or directory. Every PATH is a source; {}", path_text(last),
                  advice);
  std::error_code error;
  if (!is_directory(last, error) || !(fs::is_empty(last, error) || exists(last / flag.sign, error)))
    return {};
  return {fmt::format("{} was taken as a source, as every PATH is; {}", path_text(last), advice)};
}

}  // namespace tor::cli
