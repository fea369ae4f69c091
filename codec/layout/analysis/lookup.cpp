#include "codec/layout/analysis/lookup.hpp"

#include <fmt/core.h>

#include <functional>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

using NameVisitor = std::function<void(const Field& field, const std::string& path)>;

void visit_named(const Field& record, bool inline_records, const std::string& prefix,
                 const NameVisitor& visit) {
  for (const Field* field : record.inner) {
    if (field->kind != Kind::word) visit(*field, prefix + field->name);
    if (field->is_transparent()) {
      visit_named(*field, inline_records, prefix, visit);
    } else if (field->kind == Kind::group && inline_records) {
      visit_named(*field, true, prefix + field->name + '.', visit);
    }
  }
}

/// Offers each field that `from` can name, a record at a time, until `offer` has taken one.
void search_names(const Field& from, Clause clause, Aspect aspect, bool sees_later,
                  const std::function<bool(const NamedField&, const std::string& path)>& offer) {
  std::vector<const Field*> scopes;
  if (clause == Clause::until) scopes.push_back(from.record);
  for (const Field* scope = from.scope; scope != nullptr; scope = scope->scope) {
    if (!scope->is_transparent()) scopes.push_back(scope);
  }
  bool taken = false;
  for (const bool inline_records : {false, true}) {
    for (const Field* scope : scopes) {
      visit_named(*scope, inline_records, "", [&](const Field& field, const std::string& path) {
        // An array is not hidden by the item that was named after it.
        if (&field == &from && scope->heading() == nullptr) return;
        const bool earlier = (clause == Clause::until && scope == scopes.front()) ||
                             field.is_before(from) ||
                             (aspect == Aspect::offset && field.holds(from) && &field != &from);
        if ((earlier || sees_later) && offer({&field, scope, !earlier}, path)) taken = true;
      });
      if (taken) return;
    }
  }
}

/// Within one record, the last earlier field of that name wins, and else the first later one.
NamedField find_name(const Field& from, Clause clause, Aspect aspect, std::string_view name,
                     bool sees_later) {
  NamedField found;
  search_names(from, clause, aspect, sees_later,
               [&](const NamedField& one, const std::string& path) {
                 if (!equal_any_case(path, name) && !equal_any_case(one.field->name, name))
                   return false;
                 if (found.field == nullptr || !one.is_later) found = one;
                 return true;
               });
  return found;
}

}  // namespace

NamedField look_up(const Field& from, Clause clause, Aspect aspect, std::string_view name) {
  return find_name(from, clause, aspect, name, clause == Clause::value);
}

std::string why_not_found(const Field& from, Clause clause, Aspect aspect, std::string_view name) {
  if (const Field* later = find_name(from, clause, aspect, name, true).field) {
    return fmt::format("\"{}\" is not read until line {}; only a Value can look ahead", name,
                       later->source.row->line);
  }
  if (aspect == Aspect::size && equal_any_case(name, "entry")) {
    return "size(entry) is not known until the entry is read; only a Value can use it";
  }
  std::vector<std::string> visible;
  search_names(from, clause, aspect, clause == Clause::value,
               [&](const NamedField& /*field*/, const std::string& path) {
                 visible.push_back(path);
                 return false;
               });
  visible.emplace_back("rest");
  return fmt::format("there is no field \"{}\"{}", name, suggestion(name, visible));
}

}  // namespace tor::layout
