#include "codec/layout/analysis/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <span>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/bind.hpp"
#include "codec/layout/analysis/lookup.hpp"

namespace tor::layout {
namespace {

model::Type plain_number(std::string_view word) {
  return {model::Number{*catalog().number(word)}};
}

class NameResolver {
 public:
  NameResolver(const FieldTree& tree, const Sizes& sizes)
      : tree_(tree),
        sizes_(sizes),
        result_{
            decltype(Formulas::by_field)(tree), {}, decltype(Formulas::recurring_arguments)(tree)},
        partners_(tree),
        lets_(tree) {}

  Formulas run() {
    for (const Field& field : tree_) {
      for (std::size_t at = 0; field.recurs() && at < field.inner.size(); ++at)
        result_.recurring_arguments[*field.record->inner[at]].push_back(field.inner[at]);
    }
    resolve(tree_.front());
    for (const Field& field : tree_) {
      for (const Field* argument : result_.recurring_arguments[field])
        require_alike(field, *argument);
    }
    for (const auto& [id, parameter] : passed_on_) {
      const Formula& let = result_.of(tree_[id], Clause::let);
      if (!let || let.is_text())
        parameter->source.fail("Type", "a let that one item passes to another must be a number");
    }
    return std::move(result_);
  }

 private:
  enum class LetState : std::uint8_t { waiting, busy, done };

  /// The most nodes of a let that is put in the place of its name.
  static constexpr std::size_t longest_inlined = 64;

  void resolve(const Field& field) {
    for (const Clause clause : all_clauses) {
      if (clause == Clause::let) {
        resolve_let(field);
      } else if (clause != Clause::until) {
        resolve(field, clause);
      }
    }
    for (const Field* inner : field.inner) resolve(*inner);
    resolve(field, Clause::until);
    if (field.is_scattered() &&
        (partners_[*field.offsets] != &field || !field.offsets->is_before(field)))
      field.source.fail("Offset", "expected an array of offsets that is always read before it");
  }

  void resolve(const Field& field, Clause clause) {
    // The Value of an array of numbers sees the names that the array sees.
    const Field& from = clause == Clause::value && field.is_element() ? *field.outer->outer : field;
    const ExprPtr expr = clause == Clause::value ? value_expr(field, from) : field.expr(clause);
    if (expr == nullptr || (clause == Clause::size && !sizes_[field].checks_size)) return;
    if (clause == Clause::depends && field.in_view) return;
    result_.by_field[field][static_cast<std::size_t>(clause)] = field.source.in_cell(
        column_of(field, clause), [&] { return bind_formula(*expr, field, from, clause); });
  }

  /// A let may name a later one, whose type is then needed early.
  void resolve_let(const Field& let) {
    if (let.kind != Kind::let || lets_[let] == LetState::done) return;
    if (std::exchange(lets_[let], LetState::busy) == LetState::busy)
      let.source.fail("Value", fmt::format("\"{}\" depends on itself", let.name));
    if (++open_lets_ > model::deepest_record)
      let.source.fail("Value",
                      fmt::format("over {} lets name later ones in turn", model::deepest_record));
    if (!is_alias(let)) resolve(let, Clause::let);
    Formula& formula = result_.by_field[let][static_cast<std::size_t>(Clause::let)];
    if (const model::NameTable* names = let.as<model::Let>().name_table) {
      if (!formula || formula.is_text())
        let.source.fail("Type", "only a whole number can be named with \"as\"");
      std::get<model::Number>(formula.result.form).name_table = names;
    }
    --open_lets_;
    lets_[let] = LetState::done;
  }

  /// Whether it only names a record or an array, and so has no value of its own.
  bool is_alias(const Field& let) {
    const auto* named = let.as<model::Let>().expr->as<Reference>();
    if (named == nullptr || named->aspect != Aspect::value || named->fold != Fold::no) return false;
    const std::vector<Route> routes = find_routes(let, Clause::let, *named);
    return !routes.empty() && std::ranges::none_of(routes, [&](const Route& route) {
      const Field& field = *route.field;
      resolve_let(field);
      return field.kind == Kind::number || field.kind == Kind::bytes ||
             result_.of(field, Clause::let) ||
             (field.kind == Kind::numbers && !let.is_parameter() &&
              array_around(let, field) != nullptr);
    });
  }

  void require_alike(const Field& parameter, const Field& argument) const {
    const Formula& first = result_.of(parameter, Clause::let);
    const Formula& again = result_.of(argument, Clause::let);
    const auto* named = argument.as<model::Let>().expr->as<Reference>();
    const bool is_passed_on = named != nullptr && equal_any_case(named->name, parameter.name);
    if (first ? again && again.is_text() == first.is_text() : is_passed_on) return;
    argument.source.fail("Type", fmt::format("where a record recurs, \"{}\" must stay of one kind, "
                                             "and a record or an array must be passed on as it is",
                                             parameter.name));
  }

  /// A single constant is an expression too. Several are data, and give none.
  static ExprPtr value_expr(const Field& field, const Field& from) {
    if (field.value == nullptr) return nullptr;
    const model::Constraint& value = *field.value;
    if (value.numbers.empty()) return value.expr;
    const Reference* word = value.expr ? value.expr->as<Reference>() : nullptr;
    if (word != nullptr && !find_routes(from, Clause::value, *word).empty()) return value.expr;
    if (value.numbers.size() > 1) return nullptr;
    return make_expr(value.numbers.front(), fmt::format("{}", value.numbers.front()));
  }

  Formula bind_formula(const Expr& expr, const Field& field, const Field& from, Clause clause,
                       bool is_subscript = false) {
    Formula formula{.field = &field, .clause = clause};
    const BoundExpr bound = bind_names(
        expr, [&](const Reference& reference) { return bind_name(formula, from, reference); });
    formula.expr = bound.expr;
    const bool is_large = constant_of(bound.expr) > std::numeric_limits<Cell>::max();
    formula.result =
        bound.field ? bound.field->type
        : bound.is_text
            ? model::Type{model::ByteString{catalog().encoding(bound.is_raw ? "raw" : "char")}}
            : plain_number(is_large ? "u64" : "i64");
    visit_nodes(formula.expr, [&](const Expr& /*node*/) { ++formula.nodes; });
    if (formula.operands.empty() && !formula.at_zero()) {
      throw CellError{fmt::format("{} overflows or divides by zero", expr.text)};
    }
    const bool needs_number = is_subscript || clause <= Clause::count || clause == Clause::value ||
                              (clause == Clause::argument && field.transform() != nullptr &&
                               !field.transform()->takes_bytes());
    if (bound.is_text && needs_number) {
      throw CellError{fmt::format("expected a number, found the text {}", expr.text)};
    }
    if (clause == Clause::depends && !is_subscript) {
      formula.operands.push_back(
          {.field = word_of(field),
           .aspect = Aspect::checksum,
           .checksum = std::make_shared<const Checksum>(*catalog().checksum("crc32")),
           .covered = {word_of(field)},
           .covered_as = Aspect::content});
    }
    return formula;
  }

  static ExprPtr add_operand(Formula& formula, const Operand& operand) {
    const auto is_plain = [](const Operand& one) {
      return !one.checksum && (one.steps.empty() || one.is_paired());
    };
    const auto known = std::ranges::find_if(formula.operands, [&](const Operand& one) {
      return one.field == operand.field && one.aspect == operand.aspect && is_plain(one) &&
             is_plain(operand);
    });
    const auto index = static_cast<std::size_t>(known - formula.operands.begin());
    if (known == formula.operands.end()) formula.operands.push_back(operand);
    return make_expr(Expr::Operand{index});
  }

  Binding bind_name(Formula& formula, const Field& from, const Reference& reference) {
    std::vector<Route> routes = find_routes(from, formula.clause, reference);
    // A later field of the name of a word hides it only where later fields can be named.
    const bool is_hidden =
        !routes.empty() && (is_test_after(formula.clause) || routes.front().field->id < from.end);
    if (const ExprPtr word = is_hidden ? nullptr : bind_word(formula, from, reference))
      return {.type = plain_number("u64"), .inlined = word};
    if (routes.empty()) throw CellError{why_not_found(from, formula.clause, reference)};
    if (reference.aspect <= Aspect::count && routes.size() > 1) drop_other_cases(routes, reference);

    Operand operand = operand_for(formula, from, reference, routes.front());
    Binding binding{.type = type_of(operand)};
    for (const Route& route : std::span(routes).subspan(1)) {
      operand.others.push_back(operand_for(formula, from, reference, route));
      const Binding other{.type = type_of(operand.others.back())};
      if (other.is_text() != binding.is_text())
        throw CellError{
            fmt::format("\"{}\" is a number in one case and text in another", reference.name)};
      if (other.type.word().bits > binding.type.word().bits) binding.type = other.type;
    }
    const Formula* let = inlined_let(operand, from);
    binding.inlined = let == nullptr ? add_operand(formula, operand)
                                     : replace_operands(let->expr, [&](std::size_t at) {
                                         return add_operand(formula, let->operands[at]);
                                       });
    return binding;
  }

  /// `here`, `rest`, `end`, `index` and `size(entry)`. Null for any other name.
  static ExprPtr bind_word(Formula& formula, const Field& from, const Reference& reference) {
    std::string word = lower(reference.name);
    if (word.ends_with("()")) word.resize(word.size() - 2);
    const auto add = [&](Aspect aspect) { return add_operand(formula, {.aspect = aspect}); };
    if (word == "entry" && reference.aspect == Aspect::area) return add(Aspect::entry_end);
    if (word == "entry" && reference.aspect == Aspect::size && is_test_after(formula.clause))
      return add(Aspect::size);
    if (!reference.is_bare()) return nullptr;
    if (word == "here") return add(Aspect::here);
    if (word == "end") return add(Aspect::end);
    if (word == "rest") {
      const ExprPtr limit = add(Aspect::limit);
      return make_operation(Op::subtract, limit, add(Aspect::here));
    }
    if (word == "index") {
      const Field* item = &from;
      while (item != nullptr && !item->is_item()) item = item->outer;
      if (item == nullptr)
        throw CellError{"\"index\" is for the items of an array, and this is in none"};
      return add(Aspect::index);
    }
    // The key of `xor(A5)`.
    const std::optional<Bytes> byte = from_hex(word);
    const bool is_key = formula.clause == Clause::argument && from.kind == Kind::substream;
    return is_key && byte && byte->size() == 1 ? make_expr(Int{*byte->data()}) : nullptr;
  }

  /// A case that has no such value, such as `nothing`, gives 0.
  static void drop_other_cases(std::vector<Route>& routes, const Reference& reference) {
    const auto lacks = [&](const Route& route) {
      const Field& field = *route.field;
      if (field.kind == Kind::bytes) return false;
      return reference.aspect == Aspect::count
                 ? !field.is_array()
                 : field.kind != Kind::number && field.kind != Kind::let;
    };
    if (!std::ranges::all_of(routes, lacks)) std::erase_if(routes, lacks);
  }

  model::Type type_of(const Operand& operand) const {
    if (operand.aspect != Aspect::value) return plain_number("u64");
    if (operand.fold != Fold::no) return plain_number("i64");
    if (!operand.steps.empty() && operand.steps.back().way == Way::byte) return plain_number("u8");
    const Field& field = *operand.field;
    if (field.kind != Kind::let) return field.type;
    const Formula& let = result_.of(field, Clause::let);
    return let ? let.result : plain_number("i64");
  }

  /// A short let is put in the place of its name, so that a length in it can still be derived. Null
  /// if this is no let, or if it could give something else here than where it stands.
  const Formula* inlined_let(const Operand& operand, const Field& from) const {
    if (!operand.is_slot() || operand.field->kind != Kind::let || operand.field->condition ||
        !result_.recurring_arguments[*operand.field].empty())
      return nullptr;
    const Formula& let = result_.of(*operand.field, Clause::let);
    bool is_movable = let.nodes <= longest_inlined;
    for (const Field* outer = operand.field->outer; outer->is_inline_record(); outer = outer->outer)
      is_movable = is_movable && (!outer->condition || outer->holds(from));
    // `index` stays the same for as long as no other array begins.
    const Field& row = row_around(*operand.field);
    const bool same_item = !from.is_item() && &row_around(from) == &row;
    let.for_each_operand([&](const Operand& one) {
      is_movable = is_movable && (one.field != nullptr ? !passed_on_.contains(one.field->id)
                                                       : one.aspect == Aspect::index && same_item);
    });
    return is_movable ? &let : nullptr;
  }

  Operand operand_for(const Formula& formula, const Field& from, const Reference& reference,
                      const Route& route) {
    Operand operand{.field = route.field,
                    .aspect = reference.aspect,
                    .fold = reference.fold,
                    .checksum = reference.checksum};
    for (const Route::Step& step : route.steps) {
      const bool is_folded = std::ranges::count(operand.steps, Way::each, &Operand::Step::way) > 0;
      if (step.position && is_folded)
        throw CellError{"no subscript can follow the array of a sum, min or max"};
      const Clause clause = step.from == &from ? formula.clause : Clause::let;
      operand.steps.push_back({step.way, step.field,
                               step.position
                                   ? std::make_shared<const Formula>(bind_formula(
                                         *step.position, *formula.field, *step.from, clause, true))
                                   : nullptr});
    }
    if (reference.aspect == Aspect::value) {
      find_value(from, operand);
    } else if (reference.aspect == Aspect::count) {
      require_count(*operand.field);
    } else if (reference.aspect == Aspect::area) {
      find_area(formula, reference, operand);
    } else if (reference.is_plain && operand.field->kind == Kind::substream) {
      operand.field = operand.field->content().outer;
      (operand.checksum ? operand.covered_as : operand.aspect) = Aspect::area;
    } else {
      find_extent(from, formula.clause, operand);
    }
    if (reference.checksum != nullptr) find_covered(from, formula.clause, reference, operand);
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

  /// The substream that is named, or else the one in which the named record lies.
  static void find_area(const Formula& formula, const Reference& reference, Operand& operand) {
    const Field* field = operand.field->wraps_item() ? &operand.field->item() : operand.field;
    if (field->kind == Kind::substream) field = field->content().outer;
    if (field->is_record() && operand.steps.empty() && field->holds(*formula.field)) {
      while (field != nullptr && field->kind != Kind::substream) field = field->outer;
    } else if (field->kind != Kind::substream) {
      throw CellError{fmt::format("\"{}\" is not a substream", reference.name)};
    }
    operand.field = field;
    if (field == nullptr) operand.aspect = Aspect::entry_end;
    if (field != nullptr && field->in_view && formula.clause == Clause::area &&
        !formula.field->in_view)
      throw CellError{
          fmt::format("\"{}\" is a view, so only a view can lie in it", reference.name)};
  }

  /// Makes an operand name the field whose offset, size or bytes are meant: an item rather than its
  /// array, or a word rather than some of its bits.
  void find_extent(const Field& from, Clause clause, Operand& operand) {
    const Field& field = *operand.field;
    if (field.kind == Kind::let)
      throw CellError{fmt::format("\"{}\" is a let, which has no bytes", field.name)};
    if (clause == Clause::value && from.kind == Kind::numbers && field.kind == Kind::array &&
        operand.steps.empty()) {
      pair(from, field);
      operand.steps.push_back(paired_step(field, field));
    } else if (!field.is_scattered() || clause == Clause::depends) {
      operand.field = word_of(field);
      return;
    } else if (operand.aspect != Aspect::offset || !field.holds(from)) {
      throw CellError{
          fmt::format("the items of \"{}\" lie apart, so only an array can give their "
                      "offsets, sizes or checksums",
                      field.name)};
    }
    operand.field = &field.item();
  }

  static void find_covered(const Field& from, Clause clause, const Reference& reference,
                           Operand& operand) {
    if (!is_test_after(clause) && clause != Clause::let)
      throw CellError{"only a Value can be a checksum"};
    if (clause == Clause::depends) operand.covered_as = Aspect::content;
    const Field* last = operand.field;
    if (!reference.last.empty() && !operand.field->is_item()) {
      Reference other = reference;
      other.name = reference.last;
      const std::vector<Route> routes = find_routes(from, clause, other);
      if (routes.empty()) throw CellError{why_not_found(from, clause, other)};
      last = word_of(*routes.front().field);
    }
    operand.covered = fields_between(*operand.field, *last);
    std::erase_if(operand.covered, [&](const Field* field) {
      return (field->is_scattered() && clause != Clause::depends) || field->kind == Kind::let ||
             field->kind == Kind::byte_order || (field->place.is_view && operand.field != last);
    });
  }

  static const Field* word_of(const Field& field) {
    return field.is_bit_field() ? field.outer : &field;
  }

  static std::vector<const Field*> fields_between(const Field& first, const Field& last) {
    if (&first != &last && (first.scope != last.scope || !first.is_before(last))) {
      throw CellError{
          fmt::format("expected \"{}\" after \"{}\", in the same record", last.name, first.name)};
    }
    std::vector<const Field*> fields = &first == &last ? std::vector{&first} : first.scope->inner;
    std::erase_if(fields,
                  [&](const Field* field) { return field->id < first.id || field->id > last.id; });
    return fields;
  }

  /// The number or text that a plain name stands for.
  void find_value(const Field& from, Operand& operand) {
    const Field* field = operand.field;
    if ((from.is_parameter() || lets_[*field] == LetState::busy) && field->kind == Kind::let &&
        !operand.steps.empty() && operand.head().holds(from) &&
        operand.steps.back().way != Way::byte) {
      passed_on_.emplace(field->id, &from);
      return;
    }
    resolve_let(*field);
    if (field->kind == Kind::numbers) {
      const Field* array = operand.steps.empty() ? array_around(from, *field) : nullptr;
      if (array == nullptr) {
        throw CellError{fmt::format(
            "\"{0}\" is an array; count({0}) is its length, {0}[0] is a number of it, and only the "
            "items of one later array can each use their own",
            field->name)};
      }
      pair(*field, *array);
      operand.steps.push_back(paired_step(*field, *array));
      operand.field = field = &field->element();
    } else if (field->kind != Kind::bytes && field->kind != Kind::number &&
               !result_.of(*field, Clause::let)) {
      throw CellError{fmt::format("\"{0}\" is neither a number nor text; did you mean size({0})?",
                                  field->name)};
    }
    if (field->kind == Kind::number && field->number().is_float) {
      throw CellError{
          fmt::format("\"{}\" is a float, and expressions have only integers", field->name)};
    }
    const bool is_text = field->kind == Kind::bytes || result_.of(*field, Clause::let).is_text();
    const bool is_byte = !operand.steps.empty() && operand.steps.back().way == Way::byte;
    if (is_text ? operand.fold != Fold::no : is_byte)
      throw CellError{
          fmt::format("\"{}\" is {}", field->name, is_text ? "not a number" : "not an array")};
  }

  /// To the item of `array` that has the position of the current item of `main_array`.
  static Operand::Step paired_step(const Field& array, const Field& main_array) {
    const Formula position{.expr = make_expr(Expr::Operand{}, "index"),
                           .operands = {{&main_array.item(), Aspect::position}},
                           .field = &array,
                           .nodes = 1};
    return {Way::subscript, &array, std::make_shared<const Formula>(position), true};
  }

  /// The name of an array of numbers stands for the current item's own number, so it must be used
  /// inside an array of as many. Null if it is not.
  const Field* array_around(const Field& from, const Field& numbers) const {
    const Field* partner = partners_[numbers];
    for (const Field* item = &from; item != nullptr && numbers.is_before(from);
         item = item->outer) {
      if (item->is_item() &&
          (partner != nullptr ? partner == item->outer : can_share_rows(numbers, *item->outer))) {
        return item->outer;
      }
    }
    return nullptr;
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

  const FieldTree& tree_;
  const Sizes& sizes_;
  Formulas result_;
  PerField<const Field*> partners_;  ///< The pairs, by their first.
  PerField<LetState> lets_;
  std::size_t open_lets_ = 0;

  /// The ids of lets that an item gets from an earlier one, each with the let or parameter that
  /// takes it. Such a let may rest on its taker, so its type is checked last.
  std::map<std::size_t, const Field*> passed_on_;
};

}  // namespace

bool can_share_rows(const Field& numbers, const Field& array) {
  if (numbers.place.is_optional || array.place.is_optional) return false;
  if (numbers.outer == array.outer) {
    return numbers.outer->kind != Kind::variant && same_expr(numbers.condition, array.condition);
  }
  const Field& both = common_outer(numbers, array);
  return is_certain_in(numbers, both) && is_certain_in(array, both);
}

Formulas resolve_names(const FieldTree& tree, const Sizes& sizes) {
  return NameResolver(tree, sizes).run();
}

}  // namespace tor::layout
