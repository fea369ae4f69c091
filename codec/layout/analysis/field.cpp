// Questions about a field's place in the tree.
#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

const PageTable* Field::heading() const {
  const auto* use = type.as<model::RecordUse>();
  return use == nullptr ? nullptr : use->record->table;
}

std::string_view Field::terminator() const {
  if (kind == Kind::bytes) return as<model::ByteString>().terminator;
  return is_array() ? as<model::Array>().terminator : std::string_view();
}

ExprPtr Field::expr(Clause clause) const {
  switch (clause) {
    case Clause::at:
      return place.at;
    case Clause::size:
      return place.size;
    case Clause::count:
      if (is_array()) return as<model::Array>().count;
      if (kind == Kind::substream) return as<model::Substream>().plain_size;
      if (kind != Kind::bytes || as<model::ByteString>().length) return nullptr;
      return as<model::ByteString>().count;
    case Clause::condition:
      return condition;
    case Clause::selector:
      return kind == Kind::variant ? as<model::Switch>().selector : nullptr;
    case Clause::argument:
      if (kind == Kind::byte_order) return as<model::ByteOrder>().is_big;
      return kind == Kind::substream ? as<model::Substream>().argument : nullptr;
    case Clause::area:
      return place.area;
    case Clause::let:
      return kind == Kind::let ? as<model::Let>().expr : nullptr;
    case Clause::check:
      return check;
    case Clause::depends:
      return depends;
    case Clause::until:
      return is_item() ? outer->as<model::Array>().until : nullptr;
    case Clause::value:
      return value != nullptr ? value->expr : nullptr;
  }
  return nullptr;
}

std::string_view column_of(const Field& field, Clause clause) {
  if (field.kind == Kind::byte_order) return setting::byte_order;
  if (clause == Clause::at || clause == Clause::area) return "Offset";
  if (clause == Clause::size) return "Size";
  return is_test_after(clause) || (clause == Clause::let && !field.is_parameter()) ? "Value"
                                                                                   : "Type";
}

const Field& common_outer(const Field& a, const Field& b) {
  const Field* outer = a.outer;
  while (outer->outer != nullptr && (outer == &b || !outer->holds(b))) outer = outer->outer;
  return *outer;
}

bool is_certain_in(const Field& inner, const Field& outer) {
  for (const Field* field = &inner; field->outer != nullptr && !field->condition;
       field = field->outer) {
    if (field->outer == &outer) return outer.is_record();
    if (!field->outer->is_inline_record() && field->outer->kind != Kind::substream) break;
  }
  return false;
}

std::size_t common_depth(const Field& a, const Field& b) {
  const Field* record = a.scope;
  while (record->scope != nullptr &&
         (record->is_transparent() || record == &b || !record->holds(b)))
    record = record->scope;
  return record->depth;
}

const Field& row_around(const Field& field) {
  const Field* outer = field.outer;
  while (outer->kind != Kind::row) outer = outer->outer;
  return *outer;
}

}  // namespace tor::layout
