#include <algorithm>

#include "harness/jobs/import/extent.hpp"
#include "harness/jobs/import/record.hpp"

namespace tor::ksy {
namespace {

/// Whether a `seq` in its stream seems to read those bytes too.
bool lies_in_seq(const Row& row) {
  const Term& position = *row.position;
  if (position.uses_cursor ||
      (position.field != nullptr && position.field->value &&
       position.field->value->has([](const Syntax& part) { return part.word == "pos"; }))) {
    return true;
  }
  const std::set<const Type*> starters = stream_starters(row.stream.types);
  for (const Type* starter : starters) {
    const Extent extent = extent_of(*starter);
    if (extent.may_reach_end || (position.constant && *position.constant < extent.bytes()))
      return true;
    if (position.constant == 0 && !extent.is_fixed) return true;
  }
  // Such as a name that points back at an earlier one.
  const Type* const type = row.field->selector ? nullptr : row.field->types[0].record;
  return type != nullptr && std::ranges::any_of(type->users, [&](const Field* user) {
           return user->role == Field::Role::sequential &&
                  stream_starters({user->owner}) == starters;
         });
}

bool start_together(const Row& a, const Row& b) {
  if (a.field->owner == b.field->owner) {
    // Two conditions most likely exclude each other.
    return a.position->text == b.position->text && a.stream.text == b.stream.text &&
           !(a.field->condition && b.field->condition);
  }
  return a.position->field != nullptr && a.position->field == b.position->field &&
         a.field->owner->description == b.field->owner->description;
}

/// Of two that start together, the owner is the one beside the offset, and then the longer.
auto claim_of(const Row& row) {
  const Field& field = *row.field;
  return std::tuple(row.position->field != nullptr && row.position->field->owner == field.owner,
                    field.repeat != Field::Repeat::no, !extent_of(field).is_fixed,
                    extent_of(field).least_bits, -static_cast<std::int64_t>(field.place.line));
}

}  // namespace

void choose_views(Records& records) {
  std::vector<Row*> pieces;
  for (auto& [type, record] : records.by_type) {
    for (Row& row : record.rows) {
      row.is_view |= row.position && lies_in_seq(row);
      if (row.position && !row.is_view) pieces.push_back(&row);
    }
  }
  for (Row* row : pieces) {
    row->is_view = std::ranges::any_of(pieces, [&](const Row* other) {
      return start_together(*row, *other) && claim_of(*other) > claim_of(*row);
    });
  }
}

}  // namespace tor::ksy
