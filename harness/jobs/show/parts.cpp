#include "harness/jobs/show/parts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::show {
namespace {

/// Where `inner` starts in `outer`, if it lies there.
std::optional<std::size_t> offset_in(ByteSpan outer, ByteSpan inner) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(inner.data()) -
                             reinterpret_cast<std::uintptr_t>(outer.data());
  if (offset > outer.size() || inner.size() > outer.size() - offset) return std::nullopt;
  return offset;
}

/// Without the padding after it, which is its container's.
ByteSpan own_bytes(const Node& node) {
  const bool has_trailer = node.content.kept.contains({KeptKind::note, std::string(trailer_note)});
  return has_trailer || !node.refusals.empty() ? node.source : node.consumed();
}

/// The variant's case or the substream's value, if the wrapper holds just that, in the same bytes.
const Outline::Item* only_value(const Outline& outline, const Outline::Item& item) {
  if (item.form != Form::wrapper || item.first_child == Outline::no_item) return nullptr;
  const Outline::Item& value = outline.items[item.first_child];
  return value.next_sibling == Outline::no_item && value.payload == item.payload ? &value : nullptr;
}

/// Takes the step to `part` from the front of a path, if it stands there.
bool take_step(const Part& part, std::string_view& steps) {
  std::string_view rest = steps;
  if (part.index != none) {
    const std::size_t close = rest.find(']');
    if (!rest.starts_with('[') || close == rest.npos ||
        parse_number(rest.substr(1, close - 1)) != part.index)
      return false;
    rest.remove_prefix(close + 1);
  } else {
    if (rest.starts_with('.')) rest.remove_prefix(1);
    if (part.name.empty() || !rest.starts_with(part.name)) return false;
    rest.remove_prefix(part.name.size());
  }
  if (!rest.empty() && rest.front() != '.' && rest.front() != '[') return false;
  steps = rest;
  return true;
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 6> names{"typed", "derived",        "carried",
                                                  "view",  "an inner layer", "not read"};
  return names.at(static_cast<std::size_t>(status));
}

std::optional<NumberBlock> block_of(const Outline::Item* item) {
  if (item == nullptr || item->form != Form::array || item->bytes.empty()) return std::nullopt;
  return NumberBlock(item->field->block_type, item->bytes);
}

Parts::Parts(const Node& top, std::size_t most) : most_(most) {
  parts_.push_back({.form = Form::entry, .region = 0, .size = own_bytes(top).size()});
  open_entry(root, top);
}

ByteSpan Parts::bytes_of(PartId id) const {
  const ByteSpan all = region_of(id).bytes;
  const ByteSpan rest = all.subspan(std::min(parts_[id].offset, all.size()));
  return rest.first(std::min(parts_[id].size, rest.size()));
}

PartId Parts::entry_of(const Node& node) const {
  const auto found = entries_.find(&node);
  return found == entries_.end() ? none : found->second;
}

std::string Parts::path(PartId id, PartId from) const {
  std::string steps;
  for (; id != from && id != root; id = parts_[id].parent) {
    const Part& part = parts_[id];
    if (part.index != none) {
      steps.insert(0, fmt::format("[{}]", part.index));
    } else if (!part.name.empty()) {
      steps.insert(0, fmt::format(".{}", part.name));
    }
  }
  return steps.starts_with('.') ? steps.substr(1) : steps;
}

PartId Parts::follow(PartId from, std::string_view& steps) const {
  if (steps.empty()) return from;
  for (const PartId child : parts_[from].children) {
    if (take_step(parts_[child], steps)) return follow(child, steps);
  }
  // A layer, and the content of a stream, add nothing to a path.
  for (const PartId child : parts_[from].children) {
    if (parts_[child].name.empty() && parts_[child].index == none) return follow(child, steps);
  }
  return from;
}

PartId Parts::add_number(PartId array, std::size_t index) {
  const Part& whole = parts_[array];
  const NumberBlock block = *block_of(whole.item);
  const Outline::Item& item = numbers_.emplace_back(Outline::Item{
      .field = whole.item->field, .form = Form::value, .is_whole = true, .cell = block[index]});
  return add(array, {.index = static_cast<std::uint32_t>(index),
                     .form = Form::value,
                     .status = whole.status,
                     .region = whole.region,
                     .offset = whole.offset + index * block.type().size,
                     .size = block.type().size,
                     .field = whole.field,
                     .item = &item});
}

PartId Parts::owner_of(std::uint32_t region, std::size_t offset) const {
  for (const PartId leaf : regions_[region].leaves) {
    const Part& part = parts_[leaf];
    if (offset < part.offset || offset >= part.end()) continue;
    if (part.inner == none || regions_[part.inner].buffer != regions_[region].buffer) return leaf;
    const PartId inside =
        owner_of(part.inner, regions_[region].base + offset - regions_[part.inner].base);
    return inside != none ? inside : leaf;
  }
  return none;
}

bool Parts::is_within(PartId id, PartId outer) const {
  while (id != none && id != outer) id = parts_[id].parent;
  return id != none;
}

bool Parts::has_room() {
  if (parts_.size() < most_) return true;
  is_cut_ = true;
  return false;
}

PartId Parts::add(PartId parent, Part part) {
  const auto id = static_cast<PartId>(parts_.size());
  part.parent = parent;
  parts_.push_back(std::move(part));
  parts_[parent].children.push_back(id);
  return id;
}

/// A piece can lie in a pool that comes later, so the region has no owner at first.
std::uint32_t Parts::region_for(const Node& node, std::uint32_t payload, Payloads& payloads) {
  const auto [found, added] =
      payloads.regions.try_emplace(payload, static_cast<std::uint32_t>(regions_.size()));
  if (added) regions_.push_back({&node, none, node.outline.payloads[payload].bytes, found->second});
  return found->second;
}

void Parts::set_inner(PartId owner, std::uint32_t region) {
  Part& part = parts_[owner];
  part.inner = region;
  regions_[region].owner = owner;
  if (regions_[region].buffer != region_of(owner).buffer && part.status != Status::view)
    part.status = Status::packed;
}

void Parts::open_entry(PartId id, const Node& node) {
  entries_[&node] = id;
  const auto region = static_cast<std::uint32_t>(regions_.size());
  regions_.push_back({&node, id, own_bytes(node), region});
  if (const auto offset = offset_in(region_of(id).bytes, own_bytes(node))) {
    regions_[region].buffer = region_of(id).buffer;
    regions_[region].base = region_of(id).base + *offset;
  }
  if (node.carried() && parts_[id].status != Status::view) parts_[id].status = Status::carried;
  set_inner(id, region);
  if (!node.outline.items.empty()) {
    add_outline(id, node);
  } else if (!node.carried()) {
    add_ranges(id, node);
    add_inner_entries(id, node);
  }
  complete(region);
  for (const Refusal& refusal : node.refusals)
    refusals_.emplace(place_of(id, node, refusal), PlacedRefusal{id, &refusal});
}

void Parts::add_outline(PartId entry, const Node& node) {
  const Outline& outline = node.outline;
  is_cut_ = is_cut_ || outline.is_cut;
  Payloads payloads{{{0, parts_[entry].inner}}};
  for (std::uint32_t at = 1; at < outline.payloads.size(); ++at)
    payloads.of_items[&outline.items[outline.payloads[at].item]] = at;
  add_children(entry, node, outline.items.front(), payloads);
  for (const auto& [payload, region] : payloads.regions) {
    if (payload == 0) continue;
    if (regions_[region].owner == none)
      set_inner(add(entry, {.name = "(not shown)", .region = parts_[entry].inner}), region);
    complete(region);
  }
}

void Parts::add_ranges(PartId entry, const Node& node) {
  const std::uint32_t region = parts_[entry].inner;
  const std::span<const RangeList::Item> items = node.ranges.items();
  for (std::uint32_t at = 0; at < items.size() && has_room(); ++at) {
    const Range& kind = node.ranges.kinds()[items[at].kind];
    if (kind.size == 0) continue;
    regions_[region].leaves.push_back(add(entry, {.name = kind.field,
                                                  .form = Form::value,
                                                  .status = static_cast<Status>(kind.use),
                                                  .region = region,
                                                  .offset = items[at].offset,
                                                  .size = kind.size,
                                                  .range = at}));
  }
}

void Parts::add_inner_entries(PartId entry, const Node& node) {
  const std::uint32_t region = parts_[entry].inner;
  const ByteSpan bytes = regions_[region].bytes;
  std::map<const std::uint8_t*, ByteSpan> streams;
  for (const auto& [name, kept] : node.content.kept) {
    if (kept.payload) streams[kept.payload->data()] = kept.bytes;
  }
  for (const Node& child : node.children) {
    if (!has_room()) return;
    const auto stream = streams.find(child.source.data());
    ByteSpan span = stream != streams.end() ? stream->second : own_bytes(child);
    // A layer with no fields of its own, such as a cipher, is all its one entry.
    if (!offset_in(bytes, span))
      span = node.ranges.empty() && node.children.size() == 1 ? bytes : bytes.first(0);
    const PartId id =
        add(entry, {.index = child.index ? static_cast<std::uint32_t>(*child.index) : none,
                    .form = Form::entry,
                    .region = region,
                    .offset = offset_in(bytes, span).value_or(0),
                    .size = span.size()});
    if (!span.empty()) regions_[region].leaves.push_back(id);
    open_entry(id, child);
  }
}

void Parts::add_children(PartId parent, const Node& node, const Outline::Item& item,
                         Payloads& payloads) {
  std::uint32_t count = 0;
  for (std::uint32_t at = item.first_child; at != Outline::no_item && has_room();) {
    const Outline::Item& child = node.outline.items[at];
    const bool is_item = item.form == Form::array && child.form != Form::filler;
    add_item(parent, node, child, is_item ? count++ : none, payloads);
    at = child.next_sibling;
  }
}

void Parts::add_item(PartId parent, const Node& node, const Outline::Item& outer,
                     std::uint32_t index, Payloads& payloads) {
  const Outline::Item* item = &outer;
  bool is_view = outer.is_view || parts_[parent].status == Status::view;
  while (const Outline::Item* value = only_value(node.outline, *item)) {
    if (payloads.of_items.contains(item)) break;
    item = value;
    is_view = is_view || value->is_view;
  }
  const bool has_bytes = item->form == Form::value || item->form == Form::filler || block_of(item);
  const bool is_content = parts_[parent].form == Form::wrapper && parts_[parent].children.empty();
  // A substream also spans the pieces that its record places.
  const Outline::Item& span =
      !has_bytes && item->offset == outer.offset && outer.is_whole && outer.size > item->size
          ? outer
          : *item;
  const std::uint32_t region = region_for(node, item->payload, payloads);
  const PartId id =
      add(parent, {.name = index != none || is_content ? "" : std::string_view(outer.field->name),
                   .index = index,
                   .form = item->form,
                   .status = is_view           ? Status::view
                             : !has_bytes      ? Status::typed
                             : !item->is_whole ? Status::unread
                                               : static_cast<Status>(item->use),
                   .is_whole = item->is_whole,
                   .region = region,
                   .offset = item->offset,
                   .size = item->is_whole ? span.size : 0,
                   .field = outer.field,
                   .item = item});
  if (item->form == Form::entry && static_cast<std::size_t>(item->cell) < node.children.size()) {
    open_entry(id, node.children[item->cell]);
  } else {
    if (const auto stream = payloads.of_items.find(item); stream != payloads.of_items.end())
      set_inner(id, region_for(node, stream->second, payloads));
    add_children(id, node, *item, payloads);
  }
  if (is_view || parts_[id].size == 0) return;
  if (has_bytes || parts_[id].inner != none) regions_[region].leaves.push_back(id);
  if (item->form == Form::array && !has_bytes && !is_cut_) add_end_mark(id);
}

/// The outline has no item for the bytes that end an array.
void Parts::add_end_mark(PartId array) {
  const Outline::Item& whole = *parts_[array].item;
  const std::vector<PartId>& items = parts_[array].children;
  const std::size_t start = items.empty() ? whole.offset : parts_[items.back()].end();
  const std::size_t end = whole.offset + whole.size;
  if (start < whole.offset || start >= end) return;
  const std::uint32_t region = parts_[array].region;
  const PartId id = add(array, {.name = "(end mark)",
                                .status = Status::derived,
                                .region = region,
                                .offset = start,
                                .size = end - start});
  regions_[region].leaves.push_back(id);
}

/// Sorts its leaves, and adds one for each run of bytes that has none.
void Parts::complete(std::uint32_t region) {
  const Node& node = *regions_[region].node;
  const PartId owner = regions_[region].owner;
  const ByteSpan bytes = regions_[region].bytes;
  if (parts_[owner].status == Status::view) return;
  const bool is_entry = parts_[owner].form == Form::entry;
  const bool has_page = !node.outline.items.empty();
  const auto start_of = [&](PartId id) { return parts_[id].offset; };

  std::set<std::size_t> breaks;
  std::set<std::size_t> carried;
  if (is_entry) {
    breaks.insert(node.length);
    for (const Refusal& refusal : node.refusals) breaks.insert(refusal.offset);
    for (const RangeList::Item& item : node.ranges.items()) {
      if (has_page && node.ranges.kinds()[item.kind].use == Use::carried)
        carried.insert(item.offset);
    }
  }
  const auto describe = [&](std::size_t start, std::size_t end) -> Part {
    if (node.carried()) return {.name = "(bytes)", .status = Status::carried};
    if (is_cut_) return {.name = "(not shown)", .status = Status::unread};
    if (!node.refusals.empty()) return {.name = "(not read)", .status = Status::unread};
    if (!has_page) return {.name = "(an inner layer)", .status = Status::packed};
    const bool is_carried = !all_zero(bytes.subspan(start, end - start)) ||
                            carried.lower_bound(start) != carried.lower_bound(end);
    return {.name = is_entry && start >= node.length ? "(trailer)" : "(gap)",
            .status = is_carried ? Status::carried : Status::derived};
  };

  std::vector<PartId> known = std::exchange(regions_[region].leaves, {});
  std::ranges::stable_sort(known, {}, start_of);
  std::vector<PartId> leaves;
  std::vector<Part> unowned;
  std::size_t next = 0;
  const auto reach = [&](std::size_t offset) {
    for (offset = std::min(offset, bytes.size()); next < offset; next = unowned.back().end()) {
      const auto stop = breaks.upper_bound(next);
      const std::size_t end = stop == breaks.end() ? offset : std::min(offset, *stop);
      Part& part = unowned.emplace_back(describe(next, end));
      part.region = region;
      part.offset = next;
      part.size = end - next;
    }
  };
  for (std::size_t at = 0; at < known.size(); ++at) {
    const Part& part = parts_[known[at]];
    // The bytes of a pool belong to the pieces that lie in it.
    const bool is_pool =
        part.form == Form::filler &&
        (part.offset < next || (at + 1 < known.size() && start_of(known[at + 1]) < part.end()));
    if (is_pool) continue;
    reach(part.offset);
    leaves.push_back(known[at]);
    next = std::max(next, part.end());
  }
  reach(bytes.size());

  // Thousands of gaps would bury the fields of a page's first record, so they get one heading.
  PartId parent = owner;
  if (has_page && unowned.size() > 2) {
    parent = add(owner, {.name = "(no field)", .region = region, .offset = unowned.front().offset});
    for (std::uint32_t at = 0; at < unowned.size(); ++at) unowned[at].index = at;
  }
  for (Part& part : unowned) leaves.push_back(add(parent, std::move(part)));
  std::ranges::stable_sort(leaves, {}, start_of);
  regions_[region].leaves = std::move(leaves);
  if (!has_page) std::ranges::stable_sort(parts_[owner].children, {}, start_of);
}

PartId Parts::place_of(PartId entry, const Node& node, const Refusal& refusal) const {
  if (!node.outline.items.empty()) {
    std::string_view steps = refusal.field;
    if (const PartId named = follow(entry, steps); named != entry) return named;
  }
  for (const PartId leaf : regions_[parts_[entry].inner].leaves) {
    if (parts_[leaf].offset <= refusal.offset && refusal.offset < parts_[leaf].end()) return leaf;
  }
  return entry;
}

}  // namespace tor::show
