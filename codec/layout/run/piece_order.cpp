#include "codec/layout/run/piece_order.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace tor::layout {
namespace {

using Stretch = WriteArea::Stretch;

class PieceSorter {
 public:
  PieceSorter(const WriteArea& area, Solver& solver, const Guesses& guesses)
      : area_(area),
        fragments_(area.fragments),
        leaders_(fragments_.size()),
        previous_(fragments_.size(), none) {
    find_shared_places();
    std::map<std::tuple<Int, std::size_t, std::size_t>, std::size_t> first_there;
    std::map<std::pair<std::size_t, std::string>, std::size_t> parted;
    std::unordered_map<const Field*, std::size_t> last_of_field;
    const auto is_complete = [&](const Fragment& one) {
      return solver.fill_in({&one, 0, one.bytes.size()});
    };
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      const Fragment& fragment = *fragments_[at];
      std::size_t& leader = leaders_[at] = at;
      if (fragment.found_at && !fragment.bytes.empty() && is_shared(*fragment.found_at)) {
        const auto place =
            std::tuple(*fragment.found_at, fragment.bytes.size(), guesses.group_of(fragment.id));
        leader = first_there.try_emplace(place, at).first->second;
      }
      // Pieces that coincided stay shared while they are equal. Where that cannot be told yet,
      // join_fragments() will.
      if (leader != at && is_complete(fragment) && is_complete(*fragments_[leader]) &&
          !same_bytes(fragment.bytes, fragments_[leader]->bytes)) {
        Bytes room;
        std::string bytes(as_text(RopeView(fragment.bytes).flat(room)));
        leader = parted.try_emplace({leader, std::move(bytes)}, at).first->second;
      }
      if (at == 0) continue;
      if (const auto last = last_of_field.find(fragment.place.field); last != last_of_field.end())
        previous_[at] = last->second;
      if (!is_found_empty(fragment)) last_of_field[fragment.place.field] = at;
      result_.pins_gaps = result_.pins_gaps || fragment.place.field->place.is_fixed;
      result_.is_rigid = result_.is_rigid || fragment.place.field->place.may_overlap;
    }
  }

  PieceOrder run() {
    using Side = Stretch::Side;
    std::vector<Stretch>& order = result_.stretches;
    for (const Gap& gap : area_.gaps) {
      if (gap.bytes.empty()) ++result_.inside[gap.found_at];
    }
    std::vector<std::optional<Stretch>> own = find_owners();
    std::unordered_map<const Field*, Int> first_of_field;
    std::map<Int, std::size_t> marks = result_.inside;
    for (std::size_t at = 1; at < fragments_.size(); ++at) {
      if (!own[at]) continue;
      first_of_field.try_emplace(fragments_[at]->place.field, own[at]->found_at);
      marks.erase(own[at]->found_at);
    }
    order.reserve(fragments_.size() + area_.gaps.size());
    order.push_back({.fragment = fragments_.front()});
    own.front() = order.front();
    for (const Gap& gap : area_.gaps) {
      if (!gap.bytes.empty() || marks.contains(gap.found_at))
        order.push_back({gap.found_at, Side::itself, nullptr, gap.bytes});
    }
    for (std::size_t at = 1; at < fragments_.size(); ++at) {
      if (leaders_[at] != at) result_.followers.emplace(fragments_[leaders_[at]], fragments_[at]);
      if (leaders_[at] != at || is_found_empty(*fragments_[at])) continue;
      if (!own[at] && previous_[at] != none) {
        own[at] = own[leaders_[previous_[at]]];
        if (own[at]->side == Side::itself) own[at]->side = Side::after;
      } else if (const auto first = first_of_field.find(fragments_[at]->place.field); !own[at]) {
        own[at] = first != first_of_field.end() ? Stretch{first->second, Side::before}
                                                : Stretch{Int{1} << 100};
      }
      own[at]->fragment = fragments_[at];
      order.push_back(*own[at]);
    }
    own = std::vector<std::optional<Stretch>>();
    std::stable_sort(order.begin() + 1, order.end(), [](const Stretch& a, const Stretch& b) {
      return std::pair(a.found_at, a.side) < std::pair(b.found_at, b.side);
    });
    return std::move(result_);
  }

 private:
  /// Most pieces lie alone, and need no entry in the maps that tell those of one place apart.
  void find_shared_places() {
    std::vector<Int> places;
    places.reserve(fragments_.size());
    for (const Fragment* fragment : fragments_) {
      if (fragment->found_at) places.push_back(*fragment->found_at);
    }
    std::ranges::sort(places);
    for (std::size_t at = 1; at < places.size(); ++at) {
      if (places[at] == places[at - 1]) shared_places_.push_back(places[at]);
    }
  }
  bool is_shared(Int place) const { return std::ranges::binary_search(shared_places_, place); }

  /// Of a field's unequal pieces that name one place, the one that lay there keeps it: a line that
  /// was copied to make a new one is the further from its neighbour.
  std::vector<std::optional<Stretch>> find_owners() const {
    const auto distance = [&](std::size_t at) {
      const std::optional<Int> before =
          previous_[at] == none ? 0 : fragments_[previous_[at]]->found_at;
      const std::optional<Int>& found_at = fragments_[at]->found_at;
      return at == 0 ? -1 : before && before < found_at ? *found_at - *before : Int{1} << 100;
    };
    std::vector<std::optional<Stretch>> own(fragments_.size());
    std::map<std::pair<Int, const Field*>, std::size_t> owners;
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      const Fragment& fragment = *fragments_[at];
      if (leaders_[at] != at || fragment.bytes.empty() || fragment.found_at.value_or(-1) < 0)
        continue;
      if (result_.is_rigid && result_.inside.contains(*fragment.found_at))
        own[at] = {*fragment.found_at};
      if (!is_shared(*fragment.found_at)) {
        own[at] = {*fragment.found_at};
        continue;
      }
      std::size_t& owner =
          owners.try_emplace({*fragment.found_at, fragment.place.field}, at).first->second;
      if (distance(at) < distance(owner)) owner = at;
    }
    for (const auto& [place, owner] : owners) own[owner] = {place.first};
    return own;
  }

  const WriteArea& area_;
  const std::vector<Fragment*>& fragments_;
  std::vector<std::size_t> leaders_;   ///< For each piece, the first that shares its bytes.
  std::vector<std::size_t> previous_;  ///< The piece of the row before it.
  std::vector<Int> shared_places_;
  PieceOrder result_;
};

}  // namespace

PieceOrder order_pieces(const WriteArea& area, Solver& solver, const Guesses& guesses) {
  return PieceSorter(area, solver, guesses).run();
}

}  // namespace tor::layout
