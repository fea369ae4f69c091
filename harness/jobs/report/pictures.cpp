#include "harness/jobs/report/pictures.hpp"

#include <fmt/core.h>

namespace tor::report {
namespace {

constexpr std::size_t most_view_lines = 2000;

/// For each cell, the place in the list of the field that has most of its bytes, if any has some.
/// Carried bytes come last, or they would hide every decoded field of a large entry.
std::vector<std::optional<std::size_t>> owners_of_cells(const Node& node, std::size_t size,
                                                        std::size_t unit) {
  std::vector<std::optional<std::size_t>> owners((size + unit - 1) / unit);
  std::vector<std::size_t> shares(owners.size());
  for (std::size_t at = 0; at < node.ranges.size(); ++at) {
    const Range range = node.ranges[at];
    const std::size_t end = std::min(range.offset + range.size, size);
    for (std::size_t cell = range.offset / unit; range.offset < end && cell * unit < end; ++cell) {
      const std::size_t share = (range.use == Use::carried ? 0 : unit) +
                                std::min(end, (cell + 1) * unit) -
                                std::max(range.offset, cell * unit);
      if (share <= shares[cell]) continue;
      shares[cell] = share;
      owners[cell] = at;
    }
  }
  return owners;
}

Stretch stretch_of(const ClaimIndex& index, const Node& node, const Range& range,
                   bool with_content) {
  const Claim* claim = index.find(*node.format, range);
  Stretch stretch{0, range.offset, range.size, range.field, grade_of(claim), range.use};
  // The claims in their order would spell out the content, as when each is an opcode.
  if (with_content) {
    if (range.value) stretch.content = fmt::format(" = {}", *range.value);
    if (claim != nullptr && claim->name != range.field) stretch.content += " in " + claim->name;
  }
  return stretch;
}

Picture draw(const ClaimIndex& index, const Node& node, bool with_content) {
  Picture picture{.size = node.length};
  while (picture.size > picture.bytes_per_cell * Picture::most_cells) picture.bytes_per_cell *= 2;
  std::optional<std::size_t> previous;
  std::size_t cell = 0;
  for (const std::optional<std::size_t>& owner :
       owners_of_cells(node, picture.size, picture.bytes_per_cell)) {
    if (cell++ % Picture::columns == 0 || owner != previous) {
      picture.stretches.push_back(owner ? stretch_of(index, node, node.ranges[*owner], with_content)
                                        : Stretch());
    }
    ++picture.stretches.back().cells;
    previous = owner;
  }
  return picture;
}

}  // namespace

void Pictures::add(const ClaimIndex& index, std::size_t position, const std::string& file,
                   const Surroundings& around, bool with_content) {
  const Node& node = around.node;
  if (node.ranges.empty()) return;
  OfFormat& pictures = formats_[node.format->name()];
  if (++pictures.total > most_per_format) return;
  Picture picture = draw(index, node, with_content);
  picture.entry = file + node.entry;
  if (with_content) picture.view = node.format->view(around);
  if (picture.view.size() > most_view_lines) {
    const std::size_t more = picture.view.size() - most_view_lines;
    picture.view.resize(most_view_lines);
    picture.view.push_back(fmt::format("... and {} more lines; see tor show", more));
  }
  pictures.first.emplace(std::pair(position, pictures.total), std::move(picture));
}

void Pictures::add(Pictures other) {
  for (auto& [format, more] : other.formats_) {
    OfFormat& pictures = formats_[format];
    pictures.total += more.total;
    pictures.first.merge(more.first);
    while (pictures.first.size() > most_per_format) {
      pictures.first.erase(std::prev(pictures.first.end()));
    }
  }
}

}  // namespace tor::report
