#include "codec/layout/analysis/rules.hpp"

#include <algorithm>

namespace tor::layout {
namespace {

/// Whether some bytes would leave it with no value, or make a count or size negative.
bool can_fail(const Formula& formula) {
  if (formula.operands.empty() || formula.clause == Clause::value || formula.clause == Clause::let)
    return false;
  const bool must_be_positive = formula.clause == Clause::size || formula.clause == Clause::count;
  bool found = false;
  formula.for_each_operand([&](const Operand& operand) {
    for (const Operand::Step& step : operand.steps)
      found = found || (step.position != nullptr && !step.is_paired);
  });
  visit_nodes(formula.expr, [&](const Expr& node) {
    const auto* operation = node.as<Expr::Operation>();
    if (operation == nullptr) return;
    const Op op = operation->op;
    found = found || op == Op::divide || op == Op::remainder || op == Op::shift_left ||
            op == Op::number || (op == Op::multiply && formula.operands.size() > 1) ||
            (must_be_positive && (op == Op::subtract || op == Op::negate));
  });
  return found ||
         (must_be_positive && std::ranges::any_of(formula.operands, [](const Operand& one) {
            return one.aspect == Aspect::value && one.field->kind == Kind::number &&
                   one.field->number().is_signed;
          }));
}

/// Whether it is a stream that can be damaged, or be of another size than is stated.
bool is_checked_stream(const Field& field) {
  return field.transform() != nullptr &&
         (field.expr(Clause::count) || field.transform()->compression());
}

/// Whether it is a number that some bytes do not spell.
bool can_be_misspelt(const Field& field) {
  return field.kind == Kind::number && field.number().form >= NumberForm::varint;
}

/// Whether its content could end before its size does.
bool can_leave_bytes(const Field& field, const Sizes& sizes, const Formula& size) {
  if ((!size && !sizes[field].takes_rest) || field.kind == Kind::entry ||
      field.kind == Kind::slack || field.kind == Kind::substream)
    return false;
  if (field.is_inline_record() && field.inner.back()->kind == Kind::slack) return false;
  const bool has_length = field.kind == Kind::bytes && field.as<model::ByteString>().length;
  const bool takes_all = sizes[field].takes_rest && !field.expr(Clause::count) && !has_length &&
                         field.terminator().empty();
  if (field.kind == Kind::bytes) return !takes_all;
  if (!takes_all || !field.is_array()) return true;
  const std::optional<std::size_t> each = sizes[field.item()].fixed;
  if (!size || !each || each == 1U) return false;
  if (each == 0U) return true;
  // Otherwise the size may not be a whole number of items.
  const Int unit{*each};
  const std::optional<Int> base = size.at_zero();
  bool whole = base && *base % unit == 0;
  for (std::size_t at = 0; at < size.operands.size(); ++at) {
    whole = whole && factor_of(size.expr, at) != 0 && factor_of(size.expr, at) % unit == 0;
  }
  return !whole;
}

/// Whether it is an array that an item of no bytes would leave with no end.
bool can_be_endless(const Field& field, const Sizes& sizes) {
  return field.is_array() && sizes[field.item()].least + sizes[field.item()].least_bits == 0 &&
         !field.expr(Clause::count) && !field.is_scattered();
}

}  // namespace

Rules list_rules(const model::Page& page, const FieldTree& tree, const Sizes& sizes,
                 const Formulas& formulas, const Constants& constants, const Parallels& parallels,
                 const std::vector<Mark>& marks) {
  Rules rules{page.name + ".truncated", page.name + ".overlap"};
  const auto add = [&](const std::string& rule) {
    if (std::ranges::count(rules.all, rule) == 0) rules.all.push_back(rule);
  };
  add(marks.empty() ? rules.truncated : marks.front().field->rule);
  for (const Field& field : tree) {
    if ((field.value && !field.usually()) || field.check || is_checked_stream(field) ||
        can_be_misspelt(field) || sizes[field].checks_offset ||
        can_leave_bytes(field, sizes, formulas.of(field, Clause::size)) ||
        (field.kind == Kind::variant && constants[field].cases.other == nullptr) ||
        can_be_endless(field, sizes) || parallels[field].count_can_differ ||
        std::ranges::any_of(formulas.by_field[field], can_fail)) {
      add(field.rule);
    }
  }
  if (std::ranges::any_of(
          tree, [](const Field& field) { return field.is_piece() && !field.place.may_overlap; }))
    add(rules.overlap);
  add(rules.truncated);
  return rules;
}

}  // namespace tor::layout
