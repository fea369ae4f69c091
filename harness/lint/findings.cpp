#include "harness/lint/findings.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "codec/core/compression.hpp"

namespace tor {
namespace {

constexpr std::size_t mark_length = 8;

/// Without the message, whose wording may change between the export and the build.
std::string mark_of(const EntryFinding& found) {
  const std::string key = found.entry + ' ' + found.finding.rule + ' ' + found.finding.place;
  return fmt::format("{:08x}", crc32_of(as_bytes(key)));
}

}  // namespace

std::vector<EntryFinding> lint_whole(const Registry& registry, const std::string& name,
                                     const Node& root, DecodeOptions options,
                                     const Neighbours& files) {
  std::vector<EntryFinding> findings = lint(root, files);
  if (std::exchange(options.only_format, {}).empty()) return findings;
  const Tree whole = decode(registry, name, root.source, options);
  for (EntryFinding& found : lint(whole.root, files)) {
    const Node* before = root.find(found.entry, 0);
    if (before != nullptr && before->carried()) findings.push_back(std::move(found));
  }
  return findings;
}

std::string mark_findings(const std::vector<EntryFinding>& findings) {
  std::string marks;
  for (const EntryFinding& found : findings) marks += mark_of(found);
  return marks;
}

std::vector<EntryFinding> findings_beyond(std::string_view marks,
                                          std::vector<EntryFinding> findings) {
  std::unordered_map<std::string_view, std::size_t> known;
  for (std::size_t at = 0; at < marks.size(); at += mark_length)
    ++known[marks.substr(at, mark_length)];
  std::erase_if(findings, [&](const EntryFinding& found) {
    const auto match = known.find(mark_of(found));
    if (match == known.end() || match->second == 0) return false;
    --match->second;
    return true;
  });
  return findings;
}

}  // namespace tor
