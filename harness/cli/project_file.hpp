#pragma once

#include <map>
#include <string>
#include <vector>

namespace tor::cli {

inline constexpr std::string_view project_file_name = "tor.toml";

/// What a key of tor.toml gives, as the words of a command line would. A switch has no values.
struct ProjectSetting {
  std::vector<std::string> values;
  std::size_t line = 0;
};

/// By the argument that each stands for: "PATH", "--docs".
using ProjectSettings = std::map<std::string, ProjectSetting, std::less<>>;

/// Reads tor.toml in the current folder, if it is there. Throws Failure with its line for any
/// fault.
ProjectSettings read_project_file();

}  // namespace tor::cli
