#include <array>
#include <mutex>
#include <thread>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/program_watch.hpp"
#include "harness/support/os/windows_api.hpp"

namespace tor::os {
namespace {

void require(bool done, const std::string& program) {
  if (done) return;
  const std::error_code error = last_error();
  throw Failure("{}: cannot run it: {}", program, error.message());
}

/// So that CommandLineToArgvW and the C runtime give the word back.
std::string quoted_word(const std::string& word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == word.npos) return word;
  std::string text = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') text.append(backslashes + 1, '\\');
    backslashes = letter == '\\' ? backslashes + 1 : 0;
    text += letter;
  }
  return text.append(backslashes, '\\') + '"';
}

struct Pipe {
  explicit Pipe(const std::string& program) {
    std::array<HANDLE, 2> ends{};
    require(::CreatePipe(&ends[0], &ends[1], nullptr, 1 << 20), program);
    reading = Handle(ends[0]);
    writing = Handle(ends[1]);
  }

  /// What has come, without waiting.
  ByteSpan read(Bytes& room) const {
    DWORD count = 0;
    if (!::PeekNamedPipe(reading.get(), nullptr, 0, nullptr, &count, nullptr) || count == 0 ||
        !::ReadFile(reading.get(), room.data(), static_cast<DWORD>(room.size()), &count, nullptr)) {
      return {};
    }
    return ByteSpan(room).first(count);
  }

  Handle reading;
  Handle writing;
};

/// It and its own children are in a job, which ends them when it is closed.
class Child {
 public:
  Child(const std::string& program, std::wstring line, std::array<Handle, 3> streams)
      : job_(::CreateJobObjectW(nullptr, nullptr)) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    require(job_ && ::SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation,
                                              &limits, sizeof limits),
            program);
    STARTUPINFOW start{.cb = sizeof(STARTUPINFOW),
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = streams[0].get(),
                       .hStdOutput = streams[1].get(),
                       .hStdError = streams[2].get()};
    PROCESS_INFORMATION made{};
    {
      // A child inherits every handle that is so marked, also those meant for another.
      static std::mutex mutex;
      const std::scoped_lock lock(mutex);
      const std::array<Handle, 3> inherited = std::move(streams);
      for (const Handle& stream : inherited)
        ::SetHandleInformation(stream.get(), HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
      require(::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED,
                               nullptr, nullptr, &start, &made),
              program);
    }
    process_ = Handle(made.hProcess);
    const Handle thread(made.hThread);
    const bool joined = ::AssignProcessToJobObject(job_.get(), process_.get());
    if (!joined) ::TerminateProcess(process_.get(), 1);
    require(joined, program);
    ::ResumeThread(thread.get());
  }

  /// If so, says how in `run`.
  bool has_ended(ProgramRun& run, DWORD milliseconds) const {
    if (::WaitForSingleObject(process_.get(), milliseconds) != WAIT_OBJECT_0) return false;
    DWORD code = 0;
    ::GetExitCodeProcess(process_.get(), &code);
    if (code <= INT_MAX) {
      run.code = static_cast<int>(code);
    } else {
      run.end = ProgramRun::End::crashed;
      run.crash = fmt::format("exception 0x{:08X}", code);
    }
    return true;
  }

 private:
  Handle job_;
  Handle process_;
};

ProgramRun run_line(const std::string& program, const std::string& line, ByteSpan input,
                    const ProgramLimits& limits) {
  Pipe feed(program);
  Pipe output(program);
  Pipe errors(program);
  // Before the child, whose end releases it.
  std::jthread feeder;
  const Child child(
      program, to_wide(line),
      {std::move(feed.reading), std::move(output.writing), std::move(errors.writing)});
  feeder = std::jthread([input, pipe = std::move(feed.writing)]() mutable {
    for (DWORD count = 0; !input.empty(); input = input.subspan(count)) {
      const auto size = static_cast<DWORD>(std::min(input.size(), ProgramWatch::piece));
      if (!::WriteFile(pipe.get(), input.data(), size, &count, nullptr)) break;
    }
    pipe = Handle();
  });

  ProgramWatch watch(limits);
  Bytes room(ProgramWatch::piece, 0);
  for (bool ended = false, idle = false; !watch.is_past_a_limit(ended) && !(ended && idle);) {
    ended = ended || child.has_ended(watch.run, idle ? 1 : 0);
    const ByteSpan printed = output.read(room);
    watch.run.output.append(printed);
    const ByteSpan complained = errors.read(room);
    watch.add_errors(complained);
    idle = printed.empty() && complained.empty();
  }
  return std::move(watch.run);
}

}  // namespace

ProgramRun run_program(const std::vector<std::string>& words, ByteSpan input,
                       const ProgramLimits& limits) {
  std::vector<std::string> quoted;
  std::ranges::transform(words, std::back_inserter(quoted), quoted_word);
  return run_line(words.front(), join(quoted, " "), input, limits);
}

ProgramRun run_in_shell(const std::string& command, const ProgramLimits& limits) {
  return run_line("cmd", fmt::format(R"(cmd /d /s /c "({}) >NUL")", command), {}, limits);
}

}  // namespace tor::os
