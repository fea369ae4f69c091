#include "codec/layout/run/placement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace tor::layout {
namespace {

/// The most zeros that are put before a piece to bring it to its offset.
constexpr Int longest_fill = 1 << 24;

/// Parting two pieces moves others, which can part them in turn. After so many rounds, all part.
constexpr int most_rounds = 8;

/// A piece or a gap, in the order of the file.
struct Stretch {
  enum class Side { before, itself, after };

  Int found_at = 0;
  Side side = Side::itself;  ///< A new piece lies beside one that was found.
  std::size_t fragment = none;
  ByteSpan gap;
  std::size_t position = 0;
};

class Placer {
 public:
  Placer(std::deque<Fragment>& fragments, const std::vector<Gap>& gaps, Solver& solver)
      : fragments_(fragments),
        gaps_(gaps),
        solver_(solver),
        leaders_(fragments.size()),
        previous_(fragments.size(), none) {
    std::map<std::pair<Int, std::size_t>, std::size_t> first_there;
    std::unordered_map<const Field*, std::size_t> last_of_field;
    for (std::size_t at = 0; at < fragments.size(); ++at) {
      const Fragment& fragment = fragments[at];
      const bool shares = fragment.found_at && !fragment.bytes.empty();
      leaders_[at] = shares
                         ? first_there.try_emplace({*fragment.found_at, fragment.bytes.size()}, at)
                               .first->second
                         : at;
      if (const auto last = last_of_field.find(fragment.place.field); last != last_of_field.end())
        previous_[at] = last->second;
      if (!stays_put(fragment)) last_of_field[fragment.place.field] = at;
    }
  }

  void run(Encoder& out) {
    for (int round = 1;; ++round) {
      solver_.begin_placing();
      solver_.fill_in(lay_out());
      if (!part_unequal(round >= most_rounds)) break;
    }
    solver_.check();
    write(out);
  }

 private:
  /// An empty piece keeps its offset, whatever that is.
  static bool stays_put(const Fragment& fragment) {
    return fragment.bytes.empty() && fragment.found_at;
  }

  /// Of the unequal pieces that name one place, the one that lay there: a line that was copied to
  /// make a new one is the further from its neighbour.
  std::map<Int, std::size_t> find_owners() const {
    const auto distance = [&](std::size_t at) {
      const std::optional<Int> before =
          previous_[at] == none ? 0 : fragments_[previous_[at]].found_at;
      return at == 0                                      ? -1
             : before && before < fragments_[at].found_at ? *fragments_[at].found_at - *before
                                                          : Int{1} << 100;
    };
    std::map<Int, std::size_t> owners;
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      const Fragment& fragment = fragments_[at];
      if (leaders_[at] != at || fragment.bytes.empty() || !fragment.found_at ||
          *fragment.found_at < 0)
        continue;
      std::size_t& owner = owners.try_emplace(*fragment.found_at, at).first->second;
      if (distance(at) < distance(owner)) owner = at;
    }
    return owners;
  }

  void put_in_order() {
    using Side = Stretch::Side;
    std::vector<std::optional<Stretch>> own(fragments_.size());
    for (const auto& [found_at, fragment] : find_owners())
      own[fragment] = {found_at, Side::itself, fragment};
    std::unordered_map<const Field*, Int> first_of_field;
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      if (own[at]) first_of_field.try_emplace(fragments_[at].place.field, own[at]->found_at);
    }
    order_.clear();
    for (const Gap& gap : gaps_) order_.push_back({gap.found_at, Side::itself, none, gap.bytes});
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      if (leaders_[at] != at || stays_put(fragments_[at])) continue;
      if (!own[at] && previous_[at] != none) {
        own[at] = own[leaders_[previous_[at]]];
        if (own[at]->side == Side::itself) own[at]->side = Side::after;
      } else if (const auto first = first_of_field.find(fragments_[at].place.field); !own[at]) {
        own[at] = first != first_of_field.end() ? Stretch{first->second, Side::before}
                                                : Stretch{Int{1} << 100};
      }
      own[at]->fragment = at;
      order_.push_back(*own[at]);
    }
    std::ranges::stable_sort(order_, {}, [](const Stretch& one) {
      return std::tuple(one.fragment != 0, one.found_at, one.side);
    });
  }

  /// The first place from `least` at which its pads are right and its offset can be written.
  std::optional<Int> first_fit(const Fragment& fragment, Int least) {
    const Int alignment{fragment.alignment};
    Int position = least;
    for (std::size_t tries = 0; tries <= fragment.alignment && position - least <= longest_fill;
         ++tries) {
      position += ((fragment.found_at.value_or(0) - position) % alignment + alignment) % alignment;
      const Int further = solver_.distance_to_writable(fragment, position);
      if (further == 0) return position;
      position += std::min(further, 2 * longest_fill);
    }
    return std::nullopt;
  }

  /// `spare` bytes before `end` are zeros of a gap, and give way if the piece cannot follow them.
  Int position_of(const Fragment& fragment, Int end, Int spare) {
    const std::optional<Int> required = solver_.required_position(fragment);
    if (!required) {
      std::optional<Int> fit = first_fit(fragment, end);
      if (fit != end) fit = first_fit(fragment, end - spare);
      if (!fit)
        fragment.place.reject(fmt::format("{} can give no offset after {}",
                                          fragment.place.field->place.at->text, end));
      return *fit;
    }
    if (*required < end - spare || *required > end + longest_fill ||
        (*required - fragment.found_at.value_or(0)) % fragment.alignment != 0) {
      fragment.place.reject(
          fmt::format("it must lie at {}, which is {}, but what comes before it ends at {}",
                      fragment.place.field->place.at->text, *required, end - spare));
    }
    return *required;
  }

  Int lay_out() {
    put_in_order();
    for (Fragment& fragment : fragments_)
      fragment.position = stays_put(fragment) ? fragment.found_at : std::nullopt;
    std::vector<std::vector<std::size_t>> followers(fragments_.size());
    for (std::size_t at = 0; at < fragments_.size(); ++at) followers[leaders_[at]].push_back(at);
    std::size_t end = 0;
    Stretch* last = nullptr;
    for (Stretch& stretch : order_) {
      stretch.position = end;
      if (stretch.fragment != none && stretch.fragment != 0) {
        const std::size_t spare =
            last == nullptr ? 0 : last->gap.size() - length_without_zeros(last->gap);
        stretch.position =
            static_cast<std::size_t>(position_of(fragments_[stretch.fragment], end, spare));
        if (last != nullptr && stretch.position < end)
          last->gap = last->gap.first(stretch.position - last->position);
      }
      end =
          stretch.position + (stretch.fragment == none ? stretch.gap.size()
                                                       : fragments_[stretch.fragment].bytes.size());
      if (stretch.fragment != none) {
        for (const std::size_t sharer : followers[stretch.fragment])
          fragments_[sharer].position = stretch.position;
      }
      last = &stretch;
    }
    return length_ = end;
  }

  /// Pieces that coincided stay shared while they are equal. Returns whether any no longer are.
  bool part_unequal(bool all) {
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> new_leaders;
    bool parted = false;
    for (std::size_t at = 0; at < fragments_.size(); ++at) {
      const std::size_t leader = leaders_[at];
      if (leader == at || (!all && fragments_[at].bytes == fragments_[leader].bytes)) continue;
      leaders_[at] =
          all ? at
              : new_leaders.try_emplace({leader, as_text(fragments_[at].bytes)}, at).first->second;
      parted = true;
    }
    return parted;
  }

  void write(Encoder& out) {
    Bytes& bytes = out.buffer();
    for (const Stretch& stretch : order_) {
      out.zeros(stretch.position - bytes.size());
      if (stretch.fragment == none) {
        out.bytes(stretch.gap, Use::carried);
        continue;
      }
      Fragment& fragment = fragments_[stretch.fragment];
      if (stretch.fragment == 0) {
        bytes = std::move(fragment.bytes);
        bytes.reserve(length_);
      } else {
        bytes.append(std::exchange(fragment.bytes, {}));
      }
      out.count(fragment.tally);
      out.count_inner(fragment.inner_bytes);
    }
  }

  std::deque<Fragment>& fragments_;
  const std::vector<Gap>& gaps_;
  Solver& solver_;
  std::vector<std::size_t> leaders_;   ///< For each piece, the first that shares its bytes.
  std::vector<std::size_t> previous_;  ///< The piece of the row before it.
  std::vector<Stretch> order_;
  std::size_t length_ = 0;
};

}  // namespace

void place_fragments(std::deque<Fragment>& fragments, const std::vector<Gap>& gaps, Solver& solver,
                     Encoder& out) {
  Placer(fragments, gaps, solver).run(out);
}

}  // namespace tor::layout
