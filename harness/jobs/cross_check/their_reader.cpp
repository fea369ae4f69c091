#include "harness/jobs/cross_check/their_reader.hpp"

#include "harness/jobs/cross_check/their_command.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"

namespace tor::cross {

TheirReader::TheirReader(std::vector<std::string> words, std::chrono::milliseconds timeout)
    : words_(std::move(words)),
      timeout_(timeout),
      scratch_(scratch_beside(resolved(fs::temp_directory_path()) / "tor")) {
  if (!create_directory(scratch_)) throw Failure("{}: it exists already", path_text(scratch_));
  // The files are the user's, and the folder around is everyone's.
  permissions(scratch_, fs::perms::owner_all);
}

TheirReader::~TheirReader() {
  std::error_code ignored;
  os::remove_tree(scratch_, ignored);
}

TheirReader::Answer TheirReader::read(std::string_view name, ByteSpan bytes) const {
  const fs::path folder = scratch_ / std::to_string(runs_++);
  const fs::path path = folder / fs::path(name).filename();
  create_directory(folder);
  os::write_new_file(path, pieces_of(bytes), path);
  std::vector<std::string> words = words_;
  words.push_back(path_text(path));
  // A reader may print all that the file holds, unpacked and as text.
  const os::ProgramLimits limits{timeout_, 64 * bytes.size() + 16 * Limits::mebibyte};
  const os::ProgramRun run = os::run_program(words, {}, limits);
  std::error_code ignored;
  os::remove_tree(folder, ignored);

  Answer answer{Answer::Kind::failed, abnormal_end(run, limits)};
  if (answer.end.empty()) {
    answer.kind = run.code == 0 ? Answer::Kind::accepted : Answer::Kind::rejected;
    answer.end = fmt::format("exited with {}", run.code);
  }
  if (answer.kind == Answer::Kind::accepted) return answer;
  answer.last_output = last_lines("stdout", as_text(run.output));
  append(answer.last_output, last_lines("stderr", run.errors));
  // The folder is gone, and its name would make each run's results differ.
  const std::string prefix = path_text(folder) + '/';
  for (std::string& line : answer.last_output) {
    for (std::size_t at = line.find(prefix); at != line.npos; at = line.find(prefix, at))
      line.erase(at, prefix.size());
  }
  return answer;
}

}  // namespace tor::cross
