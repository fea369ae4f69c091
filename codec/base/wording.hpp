#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tor {

/// Escapes what Markdown would take as markup inside a line or a table cell.
std::string markdown_text(std::string_view text);

/// `; did you mean "x"?` for the nearest of `names`, or nothing if none is near.
std::string suggestion(std::string_view misspelt, const std::vector<std::string>& names);

/// "1 entry", "2 entries". Without `several`, the plural adds an s.
std::string counted(std::uint64_t count, std::string_view one, std::string_view several = {});

}  // namespace tor
