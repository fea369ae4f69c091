#pragma once

#include <string>
#include <string_view>

namespace tor {

/// Text of more than `most` bytes is cut, between words if it has any, and ends with "...".
std::string excerpt(std::string_view text, std::size_t most);

/// "a -> b". Of long values it shows the part where they first differ.
std::string show_change(std::string_view from, std::string_view to);

}  // namespace tor
