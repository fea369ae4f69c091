// How the translator finds a field, a record or a stream, and names it for a page.
#include <algorithm>

#include "harness/jobs/import/extent.hpp"
#include "harness/jobs/import/translator.hpp"

namespace tor::ksy {
namespace {

Term::Kind kind_of_item(const Field& field) {
  const auto has = [&](TypeUse::Kind kind) {
    return std::ranges::count(field.types, kind, &TypeUse::kind) > 0;
  };
  return has(TypeUse::Kind::record) || has(TypeUse::Kind::opaque) ? Term::Kind::record
         : has(TypeUse::Kind::text)                               ? Term::Kind::text
         : has(TypeUse::Kind::bytes)                              ? Term::Kind::bytes
         : has(TypeUse::Kind::real)                               ? Term::Kind::real
                                                                  : Term::Kind::number;
}

bool holds_itself(const Type* type) {
  std::vector<const Field*> fields;
  for (const Field& field : type->fields) fields.push_back(&field);
  return types_within(fields).contains(type);
}

/// Whether to write `x` for `parent.x`. If another type has an `x` too the path is safer, but a
/// page has none that leads out of a record that recurs.
bool needs_no_path(const Term& record, const Field& field) {
  const auto is_rival = [&](const Type& type) { return type.find(field.id) != nullptr; };
  if (std::ranges::any_of(record.between, [&](const Type* type) { return is_rival(*type); }))
    return false;
  return std::ranges::count_if(field.owner->description->types, is_rival) == 1 ||
         !record.has_path || std::ranges::any_of(record.between, holds_itself);
}

}  // namespace

Term Translator::current_item(const Field& field) {
  Term item = field_of(current_, field);
  item.kind = kind_of_item(field);
  return item;
}

/// A value instance: by its name if that will do, and otherwise spelt out.
Term Translator::value_of(const Term& record, const Field& field, const Place& place) {
  const auto [cached, added] = vocabulary_.values.try_emplace(&field);
  if (added) {
    Translator inner(*field.owner, vocabulary_);
    inner.depth_ = depth_;
    try {
      cached->second = inner.amount(*field.value);
    } catch (const Error&) {
      vocabulary_.values.erase(cached);
      throw;
    }
  }
  if (!cached->second) place.fail("\"{}\" depends on itself", field.id);
  const Term& value = *cached->second;
  const bool has_name = value.kind < Term::Kind::record && !vocabulary_.left_out.contains(&field);
  const bool is_better = value.may_look_ahead ||
                         (value.literal && value.kind == Term::Kind::bytes) ||
                         (wants_amount_ && value.is_linear);
  if (!has_name && value.uses_cursor) place.fail("\"{}\" is needed, but has no row", field.id);
  if (!has_name || (is_better && !value.uses_cursor)) {
    Scope scope{record};
    scope.record.types = {field.owner};
    const std::size_t depth = depth_;
    try {
      return translate(*field.value, scope);
    } catch (const Error&) {
      if (!has_name) throw;
      depth_ = depth;
    }
  }
  Term named = field_of(record, field);
  named.kind = value.kind;
  if (named.names == nullptr) named.names = value.names;
  named.is_signed = value.is_signed;
  named.may_be_negative = value.may_be_negative;
  return named;
}

Term Translator::field_of(const Term& record, const Field& field) {
  const bool is_around = record.field == nullptr;
  const bool is_plain = record.text.empty() || (is_around && needs_no_path(record, field));
  if (!is_plain && !record.has_path)
    field.place.fail("\"parent\" leads here past a field of the same name");
  // After a cast, the case is named if another case has a field of that name too.
  const auto is_rival = [&](const TypeUse& use) {
    return use.record != nullptr && use.record != field.owner &&
           use.record->find(field.id) != nullptr;
  };
  const bool names_case =
      !is_around && record.types.size() == 1 && std::ranges::any_of(record.field->types, is_rival);
  const std::string step = names_case ? vocabulary_.headings.of(field.owner) + '.' : "";
  if (is_around) (record.is_current ? uses.own : uses.outer).insert(&field);
  Term term{.kind = field.repeat == Field::Repeat::no ? kind_of_item(field) : Term::Kind::array,
            .text = is_plain ? field.id : record.text + '.' + step + field.id,
            .field = &field,
            .holder = std::make_shared<Term>(record),
            .names = field.names,
            .is_outer = record.is_outer};
  term.depend_on(record);
  term.may_look_ahead |= record.is_outer && field.role == Field::Role::instance;
  for (const TypeUse& use : field.types) {
    if (use.record != nullptr) term.types.push_back(use.record);
    term.is_signed |= use.is_signed;
  }
  term.may_be_negative = term.is_signed;
  return term;
}

Term Translator::item_of(const Term& sequence, const Term& index, const Place& place) const {
  const std::size_t count = sequence.literal ? sequence.literal->size() : sequence.parts.size();
  if (sequence.literal || sequence.kind == Term::Kind::list) {
    if (!index.constant || *index.constant < 0 || *index.constant >= count)
      place.fail("a page's expressions cannot look up an item of a list");
    const auto at = static_cast<std::size_t>(*index.constant);
    return sequence.literal ? number_term(static_cast<std::uint8_t>(sequence.literal->at(at)))
                            : sequence.parts[at];
  }
  if (sequence.field == nullptr ||
      (sequence.kind != Term::Kind::array && sequence.kind != Term::Kind::bytes)) {
    place.fail("expected a field that is an array or bytes");
  }
  Term item = sequence.kind == Term::Kind::array ? sequence : Term{};
  if (sequence.kind == Term::Kind::array) item.kind = kind_of_item(*sequence.field);
  item.text = fmt::format("{}[{}]", sequence.text, index.text);
  item.uses_cursor |= index.uses_cursor;
  item.may_look_ahead |= sequence.is_outer || index.may_look_ahead;
  return item;
}

Term Translator::parent_of(const Term& record, const Place& place) const {
  if (record.field != nullptr) {
    if (record.field->role == Field::Role::parameter)
      place.fail("a page cannot find the parent of a parameter");
    return *record.holder;
  }
  Term parent{.kind = Term::Kind::record,
              .text = (record.text.empty() ? "" : record.text + '.') + word("parent"),
              .between = record.between,
              .has_path = record.has_path,
              .is_outer = true};
  for (const Type* type : record.types) {
    parent.between.push_back(type);
    for (const Field* user : type->users) {
      if (user->skips_parent) {
        parent.between.push_back(user->owner);
        parent.has_path = false;
      }
      for (const Field* holder : user->skips_parent ? user->owner->users : std::vector{user}) {
        if (holder->has_parent && std::ranges::count(parent.types, holder->owner) == 0)
          parent.types.push_back(holder->owner);
      }
    }
  }
  return parent;
}

Term Translator::root_of(const Term& record, const Place& place) const {
  const Description& description = *type_.description;
  if (!record.types.empty() && record.types[0]->description != &description) {
    if (record.types[0]->outer == nullptr) return record;
    return root_of(parent_of(record, place), place);
  }
  const Type& root = description.root();
  if (record.is_current && &type_ == &root && root.users.empty()) return record;
  Term term{.kind = Term::Kind::record, .text = word("root"), .types = {&root}, .is_outer = true};
  for (const Type& type : description.types) {
    if (!type.users.empty()) term.between.push_back(&type);
  }
  return term;
}

Term Translator::stream_of(const Term& record, const Place& place) {
  const Field* const field = record.field;
  if (field != nullptr && field->role != Field::Role::parameter && !field->is_delimited()) {
    Scope scope{*record.holder};
    scope.record.types = {field->owner};
    return field->stream ? translate(*field->stream, scope) : stream_of(*record.holder, place);
  }
  if (!record.has_path) place.fail("a page cannot find the stream of this parent");
  Term stream = record;
  stream.kind = Term::Kind::stream;
  const Type& root = type_.description->root();
  const bool is_in_root = root.users.empty() && stream_starters({&type_}) == std::set{&root};
  const bool is_in_parent = std::ranges::none_of(
      type_.users, [](const Field* user) { return user->is_delimited() || user->stream; });
  if (record.is_current || (field == nullptr && is_in_root && record.types == std::vector{&root}) ||
      (is_in_parent && record.text == word("parent"))) {
    stream.text.clear();
  }
  return stream;
}

}  // namespace tor::ksy
