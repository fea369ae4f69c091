// Reading a RowTree. row_tree_builder.cpp makes one.
#include "harness/diff/row_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor {

bool has_nested_rows(const Node& node) {
  return !node.content.tables.empty() && node.content.tables.front().schema().nested;
}

ByteSpan own_bytes(const Node& entry) {
  const bool has_trailer = entry.content.kept.contains({KeptKind::note, std::string(trailer_note)});
  return has_trailer || !entry.refusals.empty() ? entry.source : entry.consumed();
}

bool RowTree::same_cells(ItemRef a, ItemRef b, const std::vector<std::size_t>& columns) const {
  const Table& one = table(a);
  const Table& other = table(b);
  return std::ranges::all_of(
      columns, [&](std::size_t column) { return same_cell(one, row(a), other, row(b), column); });
}

RowTree::Items RowTree::children(ItemRef ref) const {
  const Version& version = versions_[ref.version];
  const std::size_t first = version.first_child[ref.item];
  return {version.children.data() + first, version.first_child[ref.item + 1] - first};
}

RowTree::Items RowTree::list(ItemRef parent, std::size_t kind) const {
  return std::ranges::equal_range(children(parent), kind, {}, [&](std::uint32_t child) {
    return std::size_t{item({parent.version, child}).kind};
  });
}

std::vector<std::size_t> RowTree::kinds_below(std::span<const ItemRef> parents) const {
  std::vector<std::size_t> found;
  for (const ItemRef parent : parents) {
    for (Items rest = children(parent); !rest.empty();) {
      found.push_back(item({parent.version, rest.front()}).kind);
      rest = rest.subspan(list(parent, found.back()).size());
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

std::span<const Attachment> RowTree::attachments(ItemRef ref) const {
  const std::vector<Attachment>& all = all_attachments(ref.version);
  if (all.empty()) return {};
  return std::ranges::equal_range(all, ref.item, {}, &Attachment::item);
}

bool RowTree::same_attachments(ItemRef a, ItemRef b) const {
  const std::span<const Attachment> left = attachments(a);
  const std::span<const Attachment> right = attachments(b);
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](const Attachment& one, const Attachment& other) {
                      return one.kind == other.kind && one.name == other.name &&
                             same_bytes(one.bytes, other.bytes) &&
                             (one.entry == nullptr || one.entry->path == other.entry->path);
                    });
}

std::optional<std::size_t> RowTree::label_column(const ListKind& kind) const {
  const Schema& schema = *tables_[kind.table].schema;
  if (!schema.nested || kind.columns.empty() || (kind.columns.size() == 1 && !schema.row_key))
    return std::nullopt;
  const Column& first = schema.columns[kind.columns.front()];
  if (first.type != Type::text && first.name != "id") return std::nullopt;
  return kind.columns.front();
}

std::string RowTree::unit(const ListKind& kind) const {
  const TableVersions& versions = tables_[kind.table];
  const Schema& schema = *versions.schema;
  if (kind.form == ListKind::Form::steps) return schema.columns[*schema.step_column()].name;
  return versions.holds_entries ? "entry" : schema.unit;
}

std::string RowTree::name(const ItemPlace& place) const {
  if (place.ref.item == 0) return {};
  const ListKind& list = kind(place.ref);
  const Table& cells = table(place.ref);
  const Schema& schema = cells.schema();
  // A parallel item is known by its number in its own list, which is that of the item above it.
  const ItemPlace& numbered = list.form == ListKind::Form::parallel ? *place.parent : place;
  std::vector<std::string> words;
  if (std::string outer = name(*numbered.parent); !outer.empty()) words.push_back(std::move(outer));
  const std::string number = fmt::format("{} {}", unit(list), numbered.number);
  if (list.form == ListKind::Form::steps || tables_[list.table].holds_entries) {
    words.push_back(number);
  } else if (schema.nested && whole_) {
    if (schema.single) return {};
    words.push_back(numbered.alone ? unit(list) : number);
    if (const std::optional<std::size_t> label = label_column(list))
      words.push_back('(' + excerpt(show_cells(cells, row(place.ref), {*label}), 60) + ')');
  } else {
    if (schema.file != "rows") words.push_back(schema.name);
    for (const std::size_t column : schema.key) {
      const std::string value = excerpt(cells.show(row(place.ref), column), 400);
      const Column& key = schema.columns[column];
      words.push_back(key.type == Type::name || key.type == Type::text ? value
                                                                       : key.name + ' ' + value);
    }
    if (schema.key.empty() && !schema.single) words.push_back(number);
  }
  return join(words, " ");
}

std::string RowTree::summary(ItemRef ref) const {
  const ListKind& list = kind(ref);
  if (list.form == ListKind::Form::units)
    return counted(children(ref).size(), unit(kind({ref.version, children(ref).front()})));
  std::vector<std::size_t> columns = list.columns;
  std::erase_if(columns, [&](std::size_t column) {
    return std::ranges::count(table(ref).schema().key, column) > 0;
  });
  return show_cells(table(ref), row(ref), columns);
}

}  // namespace tor
