#pragma once

#include <span>
#include <string_view>

namespace tor {

/// Sources that a report's results rest on. cmake/build_info.cmake says which they are.
struct CodePart {
  std::string_view folder;
  std::string_view format;  ///< Empty if every format's results rest on it.
  std::string_view sha256;
};

struct BuildInfo {
  std::string_view version;
  std::string_view commit;          ///< "unknown" outside a git checkout.
  std::string_view program_sha256;  ///< Of all the sources, without their tests.
  std::span<const CodePart> parts;
};

extern const BuildInfo build_info;

}  // namespace tor
