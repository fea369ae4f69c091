#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "codec/layout/analysis/slots.hpp"

namespace tor::layout {

/// What expressions can ask of the fields that a walk has passed. Each item of an array writes over
/// the slots of the one before. So where `heads[2].kind` or a deferred piece will need them, an
/// item leaves a copy, its *frame*. A `Slot` has a member `value`, and is all zeros for an absent
/// field.
template <class Slot>
class SlotStore {
 public:
  /// How far a sum, min or max has come, so that `until sum(runs.length) > 9` takes linear time.
  struct Folded {
    std::size_t count = 0;
    std::optional<Int> value;
  };

  /// The frames of one array.
  struct List {
    std::size_t first = 0;  ///< The slot that each starts with.
    std::size_t width = 0;
    std::size_t count = 0;
    std::vector<Slot> slots;
    std::map<const Operand*, Folded> folds;

    Slot& at(std::size_t item, std::size_t slot) { return slots[item * width + slot - first]; }

    /// So that growing leaves no smaller copies behind. A count may be false, so there is a most.
    void reserve(std::size_t items) {
      constexpr std::size_t most = (256 << 20) / sizeof(Slot);
      slots.reserve(std::min(std::min(items, most) * width, most));
    }
  };

  struct Frame {
    List* list = nullptr;
    std::size_t item = 0;
  };

  /// The slots at the end of an operand's route.
  struct Found {
    const Operand* route = nullptr;
    const Slot* slots = nullptr;   ///< Null if a field on the way is absent.
    const Slot* absent = nullptr;  ///< Then its slot, which the reader may have marked.
    std::size_t first = 0;
    List* each = nullptr;  ///< The array of a sum, min or max.
    std::size_t byte = none;

    /// Set if a subscript has no value, or is not below `count`.
    const Operand::Step* failed = nullptr;
    std::optional<Int> position;
    std::size_t count = 0;

    Slot operator[](std::size_t slot) const {
      if (slots == nullptr) return absent != nullptr ? *absent : Slot{};
      const Slot& found = slots[slot - first];
      return byte == none ? found : Slot{Value{found.value.text[byte]}};
    }
  };

  /// Puts some slots back as they were when it ends, which may be by a refusal.
  class SetAside {
   public:
    explicit SetAside(std::span<Slot> slots) : slots_(slots), saved_(slots.begin(), slots.end()) {}
    SetAside(const SetAside&) = delete;
    SetAside& operator=(const SetAside&) = delete;
    ~SetAside() { std::ranges::copy(saved_, slots_.begin()); }

   private:
    std::span<Slot> slots_;
    std::vector<Slot> saved_;
  };

  SlotStore(const Slots& layout, const Field& root) : layout_(layout), live_(layout[root].end) {}

  Slot& operator[](std::size_t slot) { return live_[slot]; }
  std::size_t size() const { return live_.size(); }

  /// What its lists and their frames take, with their room to grow.
  std::size_t memory() const { return lists_.size() * sizeof(List) + 2 * kept_ * sizeof(Slot); }

  /// Once the walk is over.
  void drop_frames() {
    lists_.clear();
    spare_.clear();
    kept_ = 0;
  }

  /// Those of a field and of all inside it.
  std::span<Slot> of(const Field& field) {
    return std::span(live_).first(layout_[field].end).subspan(layout_[field].first);
  }

  /// Begins the frames of an array, or of a row that recurs, whose items are `record`. Null if
  /// nothing will ask for them.
  List* begin_list(const Field& field, const Field& record) {
    if (layout_[field].items == none) return nullptr;
    lists_.push_back({layout_[record].first, of(record).size()});
    live_[layout_[field].items] = Slot{Value{lists_.size()}};
    return &lists_.back();
  }

  /// What begin_list() last gave. Null if the field is absent.
  List* list_of(const Field& field) { return list_in(live_[layout_[field].items]); }

  /// Adds a frame with the record's slots to `list`, or if that is null to one of its own.
  Frame keep(const Field& record, List* list) {
    const std::span<Slot> own = of(record);
    if (list == nullptr)
      list = &spare_.try_emplace(&record, List{layout_[record].first, own.size()}).first->second;
    list->slots.insert(list->slots.end(), own.begin(), own.end());
    kept_ += own.size();
    return {list, list->count++};
  }

  /// Runs `work` with the slots as they were in these frames, the innermost first. What it changes
  /// in them is kept there.
  template <class Work>
  void within(std::span<const Frame> frames, const Work& work) {
    if (frames.empty()) return work();
    const auto [list, item] = frames.back();
    const std::span<Slot> own = std::span(live_).subspan(list->first, list->width);
    const SetAside set_aside(own);
    std::copy_n(list->slots.data() + item * own.size(), own.size(), own.data());
    within(frames.first(frames.size() - 1), work);
    std::ranges::copy(own, list->slots.data() + item * own.size());
  }

  /// `position_of(formula)` gives the value of a subscript. `item` is for the array of a fold.
  template <class PositionOf>
  Found find(const Operand& operand, const PositionOf& position_of, std::size_t item = 0) {
    Found found;
    bool is_chosen = follow(operand, position_of, item, found);
    for (std::size_t at = 0; !is_chosen && at < operand.others.size(); ++at)
      is_chosen = follow(operand.others[at], position_of, item, found);
    if (!is_chosen) found.slots = nullptr;
    return found;
  }

 private:
  List* list_in(const Slot& slot) {
    return slot.value.number == 0 ? nullptr
                                  : &lists_[static_cast<std::size_t>(slot.value.number) - 1];
  }

  /// False if a variant on the way has chosen another case.
  template <class PositionOf>
  bool follow(const Operand& route, const PositionOf& position_of, std::size_t item, Found& found) {
    found = {.route = &route, .slots = live_.data(), .each = found.each};
    for (const Operand::Step& step : route.steps) {
      if (step.way == Way::choice) {
        const Slot& chosen = found.slots[layout_[*step.field->outer].position - found.first];
        if (chosen.value.number == step.field->id) continue;
        if (chosen.value.number == 0) found.absent = &chosen;
        return false;
      }
      List* const list =
          step.way == Way::byte ? nullptr : list_in(found[layout_[*step.field].items]);
      if (step.way != Way::byte && list == nullptr) {
        found.absent = &found.slots[layout_[*step.field].items - found.first];
        found.slots = nullptr;
        return true;
      }
      if (step.way == Way::each) found.each = list;
      found.count =
          list != nullptr ? list->count : found[layout_[*step.field].value].value.bytes().size();
      found.position = step.position           ? position_of(*step.position)
                       : step.way == Way::each ? item
                                               : 0;
      if (!found.position || *found.position < 0 || *found.position >= found.count) {
        found.failed = &step;
        return true;
      }
      const auto position = static_cast<std::size_t>(*found.position);
      if (list == nullptr) {
        found.byte = position;
      } else {
        found.slots = list->slots.data() + position * list->width;
        found.first = list->first;
      }
    }
    return true;
  }

  const Slots& layout_;
  std::vector<Slot> live_;
  std::deque<List> lists_;
  std::map<const Field*, List> spare_;
  std::size_t kept_ = 0;  ///< The slots in all frames.
};

}  // namespace tor::layout
