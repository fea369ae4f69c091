#include "codec/layout/analysis/visibility.hpp"

#include <algorithm>

namespace tor::layout {

Visibilities::Visibilities(const FieldTree& tree, const Formulas& formulas) : lets_(tree) {
  // A let can name a later one, so this goes round until nothing changes.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Field& let : tree) {
      if (let.kind != Kind::let) continue;
      Visibility found =
          std::max(of(formulas.of(let, Clause::let)), of(formulas.of(let, Clause::condition)));
      for (const Field* argument : formulas.recurring_arguments[let])
        found = std::max(found, lets_[*argument]);
      changed = std::exchange(lets_[let], found) != found || changed;
    }
  }
}

Visibility Visibilities::of(const Operand& operand) const {
  Visibility found = Visibility::rows;
  operand.for_each_route([&](const Operand& route) {
    const Aspect aspect = route.aspect;
    const bool is_own = route.field == nullptr
                            ? aspect == Aspect::index
                            : aspect <= Aspect::size || aspect == Aspect::position;
    found = std::max(found, is_own ? Visibility::rows : Visibility::placed);
    if (route.field == nullptr) return;
    found = std::max(found, route.field->in_view ? Visibility::unseen : lets_[*route.field]);
    for (const Operand::Step& step : route.steps) {
      if (step.position != nullptr && of(*step.position) != Visibility::rows)
        found = Visibility::unseen;
    }
  });
  return found;
}

Visibility Visibilities::of(const Formula& formula) const {
  Visibility found = Visibility::rows;
  for (const Operand& operand : formula.operands) found = std::max(found, of(operand));
  return found;
}

}  // namespace tor::layout
