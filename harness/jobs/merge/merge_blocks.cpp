// A long array is merged by the rules for rows that have only numbers. To find which number is
// which without memory for each, the middle of every long unchanged stretch is left out first.
#include "harness/jobs/merge/merge_blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "codec/base/text.hpp"
#include "harness/diff/block_differences.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/jobs/merge/shortest_edits.hpp"

namespace tor::merging {
namespace {

/// What one side did to an array.
class BlockEdit {
 public:
  BlockEdit(const NumberBlock& base, const NumberBlock& side) {
    constexpr std::size_t most_matched = 1 << 20;
    const std::size_t shared = std::min(base.size(), side.size());
    for (std::size_t at = 0; at < shared && matched_.size() <= most_matched; ++at) {
      const std::size_t end = at + base.equal_from(at, side, at);
      keep_ends_of(base, at, end);
      if (at = end; at == shared) break;
      edited.push_back(at);
      matched_.push_back(at);
    }
    if (matched_.size() > most_matched) return;
    std::unordered_map<Cell, std::uint32_t> numbering;
    const auto contents_of = [&](const NumberBlock& block) {
      // Of what a side adds or removes at the end, only the start can be taken for something else.
      const std::size_t end = std::min(block.size(), shared + edited.size() + margin);
      std::vector<std::uint32_t> contents;
      const auto add = [&](std::size_t at) {
        const auto next = static_cast<std::uint32_t>(numbering.size());
        contents.push_back(numbering.try_emplace(block[at], next).first->second);
      };
      std::ranges::for_each(matched_, add);
      for (std::size_t at = shared; at < end; ++at) add(at);
      return contents;
    };
    const std::vector<std::uint32_t> before = contents_of(base);
    Matching matching = match_in_order(before, contents_of(side));
    moves = matching.renumbers || shifts_to_the_end(base, side);
    doubtful_ = std::move(matching.doubtful);
  }

  /// Whether another reasonable matching gives a number of both arrays another partner.
  bool is_doubtful(std::size_t at) const {
    const std::size_t next = std::ranges::lower_bound(matched_, at) - matched_.begin();
    return doubtful_[next] || (matched_[next] != at && doubtful_[next - 1]);
  }

  std::vector<std::size_t> edited;  ///< Where both have a number, and the two differ.
  bool moves = true;                ///< Or else it changes too much to tell.

 private:
  static constexpr std::size_t margin = 32;

  /// Whether all that seems edited could be as well the end of the array, after a long insertion or
  /// removal.
  bool shifts_to_the_end(const NumberBlock& base, const NumberBlock& side) const {
    if (base.size() == side.size() || edited.empty()) return false;
    const std::size_t shared = std::min(base.size(), side.size());
    std::size_t shifted_edits = 0;
    for (std::size_t left = shared - edited.front(); left > 0 && shifted_edits <= edited.size();) {
      left -= base.equal_from(base.size() - left, side, side.size() - left);
      if (left == 0) break;
      ++shifted_edits;
      --left;
    }
    return shifted_edits <= edited.size();
  }

  /// For an unchanged stretch. A run of one value at either end may hide an insertion anywhere in
  /// it, so what lies beyond the run is kept too.
  void keep_ends_of(const NumberBlock& base, std::size_t first, std::size_t end) {
    if (end - first <= 4 * margin) return keep(first, end);
    std::size_t inner = first + 1;
    while (inner < end && base[inner] == base[first]) ++inner;
    std::size_t inner_end = end;
    while (inner_end > inner && base[inner_end - 1] == base[end - 1]) --inner_end;
    keep(first, inner);
    keep(inner, inner_end);
    keep(inner_end, end);
  }

  /// Leaves out a multiple of 24 from the middle, so that a short pattern repeats across the cut.
  void keep(std::size_t first, std::size_t end) {
    constexpr std::size_t pattern = 24;
    const std::size_t cut = (end - first - std::min(end - first, 2 * margin)) / pattern * pattern;
    for (std::size_t at = first; at < end; ++at) {
      if (at == first + margin) at += cut;
      matched_.push_back(at);
    }
  }

  std::vector<std::size_t> matched_;  ///< The places that were not left out.
  std::vector<bool> doubtful_;        ///< For each of those.
};

class BlockMerger {
 public:
  BlockMerger(const RowTree& tree, const std::vector<ItemRef>& rows, const PlaceIn& place,
              const Resolver& resolver)
      : tree_(tree), rows_(rows), place_(place), resolver_(resolver) {
    for (std::size_t version = 1; version < rows.size(); ++version) {
      if (!is_same(0, version)) edits_.try_emplace(version, block(0), block(version));
    }
    for (const auto& [version, edit] : edits_) append(places_, edit.edited);
    std::ranges::sort(places_);
    places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
  }

  NumberBlock run() {
    const std::string_view reason = obstacle();
    if (reason.empty()) return merge_numbers();
    const auto describe = [&](std::size_t version) {
      Changes changes;
      compare_items(tree_, place_(0), place_(rows_[version].version), changes);
      return describe_changes(changes);
    };
    return block(resolver_.choose_changed(
        [&](std::size_t one, std::size_t other) { return is_same(one, other); },
        [&] {
          return Conflict{tree_.name(place_(0)), "",
                          fmt::format("the array can only be taken whole: {}", reason), describe};
        }));
  }

 private:
  const NumberBlock& block(std::size_t version) const {
    return *tree_.table(rows_[version]).block(tree_.row(rows_[version]));
  }
  bool is_same(std::size_t one, std::size_t other) const {
    return tree_.content(rows_[one]) == tree_.content(rows_[other]);
  }

  /// Why the numbers cannot be merged one by one. Empty if they can.
  std::string_view obstacle() const {
    constexpr std::size_t most_conflicts = 1000;
    const std::size_t size = block(0).size();
    std::size_t conflicts = 0;
    for (const auto& [version, edit] : edits_) {
      if (edit.moves) return "one side seems to move its numbers, or changes too many to tell";
    }
    for (const auto& [version, edit] : edits_) {
      const NumberBlock& own = block(version);
      for (const auto& [other, its_edit] : edits_) {
        const NumberBlock& theirs = block(other);
        if (is_same(version, other)) continue;
        if (own.size() != size && theirs.size() != size &&
            (own.size() != theirs.size() ||
             (own.size() > size && size + own.equal_from(size, theirs, size) != own.size())))
          return "each side adds or removes some numbers";
        for (const std::size_t at : edit.edited) {
          if (at >= theirs.size() || its_edit.is_doubtful(at))
            return "one side changes what another removes or may have moved";
          conflicts +=
              version < other && theirs[at] != block(0)[at] && theirs[at] != own[at] ? 1 : 0;
        }
      }
    }
    return conflicts > most_conflicts ? "the sides change many numbers differently" : "";
  }

  NumberBlock merge_numbers() const {
    // Whatever no other side edits comes from the one that gives the array its length.
    std::size_t shape = 0;
    for (const auto& [version, edit] : edits_) {
      if (block(version).size() != block(0).size()) shape = version;
    }
    NumberBlock merged(block(0).type());
    for (const std::size_t at : places_) {
      merged.append(block(shape), merged.size(), at - merged.size());
      merged.append(block(choose_number(at)), at, 1);
    }
    merged.append(block(shape), merged.size(), block(shape).size() - merged.size());
    return merged;
  }

  std::size_t choose_number(std::size_t at) const {
    const auto show = [&](std::size_t version) {
      return show_numbers(tree_.table(rows_[version]), tree_.row(rows_[version]), at, 1);
    };
    const auto describe = [&](std::size_t version) { return show_change(show(0), show(version)); };
    return resolver_.choose_changed(
        [&](std::size_t one, std::size_t other) { return block(one)[at] == block(other)[at]; },
        [&] {
          ItemPlace place = place_(0);
          place.number = at;
          place.alone = false;
          return Conflict{tree_.name(place),
                          tree_.table(rows_[0]).schema().columns[block_column].name,
                          "changed differently", describe};
        });
  }

  const RowTree& tree_;
  const std::vector<ItemRef>& rows_;
  const PlaceIn& place_;
  const Resolver& resolver_;
  std::map<std::size_t, BlockEdit> edits_;  ///< By version, for those that changed it.
  std::vector<std::size_t> places_;         ///< Of the numbers that any of them edits.
};

}  // namespace

NumberBlock merge_blocks(const RowTree& tree, const std::vector<ItemRef>& rows,
                         const PlaceIn& place, const Resolver& resolver) {
  return BlockMerger(tree, rows, place, resolver).run();
}

bool may_reshape(const NumberBlock& base, const NumberBlock& side) {
  return base.size() != side.size() || BlockEdit(base, side).moves;
}

}  // namespace tor::merging
