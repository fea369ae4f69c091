#include "harness/jobs/report/inputs.hpp"

#include <chrono>
#include <map>

#include "codec/base/text.hpp"
#include "harness/jobs/report/statement.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/failure.hpp"

namespace tor::report {
namespace {

std::string public_path(const std::string& word) {
  const fs::path path(word);
  // A path that climbs can spell out the same private folders as an absolute one.
  const std::string steps = path_text(path.relative_path().lexically_normal());
  const bool climbs = steps.starts_with("../") && steps.find('/', 3) < steps.size() - 1;
  if (!path.has_root_directory() && !climbs) return word;
  const fs::path whole = resolved(path);
  const fs::path here = resolved(".");
  if (whole == here) return ".";
  return (whole.parent_path() == here ? "" : ".../") + path_text(whole.filename());
}

}  // namespace

Corpus scan_sources(const Workspace& workspace, const Inputs& inputs) {
  Corpus corpus = Corpus::scan(workspace, inputs.paths);
  std::erase_if(corpus.sources, [&](const Source& source) {
    return is_report_file(source.path) && std::ranges::count(corpus.parts, source.name) == 0;
  });
  return corpus;
}

std::optional<std::string> private_folder_in_names(const Workspace& workspace, const Inputs& inputs,
                                                   const Corpus& corpus) {
  const bool root_is_game =
      std::ranges::any_of(workspace.registry->spec().locations(), [&](const Location& listed) {
        return listed.path.find('/') != std::string::npos &&
               find_any_case(corpus.root, listed.path);
      });
  for (std::size_t at = 0; at < inputs.paths.size() && !root_is_game; ++at) {
    const std::string typed = path_text(inputs.paths[at]);
    std::string folder = fs::path(corpus.parts[at]).parent_path().generic_string();
    if (!folder.empty() && public_path(typed) != typed) return folder;
  }
  return std::nullopt;
}

ExaminationOptions examination_options(const Inputs& inputs) {
  ExaminationOptions options{.expected = inputs.expected};
  if (inputs.executable) options.origin.executable_sha256 = digest_file(*inputs.executable);
  if (inputs.golden) options.lock = read_lock(*inputs.golden);
  return options;
}

std::string report_date() {
  constexpr std::uint64_t end_of_year_9999 = 253'402'300'799;
  auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (const char* fixed = std::getenv("SOURCE_DATE_EPOCH"); fixed != nullptr && *fixed != '\0') {
    const std::optional<std::uint64_t> seconds = parse_number(fixed);
    if (!seconds || *seconds > end_of_year_9999) {
      throw Failure("SOURCE_DATE_EPOCH: expected the seconds since 1970, found \"{}\"", fixed);
    }
    now = std::chrono::sys_seconds(std::chrono::seconds(*seconds));
  }
  const std::chrono::year_month_day day(std::chrono::floor<std::chrono::days>(now));
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

std::string public_command(const std::vector<std::string>& words) {
  const PageSet without_effect{"--force", "--quiet", "--verbose", "--json", "--timings", "--jobs"};
  std::string line = "tor";
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "--jobs") ++at;
    if (without_effect.contains(word.substr(0, word.find('=')))) continue;
    const std::size_t value = word.starts_with("--") ? word.find('=') + 1 : 0;
    // A pattern that starts with a slash stands for the top of the root, and is no private path.
    const bool is_pattern =
        word.starts_with("--exclude=") || (at > 0 && words[at - 1] == "--exclude");
    line += ' ' +
            shell_word(is_pattern ? word : word.substr(0, value) + public_path(word.substr(value)));
  }
  return line;
}

std::string with_public_paths(std::string text, const std::vector<std::string>& words) {
  // In reverse order, so that a path comes before any folder that holds it.
  std::map<std::string, std::string, std::greater<>> shown;
  for (const std::string& word : words) {
    const std::string path = word.substr(word.starts_with("--") ? word.find('=') + 1 : 0);
    const std::string cut = public_path(path);
    if (cut == path) continue;
    for (std::string form : {path, path_text(path), path_text(fs::path(path).lexically_normal())}) {
      while (form.ends_with('/')) form.pop_back();
      if (!form.empty()) shown.emplace(form, cut);
    }
  }
  for (const auto& [path, cut] : shown) {
    for (std::size_t at = text.find(path); at != text.npos; at = text.find(path, at + 1)) {
      if (at == 0 || text[at - 1] == ' ') text.replace(at, path.size(), cut);
    }
  }
  return text;
}

std::string verify_command(const std::vector<std::string>& words, const fs::path& json) {
  const PageSet for_writing{"--out", "--review", "--reviewer", "--since"};
  const auto end_of_flags = std::ranges::find(words, "--");
  std::vector<std::string> kept;
  for (auto word = words.begin(); word < end_of_flags; ++word) {
    if (for_writing.contains(*word) && word + 1 < end_of_flags) {
      ++word;
    } else if (*word != "--include-content" && *word != "--recompress" &&
               !for_writing.contains(word->substr(0, word->find('=')))) {
      kept.push_back(*word);
    }
  }
  kept.insert(kept.end(), {"--verify", json.generic_string()});
  kept.insert(kept.end(), end_of_flags, words.end());
  return public_command(kept);
}

}  // namespace tor::report
