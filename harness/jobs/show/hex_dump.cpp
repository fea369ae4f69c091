#include "harness/jobs/show/hex_dump.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::show {
namespace {

constexpr std::size_t bytes_per_line = 16;
constexpr std::size_t longest_field_shown = 256;
constexpr std::size_t longest_unknown_entry_shown = 1 << 20;

/// The entry that a region belongs to. A refusal gives a path from there, so the dump does too.
PartId entry_around(const Parts& parts, PartId leaf) {
  return parts.entry_of(*parts.region_of(leaf).node);
}

/// It is no field of the format, but only stands for bytes that have none.
bool is_unowned(const Part& part) {
  return part.item == nullptr && part.range == none;
}

class HexDump {
 public:
  HexDump(const Parts& parts, bool whole) : parts_(parts), whole_(whole) {}

  void add_leaf(PartId id, std::size_t skipped, std::size_t most, std::string_view mark = {}) {
    const ByteSpan bytes = parts_.bytes_of(id).subspan(skipped);
    const std::size_t shown = std::min(bytes.size(), most);
    const std::size_t offset = parts_[id].offset + skipped;
    const bool is_unknown = parts_.region_of(id).node->carried();
    for (std::size_t at = 0; at < shown; at += bytes_per_line) {
      const ByteSpan line = bytes.subspan(at, std::min(bytes_per_line, shown - at));
      lines.push_back(
          at > 0 || is_unknown
              ? fmt::format("{:08x}  {}", offset + at, hex_and_letters(line))
              : fmt::format("{:08x}  {:<47}  {}{}", offset, show_bytes(line), label(id), mark));
    }
    if (shown == bytes.size()) return;
    lines.push_back(fmt::format("{:8}  ... {} more{}", "", bytes.size() - shown,
                                mark.empty() ? "; --verbose shows them" : ""));
  }

  /// Adds what `outer` has of a region: all of it, if the region is that of a stream within it.
  void add_region(const Region& region, PartId outer) {
    const bool has_all = parts_.is_within(region.owner, outer);
    bool needs_heading = parts_[region.owner].form != Form::entry;
    for (const PartId id : region.leaves) {
      if (!has_all && !parts_.is_within(id, outer)) continue;
      if (std::exchange(needs_heading, false)) {
        lines.emplace_back();
        lines.push_back(fmt::format("the plain bytes of {}:",
                                    parts_.path(region.owner, entry_around(parts_, id))));
      }
      add_leaf(id, 0, most_of(id));
    }
  }

  std::size_t most_of(PartId id) const {
    const Part& part = parts_[id];
    if (whole_) return part.size;
    if (parts_.region_of(id).node->carried()) return longest_unknown_entry_shown;
    const bool is_shown_elsewhere = part.inner != none || part.status == Status::packed;
    return is_shown_elsewhere ? bytes_per_line : longest_field_shown;
  }

  std::vector<std::string> lines;

 private:
  std::string label(PartId id) {
    const Part& part = parts_[id];
    const bool has_path = !is_unowned(part) || parts_[part.parent].form == Form::array;
    std::string text =
        has_path ? parts_.path(id, entry_around(parts_, id)) : std::string(part.name);
    if (!is_raw(parts_, id)) text += (text.empty() ? "" : " = ") + value_text(parts_, id);
    if (part.status == Status::derived || part.status == Status::carried)
      text += fmt::format(" ({})", name_of(part.status));
    const Region& region = parts_.region_of(id);
    if (parts_[region.owner].form != Form::entry) return text;
    for (const Refusal& refusal : region.node->refusals) {
      if (refusal.offset < part.offset || refusal.offset >= part.end()) continue;
      text += "  <- " + refusal.rule;
      if (is_unowned(part) && !refusal.field.empty()) text += ", " + refusal.field;
    }
    return text;
  }

  const Parts& parts_;
  bool whole_;
};

}  // namespace

std::string hex_and_letters(ByteSpan bytes) {
  std::string letters(as_text(bytes));
  std::ranges::replace_if(
      letters, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '.');
  return fmt::format("{:<47}  |{}|", show_bytes(bytes), letters);
}

std::vector<std::string> hex_dump(const Parts& parts, PartId id, bool whole) {
  HexDump dump(parts, whole);
  const Part& part = parts[id];
  if (part.status == Status::view || (part.parent != none && block_of(parts[part.parent].item))) {
    dump.add_leaf(id, 0, part.size);
    return std::move(dump.lines);
  }
  const bool is_entry = part.form == Form::entry && part.inner != none;
  const Node* node = parts.regions()[is_entry ? part.inner : part.region].node;
  for (const Region& region : parts.regions()) {
    if (region.node == node) dump.add_region(region, id);
  }
  return std::move(dump.lines);
}

std::vector<std::string> hex_dump_around(const Parts& parts, PartId leaf, std::size_t offset) {
  constexpr std::ptrdiff_t neighbours = 8;
  HexDump dump(parts, false);
  const std::vector<PartId>& leaves = parts.region_of(leaf).leaves;
  const auto found = std::ranges::find(leaves, leaf);
  const auto last = found + std::min(neighbours + 1, leaves.end() - found);
  for (auto at = found - std::min(neighbours, found - leaves.begin()); at != last; ++at) {
    if (at == found) {
      const std::size_t skipped = (offset - parts[leaf].offset) / bytes_per_line * bytes_per_line;
      dump.add_leaf(leaf, skipped, longest_field_shown, "  <- here");
    } else {
      dump.add_leaf(*at, 0, bytes_per_line);
    }
  }
  return std::move(dump.lines);
}

Json fields_json(const Parts& parts, PartId entry) {
  Json::Array fields;
  for (const PartId id : parts.regions()[parts[entry].inner].leaves) {
    const Part& part = parts[id];
    if (part.inner != none || part.status > Status::carried) continue;
    Json& field = fields.emplace_back(
        Json::Object{{"offset", part.offset},
                     {"size", part.size},
                     {"field", part.field != nullptr ? part.field->name : std::string(part.name)},
                     {"path", parts.path(id, entry)},
                     {"use", name_of(part.status)},
                     {"hex", to_hex(parts.bytes_of(id))}});
    if (!is_raw(parts, id)) field.set("value", value_text(parts, id, SIZE_MAX));
  }
  return fields;
}

}  // namespace tor::show
