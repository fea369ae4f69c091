#pragma once

#include <set>

#include "harness/jobs/import/description.hpp"

/// Which bytes a type or field takes, as far as its description shows.
namespace tor::ksy {

struct Extent {
  Int least_bits = 0;
  bool is_fixed = true;
  bool may_reach_end = false;  ///< Of its stream.

  Int bytes() const { return (least_bits + 7) / 8; }
};

/// Of its `seq`.
Extent extent_of(const Type& type);
Extent extent_of(const TypeUse& use);
Extent extent_of(const Field& field);

/// The types that start the streams in which records of `types` can lie.
std::set<const Type*> stream_starters(const std::vector<const Type*>& types);

/// The types of these fields, the types of those types' fields, and so on.
std::set<const Type*> types_within(const std::vector<const Field*>& fields);

}  // namespace tor::ksy
