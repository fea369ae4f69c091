// The third step of compiling: which fields the writer works out, and when it can.
#include <fmt/core.h>

#include "codec/layout/plan.hpp"

namespace tor::layout {
namespace {

/// A Value that every entry obeys.
bool has_strict_value(const Field& field) {
  return field.value && !field.usually;
}

/// Whether `user` is read whenever `field` is.
bool always_uses(const Field& user, const Field& field) {
  if (field.kind != Kind::numbers) return is_certain_in(user, common_outer(user, field));
  return &user == field.host->item || is_certain_in(user, *field.host->item);
}

/// Whether the rows give this count or size before the field is written.
bool shows_in_rows(const Field& user, const Formula& formula) {
  if (user.kind == Kind::bytes) return user.allowed_bytes.size() != 1;
  if (user.kind == Kind::numbers) return true;
  return user.kind == Kind::array &&
         (&formula == &user.count || (user.item->fixed_size && !user.item->at));
}

class Deriver {
 public:
  explicit Deriver(Plan& plan) : plan_(plan) {}

  void run() {
    do {
      find_users();
      find_when_known();
    } while (pin_late_selectors());
    for (Field& field : plan_.fields) finish(field);
    heights_.assign(plan_.fields.size(), 0);
    for (const Field& field : plan_.fields) height_of(field, 0);
  }

 private:
  static constexpr std::size_t never = none;

  void find_users() {
    for (Field& field : plan_.fields) {
      field.users.clear();
      field.measured = nullptr;
    }
    for (Field& user : plan_.fields) {
      for (Formula* formula : {&user.at, &user.size, &user.count}) find_solved(user, *formula);
    }
    for (Field& field : plan_.fields) {
      const bool is_number = field.kind == Kind::number || field.kind == Kind::numbers;
      field.stored = is_number ? field.pinned || (field.users.empty() && !field.value)
                               : field.kind == Kind::bytes && field.allowed_bytes.size() != 1;
    }
  }

  /// An offset may be counted from other fields, as in `pool + name_at`. Then it derives the last.
  void find_solved(const Field& user, Formula& formula) {
    formula.solves = none;
    formula.derived = nullptr;
    const std::size_t count = formula.operand_count();
    if (count == 0 || (count > 1 && &formula != &user.at)) return;
    const auto variable = [&](std::size_t at) -> Variable& {
      return plan_.variables[formula.slot(at)];
    };
    std::size_t last = 0;
    for (std::size_t at = 1; at < count; ++at) {
      const auto rank = [&](std::size_t one) {
        const Field& field = *variable(one).field;
        return std::pair(variable(one).aspect == Aspect::value,
                         field.kind == Kind::numbers ? field.host->order : field.order);
      };
      if (rank(at) > rank(last)) last = at;
    }
    Field& field = *variable(last).field;
    formula.factor = formula.expression.factor_of(last);
    if (variable(last).aspect != Aspect::value || field.kind == Kind::bytes || field.pinned ||
        !field.allowed_numbers.empty() || formula.factor == 0) {
      return;
    }
    formula.solves = last;
    formula.derived = &field;
    field.users.push_back(&user);
    if (&formula != &user.at && field.measured == nullptr && field.kind == Kind::number &&
        always_uses(user, field) && shows_in_rows(user, formula)) {
      field.measured = &user;
    }
  }

  /// The place in the order of fields from which the writer has each variable.
  void find_when_known() {
    known_from_.assign(plan_.variables.size(), never);
    std::vector<std::size_t> slots(plan_.variables.size());
    for (std::size_t slot = 0; slot < slots.size(); ++slot) slots[slot] = slot;
    std::ranges::stable_sort(slots, {}, [&](std::size_t slot) {
      const Field* field = plan_.variables[slot].field;
      return field == nullptr ? never : field->end;
    });
    for (const std::size_t slot : slots) known_from_[slot] = first_known(plan_.variables[slot]);
  }

  std::size_t first_known(const Variable& variable) const {
    if (variable.field == nullptr || variable.aspect >= Aspect::offset) return never;
    const Field& field = *variable.field;
    if (variable.aspect != Aspect::value || !field.is_derived_number() || field.constant ||
        field.measured != nullptr) {
      return 0;
    }
    std::size_t first = never;
    for (const Field* user : field.users) {
      if ((user->size.derived == &field || user->count.derived == &field) &&
          always_uses(*user, field)) {
        first = std::min(first, user->end);
      }
    }
    if (field.value && field.kind == Kind::number && (!field.usually || field.users.empty())) {
      std::size_t last = 0;
      for (std::size_t at = 0; at < field.value.operand_count(); ++at) {
        const bool earlier = field.value.known_at_depth[at] == none;
        last = std::max(last, earlier ? known_from_[field.value.slot(at)] : never);
      }
      first = std::min(first, last);
    }
    return first;
  }

  bool is_late(const Field& field, std::size_t slot) const {
    return known_from_[slot] > field.order;
  }

  /// The writer must know a variant's case before it writes it, so what chooses that stays data.
  bool pin_late_selectors() {
    bool pinned = false;
    for (const Field& field : plan_.fields) {
      for (const Operand& operand : field.selector.expression.operands()) {
        if (!is_late(field, operand.id)) continue;
        const Variable& variable = plan_.variables[operand.id];
        if (variable.aspect != Aspect::value) {
          field.fail("Type",
                     "an offset cannot choose a case, as it is not known until all is written");
        }
        pinned = variable.field->pinned = true;
      }
    }
    return pinned;
  }

  void finish(Field& field) const {
    field.presence_from_rows =
        std::ranges::any_of(field.condition.expression.operands(),
                            [&](const Operand& one) { return is_late(field, one.id); });
    field.bare = !field.condition && !field.at && !field.size && !field.fills &&
                 field.size_slot == none && field.offset_slot == none;
    field.plain = field.bare && field.kind == Kind::number && field.stored && !field.value &&
                  field.allowed_numbers.empty() && !field.stated_offset && !field.scope->is_word &&
                  field.number.bits < 64;
    field.may_go_unused = field.is_derived_number() && !field.value &&
                          std::ranges::none_of(field.users, [&](const Field* user) {
                            return always_uses(*user, field);
                          });
    if (!field.may_go_unused) return;
    if (field.kind == Kind::number) row_around(field).record->may_go_unused.push_back(&field);
    const Expression& test = field.users.front()->condition.expression;
    const std::optional<Int> excluded = test.excluded_value();
    if (excluded && test.operands().front().id == field.value_slot &&
        field.number.holds(*excluded)) {
      field.unused_value = *excluded;
    }
  }

  /// Calls `visit` for each derived number that lies among the bytes of `field`.
  static void visit_derived_within(const Field& field,
                                   const std::function<void(const Field&)>& visit) {
    if (field.is_derived_number()) visit(field);
    for_each_inner(field, [&](const Field& inner) {
      if (!inner.at) visit_derived_within(inner, visit);
    });
  }

  void visit_needs(const Field& field, const std::function<void(const Field&)>& visit) const {
    const auto visit_operands = [&](const Formula& formula, std::size_t but) {
      for (std::size_t at = 0; at < formula.operand_count(); ++at) {
        const Variable& variable = plan_.variables[formula.slot(at)];
        if (at != but && variable.aspect == Aspect::value) visit(*variable.field);
        for (const Field* covered : variable.covered) visit_derived_within(*covered, visit);
      }
    };
    visit_operands(field.value, none);
    for (const Field* user : field.users) {
      if (!has_strict_value(field) && user->at.derived == &field)
        visit_operands(user->at, user->at.solves);
    }
  }

  /// How long a chain of derived fields this one rests on. One that rests on itself has no end.
  std::size_t height_of(const Field& field, std::size_t depth) {
    constexpr std::size_t highest = 32;
    if (!field.is_derived_number()) return 0;
    std::size_t& height = heights_[field.order];
    if (height == never) {
      field.fail("Value",
                 fmt::format("\"{}\" depends on itself, so it could not be written", field.name));
    }
    if (height == 0 && depth <= highest) {
      height = never;
      std::size_t below = 0;
      visit_needs(field,
                  [&](const Field& need) { below = std::max(below, height_of(need, depth + 1)); });
      height = below + 1;
    }
    if (height == 0 || height > highest) {
      field.fail("Value",
                 fmt::format("over {} derived fields depend on each other in turn", highest));
    }
    return height;
  }

  Plan& plan_;
  std::vector<std::size_t> known_from_;
  std::vector<std::size_t> heights_;  ///< By the order of fields.
};

}  // namespace

void choose_derived(Plan& plan) {
  Deriver(plan).run();
}

}  // namespace tor::layout
