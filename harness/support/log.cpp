#include "harness/support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <mutex>

// The library for Windows is built without this sink.
#include <spdlog/sinks/ansicolor_sink-inl.h>

#include "harness/support/escape.hpp"

namespace tor::log {
namespace {

spdlog::logger& logger() {
  static spdlog::logger shared = [] {
    const auto mode =
        colour(os::Stream::errors) ? spdlog::color_mode::always : spdlog::color_mode::never;
    spdlog::logger made("tor", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(mode));
    made.set_formatter(std::make_unique<spdlog::pattern_formatter>(
        "%^%l%$: %v", spdlog::pattern_time_type::utc, "\n"));
    return made;
  }();
  return shared;
}

struct Warned {
  std::mutex mutex;
  std::vector<std::string> messages;
};

Warned& warned() {
  static Warned shared;
  return shared;
}

void write(spdlog::level::level_enum level, std::string_view message) {
  if (!logger().should_log(level)) return;
  // Where both streams go to one log, this must not cut a line of the other in two.
  static_cast<void>(std::fflush(stdout));
  logger().log(level, spdlog::string_view_t(inert_line(message)));
}

}  // namespace

void start(bool verbose) {
  logger().set_level(verbose ? spdlog::level::info : spdlog::level::warn);
}

void detail(std::string_view message) {
  write(spdlog::level::info, message);
}

void warning(std::string_view message) {
  write(spdlog::level::warn, message);
  const std::scoped_lock lock(warned().mutex);
  warned().messages.emplace_back(message);
}

void delay(std::string_view message) {
  write(spdlog::level::warn, message);
}

std::vector<std::string> warnings_so_far() {
  const std::scoped_lock lock(warned().mutex);
  return warned().messages;
}

void error(std::string_view message) {
  write(spdlog::level::err, message);
}

bool colour(os::Stream stream) {
  const char* const off = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  return os::is_terminal(stream) && (off == nullptr || *off == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

}  // namespace tor::log
