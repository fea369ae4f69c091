#pragma once

#include <string_view>

namespace tor {

/// The colours and the font of every HTML page that tor writes.
inline constexpr std::string_view html_theme = R"css(
:root {
  color-scheme: light dark;
  --page: #f7f7f5; --card: #fff; --ink: #1b1f24; --soft: #59626e; --line: #e0e2e5; --well: #f0f1f2;
  --good: #14713d; --bad: #bb2230; --warn: #875400; --link: #1d5bbf;
  --confirmed: #1f9d6b; --likely: #3b7de0; --guess: #e0a010; --hold: #cf4d9c;
  --unresolved: #8b7fc0; --ungraded: #98a1ad; --typed: #0f7b8a; --derived: #7cc7cf;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #101317; --card: #181c22; --ink: #e5e8ec; --soft: #9aa4b1; --line: #2b313a; --well: #222831;
    --good: #5fd394; --bad: #ff858d; --warn: #f0c062; --link: #85b4ff;
    --confirmed: #35b884; --likely: #5b97f2; --guess: #e6b23c; --hold: #e070b4;
    --unresolved: #9d92d1; --ungraded: #6f7987; --typed: #3fc0d0; --derived: #23707b;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact; }
body { margin: 0; background: var(--page); color: var(--ink);
  font: 15px/1.55 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif; }
)css";

}  // namespace tor
