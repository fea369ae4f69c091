#include "codec/layout/run/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/piece_order.hpp"

namespace tor::layout {
namespace {

/// The most zeros that are put before a piece to bring it to its offset.
constexpr Int longest_fill = 1 << 24;

class Placer {
 public:
  using Stretch = WriteArea::Stretch;

  Placer(WriteArea& area, Solver& solver, const Guesses& guesses)
      : area_(area),
        solver_(solver),
        guesses_(guesses),
        order_(order_pieces(area, solver, guesses)) {}

  void run() {
    find_alignments();
    std::vector<Stretch>& stretches = order_.stretches;
    std::size_t end = 0;
    Stretch* last = nullptr;  // The one that ends furthest on.
    for (Stretch& stretch : stretches) {
      Fragment* const fragment = stretch.fragment;
      const std::optional<Int> inside =
          last == nullptr ? std::nullopt : position_inside(stretch, *last);
      stretch.position = inside ? static_cast<std::size_t>(*inside) : end;
      if (order_.pins_gaps && last != nullptr && !stretch.gap.empty()) pin(stretch, *last, end);
      if (fragment != nullptr && last != nullptr && !inside) {
        const std::size_t spare = last->gap.size() - length_without_zeros(last->gap);
        stretch.position = static_cast<std::size_t>(position_of(*fragment, *last, end, spare));
        if (stretch.position < end) last->gap = last->gap.first(stretch.position - last->position);
      }
      const std::size_t own_end = stretch.position + stretch.size();
      if (!inside || own_end > end) {
        end = own_end;
        last = &stretch;
      }
      if (fragment == nullptr) continue;
      fragment->position = stretch.position;
      fragment->is_shared = inside.has_value();
      for (auto [one, stop] = order_.followers.equal_range(fragment); one != stop; ++one) {
        one->second->position = stretch.position;
        one->second->is_shared = true;
      }
    }
    area_.size = end;
    fit_stated_size(*last);
    place_empty_pieces();
    area_.order = std::move(stretches);
  }

 private:
  /// What the pieces, or those of one field, show of their alignment.
  struct Evidence {
    std::uint64_t offsets = 1 << 16;  ///< All of them, or-ed together.
    std::size_t longest_gap = 0;
    std::size_t count = 0;
    bool has_zeros = false;  ///< Whether some gap is plainly filler.

    std::size_t alignment() const {
      const std::size_t found = offsets & -offsets;
      // Without filler it may be an accident. Records of two-byte fields alone give even offsets.
      const std::size_t enough = found == 2 ? 32 : 12;
      const bool is_evident = has_zeros || count * std::countr_zero(found) >= enough;
      return longest_gap < found && is_evident && (has_zeros || count > 1) ? found : 1;
    }
  };

  void find_alignments() {
    const std::vector<Stretch>& stretches = order_.stretches;
    Int last = -1;  // Pieces that lay in one place show no more than one does.
    for (std::size_t at = 1; at < stretches.size(); ++at) {
      const Stretch& stretch = stretches[at];
      if (stretch.fragment == nullptr || stretch.side != Stretch::Side::itself ||
          stretch.fragment->found_at != stretch.found_at ||
          order_.inside.contains(stretch.found_at) || !solver_.derives_offset(*stretch.fragment))
        continue;
      if (std::exchange(last, stretch.found_at) == stretch.found_at) continue;
      for (Evidence* evidence : {&of_all_, &by_field_[stretch.fragment->place.field]}) {
        evidence->offsets |=
            static_cast<std::uint64_t>(stretch.found_at) | stretch.fragment->joined_offsets;
        const ByteSpan gap = stretches[at - 1].gap;
        evidence->longest_gap = std::max(evidence->longest_gap, gap.size());
        evidence->has_zeros = evidence->has_zeros || (!gap.empty() && all_zero(gap));
        evidence->count += 1 + stretch.fragment->joined;
      }
    }
  }

  /// Keeps a gap where it was. Only zeros too few to be a word of their own give way.
  void pin(Stretch& gap, const Stretch& before, std::size_t end) {
    const Int excess = end - gap.found_at;
    if (excess <= 0 && excess >= -longest_fill) {
      gap.position = static_cast<std::size_t>(gap.found_at);
    } else if (excess > 0 && all_zero(gap.gap) && gap.gap.size() < 4) {
      gap.gap = gap.gap.subspan(std::min(gap.gap.size(), static_cast<std::size_t>(excess)));
    } else {
      solver_.fail(
          before.fragment != nullptr ? before.fragment->place : area_.place,
          fmt::format(
              "it now ends at {}, but the bytes at {} cannot move, as the page has fixed pieces",
              end, gap.found_at));
    }
  }

  /// Zeros at the end of a substream give way, or are added, where its size cannot follow an edit.
  void fit_stated_size(Stretch& last) {
    const Int excess = area_.size - area_.stated_size.value_or(area_.size);
    const auto gap = std::find_if(
        order_.stretches.rbegin(), order_.stretches.rend(),
        [](const Stretch& one) { return one.fragment != nullptr || !one.gap.empty(); });
    if (excess < (area_.is_open_ended ? 0 : -longest_fill) ||
        excess > gap->gap.size() - length_without_zeros(gap->gap))
      return;
    if (excess > 0) gap->gap = gap->gap.first(gap->gap.size() - static_cast<std::size_t>(excess));
    last.position = std::min(last.position, area_.size -= static_cast<std::size_t>(excess));
  }

  /// What its position must stay a multiple of, from where it was found.
  std::size_t alignment_of(const Fragment& fragment, const Stretch& before) {
    const Field& field = *fragment.place.field;
    std::size_t wanted = field.place.alignment;
    if (wanted == 1 && (before.fragment == nullptr || !before.fragment->is_open_ended)) {
      wanted = of_all_.alignment();
      if (wanted == 1) wanted = by_field_[&field].alignment();
    }
    return std::lcm(fragment.alignment, fragment.found_at.value_or(0) % wanted == 0 ? wanted : 1);
  }

  /// The first place from `least` at which it is aligned and its offset can be written.
  std::optional<Int> first_fit(const Fragment& fragment, Int alignment, Int least) {
    Int position = least;
    for (Int tries = 0; tries <= alignment && position - least <= longest_fill; ++tries) {
      position += ((fragment.found_at.value_or(0) - position) % alignment + alignment) % alignment;
      const Int further = solver_.distance_to_writable(fragment, position);
      if (further == 0) return position;
      position += std::min(further, 2 * longest_fill);
    }
    return std::nullopt;
  }

  /// `spare` bytes before `end` are zeros of a gap, and give way if the piece cannot follow them.
  Int position_of(const Fragment& fragment, const Stretch& before, Int end, Int spare) {
    const auto is_free = [&](Int position) {
      return position >= end - spare && position <= end + longest_fill;
    };
    // A view gives its offset, and the bytes under that will not have changed.
    if (fragment.statement == none && fragment.found_at && is_free(*fragment.found_at))
      return *fragment.found_at;
    const std::string& text = fragment.place.field->place.at->text;
    const std::optional<Int> required = solver_.required_position(fragment);
    if (!required) {
      const Int alignment{alignment_of(fragment, before)};
      std::optional<Int> fit = first_fit(fragment, alignment, end);
      if (fit != end) fit = first_fit(fragment, alignment, end - spare);
      // A piece that the file had out of its stated alignment gets that once it moves.
      if (const std::size_t stated = fragment.place.field->place.alignment;
          fit && fit != fragment.found_at && *fit % stated != 0)
        fit = first_fit(fragment, fragment.alignment, *fit + padding_after(*fit, stated));
      if (!fit)
        solver_.fail(fragment.place, fmt::format("{} can give no offset after {}", text, end));
      return fit.value_or(end);
    }
    if (is_free(*required) && (*required - fragment.found_at.value_or(0)) % fragment.alignment == 0)
      return *required;
    solver_.fail(fragment.place,
                 fmt::format("it must lie at {}, which is {}, but what comes before it ends at {}",
                             text, *required, end - spare));
    return end;
  }

  /// For a piece that lay inside the one before it, and still can.
  std::optional<Int> position_inside(const Stretch& stretch, const Stretch& before) {
    const auto mark = order_.inside.find(stretch.found_at);
    if (mark == order_.inside.end() || stretch.fragment == nullptr || before.fragment == nullptr ||
        stretch.side != Stretch::Side::itself)
      return std::nullopt;
    if (order_.is_rigid) {
      // If more start here than lay inside others, the first did not.
      const Stretch* const end = order_.stretches.data() + order_.stretches.size();
      const Stretch* const surplus = std::min(end, &stretch + mark->second);
      if (before.found_at != stretch.found_at && surplus != end &&
          surplus->found_at == stretch.found_at && surplus->side == Stretch::Side::itself)
        return std::nullopt;
      const Int distance = stretch.found_at - before.found_at;
      return distance <= before.fragment->bytes.size() ? std::optional(before.position + distance)
                                                       : std::nullopt;
    }
    const RopeView own = stretch.fragment->bytes;
    const RopeView whole = before.fragment->bytes;
    const bool can_tell = solver_.fill_in({stretch.fragment, 0, own.size()}) &&
                          solver_.fill_in({before.fragment, 0, whole.size()});
    if (own.size() > whole.size() || guesses_.group_of(stretch.fragment->id) != 0 ||
        (can_tell && !same_bytes(whole.last(own.size()), own)))
      return std::nullopt;
    return before.position + whole.size() - own.size();
  }

  /// An empty piece goes with what lay next. One that lay before or beyond all others stays.
  void place_empty_pieces() {
    std::vector<const Stretch*> found;
    for (const Stretch& stretch : order_.stretches) {
      if (stretch.side == Stretch::Side::itself &&
          (stretch.fragment == nullptr || stretch.fragment->found_at == stretch.found_at))
        found.push_back(&stretch);
    }
    for (Fragment* piece : area_.fragments) {
      if (!is_found_empty(*piece)) continue;
      const Int found_at = *piece->found_at;
      const auto next = std::ranges::lower_bound(found, found_at, {}, &Stretch::found_at);
      const auto has_moved = [](const Stretch* one) { return one->position != one->found_at; };
      std::optional<Int> position;
      if (next == found.end()) {
        const Stretch& last = *found.back();
        const std::size_t size = last.size();
        // With no mark at the end, it had bytes when it was found.
        const bool is_marked = last.fragment == nullptr && size == 0;
        if (!is_marked && (piece->is_open_ended || found_at == last.found_at + size))
          position = area_.size;
      } else if (found_at > 0 &&
                 ((*next)->found_at == found_at || has_moved(*next) || has_moved(*(next - 1)))) {
        position = (*next)->position;
      }
      if (position &&
          (!solver_.derives_offset(*piece) || solver_.distance_to_writable(*piece, *position) != 0))
        position.reset();
      piece->position = position.value_or(found_at);
      piece->is_shared = !position;
    }
  }

  WriteArea& area_;
  Solver& solver_;
  const Guesses& guesses_;
  PieceOrder order_;
  Evidence of_all_;
  std::unordered_map<const Field*, Evidence> by_field_;
};

}  // namespace

void place_fragments(WriteArea& area, Solver& solver, const Guesses& guesses) {
  if (area.fragments.size() == 1 && area.gaps.empty() &&
      area.stated_size.value_or(0) <= area.fragments.front()->bytes.size()) {
    area.order.push_back({.fragment = area.fragments.front()});
    area.size = area.fragments.front()->bytes.size();
  } else {
    Placer(area, solver, guesses).run();
  }
  area.end->position = area.size;
}

void join_fragments(WriteArea& area, Solver& solver, Guesses& guesses, bool consumes) {
  Rope& plain = area.plain;
  for (const WriteArea::Stretch& stretch : area.order) {
    const std::size_t filler = stretch.position - std::min(stretch.position, plain.size());
    plain.own().append(filler, 0);
    area.between.derived += filler;
    Fragment* const fragment = stretch.fragment;
    if (fragment == nullptr || fragment->is_shared) {
      const std::size_t beyond =
          stretch.size() - std::min(stretch.size(), plain.size() - stretch.position);
      fragment == nullptr ? plain.borrow(stretch.gap.last(beyond))
                          : plain.append(RopeView(fragment->bytes).last(beyond));
      area.between.carried += beyond;
    } else if (consumes && plain.empty()) {
      plain = std::exchange(fragment->bytes, {});
      std::size_t own = plain.own().size();
      for (const Fragment* one : area.fragments)
        own += one->is_shared ? 0 : one->bytes.own().size();
      plain.own().reserve(own);
    } else {
      plain.append(fragment->bytes);
      if (consumes) fragment->bytes = {};
    }
  }
  area.between.derived += area.size - plain.size();
  plain.own().append(area.size - plain.size(), 0);
  const bool is_rigid =
      std::any_of(area.fragments.begin() + 1, area.fragments.end(),
                  [](const Fragment* one) { return one->place.field->place.may_overlap; });
  for (const Fragment* piece : area.fragments) {
    if (!piece->is_shared || piece->bytes.empty()) continue;
    const auto position = static_cast<std::size_t>(*piece->position);
    if (same_bytes(RopeView(plain, position, piece->bytes.size()), piece->bytes)) continue;
    if (is_rigid) {
      solver.fail(
          piece->place,
          fmt::format("it overlaps another piece from offset {}, and the two now differ there",
                      position));
    } else {
      Bytes room;
      guesses.part(piece->id,
                   std::hash<std::string_view>()(as_text(RopeView(piece->bytes).flat(room))));
    }
  }
  area.is_filled = true;
}

}  // namespace tor::layout
