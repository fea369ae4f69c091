#include "harness/jobs/report/pictures.hpp"

#include <fmt/format.h>

namespace tor::report {
namespace {

constexpr std::size_t most_view_lines = 2000;

/// For each cell, the place in the list of the field that has most of its bytes, if any has some.
/// Carried bytes come last, or they would hide every decoded field of a large entry. `unit` is a
/// power of two.
std::vector<std::optional<std::size_t>> owners_of_cells(const Node& node, std::size_t size,
                                                        std::size_t unit) {
  std::vector<std::optional<std::size_t>> owners((size + unit - 1) / unit);
  std::vector<std::size_t> shares(owners.size());
  const std::span<const RangeList::Item> items = node.ranges.items();
  const int unit_bits = std::countr_zero(unit);
  for (std::size_t at = 0; at < items.size(); ++at) {
    const Range& kind = node.ranges.kinds()[items[at].kind];
    const std::size_t start = items[at].offset;
    const std::size_t end = std::min(start + kind.size, size);
    for (std::size_t cell = start >> unit_bits; start < end && cell * unit < end; ++cell) {
      const std::size_t share = (kind.use == Use::carried ? 0 : unit) +
                                std::min(end, (cell + 1) * unit) - std::max(start, cell * unit);
      if (share <= shares[cell]) continue;
      shares[cell] = share;
      owners[cell] = at;
    }
  }
  return owners;
}

MappedField mapped_field(const ClaimIndex& index, const Node& node, const Range& range,
                         bool with_content) {
  const Claim* claim = index.find(*node.format, range);
  MappedField field{range.field, std::string(name_of(range.use)),
                    std::string(grade_names.at(grade_of(claim))), range.offset, range.size};
  // The claims in their order would spell out the content, as when each is an opcode.
  if (with_content) {
    if (range.value) field.name += fmt::format(" = {}", *range.value);
    if (claim != nullptr && claim->name != range.field) field.name += " in " + claim->name;
  }
  return field;
}

Picture draw(const ClaimIndex& index, const Node& node, bool with_content) {
  Picture picture{.size = node.length};
  while (picture.size > picture.bytes_per_cell * Picture::most_cells) picture.bytes_per_cell *= 2;
  const auto owners = owners_of_cells(node, picture.size, picture.bytes_per_cell);
  std::map<std::array<std::string, 3>, std::size_t> places;
  std::size_t place = 0;
  for (std::size_t cell = 0; cell < owners.size(); ++cell) {
    const std::optional<std::size_t> owner = owners[cell];
    if (!owner) continue;
    if (cell % Picture::columns == 0 || owner != owners[cell - 1]) {
      MappedField field = mapped_field(index, node, node.ranges[*owner], with_content);
      const std::array key{field.name, field.use, field.grade};
      place = places.emplace(key, picture.fields.size()).first->second;
      if (place == picture.fields.size()) picture.fields.push_back(std::move(field));
      picture.fields[place].runs.push_back(cell);
      picture.fields[place].runs.push_back(0);
    }
    ++picture.fields[place].runs.back();
  }
  return picture;
}

}  // namespace

Pictures Pictures::for_file(std::size_t position) const {
  Pictures empty;
  for (const auto& [format, pictures] : formats_) {
    if (pictures.first.size() == most_per_format && pictures.first.rbegin()->first.first < position)
      empty.formats_[format].has_enough = true;
  }
  return empty;
}

void Pictures::add(const ClaimIndex& index, std::size_t position, const std::string& file,
                   const Surroundings& around, bool with_content) {
  const Node& node = around.node;
  if (node.ranges.empty()) return;
  OfFormat& pictures = formats_[node.format->name()];
  if (++pictures.total > most_per_format || pictures.has_enough) return;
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

NamedList<ByteMaps> Pictures::chosen(const Results& results, bool with_content) && {
  // In fields and lines of views. They keep a report for posting to a few hundred kilobytes.
  constexpr std::size_t large_share = 5000;
  constexpr std::size_t small_share = 50;
  const std::string lead = lead_format(results);
  NamedList<ByteMaps> all;
  for (const auto& [name, format] : results.formats) {
    const auto found = formats_.find(name);
    if (found == formats_.end()) continue;
    ByteMaps& maps = all.add(name, {found->second.total});
    std::size_t spent = 0;
    for (auto& [place, picture] : found->second.first) {
      if (spent >= (name == lead || with_content ? large_share : small_share)) break;
      spent += std::max<std::size_t>(picture.fields.size() + picture.view.size(), 5);
      maps.first.push_back(std::move(picture));
    }
  }
  return all;
}

}  // namespace tor::report
