#include "codec/layout/analysis/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/bind.hpp"
#include "codec/layout/analysis/lookup.hpp"

namespace tor::layout {
namespace {

class NameResolver {
 public:
  NameResolver(const FieldTree& tree, const Sizes& sizes)
      : sizes_(sizes), result_{decltype(Formulas::by_field)(tree)}, partners_(tree) {}

  Formulas run(const Field& root) {
    resolve(root);
    return std::move(result_);
  }

 private:
  void resolve(const Field& field) {
    for (const Clause clause : all_clauses) {
      if (clause != Clause::until) resolve(field, clause);
    }
    for (const Field* inner : field.inner) resolve(*inner);
    resolve(field, Clause::until);
    if (!field.is_scattered()) return;
    const auto first =
        std::ranges::find(result_.pairs, &field, [](const auto& pair) { return pair.second; });
    if (first == result_.pairs.end() || !first->first->is_before(field)) {
      field.source.fail("Offset", "expected an array of offsets that is always read before it");
    }
  }

  void resolve(const Field& field, Clause clause) {
    // The Value of an array of numbers sees the names that the array sees.
    const Field& from = clause == Clause::value && field.is_element() ? *field.outer->outer : field;
    const ExprPtr expr = clause == Clause::value ? value_expr(field, from) : field.expr(clause);
    if (expr == nullptr || (clause == Clause::size && !sizes_[field].checks_size)) return;
    Formula& formula = result_.by_field[field][static_cast<std::size_t>(clause)];
    formula.field = &field;
    formula.clause = clause;
    field.source.in_cell(column_of(clause), [&] { bind_formula(*expr, from, formula); });
  }

  /// A single constant is an expression too. Several are data, and give none.
  static ExprPtr value_expr(const Field& field, const Field& from) {
    if (field.value == nullptr) return nullptr;
    const model::Constraint& value = *field.value;
    if (value.numbers.empty()) return value.expr;
    const Reference* word = value.expr ? value.expr->as<Reference>() : nullptr;
    if (word != nullptr &&
        look_up(from, Clause::value, Aspect::value, word->name).field != nullptr) {
      return value.expr;
    }
    if (value.numbers.size() > 1) return nullptr;
    return make_expr(value.numbers.front(), fmt::format("{}", value.numbers.front()));
  }

  void bind_formula(const Expr& expr, const Field& from, Formula& formula) {
    const BoundExpr bound = bind_names(expr, [&](const Reference& reference) {
      return add_operand(formula, operand_for(from, formula.clause, reference));
    });
    formula.expr = bound.expr;
    visit_nodes(formula.expr, [&](const Expr& /*node*/) { ++formula.nodes; });
    if (formula.operands.empty() && !formula.at_zero()) {
      throw CellError{fmt::format("{} overflows or divides by zero", expr.text)};
    }
    const bool is_test = formula.clause == Clause::condition || formula.clause == Clause::until;
    if (bound.is_text && !is_test && formula.clause != Clause::selector) {
      throw CellError{fmt::format("expected a number, found the text {}", expr.text)};
    }
  }

  static Binding add_operand(Formula& formula, const Operand& operand) {
    const auto known = std::ranges::find_if(formula.operands, [&](const Operand& one) {
      return one.field == operand.field && one.aspect == operand.aspect && !one.checksum;
    });
    Binding binding{static_cast<std::size_t>(known - formula.operands.begin())};
    if (known == formula.operands.end()) formula.operands.push_back(operand);
    formula.known_at_depth = std::min(formula.known_at_depth, operand.known_at_depth);
    if (operand.aspect != Aspect::value) return binding;
    if (const auto* number = operand.field->type.as<model::Number>()) {
      binding.number = number->type;
      binding.names = number->names();
    } else {
      binding.is_text = true;
      binding.is_filled = operand.field->as<model::ByteString>().is_filled();
    }
    return binding;
  }

  static NamedField find(const Field& from, Clause clause, Aspect aspect, std::string_view name) {
    const NamedField found = look_up(from, clause, aspect, name);
    const bool is_entry_size =
        clause == Clause::value && aspect == Aspect::size && equal_any_case(name, "entry");
    if (found.field == nullptr && !is_entry_size) {
      throw CellError{why_not_found(from, clause, aspect, name)};
    }
    return found;
  }

  Operand operand_for(const Field& from, Clause clause, const Reference& reference) {
    const Aspect aspect = reference.aspect;
    const NamedField found = find(from, clause, aspect, reference.name);
    if (found.field == nullptr) return {.aspect = aspect, .known_at_depth = 0};
    Operand operand{.field = found.field,
                    .aspect = aspect,
                    .checksum = reference.checksum,
                    .known_at_depth = found.is_later ? found.scope->depth : none};
    if (aspect == Aspect::value) {
      operand.field = &valued_field(from, found);
    } else if (aspect == Aspect::count) {
      require_count(*found.field);
    } else {
      find_extent(from, clause, operand);
    }
    if (aspect != Aspect::checksum) return operand;

    if (clause != Clause::value) throw CellError{"only a Value can be a checksum"};
    const NamedField last = operand.field->is_item() ? NamedField{operand.field}
                                                     : find(from, clause, aspect, reference.last);
    if (last.is_later) operand.known_at_depth = last.scope->depth;
    operand.covered = fields_between(*operand.field, word_of(*last.field));
    return operand;
  }

  static void require_count(const Field& field) {
    if (field.kind == Kind::columns) {
      throw CellError{fmt::format("\"{}\" always has {} items", field.name, field.inner.size())};
    }
    if (!field.is_array() && field.kind != Kind::bytes) {
      throw CellError{fmt::format("\"{}\" is not an array, so it has no count", field.name)};
    }
  }

  /// Makes an operand name the field whose offset, size or bytes are meant: an item rather than its
  /// array, or a word rather than some of its bits.
  void find_extent(const Field& from, Clause clause, Operand& operand) {
    const Field& field = *operand.field;
    if (clause == Clause::value && from.kind == Kind::numbers && field.kind == Kind::array) {
      pair(from, field);
      operand.known_at_depth = none;
    } else if (!field.is_scattered()) {
      operand.field = &word_of(field);
      return;
    } else if (operand.aspect != Aspect::offset || !field.holds(from)) {
      throw CellError{
          fmt::format("the items of \"{}\" lie apart, so only an array can give their "
                      "offsets, sizes or checksums",
                      field.name)};
    }
    operand.field = &field.item();
  }

  static const Field& word_of(const Field& field) {
    return field.is_bit_field() ? *field.outer : field;
  }

  static std::vector<const Field*> fields_between(const Field& first, const Field& last) {
    if (&first != &last && (first.scope != last.scope || !first.is_before(last))) {
      throw CellError{
          fmt::format("expected \"{}\" after \"{}\", in the same record", last.name, first.name)};
    }
    std::vector<const Field*> fields = &first == &last ? std::vector{&first} : first.scope->inner;
    std::erase_if(fields, [&](const Field* field) {
      return field->id < first.id || field->id > last.id || field->is_scattered();
    });
    return fields;
  }

  /// The number or text that a plain name stands for.
  const Field& valued_field(const Field& from, const NamedField& found) {
    const Field* field = found.field;
    if (field->kind == Kind::numbers) {
      pair(*field, array_around(from, found));
      field = &field->element();
    } else if (field->kind != Kind::bytes && field->kind != Kind::number) {
      throw CellError{fmt::format("\"{0}\" is neither a number nor text; did you mean size({0})?",
                                  field->name)};
    }
    if (field->kind == Kind::number && field->number().is_float) {
      throw CellError{
          fmt::format("\"{}\" is a float, and expressions have only integers", field->name)};
    }
    return *field;
  }

  /// The name of an array of numbers stands for the current item's own number, so it must be used
  /// inside an array of as many.
  const Field& array_around(const Field& from, const NamedField& numbers) const {
    const Field* partner = partners_[*numbers.field];
    for (const Field* item = &from; item != nullptr && !numbers.is_later; item = item->outer) {
      if (item->is_item() && (partner != nullptr ? partner == item->outer
                                                 : can_share_rows(*numbers.field, *item->outer))) {
        return *item->outer;
      }
    }
    throw CellError{
        fmt::format("\"{0}\" is an array; count({0}) is its length, and only the items of "
                    "one later array can each use their own number of it",
                    numbers.field->name)};
  }

  void pair(const Field& numbers, const Field& array) {
    if (partners_[numbers] == &array) return;
    if (partners_[numbers] != nullptr || !can_share_rows(numbers, array)) {
      throw CellError{
          fmt::format("\"{}\" cannot have a number for each item of \"{}\": it must go with "
                      "no other array, and both need the same \"if\"",
                      numbers.name, array.name)};
    }
    partners_[numbers] = &array;
    result_.pairs.emplace_back(&numbers, &array);
  }

  const Sizes& sizes_;
  Formulas result_;
  PerField<const Field*> partners_;  ///< The pairs, by their first.
};

}  // namespace

std::optional<Int> Formula::at_zero() const {
  const std::optional<Value> value = evaluate(*expr, [](std::size_t /*index*/) { return Value{}; });
  return value ? std::optional(value->number) : std::nullopt;
}

bool can_share_rows(const Field& numbers, const Field& array) {
  if (numbers.outer == array.outer) {
    return numbers.outer->kind != Kind::variant && same_expr(numbers.condition, array.condition);
  }
  const Field& both = common_outer(numbers, array);
  return is_certain_in(numbers, both) && is_certain_in(array, both);
}

Formulas resolve_names(const FieldTree& tree, const Sizes& sizes) {
  return NameResolver(tree, sizes).run(tree.front());
}

}  // namespace tor::layout
