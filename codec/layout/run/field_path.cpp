#include "codec/layout/run/field_path.hpp"

#include <fmt/format.h>

namespace tor::layout {

std::string FieldPath::build(const Field& field, std::size_t item, bool is_parallel) const {
  // An item, and the one field of a record that was made for it, go by the name of their array.
  const auto is_named = [](const Field& one) {
    return !one.is_item() && (one.scope->heading() != nullptr || one.scope->is_transparent());
  };
  std::string path = is_named(field) ? field.name : "";
  if (item != none) path += fmt::format("[{}]", item);
  for (std::size_t at = steps.size(); at-- > 0;) {
    const Step* const step = &steps[at];
    const Field& outer = *step->field;
    if (&outer == &field || outer.is_transparent() || (is_parallel && !outer.holds(field)))
      continue;
    if (!path.empty() && path.front() != '[' && (is_named(outer) || step->item != none))
      path.insert(0, ".");
    if (step->item != none) path.insert(0, fmt::format("[{}]", step->item));
    if (is_named(outer)) path.insert(0, outer.name);
  }
  return path;
}

}  // namespace tor::layout
