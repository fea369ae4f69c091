#include "codec/core/range_list.hpp"

#include "codec/core/table.hpp"

namespace tor {
namespace {

constexpr std::size_t most_u32 = std::numeric_limits<std::uint32_t>::max();

/// In all but place and value. Text that lies in the registry is known by its address.
inline bool are_of_one_kind(const Range& a, const Range& b) {
  const auto same_text = [](std::string_view one, std::string_view other) {
    return one.data() == other.data() && one.size() == other.size();
  };
  return a.size == b.size && a.use == b.use && a.value.has_value() == b.value.has_value() &&
         same_text(a.heading, b.heading) && same_text(a.claim, b.claim) && a.schema == b.schema &&
         a.column == b.column && a.page_row == b.page_row && a.field == b.field;
}

inline std::uint64_t hash_of_kind(const Range& range) {
  const auto address = [](const void* at) { return reinterpret_cast<std::uintptr_t>(at); };
  const std::uint64_t places = address(range.heading.data()) + 3 * address(range.claim.data()) +
                               5 * address(range.schema) + 9 * address(range.page_row);
  // A field that has a cell is nearly always told by that.
  const std::uint64_t name =
      range.schema != nullptr ? range.column : std::hash<std::string>()(range.field);
  return mix_hash(mix_hash(places, range.size << 32), name) >> 32;
}

}  // namespace

Range RangeList::operator[](std::size_t at) const {
  const Item& item = items_[at];
  Range range = kinds_[item.kind];
  range.offset = item.offset;
  range.row = item.row;
  if (range.value) range.value = item.value;
  return range;
}

std::optional<Range> RangeList::first(const RangeFilter& wanted) const {
  for (Range range : *this) {
    if (wanted(range)) return range;
  }
  return std::nullopt;
}

std::optional<Range> RangeList::last(const RangeFilter& wanted) const {
  for (std::size_t at = size(); at-- > 0;) {
    if (Range range = (*this)[at]; wanted(range)) return range;
  }
  return std::nullopt;
}

void RangeList::add(const Range& range) {
  if (range.row > most_u32 || kinds_.size() >= most_u32) throw TableFull{};
  charge(sizeof(Item));
  const std::uint32_t known = slots_.empty() ? 0 : slot_of(range);
  items_.push_back({range.offset, range.value.value_or(0), static_cast<std::uint32_t>(range.row),
                    known != 0 ? known - 1 : add_kind(range)});
}

void RangeList::clear() {
  *this = RangeList(budget_);
}

std::uint32_t& RangeList::slot_of(const Range& range) {
  for (std::size_t at = hash_of_kind(range);; ++at) {
    std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0 || are_of_one_kind(kinds_[slot - 1], range)) return slot;
  }
}

std::uint32_t RangeList::add_kind(const Range& range) {
  // Twice, for its entry in the index and the room that both keep spare.
  charge(2 * sizeof(Range) + range.field.size());
  kinds_.push_back(range);
  const auto count = static_cast<std::uint32_t>(kinds_.size());
  const bool grows = 2 * kinds_.size() > slots_.size();
  if (grows) slots_.assign(std::bit_ceil(4 * kinds_.size()), 0);
  for (std::uint32_t kind = grows ? 0 : count - 1; kind < count; ++kind)
    slot_of(kinds_[kind]) = kind + 1;
  return count - 1;
}

void RangeList::charge(std::size_t bytes) {
  if (!budget_) return;
  if (bytes > *budget_) throw TableFull{};
  *budget_ -= bytes;
}

}  // namespace tor
