#pragma once

#include "codec/core/registry.hpp"
#include "harness/jobs/show/values.hpp"

namespace tor::show {

// What one page holds at most, so that a browser still opens it quickly.
inline constexpr std::size_t most_viewer_parts = 1'000'000;
inline constexpr std::size_t most_viewer_bytes = 64 << 20;

struct Viewer {
  std::string html;
  std::string left_out;  ///< What the page says about a limit that it reached. Empty if none.
};

/// One HTML file that shows the parts beside their bytes, and opens at `selected`.
Viewer make_viewer(const Registry& registry, const std::string& title, const Parts& parts,
                   PartId selected);

// The files of these names beside this one, which the build embeds.
extern const std::string_view viewer_html;
extern const std::string_view viewer_css;
extern const std::string_view viewer_js;

}  // namespace tor::show
