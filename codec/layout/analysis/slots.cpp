#include "codec/layout/analysis/slots.hpp"

#include <set>

namespace tor::layout {

Slots assign_slots(const FieldTree& tree, const Formulas& formulas, const Parallels& parallels,
                   const Derivations& derived) {
  PerField<std::set<Aspect>> asked(tree);
  const auto ask = [&](const Operand& operand) {
    if (operand.field != nullptr) asked[*operand.field].insert(operand.aspect);
    for (const Field* covered : operand.covered)
      asked[*covered].insert({Aspect::offset, operand.covered_as});
    for (const Operand::Step& step : operand.steps) {
      if (step.way == Way::choice) asked[*step.field->outer].insert(Aspect::position);
      if (step.way <= Way::recurs) asked[*step.field].insert(Aspect::items);
    }
  };
  for (const Field& field : tree) {
    for (const Formula& formula : formulas.by_field[field]) formula.for_each_operand(ask);
    if (field.is_scattered()) asked[*field.offsets].insert(Aspect::count);
    if (field.is_parameter() && field.outer->recurs()) asked[field].insert(Aspect::value);
    if (!field.is_array() || parallels[field].main_array == nullptr) continue;
    const Field& main_array = *parallels[field].main_array;
    asked[field].insert({Aspect::count, Aspect::items});
    asked[field.element()].insert(Aspect::value);
    asked[main_array].insert(Aspect::count);
    // The reader needs each number's row only for a cell or a note.
    const Field& number = field.element();
    if (derived[number].is_stored || derived[number].may_go_unused || number.value || number.check)
      asked[main_array].insert(Aspect::items);
    asked[main_array.item()].insert(Aspect::position);
  }
  Slots slots(tree);
  std::size_t next = 0;
  for (const Field& field : tree) {
    slots[field].first = next;
    for (const Aspect aspect : asked[field]) {
      if (aspect <= Aspect::items)
        slots[field].*FieldSlots::by_aspect[static_cast<std::size_t>(aspect)] = next++;
    }
  }
  for (const Field& field : tree) {
    slots[field].end = field.end == tree.size() ? next : slots[tree[field.end]].first;
  }
  return slots;
}

}  // namespace tor::layout
