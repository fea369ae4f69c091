#include "codec/core/member_path.hpp"

#include "codec/base/text.hpp"

namespace tor {

std::string with_slashes(std::string_view path) {
  std::string plain(path);
  std::ranges::replace(plain, '\\', '/');
  return plain;
}

bool is_litter(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view name) {
    return name.starts_with("._") || equal_any_case(name, ".DS_Store") ||
           equal_any_case(name, "Thumbs.db") || equal_any_case(name, "desktop.ini") ||
           equal_any_case(name, "__MACOSX") || name == output_record_name;
  });
}

}  // namespace tor
