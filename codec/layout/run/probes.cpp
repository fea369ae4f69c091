#include "codec/layout/run/probes.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "codec/core/probe.hpp"

namespace tor::layout {
namespace {

/// Each costs a decode of the whole entry.
constexpr std::size_t most_attempts = 48;

class ProbeSearch {
 public:
  ProbeSearch(const Plan& plan, Rule rule, const Node& node, const Format::Attempt& attempt)
      : plan_(plan),
        rule_(rule),
        is_overlap_(rule == plan.rules.overlap),
        node_(node),
        attempt_(attempt) {}

  void run() {
    if (rule_ == plan_.rules.truncated) {
      for (const std::size_t length :
           {node_.length - 1, node_.length / 2, std::size_t{1}, std::size_t{0}}) {
        if (length < node_.length) offer(cut_to(node_, length), false);
      }
    }
    std::unordered_multimap<const PageRow*, const Field*> targets;
    for (const Field& field : plan_.tree) {
      const bool is_target = is_overlap_ ? field.place.at != nullptr : field.rule == rule_;
      if (is_target && field.outer != nullptr) targets.emplace(field.source.row, &field);
    }
    // The numbers of an array are recorded after the items that use them.
    for (const Range& range : node_.ranges) {
      if (range.size > 0) last_.try_emplace(range.page_row, range);
    }
    for (auto range = node_.ranges.begin();
         range != node_.ranges.end() && !targets.empty() && !done_; ++range) {
      const Range found = *range;
      if (found.size > 0) last_[found.page_row] = found;
      for (auto [target, end] = targets.equal_range(found.page_row); target != end; ++target)
        damage(*target->second, found);
      // An empty piece overlaps nothing, so the first few are tried.
      if (!is_overlap_ || ++meetings_[found.page_row] == 4) targets.erase(found.page_row);
    }
  }

 private:
  void offer(const Bytes& damaged, bool certain) {
    done_ = done_ || attempt_(damaged, certain) || ++attempts_ == most_attempts;
  }

  void offer_number(const Field& field, const Range& range, Int value, bool certain) {
    if (done_ || !field.number().holds(value) || range.size != field.number().size ||
        !offered_.insert({range.offset * 64 + field.number().first_bit, value}).second) {
      return;
    }
    Bytes bytes(node_.consumed());
    field.number().clear(bytes.data() + range.offset);
    field.number().store(bytes.data() + range.offset, static_cast<Cell>(value));
    if (!same_bytes(bytes, node_.consumed())) offer(bytes, certain);
  }

  void offer_flipped(std::size_t offset, int bits, bool certain) {
    if (!done_ && offset < node_.length)
      offer(with_number(node_, offset, 1, node_.source[offset] ^ bits), certain);
  }

  Int value_at(const Field& field, const Range& range) const {
    return range.size == field.number().size
               ? field.number().value_at(node_.source.data() + range.offset)
               : 0;
  }

  void damage(const Field& field, const Range& range) {
    if (!is_overlap_ && field.value && !field.usually() && range.size > 0)
      damage_value(field, range);
    if (const auto* entry = field.type.as<model::Entry>();
        !is_overlap_ && entry && entry->transform) {
      for (const int bits : entry->transform->probe_masks())
        offer_flipped(range.offset, bits, false);
    }
    // A case has the size of its variant.
    for (const Field* owner = &field; owner == &field || owner->kind == Kind::variant;
         owner = owner->outer) {
      for (const Clause clause : {Clause::selector, Clause::size, Clause::count, Clause::at,
                                  Clause::condition, Clause::until, Clause::argument}) {
        if (is_overlap_ != (clause == Clause::at)) continue;
        const Formula& formula = plan_.formula(*owner, clause);
        for (const Operand& operand : formula.operands) damage_operand(formula, operand);
      }
    }
  }

  void damage_value(const Field& field, const Range& range) {
    const FieldConstants& constants = plan_.constants[field];
    if (field.kind == Kind::bytes) {
      for (const int bits : {0x01, 0x02, 0x80})
        offer_flipped(range.offset, bits, constants.bytes.size() == 1);
      return;
    }
    // A number that others depend on may take them along, and so still be right.
    const bool certain =
        constants.number || !constants.numbers.empty() || plan_.slots[field].value == none;
    for (const Int value : field.number().family->damaged(value_at(field, range))) {
      if (std::ranges::count(constants.numbers, value) == 0)
        offer_number(field, range, value, certain);
    }
  }

  void damage_operand(const Formula& formula, const Operand& operand) {
    const auto found =
        operand.aspect == Aspect::value ? last_.find(operand.field->source.row) : last_.end();
    if (found == last_.end()) return;
    const Field& field = *operand.field;
    const Range& range = found->second;
    const CaseMap& cases = plan_.constants[*formula.field].cases;
    const bool chooses = formula.clause == Clause::selector;
    if (chooses && cases.other != nullptr) return;
    if (field.kind == Kind::bytes) return offer_flipped(range.offset, 0x80, false);
    if (chooses && formula.only_operand() != nullptr) {
      Int unknown = field.number().most();
      for (auto span = cases.by_number.rbegin();
           span != cases.by_number.rend() && span->second.last >= unknown; ++span) {
        unknown = span->first - 1;
      }
      // All ones often end an array instead.
      if (unknown > 0 && cases.find({unknown - 1}) == nullptr)
        offer_number(field, range, unknown - 1, false);
      return offer_number(field, range, unknown, false);
    }
    const Int value = value_at(field, range);
    for (const Int other :
         {value + 1, value - 1, Int{0}, field.number().least(), field.number().most()}) {
      offer_number(field, range, other, false);
    }
  }

  const Plan& plan_;
  Rule rule_;
  bool is_overlap_;
  const Node& node_;
  const Format::Attempt& attempt_;
  std::unordered_map<const PageRow*, Range> last_;
  std::unordered_map<const PageRow*, int> meetings_;
  std::set<std::pair<std::size_t, Int>> offered_;
  std::size_t attempts_ = 0;
  bool done_ = false;
};

}  // namespace

void search_probes(const Plan& plan, Rule rule, const Node& node, const Format::Attempt& attempt) {
  ProbeSearch(plan, rule, node, attempt).run();
}

}  // namespace tor::layout
