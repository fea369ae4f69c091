#pragma once

#include <fmt/format.h>

#include <memory>
#include <string>

namespace tor::ksy {

/// A line of a description.
struct Place {
  std::shared_ptr<const std::string> file;
  std::size_t line = 0;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const;
};

/// A mistake in a description, or something in it that a page cannot say.
struct Error {
  Place place;
  std::string message;
};

template <class... Args>
void Place::fail(fmt::format_string<Args...> message, Args&&... args) const {
  throw Error{*this, fmt::format(message, std::forward<Args>(args)...)};
}

}  // namespace tor::ksy
