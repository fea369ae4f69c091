#include "codec/layout/run/probes.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "codec/core/probe.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {
namespace {

/// Each costs a decode of the whole entry.
constexpr std::size_t most_attempts = 48;

class ProbeSearch {
 public:
  using Fault = Damage::Fault;

  ProbeSearch(const Plan& plan, const std::vector<const Schema*>& schemas, Rule rule,
              const Node& node, const Format::Attempt& attempt)
      : plan_(plan),
        schemas_(schemas),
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
      const bool is_target = is_overlap_ ? field.is_piece() : field.rule == rule_;
      if (is_target && field.outer != nullptr) targets.emplace(field.source.row, &field);
    }
    // The numbers of an array are recorded after the items that use them.
    for (const Range& range : node_.ranges) {
      Range& first = last_.try_emplace(range.page_row, range).first->second;
      if (first.size == 0) first = range;
    }
    for (auto range = node_.ranges.begin();
         range != node_.ranges.end() && !targets.empty() && !done_; ++range) {
      const Range found = *range;
      if (is_of_field(found)) last_[found.page_row] = found;
      for (auto [target, end] = targets.equal_range(found.page_row); target != end; ++target)
        damage(*target->second, found);
      // An empty piece overlaps nothing, so the first few are tried.
      if (!is_overlap_ || ++meetings_[found.page_row] == 4) targets.erase(found.page_row);
    }
  }

 private:
  /// A field in a view or in a stream, and one that shares a byte of bits, has only an empty range.
  bool is_of_field(const Range& range) const {
    const auto known = last_.find(range.page_row);
    return range.size > 0 || known == last_.end() || known->second.size == 0;
  }

  void offer(const Bytes& damaged, bool certain) {
    done_ = done_ || attempt_(damaged, certain) || ++attempts_ == most_attempts;
  }

  /// The bytes of a field behind a transform can only be changed by writing the entry again.
  static bool is_transformed(const Field& field) {
    return field.outer != nullptr &&
           (field.outer->transform() != nullptr || is_transformed(*field.outer));
  }

  void offer_rewritten(const Field& field) {
    offer_written({&field, Fault::first_byte, 0x01});
    offer_written({&field, Fault::last_byte, 0x40});
    offer_written({&field, Fault::first_byte, 0xFF});
    offer_written({&field, Fault::last_byte, 0xFF});
  }

  void offer_written(const Damage& damage) {
    if (done_ || damage.field->in_view ||
        !written_.emplace(damage.field, damage.fault, damage.bits).second)
      return;
    std::vector<EncodedInner> inner;
    inner.reserve(node_.children.size());
    for (const Node& child : node_.children) {
      const bool has_trailer =
          child.content.kept.contains({KeptKind::note, std::string(trailer_note)});
      inner.emplace_back(EncodedInner{.index = child.index})
          .bytes.borrow(has_trailer ? child.source : child.consumed());
    }
    const EncodeOptions options;
    Encoded result;
    Encoder out(node_.content, inner, options, result);
    try {
      write_page(plan_, schemas_, out, damage);
    } catch (const RowError&) {
      return;  // The damage does not fit where it must.
    }
    offer(std::move(out.rope()).joined(), false);
  }

  /// For a number whose bytes are not simply its value, or for bytes in a view.
  void offer_changed(const Field& field, const Range& range) {
    if (is_transformed(field)) return offer_rewritten(field);
    for (const int bits : {0x01, 0x80, 0x7F, 0xFF}) {
      offer_flipped(range.offset, bits, false);
      if (range.size > 1) offer_flipped(range.offset + range.size - 1, bits, false);
    }
  }

  /// Over the bytes that follow a varint, or where those are too few, before it.
  void offer_too_long(const Field& field, const Range& range) {
    constexpr std::size_t enough = 17;
    if (!done_ && is_spelt(field) && range.offset + enough <= node_.length) {
      Bytes endless(node_.consumed());
      std::fill_n(endless.data() + range.offset, enough, 0xFF);
      offer(endless, false);
    }
    offer_written({&field, Fault::too_long, 0xFF});
  }

  /// Whether it is a varint or a number in text, whose bytes lie in the entry as they are.
  static bool is_spelt(const Field& field) {
    return field.kind == Kind::number && field.number().form >= NumberForm::varint &&
           !field.in_view && !is_transformed(field);
  }

  ByteSpan bytes_at(const Range& range) const {
    return node_.source.subspan(range.offset, range.size);
  }

  static bool is_plain_word(const Field& field) {
    return field.kind == Kind::number && field.number().is_word() &&
           !field.number().order_from_data && !field.in_view && !is_transformed(field);
  }

  void offer_number(const Field& field, const Range& range, Int value, bool certain) {
    if (done_ || !field.number().holds(value) ||
        (!is_spelt(field) && range.size != field.number().size) ||
        !offered_.insert({range.offset * 64 + field.number().first_bit, value}).second) {
      return;
    }
    Bytes bytes(node_.consumed());
    if (is_spelt(field)) {
      const auto text = field.number().family->spell(field.number(), value, bytes_at(range));
      if (!text || text->size() != range.size) return;
      std::ranges::copy(as_bytes(*text), bytes.data() + range.offset);
    } else {
      field.number().clear(bytes.data() + range.offset);
      field.number().store(bytes.data() + range.offset, static_cast<Cell>(value));
    }
    if (!same_bytes(bytes, node_.consumed())) offer(bytes, certain);
  }

  void offer_flipped(std::size_t offset, int bits, bool certain) {
    if (!done_ && offset < node_.length)
      offer(with_number(node_, offset, 1, node_.source[offset] ^ bits), certain);
  }

  Int value_at(const Field& field, const Range& range) const {
    if (is_spelt(field))
      return field.number().family->parse(field.number(), bytes_at(range)).value.value_or(0);
    return range.size == field.number().size
               ? field.number().value_at(node_.source.data() + range.offset)
               : 0;
  }

  void damage(const Field& field, const Range& range) {
    const bool has_value = field.value && !field.usually();
    const bool is_plain = is_plain_word(field) ||
                          (field.kind == Kind::bytes && !field.in_view && !is_transformed(field));
    if (!is_overlap_ && has_value && is_plain && range.size > 0) damage_value(field, range);
    if (!is_overlap_ && field.kind == Kind::number && field.number().form == NumberForm::varint)
      offer_too_long(field, range);
    if (!is_overlap_ && !is_plain && (has_value || field.kind == Kind::number))
      offer_changed(field, range);
    if (!is_overlap_ && field.transform() != nullptr && field.transform()->compression()) {
      if (is_transformed(field)) offer_rewritten(field);
      // Its first bytes may be a magic that another rule checks.
      for (const std::size_t offset : {range.offset, range.offset + 4}) {
        for (const int bits : {0x06, 0xF0}) offer_flipped(offset, bits, false);
      }
    }
    // A case has the size of its variant.
    for (const Field* owner = &field; owner == &field || owner->kind == Kind::variant;
         owner = owner->outer) {
      for (const Clause clause :
           {Clause::selector, Clause::size, Clause::count, Clause::at, Clause::condition,
            Clause::until, Clause::argument, Clause::check}) {
        if (is_overlap_ && clause != Clause::at) continue;
        const Formula& formula = plan_.formula(*owner, clause);
        formula.for_each_operand([&](const Operand& operand) {
          if (operand.aspect == Aspect::limit) shorten_around(*owner, range);
          damage_operand(formula, operand);
        });
      }
      if (!is_overlap_ && owner->expr(Clause::size)) offer_written({owner, Fault::left_over, 1});
    }
  }

  /// Makes the size around a field too small for a Size such as `rest - 4`.
  void shorten_around(const Field& field, const Range& range) {
    const Field* outer = field.outer;
    while (outer != nullptr && !outer->expr(Clause::size)) outer = outer->outer;
    if (outer == nullptr) return offer(cut_to(node_, range.offset), false);
    plan_.formula(*outer, Clause::size).for_each_operand([&](const Operand& operand) {
      if (operand.aspect != Aspect::value) return;
      const Field& size = *operand.field;
      const auto found = last_.find(size.source.row);
      if (found != last_.end() && (is_plain_word(size) || is_spelt(size)))
        offer_number(size, found->second, value_at(size, found->second) - range.size - 1, false);
    });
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
    if (operand.aspect != Aspect::value) return;
    const Field& field = *operand.field;
    if (field.kind == Kind::let && lets_.insert(&field).second) {
      plan_.formula(field, Clause::let).for_each_operand([&](const Operand& one) {
        damage_operand(formula, one);
      });
    }
    const auto found = last_.find(field.source.row);
    if (field.kind == Kind::let || found == last_.end()) return;
    const Range& range = found->second;
    const CaseMap& cases = plan_.constants[*formula.field].cases;
    const bool chooses = formula.clause == Clause::selector;
    if (chooses && cases.other != nullptr) return;
    if (!is_plain_word(field) && !is_spelt(field)) return offer_changed(field, range);
    if (chooses && formula.only_slot() != nullptr) {
      Int unknown = field.number().most();
      for (auto span = cases.by_number.rbegin();
           span != cases.by_number.rend() && span->second.last >= unknown; ++span) {
        unknown = span->first - 1;
      }
      // All ones often end an array instead.
      if (unknown > 0 && cases.find({unknown - 1}) == nullptr)
        offer_number(field, range, unknown - 1, false);
      offer_number(field, range, unknown, false);
    }
    const Int value = value_at(field, range);
    for (const Int other : {value + 1, value - 1, Int{0}, Int{-1}, field.number().least(),
                            field.number().most(), field.number().most() - 1}) {
      offer_number(field, range, other, false);
    }
    // The widest values do not fit the bytes that such a number has.
    if (is_spelt(field)) offer_changed(field, range);
  }

  const Plan& plan_;
  const std::vector<const Schema*>& schemas_;
  Rule rule_;
  bool is_overlap_;
  const Node& node_;
  const Format::Attempt& attempt_;
  std::unordered_map<const PageRow*, Range> last_;
  std::unordered_map<const PageRow*, int> meetings_;
  std::set<std::pair<std::size_t, Int>> offered_;
  std::set<std::tuple<const Field*, Fault, std::uint8_t>> written_;
  std::set<const Field*> lets_;
  std::size_t attempts_ = 0;
  bool done_ = false;
};

}  // namespace

void search_probes(const Plan& plan, const std::vector<const Schema*>& schemas, Rule rule,
                   const Node& node, const Format::Attempt& attempt) {
  ProbeSearch(plan, schemas, rule, node, attempt).run();
}

}  // namespace tor::layout
