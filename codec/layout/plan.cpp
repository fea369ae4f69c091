#include "codec/layout/plan.hpp"

#include <fmt/core.h>

#include <numeric>

namespace tor::layout {
namespace {

std::optional<std::size_t> find_marks_from(const Field& field, std::size_t offset,
                                           std::vector<Mark>& marks);

/// Notes the constants that lie at fixed offsets, and gives the offset after `field` if it is
/// fixed.
std::optional<std::size_t> find_marks(const Field& field, std::optional<std::size_t> offset,
                                      std::vector<Mark>& marks) {
  if (field.item != nullptr && field.item->at) return offset;
  if (!field.at)
    return offset && !field.condition ? find_marks_from(field, *offset, marks) : std::nullopt;
  const std::optional<Int> at =
      field.at.operand_count() == 0 ? field.at.expression.constant() : std::nullopt;
  if (at && *at >= 0 && *at <= std::numeric_limits<std::int32_t>::max() && !field.condition)
    find_marks_from(field, static_cast<std::size_t>(*at), marks);
  return offset;
}

std::optional<std::size_t> find_marks_from(const Field& field, std::size_t offset,
                                           std::vector<Mark>& marks) {
  if (field.constant || !field.allowed_numbers.empty() || !field.allowed_bytes.empty()) {
    if (!field.usually) marks.push_back({&field, offset});
  }
  if (field.kind == Kind::group || field.outer == nullptr) {
    std::optional<std::size_t> next = offset;
    for (const Field* inner : field.record->fields)
      next = find_marks(*inner, field.record->is_word ? offset : next, marks);
  }
  if (field.kind == Kind::pad)
    return (offset + field.alignment - 1) / field.alignment * field.alignment;
  return field.fixed_size ? std::optional(offset + *field.fixed_size) : std::nullopt;
}

/// Whether some bytes would make a count or size negative, or an expression have no value.
bool can_fail(const Plan& plan, const Formula& formula, bool is_measure) {
  if (formula.operand_count() == 0) return false;
  const std::string_view text = formula.text;
  if (text.find_first_of("/%") != text.npos || text.find("<<") != text.npos) return true;
  if (text.find_first_of("*×") != text.npos && formula.operand_count() > 1) return true;
  return is_measure && (text.find('-') != text.npos ||
                        std::ranges::any_of(formula.expression.operands(), [&](const Operand& one) {
                          const Variable& variable = plan.variables[one.id];
                          return variable.aspect == Aspect::value &&
                                 variable.field->number.is_signed;
                        }));
}

/// Whether its content could end before its size does.
bool can_leave_bytes(const Field& field) {
  const bool takes_all = field.fills && !field.count && !field.length && field.terminator.empty();
  if (field.kind == Kind::bytes) return !takes_all && (field.size || field.fills);
  if (field.kind == Kind::entry && !field.via) return false;
  if (!field.size)
    return field.fills && (!takes_all || (field.item == nullptr && field.kind != Kind::numbers));
  const std::optional<std::size_t> each = field.kind == Kind::numbers ? field.number.size
                                          : field.item != nullptr     ? field.item->fixed_size
                                                                      : 0;
  if (!takes_all || each == 0U) return true;
  if (!each) return false;
  const Int unit{*each};
  const Expression& size = field.size.expression;
  const std::optional<Int> base = size.evaluate([](std::size_t) { return Value{}; });
  bool whole = base && *base % unit == 0;
  for (std::size_t at = 0; at < size.operands().size(); ++at) {
    whole = whole && size.factor_of(at) != 0 && size.factor_of(at) % unit == 0;
  }
  return !whole && unit > 1;
}

/// Whether the reader can refuse anything by this field's rule.
bool can_refuse(const Plan& plan, const Field& field) {
  const bool checks_value =
      field.value || !field.allowed_numbers.empty() || !field.allowed_bytes.empty();
  return (checks_value && !field.usually) || field.via || field.stated_offset ||
         can_leave_bytes(field) || (field.kind == Kind::variant && field.cases.other == nullptr) ||
         (field.item != nullptr && field.item->least_size == 0 && !field.count &&
          !field.item->at) ||
         field.count_can_differ || can_fail(plan, field.size, true) ||
         can_fail(plan, field.count, true) || can_fail(plan, field.at, false) ||
         can_fail(plan, field.condition, false) || can_fail(plan, field.selector, false) ||
         can_fail(plan, field.until, false);
}

void list_rules(Plan& plan) {
  const auto add = [&](const std::string& rule) {
    if (std::ranges::count(plan.rules, rule) == 0) plan.rules.push_back(rule);
  };
  add(plan.marks.empty() ? plan.truncated_rule : plan.marks.front().field->rule);
  for (const Field& field : plan.fields) {
    if (can_refuse(plan, field)) add(field.rule);
  }
  if (plan.gaps_table != none) add(plan.overlap_rule);
  add(plan.truncated_rule);
}

void find_entries(Plan& plan) {
  const auto is_entry = [](const Field& field) { return field.kind == Kind::entry; };
  const auto first = std::ranges::find_if(plan.fields, is_entry);
  plan.holds_entries = first != plan.fields.end();
  plan.has_lone_entry =
      std::ranges::count_if(plan.fields, is_entry) == 1 && is_certain_in(*first, *plan.root);
}

/// A field that is absent forgets its variables, and a record that recurs sets its own aside.
void gather_slots(Plan& plan) {
  for (std::size_t slot = 0; slot < plan.variables.size(); ++slot) {
    for (Field* field = plan.variables[slot].field; field != nullptr; field = field->outer) {
      field->slots_within.push_back(slot);
    }
  }
}

/// A piece is moved only by multiples of its pads, so those must have a modest common multiple.
void check_alignments(const Plan& plan) {
  constexpr std::size_t widest = 1 << 20;
  std::size_t common = 1;
  for (const Field& field : plan.fields) {
    if (field.kind != Kind::pad) continue;
    common = std::lcm(common, field.alignment);
    if (common > widest)
      field.fail("Type", fmt::format("the pads have no common multiple up to {}", widest));
  }
}

}  // namespace

Plan::Plan(const Spec& spec, std::string page_name)
    : page(std::move(page_name)),
      truncated_rule(page + ".truncated"),
      overlap_rule(page + ".overlap") {
  build_structure(spec, *this);
  resolve_names(*this);
  check_alignments(*this);
  find_entries(*this);
  choose_derived(*this);
  lay_out_tables(*this);
  gather_slots(*this);
  flatten_items(*this);
  find_marks(*root, 0, marks);
  list_rules(*this);
}

bool Formula::is_wide() const {
  return derived != nullptr && derived->number.most() >> 63 != 0;
}

void Field::fail(std::string_view cell, std::string_view message) const {
  table->fail(*row, fmt::format("{}: {}", cell, message));
}

const Field* Cases::find(const Value& value) const {
  if (of_text) {
    const auto found = by_text.find(value.as_text());
    return found == by_text.end() ? other : found->second;
  }
  const auto after = by_number.upper_bound(value.number);
  if (after == by_number.begin()) return other;
  const Span& span = std::prev(after)->second;
  return span.last >= value.number ? span.field : other;
}

const TablePlan::Attachment* TablePlan::attachment(std::size_t socket) const {
  const auto found = std::ranges::find(attachments, socket, &Attachment::socket);
  return found == attachments.end() ? nullptr : &*found;
}

std::size_t slot_of(Plan& plan, Field& field, Aspect aspect) {
  std::size_t& slot = aspect == Aspect::value   ? field.value_slot
                      : aspect == Aspect::count ? field.count_slot
                      : aspect == Aspect::size  ? field.size_slot
                                                : field.offset_slot;
  if (slot == none) {
    slot = plan.variables.size();
    plan.variables.push_back({&field, aspect});
  }
  return slot;
}

void for_each_inner(const Field& field, const std::function<void(Field&)>& visit) {
  if (field.item != nullptr) visit(*field.item);
  for (Field* choice : field.cases.fields) visit(*choice);
  if (field.record == nullptr || field.recurs) return;
  for (Field* inner : field.record->fields) visit(*inner);
}

const Field& common_outer(const Field& a, const Field& b) {
  const Field* outer = a.outer;
  while (outer->outer != nullptr && (outer == &b || !outer->holds(b))) outer = outer->outer;
  return *outer;
}

bool is_certain_in(const Field& inner, const Field& outer) {
  for (const Field* field = &inner; field->outer != nullptr && !field->condition;
       field = field->outer) {
    if (field->outer == &outer) return outer.record != nullptr;
    if (field->outer->kind != Kind::group) break;
  }
  return false;
}

const Field& row_around(const Field& field) {
  const Field* outer = field.outer;
  while (outer->kind != Kind::row) outer = outer->outer;
  return *outer;
}

}  // namespace tor::layout
