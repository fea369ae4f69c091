#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <system_error>

#include "harness/support/failure.hpp"
#include "harness/support/os/program_watch.hpp"

namespace tor::os {
namespace {

[[noreturn]] void cannot_run(const std::string& program, int error) {
  throw Failure("{}: cannot run it: {}", program, std::generic_category().message(error));
}

class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }
  void reset(int number = -1) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

/// Each program has a process group of its own, which the terminal's Ctrl-C does not reach. There
/// is a place here for as many as --jobs allows.
std::array<std::atomic<pid_t>, 1024>& running_groups() {
  static constinit std::array<std::atomic<pid_t>, 1024> groups{};
  return groups;
}

void end_groups_and_die(int signal) {
  for (const std::atomic<pid_t>& slot : running_groups()) {
    if (const pid_t group = slot; group != 0) ::kill(-group, SIGKILL);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

bool watch_for_interrupts() {
  // If it were inherited as ignored, exit codes would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    if (std::signal(signal, end_groups_and_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  return true;
}

class Child {
 public:
  Child(std::vector<std::string> words, const std::array<int, 3>& streams) {
    [[maybe_unused]] static const bool watching = watch_for_interrupts();
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream)
      ::posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t ignored_here;
    ::sigemptyset(&ignored_here);
    ::sigaddset(&ignored_here, SIGXFSZ);
    ::posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int error =
        ::posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) cannot_run(words.front(), error);
    for (std::atomic<pid_t>& slot : running_groups()) {
      if (pid_t none = 0; !slot.compare_exchange_strong(none, id_)) continue;
      slot_ = &slot;
      break;
    }
  }

  ~Child() {
    // It has not been waited for, so its number cannot have gone to another process.
    ::kill(-id_, SIGKILL);
    ::kill(id_, SIGKILL);
    if (slot_ != nullptr) *slot_ = 0;
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  /// If so, says how in `run`.
  bool has_ended(ProgramRun& run) const {
    siginfo_t info{};
    if (::waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0)
      return false;
    if (info.si_code == CLD_EXITED) {
      run.code = info.si_status;
    } else {
      const char* const name = ::sigdescr_np(info.si_status);
      run.end = ProgramRun::End::crashed;
      run.crash = fmt::format("signal {} ({})", info.si_status, name != nullptr ? name : "unknown");
    }
    return true;
  }

 private:
  pid_t id_ = 0;
  std::atomic<pid_t>* slot_ = nullptr;
};

/// A file in memory, so that a program which reads little or nothing cannot block the writer.
void make_input(Descriptor& file, ByteSpan input, const std::string& program) {
  file.reset(::memfd_create("input", MFD_CLOEXEC));
  if (file.get() < 0) cannot_run(program, errno);
  for (std::size_t done = 0; done < input.size();) {
    const ssize_t count =
        ::pwrite(file.get(), &input[done], input.size() - done, static_cast<off_t>(done));
    if (count < 0 && errno != EINTR) cannot_run(program, errno);
    if (count > 0) done += count;
  }
}

struct Pipe {
  explicit Pipe(const std::string& program) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) cannot_run(program, errno);
    ours.reset(ends[0]);
    theirs.reset(ends[1]);
  }

  /// Call when poll() has news of it. Closes it at its end.
  ByteSpan read(std::span<std::uint8_t> room) {
    const ssize_t count = ::read(ours.get(), room.data(), room.size());
    if (count == 0 || (count < 0 && errno != EINTR)) ours.reset();
    return room.first(std::max<ssize_t>(count, 0));
  }

  Descriptor ours;
  Descriptor theirs;
};

}  // namespace

ProgramRun run_program(const std::vector<std::string>& words, ByteSpan input,
                       const ProgramLimits& limits) {
  Descriptor file;
  make_input(file, input, words.front());
  Pipe output(words.front());
  Pipe errors(words.front());
  const Child child(words, {file.get(), output.theirs.get(), errors.theirs.get()});
  output.theirs.reset();
  errors.theirs.reset();

  ProgramWatch watch(limits);
  Bytes room(ProgramWatch::piece, 0);
  for (bool ended = false; !watch.is_past_a_limit(ended);) {
    // The pipes need not close when it ends, as a child of its own may hold them.
    ended = ended || child.has_ended(watch.run);
    std::array<pollfd, 2> pipes{{{output.ours.get(), POLLIN, 0}, {errors.ours.get(), POLLIN, 0}}};
    const bool closed = output.ours.get() < 0 && errors.ours.get() < 0;
    const int ready = ::poll(pipes.data(), pipes.size(), ended ? 0 : closed ? 1 : 20);
    if (ready == 0 && ended) break;
    if (pipes[0].revents != 0) watch.run.output.append(output.read(room));
    if (pipes[1].revents != 0) watch.add_errors(errors.read(room));
  }
  return std::move(watch.run);
}

ProgramRun run_in_shell(const std::string& command, const ProgramLimits& limits) {
  return run_program({"sh", "-c", "exec >/dev/null\n" + command}, {}, limits);
}

}  // namespace tor::os
