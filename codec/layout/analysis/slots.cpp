#include "codec/layout/analysis/slots.hpp"

#include <set>

namespace tor::layout {

Slots assign_slots(const FieldTree& tree, const Formulas& formulas, const Parallels& parallels) {
  PerField<std::set<Aspect>> asked(tree);
  for (const Field& field : tree) {
    for (const Formula& formula : formulas.by_field[field]) {
      for (const Operand& operand : formula.operands) {
        if (operand.field != nullptr) asked[*operand.field].insert(operand.aspect);
        for (const Field* covered : operand.covered)
          asked[*covered].insert({Aspect::offset, Aspect::size});
      }
    }
  }
  Slots slots(tree);
  std::size_t next = 0;
  const auto take_if = [&](bool wanted) { return wanted ? next++ : none; };
  for (const Field& field : tree) {
    const bool shares_rows = field.is_array() && (parallels[field].main_array != nullptr ||
                                                  !parallels[field].arrays.empty());
    FieldSlots& own = slots[field];
    own.first = next;
    own.value = take_if(asked[field].contains(Aspect::value));
    own.count = take_if(asked[field].contains(Aspect::count) || shares_rows);
    own.size = take_if(asked[field].contains(Aspect::size));
    own.offset = take_if(asked[field].contains(Aspect::offset));
    own.items = take_if(shares_rows);
  }
  for (const Field& field : tree) {
    slots[field].end = field.end == tree.size() ? next : slots[tree[field.end]].first;
  }
  return slots;
}

}  // namespace tor::layout
