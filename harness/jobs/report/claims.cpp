#include "harness/jobs/report/claims.hpp"

#include <fmt/format.h>

#include <cmath>

#include "codec/base/text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "harness/store/rows_text.hpp"

namespace tor::report {
namespace {

/// The least and the greatest value among the ranges of one kind.
class ValueBounds {
 public:
  ValueBounds(const Node& node, const Range& kind, const Claim& claim)
      : column_(kind.column), has_number_(kind.value.has_value()) {
    if (kind.schema == nullptr) return;
    const Column& column = kind.schema->columns[column_];
    type_ = column.type;
    // The number of the claim itself, such as an opcode's own, says nothing.
    if (const auto own = type_ == Type::name ? column.names->number_of(claim.name) : std::nullopt) {
      has_own_number_ = 1;
      own_number_ = *own;
    }
    if (kind.schema->block_type) blocks_ = node.content.find(kind.schema->name);
    if ((type_ == Type::integer || type_ == Type::name) && !column.names_u64) return;
    has_number_ = false;
    if (!column.in_heap()) table_ = node.content.find(kind.schema->name);
  }

  /// Returns how many numbers the range holds, or 0 if it is not that of a block.
  std::size_t add_block(const RangeList::Item& item) {
    const NumberBlock* const block = blocks_ != nullptr ? blocks_->block(item.row) : nullptr;
    if (block == nullptr) return 0;
    for (std::size_t at = 0; at < block->size(); ++at) {
      const Cell number = (*block)[at];
      type_ == Type::integer ? add_number(number) : add_cell(number);
    }
    return block->size();
  }

  void add(const RangeList::Item& item) {
    if (has_number_) {
      // With no branch, as it cannot be predicted which field comes next.
      const Cell own =
          -static_cast<Cell>(has_own_number_ & static_cast<int>(own_number_ == item.value));
      met_own_number |= own != 0;
      count += 1 + own;
      least_ = std::min(least_, (item.value & ~own) | (least_ & own));
      most_ = std::max(most_, (item.value & ~own) | (most_ & own));
    } else if (table_ != nullptr && item.row < table_->size()) {
      add_cell((*table_)[item.row][column_]);
    }
  }

  std::optional<std::pair<long double, long double>> bounds() const {
    if (least_ > most_) return of_cells_;
    return std::pair(least_, most_);
  }

  std::size_t count = 0;  ///< Of the values within the bounds.
  bool met_own_number = false;

 private:
  void add_number(Cell number) {
    ++count;
    least_ = std::min(least_, number);
    most_ = std::max(most_, number);
  }

  void add_cell(Cell cell) {
    long double value = static_cast<std::uint64_t>(cell);
    if (is_float(type_)) value = float_value(type_, cell);
    if (!std::isfinite(value)) return;
    ++count;
    const auto [least, most] = of_cells_.value_or(std::pair(value, value));
    of_cells_ = {std::min(least, value), std::max(most, value)};
  }

  std::size_t column_;
  bool has_number_;
  Type type_ = Type::integer;
  int has_own_number_ = 0;
  Cell own_number_ = 0;
  const Table* table_ = nullptr;  ///< Where a value is only right as its cell has it.
  const Table* blocks_ = nullptr;
  Cell least_ = std::numeric_limits<Cell>::max();
  Cell most_ = std::numeric_limits<Cell>::min();
  std::optional<std::pair<long double, long double>> of_cells_;
};

Bound bound_of(long double value) {
  if (value == std::floor(value) && value >= -0x1p63L && value < 0x1p64L) {
    if (std::fabs(value) <= largest_json_integer) return static_cast<std::int64_t>(value);
    return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                     : std::to_string(static_cast<std::uint64_t>(value));
  }
  return fmt::format("{:.7g}", static_cast<double>(value));
}

/// Whether `field` is `name_3`, an item of the array that the claim is about.
bool is_item_of(std::string_view field, const std::string& name) {
  return field.starts_with(name + '_') && parse_number(field.substr(name.size() + 1));
}

/// "section 13" for a row of a numbered list. An offset is no such number: it moves.
std::string numbered_row(const Claim& claim) {
  const std::string& column = claim.table->columns.front();
  const std::string_view number = claim.table->cell(*claim.row, column);
  if (column == "Offset" || number == claim.name || !parse_number(number)) return {};
  return fmt::format("{} {}", lower(column), number);
}

/// Empty if only the format of the claim's own page read it.
std::vector<std::string> other_readers(const Claim& claim,
                                       const std::set<std::string_view>& formats) {
  if (formats.size() == 1 && formats.contains(claim.table->page)) return {};
  return {formats.begin(), formats.end()};
}

/// How often one entry has one field. That can be less than how often it was read: a string is
/// also read as its offset or its terminator, and a number in byte planes once for each plane.
class Occurrences {
 public:
  /// Which rows of this kind's column were met. Null if no cell holds it.
  std::vector<bool>* rows_of(const Range& kind) {
    return kind.schema == nullptr ? nullptr : &cells_[{kind.schema, kind.column}];
  }

  void add(const Range& kind, const RangeList::Item& item, std::vector<bool>* rows) {
    const bool is_held = rows != nullptr;
    const bool ends_text = !is_held && kind.use == Use::derived && text_end_ == item.offset;
    const bool is_text = !kind.value && (is_held || kind.use == Use::typed);
    text_end_ = is_text ? item.offset + kind.size : no_text;
    if (is_held) {
      if (item.row >= rows->size()) rows->resize(2 * std::size_t{item.row} + 1);
      if ((*rows)[item.row]) return;
      (*rows)[item.row] = true;
    }
    if (!ends_text) ++count_;
  }

  void add_numbers(std::size_t numbers) {
    count_ += numbers;
    text_end_ = no_text;
  }

  std::uint64_t count() const { return count_; }

 private:
  static constexpr std::size_t no_text = SIZE_MAX;

  std::map<std::pair<const Schema*, std::size_t>, std::vector<bool>> cells_;
  std::size_t text_end_ = no_text;  ///< If the last read was of text.
  std::uint64_t count_ = 0;
};

/// Counts each byte of an entry once, however many of its typed and derived ranges have it.
class FreshBytes {
 public:
  explicit FreshBytes(std::size_t length) : length_(length) {}

  std::size_t count(std::size_t start, std::size_t size) {
    const std::size_t end = std::min(start + size, length_);
    if (start >= end) return 0;
    // Most ranges follow the one before.
    if (start == last_->second && end <= next_start_) return (last_->second = end) - start;
    auto next = counted_.upper_bound(start);
    last_ = std::prev(next);
    if (last_->second < start) last_ = counted_.emplace_hint(next, start, start);
    std::size_t known = last_->second - last_->first;
    last_->second = std::max(last_->second, end);
    for (; next != counted_.end() && next->first <= end; next = counted_.erase(next)) {
      known += next->second - next->first;
      last_->second = std::max(last_->second, next->second);
    }
    next_start_ = next != counted_.end() ? next->first : length_;
    return last_->second - last_->first - known;
  }

 private:
  using Spans = std::map<std::size_t, std::size_t>;

  std::size_t length_;
  Spans counted_{{0, 0}};  ///< The end of each, by its start. None overlap.
  Spans::iterator last_ = counted_.begin();
  std::size_t next_start_ = length_;  ///< Of the span after `last_`.
};

}  // namespace

void ClaimEvidence::Field::add(const Field& other) {
  count += other.count;
  for (const auto& row : other.rows) {
    if (rows.size() < fewest_rows) rows.insert(row);
  }
  if (!other.range) return;
  const auto [least, most] = range.value_or(*other.range);
  range = {std::min(least, other.range->first), std::max(most, other.range->second)};
}

void ClaimEvidence::add(const ClaimIndex& index, const Node& node) {
  // All that the ranges of one kind share is looked up once.
  struct OfKind {
    std::uint64_t* bytes = nullptr;
    Reads* reads = nullptr;
    Field* field = nullptr;
    Occurrences* occurrences = nullptr;
    std::vector<bool>* rows = nullptr;
    std::optional<ValueBounds> values;
  };
  auto& bytes = bytes_[node.format];
  const std::vector<Range>& kinds = node.ranges.kinds();
  std::vector<OfKind> known;
  known.reserve(kinds.size());
  std::unordered_map<Field*, Occurrences> met;
  for (const Range& kind : kinds) {
    const Claim* claim = index.find(*node.format, kind);
    OfKind& one = known.emplace_back();
    if (kind.use != Use::carried) one.bytes = &bytes[grade_of(claim)];
    if (claim == nullptr) continue;
    Reads& reads = reads_[claim];
    reads.formats.insert(node.format->name());
    reads.rebuilt = reads.rebuilt || kind.use != Use::carried;
    one.reads = &reads;
    one.field = &reads.fields[kind.field];
    one.occurrences = &met[one.field];
    one.rows = one.occurrences->rows_of(kind);
    one.values.emplace(node, kind, *claim);
  }
  FreshBytes fresh(node.length);
  for (const RangeList::Item& item : node.ranges.items()) {
    const Range& kind = kinds[item.kind];
    OfKind& one = known[item.kind];
    if (one.bytes != nullptr) *one.bytes += fresh.count(item.offset, kind.size);
    if (one.field == nullptr) continue;
    if (const std::size_t numbers = one.values->add_block(item); numbers > 0) {
      one.occurrences->add_numbers(numbers);
      continue;
    }
    one.values->add(item);
    one.occurrences->add(kind, item, one.rows);
  }
  std::unordered_map<Field*, std::size_t> values;
  for (const OfKind& one : known) {
    if (one.field == nullptr) continue;
    one.field->add({0, one.values->bounds()});
    values[one.field] += one.values->count;
    one.reads->is_value = one.reads->is_value || one.values->met_own_number;
  }
  const std::size_t entry = std::hash<std::string_view>()(as_text(node.consumed()));
  for (const OfKind& one : known) {
    Field* const field = one.field;
    // Several kinds can be of one field, which is counted once.
    const auto found = met.extract(field);
    if (found.empty()) continue;
    field->count += found.mapped().count();
    const std::uint64_t rows = std::min<std::uint64_t>(found.mapped().count(), values[field]);
    for (std::size_t row = 0; row < rows && field->rows.size() < fewest_rows; ++row)
      field->rows.emplace(entry, row);
  }
}

void ClaimEvidence::add_other_bytes(const Claim& claim, bool refused) {
  bool& all = refuses_others_.try_emplace(&claim, true).first->second;
  all = all && refused;
}

void ClaimEvidence::add(const ClaimEvidence& other) {
  for (const auto& [claim, refused] : other.refuses_others_) add_other_bytes(*claim, refused);
  for (const auto& [claim, more] : other.reads_) {
    Reads& reads = reads_[claim];
    for (const auto& [name, field] : more.fields) reads.fields[name].add(field);
    reads.formats.insert(more.formats.begin(), more.formats.end());
    reads.rebuilt = reads.rebuilt || more.rebuilt;
    reads.is_value = reads.is_value || more.is_value;
  }
  for (const auto& [format, bytes] : other.bytes_) {
    for (std::size_t at = 0; at < bytes.size(); ++at) bytes_[format][at] += bytes[at];
  }
}

void ClaimEvidence::describe(const Claim& claim, const Reads& reads, bool with_content,
                             ClaimResult& result) {
  // Each occurrence has each of the claim's fields once.
  std::uint64_t occurrences = 0;
  Fields shown;
  for (const auto& [name, field] : reads.fields) {
    occurrences = std::max(occurrences, field.count);
    if (field.range) shown[is_item_of(name, claim.name) ? claim.name : name].add(field);
  }
  for (const auto& [name, field] : shown) {
    if (!with_content && field.rows.size() < fewest_rows) continue;
    result.values.add(name, {bound_of(field.range->first), bound_of(field.range->second)});
  }
  result.occurrences = occurrences;
  result.only_carried = !reads.rebuilt;
  result.read_by = other_readers(claim, reads.formats);
}

std::map<const PageTable*, std::set<std::string_view>> ClaimEvidence::rarely_used_lists() const {
  std::map<const PageTable*, std::set<std::string_view>> lists;
  std::map<const PageTable*, std::uint64_t> uses;
  for (const auto& [claim, reads] : reads_) {
    const std::string_view kind = claim->table->kind.name;
    if (!reads.is_value && kind != "names" && kind != "cases") continue;
    lists[claim->table].insert(reads.formats.begin(), reads.formats.end());
    std::uint64_t most = 0;
    for (const auto& [name, field] : reads.fields) most = std::max(most, field.count);
    uses[claim->table] += most;
  }
  std::erase_if(lists, [&](const auto& list) { return uses[list.first] >= fewest_rows; });
  return lists;
}

NamedList<NamedList<ClaimResult>> ClaimEvidence::results(const Spec& spec, const PageSet& pages,
                                                         const PageSet& builds,
                                                         bool with_content) const {
  const auto withheld = rarely_used_lists();
  std::vector<std::string> order;
  std::map<std::string, NamedList<ClaimResult>> tables;
  for (const Claim& claim : spec.claims()) {
    if (!pages.contains(claim.table->page)) continue;
    ClaimResult result{.confidence = std::string(name_of(claim.confidence)), .build = claim.build};
    if (const auto list = withheld.find(claim.table); !with_content && list != withheld.end()) {
      result.read_by = other_readers(claim, list->second);
    } else if (const auto seen = reads_.find(&claim); seen != reads_.end()) {
      describe(claim, seen->second, with_content, result);
    } else if (claim.table->kind.name != "claims") {
      // No field stands for a sentence, so a run can neither see nor miss one.
      result.occurrences = 0;
    }
    result.row = numbered_row(claim);
    result.refuses_others = tried_other_bytes(claim) && refuses_others_.at(&claim);
    if (!claim.build.empty()) result.same_build = builds.contains(claim.build);
    result.open = claim.confidence == Confidence::hold || claim.qualified();
    if (result.open) result.reason = claim.note;
    const std::string id = table_id(*claim.table);
    if (!tables.contains(id)) order.push_back(id);
    tables[id].add(claim.name, std::move(result));
  }
  NamedList<NamedList<ClaimResult>> all;
  for (const std::string& id : order) all.add(id, std::move(tables[id]));
  return all;
}

NamedList<std::uint64_t> ClaimEvidence::bytes_by_grade(const Format& format) const {
  const auto bytes = bytes_.find(&format);
  NamedList<std::uint64_t> counts;
  for (std::size_t at = 0; at < grade_names.size(); ++at) {
    counts.add(grade_names[at], bytes == bytes_.end() ? 0 : bytes->second[at]);
  }
  return counts;
}

}  // namespace tor::report
