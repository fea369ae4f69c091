#include "codec/core/node.hpp"

#include "codec/base/text.hpp"
#include "codec/core/format.hpp"

namespace tor {
namespace {

void walk_from(const Node& node, const Node* parent,
               const std::function<void(const Node&, const Node*)>& visit) {
  visit(node, parent);
  for (const Node& child : node.children) walk_from(child, &node, visit);
}

}  // namespace

std::string_view name_of(Use use) {
  return use == Use::typed ? "typed" : use == Use::derived ? "derived" : "carried";
}

std::string_view name_of(KeptKind kind) {
  return kind == KeptKind::carried ? "carried" : kind == KeptKind::note ? "note" : "stream";
}

const Table* Content::find(std::string_view schema_name) const {
  for (const Table& table : tables) {
    if (table.schema().name == schema_name) return &table;
  }
  return nullptr;
}

Table* Content::find(std::string_view schema_name) {
  return const_cast<Table*>(std::as_const(*this).find(schema_name));
}

Node& Node::add_child(const Format& child_format, std::optional<std::size_t> child_index) {
  Node& child = children.emplace_back();
  child.format = &child_format;
  child.index = child_index;
  child.entry = child_index ? entry + '#' + std::to_string(*child_index) : entry;
  child.layer = child_index ? 0 : layer + 1;
  return child;
}

const Node& Node::innermost() const {
  const bool wraps = !children.empty() && !children.front().index;
  return wraps ? children.front().innermost() : *this;
}

Node& Node::innermost() {
  return const_cast<Node&>(std::as_const(*this).innermost());
}

bool Node::carried() const {
  return format == &raw_format();
}

bool Node::is_layout_note(const KeptName& name, const Kept& kept) const {
  if (name.kind != KeptKind::note) return false;
  return name.name == trailer_note ? !format->is_pack_padding(kept.bytes, kept.length)
                                   : !format->is_stock(name.name, kept);
}

bool Node::holds_refusal() const {
  return !refusals.empty() || std::ranges::any_of(children, &Node::holds_refusal);
}

const Node* Node::find(std::string_view entry_name, std::size_t entry_layer) const {
  if (entry == entry_name && layer == entry_layer) return this;
  if (children.empty() || !entry_name.starts_with(entry)) return nullptr;
  if (!children.front().index) return children.front().find(entry_name, entry_layer);
  const std::string_view rest = entry_name.substr(entry.size());
  if (!rest.starts_with('#')) return nullptr;
  const auto wanted = parse_number(rest.substr(1, rest.find('#', 1) - 1));
  const auto child = std::ranges::lower_bound(children, wanted, {}, &Node::index);
  if (child == children.end() || child->index != wanted) return nullptr;
  return child->find(entry_name, entry_layer);
}

void keep_best(Fits& fits, const PageTable& table, Fit fit) {
  const auto [best, added] = fits.try_emplace(&table, fit);
  if (std::tie(fit.nearness, best->second.reason) > std::tie(best->second.nearness, fit.reason)) {
    best->second = std::move(fit);
  }
}

void walk(const Node& root, const std::function<void(const Node&, const Node*)>& visit) {
  walk_from(root, nullptr, visit);
}

}  // namespace tor
