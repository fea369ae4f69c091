#include "harness/jobs/survey/offset_table.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace tor::survey {
namespace {

// Within one long table, thousands of wrong ones ascend too. So the search only glances at each,
// and the winners are then read whole.
constexpr std::size_t specimens_searched = 24;
constexpr std::uint64_t offsets_glanced_at = 24;

std::uint64_t round_up_to(std::uint64_t number, std::uint64_t multiple) {
  return (number + multiple - 1) / multiple * multiple;
}

/// Why one should believe that the count is the table's. A smaller count would fit too.
enum class Bound {
  none,
  first_offset,  ///< There is no count.
  met,           ///< The table ends at its first piece, at the entry's end, or where a word points.
};

struct TableCandidate {
  OffsetTable table;
  Bound bound = Bound::none;
  std::size_t support = 0;
  std::uint64_t offsets = 0;

  /// The greater is the likelier. Every other offset of a table ascends too, so short records win.
  auto merit() const {
    return std::tuple(bound, -static_cast<int>(table.record_size), support, offsets, table.has_end,
                      table.pointer.has_value(), table.offset.size);
  }
};

class TableSearch {
 public:
  TableSearch(const Specimens& specimens, const std::vector<HeaderWord>& words)
      : specimens_(specimens), words_(words) {}

  std::vector<TableCandidate> run() {
    std::vector<HeaderWord> counts = words_;
    std::ranges::stable_sort(counts, {}, [](const HeaderWord& one) { return one.word.offset / 4; });
    for (const HeaderWord& count : counts) {
      if (count.word.end() <= header_end_) try_count(count.word);
    }
    choose_probes([](const Specimen& one) { return one.size; });
    for (std::size_t start = round_up_to(specimens_.magic_size, 2); start <= header_reach;
         start += 2) {
      OffsetTable table;
      table.header_size = start;
      for (const std::size_t size : {4, 2}) {
        for (const bool big_endian : {false, true}) {
          table.record_size = size;
          table.offset = {0, size, big_endian};
          try_table(table);
        }
      }
    }
    return std::move(found_);
  }

 private:
  /// Three of the larger specimens, on which nearly every wrong table fails at once.
  template <class Key>
  void choose_probes(const Key& key) {
    std::vector<Specimen> sorted = specimens_.all;
    std::ranges::stable_sort(sorted, {}, key);
    const std::size_t last = sorted.size() - 1;
    probes_ = {sorted[last / 2], sorted[last * 3 / 4], sorted[last - last / 10]};
  }

  void try_count(const Word& count) {
    choose_probes([&](const Specimen& one) { return count.in(one.start); });
    if (count.in(probes_.back().start) < 2) return;
    OffsetTable table;
    table.count = count;
    for (std::size_t start = round_up_to(count.end(), 2); start <= header_end_; start += 2) {
      table.header_size = start;
      for (const std::size_t lead : {0, 1, 2, 4, 8}) {
        table.lead = lead;
        table.alignment = 1;
        try_records(table);
        table.alignment = 4;
        if (lead % 4 != 0) try_records(table);
      }
    }
    table = {};
    table.count = count;
    for (const HeaderWord& pointer : words_) {
      table.pointer = pointer.word;
      if (pointer.word.size > 1 && !pointer.word.overlaps(count)) try_records(table);
    }
  }

  void try_records(OffsetTable table) {
    for (const auto& [size, widest] : {std::pair{4U, 32U}, std::pair{2U, 8U}}) {
      for (table.record_size = size; table.record_size <= widest; table.record_size += size) {
        for (std::size_t at = 0; at < table.record_size; at += size) {
          table.offset = {at, size, table.count->big_endian};
          try_forms(table);
          // One byte does not show the order.
          table.offset.big_endian = true;
          if (table.count->size == 1) try_forms(table);
        }
      }
    }
  }

  void try_forms(OffsetTable& table) {
    for (const bool from_table_end : {false, true}) {
      table.from_table_end = from_table_end;
      table.has_end = false;
      try_table(table);
      table.has_end = true;
      if (table.record_size == table.offset.size) try_table(table);
    }
  }

  void try_table(const OffsetTable& table) {
    constexpr std::uint64_t beyond_doubt = 1000;
    const auto holds = [&](const Specimen& one) { return table.ascends(one, offsets_glanced_at); };
    const int first_two = (holds(probes_[2]) ? 1 : 0) + (holds(probes_[1]) ? 1 : 0);
    if (first_two == 0 || (first_two == 1 && !holds(probes_[0]))) return;
    TableCandidate candidate{table, Bound::none, specimens_.support(holds)};
    if (candidate.support == 0) return;
    candidate.bound = bound_of(table);
    if (!is_beyond_chance(candidate)) return;
    if (candidate.bound == Bound::met && candidate.offsets >= beyond_doubt && !table.pointer)
      header_end_ = std::min(header_end_, table.header_size);
    found_.push_back(std::move(candidate));
  }

  Bound bound_of(const OffsetTable& table) const {
    if (!table.count) return Bound::first_offset;
    const auto ends_at = [&](const auto& limit_of, std::uint64_t alignment) {
      return specimens_.support([&](const Specimen& one) {
        const std::optional<OffsetTable::Place> place = table.place_in(one);
        return place &&
               (place->count == 0 || limit_of(one, *place) == round_up_to(place->end, alignment));
      }) > 0;
    };
    const auto first_piece = [&](const Specimen& one, const OffsetTable::Place& place) {
      return table.piece_start(one, place, 0);
    };
    const auto entry_end = [](const Specimen& one, const auto& /*place*/) { return one.size; };
    for (const std::uint64_t alignment : {1, 4, 16}) {
      if ((!table.from_table_end && ends_at(first_piece, alignment)) ||
          ends_at(entry_end, alignment))
        return Bound::met;
    }
    for (const HeaderWord& word : words_) {
      const auto pointed_at = [&](const Specimen& one, const auto& /*place*/) {
        return word.word.in(one.start);
      };
      if (word.distinct_values > 1 && ends_at(pointed_at, 1)) return Bound::met;
    }
    return Bound::none;
  }

  /// Flat data never descends either, and nor do ids.
  bool is_beyond_chance(TableCandidate& candidate) const {
    constexpr double least_bits = 48;
    constexpr std::uint64_t least_rises = 8;
    constexpr std::uint64_t least_count = 4;
    const OffsetTable& table = candidate.table;
    std::set<std::uint64_t> counts;
    std::set<std::pair<std::uint64_t, std::uint64_t>> steps;
    std::uint64_t rises = 0;  // Entries that are alike count once.
    std::uint64_t spanned = 0;
    std::uint64_t room = 0;
    std::uint64_t largest = 0;
    for (const Specimen& one : specimens_.all) {
      if (!table.ascends(one, offsets_glanced_at)) continue;
      const OffsetTable::Place place = *table.place_in(one);
      counts.insert(place.count);
      candidate.offsets += place.count;
      largest = std::max(largest, one.size);
      std::optional<std::uint64_t> last;
      for (std::uint64_t index = 0; index < place.count;
           index += 1 + place.count / offsets_glanced_at) {
        const std::optional<std::uint64_t> start = table.piece_start(one, place, index);
        if (!start) break;
        if (last && steps.emplace(*last, *start).second && start > last) ++rises;
        last = start;
      }
      if (!table.from_table_end || !last) continue;
      spanned += *last - place.end;
      room += one.size - place.end;
    }
    const bool is_counted =
        candidate.bound != Bound::none ||
        ((table.offset.size == 4 || table.from_table_end) && counts.size() >= 3);
    // Each is in range, and in order.
    const double bits_each = 1 + std::max(0.0, 8.0 * static_cast<double>(table.offset.size) -
                                                   std::log2(static_cast<double>(largest)));
    return is_counted && *counts.rbegin() >= least_count && rises >= least_rises &&
           2 * rises >= steps.size() && 2 * spanned >= room &&
           static_cast<double>(rises) * bits_each >= least_bits;
  }

  const Specimens& specimens_;
  const std::vector<HeaderWord>& words_;
  std::size_t header_end_ = header_reach;  ///< No count lies past the start of a sure table.
  std::vector<Specimen> probes_;
  std::vector<TableCandidate> found_;
};

bool share_bytes(const OffsetTable& a, const OffsetTable& b, const Specimens& specimens) {
  return specimens.support([&](const Specimen& one) {
    const auto first = a.place_in(one);
    const auto second = b.place_in(one);
    return !first || !second ||
           std::max(first->start, second->start) >= std::min(first->end, second->end);
  }) == 0;
}

}  // namespace

std::optional<OffsetTable::Place> OffsetTable::place_in(const Specimen& specimen) const {
  std::optional<std::uint64_t> pieces =
      count ? count->in(specimen.start) : offset.in(specimen.start, header_size);
  if (!pieces) return std::nullopt;
  if (!count) {
    if (*pieces <= header_size || (*pieces - header_size) % record_size != 0) return std::nullopt;
    pieces = (*pieces - header_size) / record_size;
  }
  const std::optional<std::uint64_t> start =
      pointer ? pointer->in(specimen.start) : round_up_to(header_size + lead * *pieces, alignment);
  if (!start || (pointer && *start < std::max(pointer->end(), count->end()))) return std::nullopt;
  const std::uint64_t end = *start + (*pieces + (has_end ? 1 : 0)) * record_size;
  if (end > specimen.size) return std::nullopt;
  return Place{*start, *pieces, end};
}

std::optional<std::uint64_t> OffsetTable::piece_start(const Specimen& specimen, const Place& place,
                                                      std::uint64_t index) const {
  const std::optional<std::uint64_t> value =
      offset.in(specimen.start, place.start + index * record_size);
  if (!value) return std::nullopt;
  return *value + (from_table_end ? place.end : 0);
}

std::vector<Word> OffsetTable::words() const {
  std::vector<Word> words;
  for (const std::optional<Word>& word : {count, pointer}) {
    if (word) words.push_back(*word);
  }
  return words;
}

bool OffsetTable::ascends(const Specimen& specimen, std::uint64_t most) const {
  const std::optional<Place> place = place_in(specimen);
  if (!place) return false;
  const std::uint64_t offsets = place->count + (has_end ? 1 : 0);
  std::uint64_t last = pointer ? std::max(pointer->end(), count->end()) : place->end;
  const std::uint64_t step = 1 + offsets / most;
  for (std::uint64_t index = 0; index < offsets;
       index = index + 1 == offsets ? offsets : std::min(index + step, offsets - 1)) {
    const std::optional<std::uint64_t> start = piece_start(specimen, *place, index);
    // A table that was not read at all is not known to hold.
    if (!start) return index > 0;
    if (*start < last || *start > specimen.size || (*start > place->start && *start < place->end))
      return false;
    if (index == 0 && from_table_end && *start != place->end) return false;
    last = *start;
  }
  return !has_end || last >= specimen.used;
}

Json OffsetTable::describe() const {
  std::string where =
      pointer ? fmt::format("where {} points", pointer->text()) : fmt::format("at {}", header_size);
  if (lead > 0) where += fmt::format(" + {} x count", lead);
  if (alignment > 1) where += fmt::format(", rounded up to {}", alignment);
  std::string text = fmt::format("ascending {} offsets{} {}", offset.type(),
                                 from_table_end ? " from their own end," : "", where);
  text = count ? count->text() + " counts " + text : text + " run up to the first piece";
  if (record_size > offset.size)
    text += fmt::format(", at {} in records of {} bytes", offset.offset, record_size);
  if (has_end) text += "; one more gives the end";
  const auto offset_of = [](const std::optional<Word>& word) {
    return word ? Json(word->offset) : Json();
  };
  return Json::Object{{"kind", "offsets"},
                      {"text", text},
                      {"offset", pointer ? Json() : Json(header_size)},
                      {"type", offset.type()},
                      {"count_offset", offset_of(count)},
                      {"pointer_offset", offset_of(pointer)},
                      {"record_size", record_size}};
}

std::vector<OffsetTable> propose_offset_tables(const Specimens& specimens,
                                               const std::vector<HeaderWord>& words) {
  Specimens searched = specimens;
  searched.all.resize(std::min(searched.all.size(), specimens_searched));
  std::vector<TableCandidate> candidates = TableSearch(searched, words).run();
  if (candidates.empty()) return {};
  // A byte of a real table can look like the count of another.
  const OffsetTable longest = std::ranges::max(candidates, {}, &TableCandidate::offsets).table;
  const std::uint64_t header_end = earliest_start(specimens, longest, longest.header());
  std::erase_if(candidates, [&](const TableCandidate& one) {
    return reach_past(one.table.words(), header_end) ||
           (!one.table.count && one.table.header_size > header_end);
  });
  std::ranges::stable_sort(candidates, std::greater(), &TableCandidate::merit);
  std::vector<OffsetTable> tables;
  for (const TableCandidate& candidate : candidates) {
    const auto is_in_the_way = [&](const OffsetTable& better) {
      return share_bytes(better, candidate.table, searched);
    };
    const auto holds = [&](const Specimen& one) { return candidate.table.holds(one); };
    if (std::ranges::none_of(tables, is_in_the_way) && searched.support(holds) > 0)
      tables.push_back(candidate.table);
  }
  std::ranges::stable_sort(tables, {}, [](const OffsetTable& table) {
    return table.pointer ? std::pair(true, table.pointer->offset)
                         : std::pair(false, table.header_size + table.lead);
  });
  return tables;
}

}  // namespace tor::survey
