#include "harness/jobs/import/extent.hpp"

#include <algorithm>
#include <map>

#include "harness/jobs/import/term.hpp"

namespace tor::ksy {
namespace {

/// No page holds a field as long, and the cap keeps products of sizes from overflowing.
constexpr Int longest_extent = Int{1} << 60;

std::optional<Int> written_number(const Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::number) return syntax.number;
  if (syntax.kind != Syntax::Kind::binary) return std::nullopt;
  const std::optional<Int> left = written_number(syntax.parts[0]);
  const std::optional<Int> right = written_number(syntax.parts[1]);
  if (!left || !right) return std::nullopt;
  return binary_term(number_term(*left), syntax.word, number_term(*right)).constant;
}

bool asks_for_end(const std::optional<Syntax>& syntax) {
  return syntax && syntax->has([](const Syntax& part) {
    return part.kind == Syntax::Kind::member && part.parts[0].is_name("_io") && part.word != "pos";
  });
}

class Measurer {
 public:
  Extent of(const Type& type) {
    // A type that holds itself finds this entry, and so has no fixed size.
    const auto [known, added] = known_.try_emplace(&type, Extent{.is_fixed = false});
    constexpr std::size_t deepest = 200;
    if (!added || depth_ == deepest) return known->second;
    ++depth_;
    Extent sum;
    for (const Field& field : type.fields) {
      if (field.role != Field::Role::sequential) continue;
      const Extent one = of(field);
      if (field.types[0].kind != TypeUse::Kind::bits) sum.least_bits = 8 * sum.bytes();
      sum = {std::min(sum.least_bits + one.least_bits, longest_extent),
             sum.is_fixed && one.is_fixed, sum.may_reach_end || one.may_reach_end};
    }
    --depth_;
    return known->second = sum;
  }

  Extent of(const TypeUse& use) {
    if (use.record != nullptr) return of(*use.record);
    return {use.bits, use.bits > 0, use.kind == TypeUse::Kind::opaque};
  }

  Extent of(const Field& field) {
    Extent extent = of_item(field);
    const std::optional<Int> count =
        field.repeat == Field::Repeat::count ? written_number(*field.repetition) : std::nullopt;
    if (count) {
      extent.least_bits =
          std::min(extent.least_bits * std::clamp<Int>(*count, 0, longest_extent), longest_extent);
    }
    if (field.condition || (field.repeat != Field::Repeat::no && !count))
      extent = {.is_fixed = false, .may_reach_end = extent.may_reach_end};
    extent.may_reach_end |= field.repeat == Field::Repeat::to_end || asks_for_end(field.repetition);
    return extent;
  }

 private:
  Extent of_item(const Field& field) {
    if (const std::optional<Int> size = field.size ? written_number(*field.size) : std::nullopt)
      return {8 * std::clamp<Int>(*size, 0, longest_extent / 8)};
    if (field.is_delimited()) return {0, false, field.takes_rest || asks_for_end(field.size)};
    if (!field.selector) return of(field.types[0]);
    return {0, false, std::ranges::any_of(field.types, [&](const TypeUse& use) {
              return of(use).may_reach_end;
            })};
  }

  std::map<const Type*, Extent> known_;
  std::size_t depth_ = 0;
};

}  // namespace

Extent extent_of(const Type& type) {
  return Measurer().of(type);
}

Extent extent_of(const TypeUse& use) {
  return Measurer().of(use);
}

Extent extent_of(const Field& field) {
  return Measurer().of(field);
}

std::set<const Type*> stream_starters(const std::vector<const Type*>& types) {
  std::set<const Type*> starters;
  std::set<const Type*> seen;
  for (std::vector<const Type*> waiting = types; !waiting.empty();) {
    const Type* const type = waiting.back();
    waiting.pop_back();
    if (!seen.insert(type).second) continue;
    if (type->outer == nullptr) starters.insert(type);
    for (const Field* user : type->users) {
      const bool is_in_root = user->stream && user->stream->kind == Syntax::Kind::member &&
                              user->stream->parts[0].is_name("_root");
      if (user->is_delimited() || (user->stream && !is_in_root)) {
        starters.insert(type);
      } else {
        waiting.push_back(is_in_root ? &type->description->root() : user->owner);
      }
    }
  }
  return starters;
}

std::set<const Type*> types_within(const std::vector<const Field*>& fields) {
  std::set<const Type*> found;
  for (std::vector<const Field*> waiting = fields; !waiting.empty();) {
    const Field* const field = waiting.back();
    waiting.pop_back();
    for (const TypeUse& use : field->types) {
      if (use.record == nullptr || !found.insert(use.record).second) continue;
      for (const Field& inner : use.record->fields) waiting.push_back(&inner);
    }
  }
  return found;
}

}  // namespace tor::ksy
