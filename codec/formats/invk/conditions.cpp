#include "codec/formats/invk/conditions.hpp"

#include <numeric>

namespace tor::invk {
namespace {

enum Cmp : Cell { equal, unequal, below, at_most, above, at_least };

const task::Operand& operand_of(const task::Opcode& opcode, std::size_t column) {
  return opcode.operands[column - task::column::target];
}

/// The values that a number can still have.
class Possible {
 public:
  explicit Possible(const task::Operand& value)
      : least_(value.least), most_(value.least + static_cast<Cell>(value.mask)) {}

  void require(Cell cmp, Cell value) {
    if (cmp == unequal) excluded_.push_back(value);
    if (cmp == equal || cmp == at_least) least_ = std::max(least_, value);
    if (cmp == equal || cmp == at_most) most_ = std::min(most_, value);
    if (cmp == above) least_ = std::max(least_, value + 1);
    if (cmp == below) most_ = std::min(most_, value - 1);
  }

  bool any() {
    std::ranges::sort(excluded_);
    for (const Cell value : excluded_) least_ += value == least_ ? 1 : 0;
    return least_ <= most_;
  }

 private:
  Cell least_;
  Cell most_;
  std::vector<Cell> excluded_;
};

}  // namespace

Conditions::Conditions(const Spec& spec, const task::InstructionSet& instructions)
    : instructions_(instructions) {
  const PageTable& table = spec.table("task", "opcodes");
  std::map<std::string, std::size_t> subjects;
  for (const PageRow& row : table.rows) {
    const std::size_t code = table.number(row, "Opcode", 0xFFFE);
    const task::Opcode& opcode = *instructions.find(static_cast<Cell>(code));
    formulas_.resize(std::max(formulas_.size(), code + 1));
    comparisons_.resize(formulas_.size());
    if (opcode.kind == task::OpcodeKind::combiner) formulas_[code] = Formula::parse(opcode.formula);
    if (opcode.kind != task::OpcodeKind::test ||
        operand_of(opcode, task::column::value).mask == 0) {
      continue;
    }
    std::string subject = opcode.name;
    Comparison comparison;
    if (operand_of(opcode, task::column::cmp).mask == 0) {
      if (subject.ends_with("_at_most")) comparison.cmp = at_most;
      if (subject.ends_with("_at_least")) comparison.cmp = at_least;
      if (!comparison.cmp) continue;
      subject.resize(subject.rfind("_at_"));
    }
    comparison.subject = subjects.try_emplace(subject, subjects.size()).first->second;
    comparisons_[code] = comparison;
  }
}

const Formula* Conditions::formula_of(Cell opcode) const {
  const auto code = static_cast<std::size_t>(opcode);
  return code < formulas_.size() && formulas_[code] ? &*formulas_[code] : nullptr;
}

const Formula* Conditions::formula_of(const task::Body& child) const {
  const Formula* formula = formula_of(child.cell(0, task::column::op));
  if (formula == nullptr || !formula->takes(child.size() - 1)) return nullptr;
  for (std::size_t step = 1; step < child.size(); ++step) {
    const task::Opcode* opcode = instructions_.find(child.cell(step, task::column::op));
    if (opcode == nullptr || opcode->kind != task::OpcodeKind::test) return nullptr;
  }
  return formula;
}

std::vector<std::size_t> Conditions::contradiction(const task::Body& child) const {
  const Formula* formula = formula_of(child);
  if (formula == nullptr) return {};
  std::vector<std::size_t> tests(child.size() - 1);
  std::iota(tests.begin(), tests.end(), 1);
  if (formula->is_all()) return conflict(child, std::move(tests));
  std::vector<std::size_t> blamed;
  for (const Formula::Alternative alternative : formula->alternatives()) {
    std::vector<std::size_t> steps = tests;
    std::erase_if(steps, [&](std::size_t step) { return (alternative >> (step - 1) & 1) == 0; });
    steps = conflict(child, std::move(steps));
    if (steps.empty()) return {};
    blamed.insert(blamed.end(), steps.begin(), steps.end());
  }
  std::ranges::sort(blamed);
  blamed.erase(std::unique(blamed.begin(), blamed.end()), blamed.end());
  return blamed;
}

std::vector<std::size_t> Conditions::conflict(const task::Body& child,
                                              std::vector<std::size_t> steps) const {
  const auto comparison = [&](std::size_t step) -> const std::optional<Comparison>& {
    return comparisons_[child.cell(step, task::column::op)];
  };
  const auto subject = [&](std::size_t step) {
    return std::tuple(comparison(step)->subject, child.get(step, task::column::target),
                      child.get(step, task::column::extra));
  };
  std::erase_if(steps, [&](std::size_t step) { return !comparison(step); });
  std::ranges::sort(steps, {}, [&](std::size_t step) { return std::pair(subject(step), step); });
  for (auto first = steps.begin(), next = first; first != steps.end(); first = next) {
    Possible values(
        operand_of(*instructions_.find(child.cell(*first, task::column::op)), task::column::value));
    for (; next != steps.end() && subject(*next) == subject(*first); ++next) {
      values.require(comparison(*next)->cmp.value_or(child.cell(*next, task::column::cmp)),
                     child.cell(*next, task::column::value));
    }
    if (!values.any()) return {first, next};
  }
  return {};
}

}  // namespace tor::invk
