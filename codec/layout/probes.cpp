#include "codec/layout/probes.hpp"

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
      : plan_(plan), rule_(rule), node_(node), attempt_(attempt) {}

  void run() {
    if (rule_ == plan_.truncated_rule) {
      for (const std::size_t length :
           {node_.length - 1, node_.length / 2, std::size_t{1}, std::size_t{0}}) {
        if (length < node_.length) offer(cut_to(node_, length), false);
      }
    }
    std::unordered_multimap<const PageRow*, const Field*> targets;
    for (const Field& field : plan_.fields) {
      const bool is_target =
          rule_ == plan_.overlap_rule ? static_cast<bool>(field.at) : field.rule == rule_;
      if (is_target && field.outer != nullptr) targets.emplace(field.row, &field);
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
      if (rule_ != plan_.overlap_rule || ++meetings_[found.page_row] == 4)
        targets.erase(found.page_row);
    }
  }

 private:
  void offer(const Bytes& damaged, bool certain) {
    done_ = done_ || attempt_(damaged, certain) || ++attempts_ == most_attempts;
  }

  void offer_number(const Field& field, const Range& range, Int value, bool certain) {
    if (done_ || !field.number.holds(value) || range.size != field.number.size ||
        !offered_.insert({range.offset * 64 + field.number.first_bit, value}).second) {
      return;
    }
    Bytes bytes(node_.consumed());
    field.number.clear(bytes.data() + range.offset);
    field.number.store(bytes.data() + range.offset, static_cast<Cell>(value));
    if (!same_bytes(bytes, node_.consumed())) offer(bytes, certain);
  }

  void offer_flipped(std::size_t offset, int bits, bool certain) {
    if (!done_ && offset < node_.length)
      offer(with_number(node_, offset, 1, node_.source[offset] ^ bits), certain);
  }

  Int value_at(const Field& field, const Range& range) const {
    return range.size == field.number.size
               ? field.number.value_of(field.number.load(node_.source.data() + range.offset))
               : 0;
  }

  void damage(const Field& field, const Range& range) {
    if (rule_ != plan_.overlap_rule && !field.usually && range.size > 0) damage_value(field, range);
    if (rule_ != plan_.overlap_rule && field.via) {
      for (const int bits : {0x06, 0xF0}) offer_flipped(range.offset, bits, false);
    }
    // A case has the size of its variant.
    for (const Field* owner = &field; owner == &field || owner->kind == Kind::variant;
         owner = owner->outer) {
      for (const Formula* formula : {&owner->selector, &owner->size, &owner->count, &owner->at,
                                     &owner->condition, &owner->until}) {
        if ((rule_ == plan_.overlap_rule) != (formula == &owner->at)) continue;
        for (const Operand& operand : formula->expression.operands())
          damage_operand(*owner, *formula, plan_.variables[operand.id]);
      }
    }
  }

  void damage_value(const Field& field, const Range& range) {
    if (!field.allowed_bytes.empty()) {
      for (const int bits : {0x01, 0x02, 0x80})
        offer_flipped(range.offset, bits, field.allowed_bytes.size() == 1);
    } else if (field.value || !field.allowed_numbers.empty()) {
      // A number that others depend on may take them along, and so still be right.
      const bool certain =
          field.constant || !field.allowed_numbers.empty() || field.value_slot == none;
      for (const Int change : {1, 2, 4, 64}) {
        const Int value = value_at(field, range) ^ change;
        if (std::ranges::count(field.allowed_numbers, value) == 0)
          offer_number(field, range, value, certain);
      }
    }
  }

  void damage_operand(const Field& user, const Formula& formula, const Variable& variable) {
    const auto found =
        variable.aspect == Aspect::value ? last_.find(variable.field->row) : last_.end();
    if (found == last_.end()) return;
    const Field& field = *variable.field;
    const Range& range = found->second;
    const bool chooses = &formula == &user.selector;
    if (chooses && user.cases.other != nullptr) return;
    if (field.kind == Kind::bytes) return offer_flipped(range.offset, 0x80, false);
    if (chooses && formula.expression.is_operand()) {
      Int unknown = field.number.most();
      for (auto span = user.cases.by_number.rbegin();
           span != user.cases.by_number.rend() && span->second.last >= unknown; ++span) {
        unknown = span->first - 1;
      }
      // All ones often end an array instead.
      if (unknown > 0 && user.cases.find({unknown - 1}) == nullptr)
        offer_number(field, range, unknown - 1, false);
      return offer_number(field, range, unknown, false);
    }
    const Int value = value_at(field, range);
    for (const Int other :
         {value + 1, value - 1, Int{0}, field.number.least(), field.number.most()})
      offer_number(field, range, other, false);
  }

  const Plan& plan_;
  Rule rule_;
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
