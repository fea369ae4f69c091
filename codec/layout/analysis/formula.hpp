#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "codec/layout/analysis/lookup.hpp"

namespace tor::layout {

struct Formula;

/// Something that an expression needs to know of a field, or of the place where it is worked out.
struct Operand {
  struct Step {
    Way way = Way::subscript;
    const Field* field = nullptr;
    std::shared_ptr<const Formula> position;

    /// The page has only the array's name, which stands for the number of the current item.
    bool is_paired = false;
  };

  const Field* field = nullptr;  ///< Null for `here` and the like, and for `size(entry)`.
  Aspect aspect = Aspect::value;
  std::vector<Step> steps;
  Fold fold = Fold::no;

  std::shared_ptr<const Checksum> checksum;
  std::vector<const Field*> covered;  ///< By that checksum,
  Aspect covered_as = Aspect::size;  ///< which takes their own bytes, or their `area` or `content`.

  std::vector<Operand> others;  ///< The routes through the other cases of a variant.

  /// Whether it is just what one slot holds.
  bool is_slot() const { return field != nullptr && steps.empty() && checksum == nullptr; }
  bool is_paired() const { return steps.size() == 1 && steps.front().is_paired; }

  /// The field that its first name stands for.
  const Field& head() const {
    if (steps.empty()) return *field;
    return steps.front().way == Way::choice ? *steps.front().field->outer : *steps.front().field;
  }

  /// Calls `visit` for itself, and for each of its other routes.
  void for_each_route(const std::function<void(const Operand&)>& visit) const {
    visit(*this);
    for (const Operand& other : others) visit(other);
  }
};

/// An expression of one field, whose names have been found.
struct Formula {
  ExprPtr expr;  ///< Null if the field has no such clause.
  std::vector<Operand> operands;
  const Field* field = nullptr;
  Clause clause = Clause::value;
  std::size_t nodes = 0;
  model::Type result;  ///< A number or text.

  explicit operator bool() const { return expr != nullptr; }
  const std::string& text() const { return expr->text; }
  bool is_text() const { return result.as<model::ByteString>() != nullptr; }

  /// Its operand, if it is what one slot holds and nothing more.
  const Operand* only_slot() const {
    return nodes == 1 && !operands.empty() && operands.front().is_slot() ? operands.data()
                                                                         : nullptr;
  }

  /// Its value if every operand were zero: the `b` of `a × count + b`.
  std::optional<Int> at_zero() const {
    std::deque<std::string> texts;
    const std::optional<Value> value = evaluate(
        *expr, [](std::size_t /*index*/) { return Value{}; },
        [&](std::string made) { return as_bytes(texts.emplace_back(std::move(made))); });
    return value ? std::optional(value->number) : std::nullopt;
  }

  /// Calls `visit` for each route of each operand, and for those in their subscripts.
  void for_each_operand(const std::function<void(const Operand&)>& visit) const {
    for (const Operand& operand : operands) {
      operand.for_each_route([&](const Operand& route) {
        visit(route);
        for (const Operand::Step& step : route.steps) {
          if (step.position != nullptr) step.position->for_each_operand(visit);
        }
      });
    }
  }
};

}  // namespace tor::layout
