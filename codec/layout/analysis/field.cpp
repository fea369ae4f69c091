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
      if (kind == Kind::entry) return as<model::Entry>().plain_size;
      if (kind != Kind::bytes || as<model::ByteString>().length) return nullptr;
      return as<model::ByteString>().count;
    case Clause::condition:
      return condition;
    case Clause::selector:
      return kind == Kind::variant ? as<model::Switch>().selector : nullptr;
    case Clause::argument:
      return kind == Kind::entry ? as<model::Entry>().argument : nullptr;
    case Clause::until:
      return is_item() ? outer->as<model::Array>().until : nullptr;
    case Clause::value:
      return value != nullptr ? value->expr : nullptr;
  }
  return nullptr;
}

std::string_view column_of(Clause clause) {
  if (clause == Clause::at) return "Offset";
  if (clause == Clause::size) return "Size";
  return clause == Clause::value ? "Value" : "Type";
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
    if (!field->outer->is_inline_record()) break;
  }
  return false;
}

const Field& row_around(const Field& field) {
  const Field* outer = field.outer;
  while (outer->kind != Kind::row) outer = outer->outer;
  return *outer;
}

}  // namespace tor::layout
