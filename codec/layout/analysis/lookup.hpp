#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "codec/layout/analysis/tree.hpp"

/// Which field a name stands for.
namespace tor::layout {

/// How a path goes on from a field that is there many times, or not always.
enum class Way {
  subscript,  ///< To one item of an array.
  each,       ///< To all of them in turn, as `sum` does.
  recurs,     ///< Into a row that repeats one around it.
  choice,     ///< Into a case, if its variant has chosen that.
  byte,       ///< To one byte of raw bytes or text.
};

struct Route {
  struct Step {
    Way way = Way::subscript;
    const Field* field = nullptr;
    ExprPtr position;             ///< Of a subscript or a byte,
    const Field* from = nullptr;  ///< and the field whose cell that stands in.
  };

  const Field* field = nullptr;  ///< At its end.
  const Field* scope = nullptr;  ///< The record in which its first name was found.
  std::vector<Step> steps;
};

/// Looks in the record of `from`, and then in those around it. Only then does it look in their
/// inline records, whose fields can also be named by their path. A Value sees later fields too, and
/// `until` sees all of its item. Any other clause finds a later field only if no earlier one has
/// the name. There is a route for each case of a variant on the way, and none if the name is
/// unknown.
std::vector<Route> find_routes(const Field& from, Clause clause, const Reference& reference);

/// The message for a name that has no route.
std::string why_not_found(const Field& from, Clause clause, const Reference& reference);

}  // namespace tor::layout
