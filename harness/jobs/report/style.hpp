#pragma once

#include <string_view>

namespace tor::report {

/// It follows `html_theme`.
inline constexpr std::string_view style_sheet =
    R"css(main { max-width: 1080px; margin: 0 auto; padding: 36px 24px 64px; }
code, pre, .method { font: 12.5px/1.6 ui-monospace, "Cascadia Mono", Menlo, Consolas, monospace; }
code, td, li, p, h1, h2 { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 28px; line-height: 1.2; letter-spacing: -.02em; }
h2 { margin: 40px 0 10px; font-size: 19px; letter-spacing: -.01em; }
h3 { margin: 22px 0 6px; font-size: 15px; }
p { margin: 8px 0; }
.seal { margin: 0 0 14px; color: var(--soft); font-size: 13px; } .command { user-select: all; color: var(--ink); }
section > p { max-width: 88ch; color: var(--soft); }
ul { margin: 12px 0; padding-left: 20px; }
header { display: flex; flex-wrap: wrap; gap: 8px 18px; align-items: center; }
header p { margin: 4px 0 0; color: var(--soft); }
.stamp { padding: 10px 18px; border-radius: 10px; background: var(--c); color: var(--card);
  font-size: 20px; font-weight: 750; letter-spacing: .05em; }
.notice { margin: 20px 0 0; padding: 11px 16px; border-left: 4px solid var(--c); border-radius: 6px;
  background: color-mix(in srgb, var(--c) 13%, var(--card)); font-weight: 600; }
.synthetic, .unidentified { --c: var(--guess); } .identified { --c: var(--confirmed); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 12px; margin: 16px 0; }
.tiles div, .method, details, .coverage, section > .scroll {
  background: var(--card); border: 1px solid var(--line); border-radius: 10px; }
.tiles div { padding: 12px 16px; color: var(--soft); font-size: 13px; }
.tiles b { display: block; color: var(--c); font-size: 26px; line-height: 1.3; }
nav { display: flex; flex-wrap: wrap; gap: 2px 18px; font-size: 14px; }
a { color: var(--link); text-decoration: none; } a:hover { text-decoration: underline; }
.method { padding: 14px 16px; user-select: all; overflow-wrap: anywhere; white-space: pre-wrap; }
.scroll { overflow-x: auto; }
section > .scroll, details, .coverage { margin: 10px 0; }
table { width: 100%; border-collapse: collapse; font-size: 14px; }
th, td { padding: 6px 14px; text-align: left; vertical-align: baseline; }
th { color: var(--soft); font-size: 12px; font-weight: 600; white-space: nowrap; }
td { border-top: 1px solid var(--line); }
td:first-child { min-width: 9em; } details td:first-child:has(code) { width: 30%; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.pill { padding: 1px 9px; border-radius: 99px; font-size: 12.5px; font-weight: 600; white-space: nowrap;
  color: color-mix(in srgb, var(--c) 62%, var(--ink)); background: color-mix(in srgb, var(--c) 15%, transparent); }
.good { --c: var(--good); } .bad { --c: var(--bad); } .warn { --c: var(--warn); } .muted { --c: var(--soft); }
.pill.muted { padding: 0; background: none; color: var(--soft); font-weight: 400; }
.confirmed { --c: var(--confirmed); } .likely { --c: var(--likely); } .guess { --c: var(--guess); }
.hold { --c: var(--hold); } .unresolved { --c: var(--unresolved); } .ungraded { --c: var(--ungraded); }
.typed, .seen { --c: var(--typed); } .derived { --c: var(--derived); } .reused { --c: var(--ungraded); } .unseen { --c: var(--well); }
i { background: var(--c); }
i.carried { background: repeating-linear-gradient(135deg, var(--ungraded) 0 1.5px, var(--well) 1.5px 5px); }
summary { display: flex; gap: 12px; align-items: center; padding: 9px 14px; cursor: pointer; }
summary::before { content: ""; flex: none; border: 5px solid transparent; border-left: 6px solid var(--soft); border-right: 0; }
details[open] > summary::before { rotate: 90deg; }
summary span { color: var(--soft); font-size: 13px; }
summary .bar { flex: none; width: 120px; height: 8px; margin-left: auto; }
.bar { display: flex; gap: 1px; height: 14px; border-radius: 4px; overflow: hidden; background: var(--well); }
.bar i { min-width: 2px; }
.coverage { display: grid; grid-template-columns: auto 1fr 1fr; gap: 9px 22px; align-items: center; padding: 14px; font-size: 14px; }
.coverage b { color: var(--soft); font-size: 12px; font-weight: 600; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 12px; align-self: start; color: var(--soft); font-size: 12px; }
.coverage .legend { margin: 0; }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
.maps { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 320px), 1fr)); gap: 16px 22px; padding: 4px 14px 16px; }
figure { margin: 0; min-width: 0; } figure.wide { grid-column: 1 / -1; }
figcaption { display: flex; gap: 0 10px; justify-content: space-between; align-items: baseline; margin-bottom: 3px; }
figcaption code { font-size: 11px; }
figcaption span { flex: none; color: var(--soft); font-size: 11px; }
.map { display: block; width: 100%; }
.map path { stroke: var(--c); stroke-width: .9; }
.map .carried { stroke: var(--ungraded); stroke-dasharray: 1.5 1; }
.map .s1 { opacity: .74; } .map .s2 { opacity: .5; }
.map path:hover { opacity: 1; stroke: var(--ink); }
pre { margin: 8px 0 0; padding: 10px; max-height: 32em; overflow: auto; border-radius: 6px; background: var(--well); line-height: 1.25; }
@media screen and (max-width: 800px) {
  main { padding: 20px 12px; } h1 { font-size: 23px; }
  th, td { padding: 6px 10px; } th { white-space: normal; } td:first-child { min-width: 6em; }
  summary { flex-wrap: wrap; gap: 2px 10px; overflow-wrap: anywhere; } summary .bar { width: 56px; }
  .coverage { gap: 9px 10px; }
  .cards thead { display: none; } .cards, .cards tbody { display: block; }
  .cards tr { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 8px 12px; }
  .cards tr + tr, details .cards tr { border-top: 1px solid var(--line); }
  .cards td { padding: 0; border: 0; text-align: left; } .cards td:empty { display: none; }
  .cards td:first-child { flex: 0 0 100%; font-weight: 600; }
  .cards td + td::before { content: var(--h) " "; color: var(--soft); font-size: 12px; }
  td:nth-child(2) { --h: var(--h2); } td:nth-child(3) { --h: var(--h3); } td:nth-child(4) { --h: var(--h4); }
  td:nth-child(5) { --h: var(--h5); } td:nth-child(6) { --h: var(--h6); } td:nth-child(7) { --h: var(--h7); }
}
@page { margin: 14mm; }
@media print {
  :root { color-scheme: light; --page: #fff; }
  body { font-size: 12px; } table { font-size: 11px; } code, pre, .method { font-size: 9.5px; }
  main { max-width: none; padding: 0; }
  nav, summary::before { display: none; }
  h2 { margin-top: 22px; } th, td { padding: 3px 8px; }
  .tiles { grid-template-columns: repeat(5, 1fr); } .tiles div { padding: 8px 10px; font-size: 10px; }
  .tiles b { font-size: 20px; } .pill, th, summary span, .coverage, .coverage b, .legend { font-size: 10px; }
  .scroll { overflow: visible; } pre { max-height: none; white-space: pre-wrap; } figure.wide { break-inside: auto; }
  details::details-content { content-visibility: visible; }
  h2, summary, section > p { break-after: avoid; }
  p, tr, figure, .coverage, .method { break-inside: avoid; }
}
)css";

}  // namespace tor::report
