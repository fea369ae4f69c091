#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace tor {

/// The command could not run: bad usage, an unreadable path, a failed write. Exit code 2.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

}  // namespace tor
