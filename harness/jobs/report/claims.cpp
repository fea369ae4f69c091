#include "harness/jobs/report/claims.hpp"

#include <cmath>

#include "codec/base/text.hpp"
#include "harness/store/rows_text.hpp"

namespace tor::report {
namespace {

std::optional<long double> value_of(const Node& node, const Range& range, const Claim& claim) {
  if (range.schema == nullptr) return range.value;
  const Column& column = range.schema->columns[range.column];
  if (column.type == Type::integer) return range.value;
  if (column.type == Type::name) {
    // The number of the claim itself, such as an opcode's own, says nothing.
    const std::string* name = range.value ? column.names->name_of(*range.value) : nullptr;
    if (name != nullptr && *name == claim.name) return std::nullopt;
    return range.value;
  }
  const Table* table = node.content.find(range.schema->name);
  if (column.in_heap() || table == nullptr || range.row >= table->size()) return std::nullopt;
  const Cell cell = (*table)[range.row][range.column];
  if (column.type == Type::u64) return static_cast<std::uint64_t>(cell);
  const double real = column.type == Type::f32
                          ? std::bit_cast<float>(static_cast<std::uint32_t>(cell))
                          : std::bit_cast<double>(cell);
  if (!std::isfinite(real)) return std::nullopt;
  return real;
}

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

/// How often one entry has one field. That can be less than how often it was read: a string is
/// also read as its offset or its terminator, and a number in byte planes once for each plane.
class Occurrences {
 public:
  void add(const Range& range) {
    const bool is_held = range.schema != nullptr;
    const bool ends_text = !is_held && range.use == Use::derived && text_end_ == range.offset;
    const bool is_text = !range.value && (is_held || range.use == Use::typed);
    text_end_ = is_text ? std::optional(range.offset + range.size) : std::nullopt;
    if (is_held) {
      std::vector<bool>& rows = cells_[{range.schema, range.column}];
      if (range.row >= rows.size()) rows.resize(range.row + 1);
      if (rows[range.row]) return;
      rows[range.row] = true;
    }
    if (!ends_text) ++count_;
  }

  std::uint64_t count() const { return count_; }

 private:
  std::map<std::pair<const Schema*, std::size_t>, std::vector<bool>> cells_;
  std::optional<std::size_t> text_end_;  ///< If the last read was of text.
  std::uint64_t count_ = 0;
};

}  // namespace

ClaimIndex::ClaimIndex(const Registry& registry) {
  for (const Claim& claim : registry.spec().claims()) by_row_[claim.row] = &claim;
  for (const auto& format : registry.formats()) {
    auto& claims = by_name_[format.get()];
    std::vector<std::string_view> pages = format->info().other_pages;
    pages.insert(pages.begin(), format->name());
    for (const std::string_view page : pages) {
      for (const Claim& claim : registry.spec().claims()) {
        if (claim.table->page == page) claims[claim.name].push_back(&claim);
      }
    }
  }
}

const Claim* ClaimIndex::find(const Format& format, const Range& range) const {
  if (const auto marked = by_row_.find(range.page_row); marked != by_row_.end())
    return marked->second;
  const auto claims = by_name_.find(&format);
  if (claims == by_name_.end()) return nullptr;
  const auto named = claims->second.find(range.claim.empty() ? range.field : range.claim);
  if (named == claims->second.end()) return nullptr;
  const Claim* listed = nullptr;
  for (const Claim* claim : named->second) {
    if (range.heading.empty() || equal_any_case(claim->table->heading, range.heading)) return claim;
    // A field of another record is another field, but a list of names can lie under any heading.
    if (listed == nullptr && !claim->table->kind.per_heading) listed = claim;
  }
  return listed;
}

void ClaimEvidence::Field::add(const Field& other) {
  count += other.count;
  if (!other.range) return;
  const auto [least, most] = range.value_or(*other.range);
  range = {std::min(least, other.range->first), std::max(most, other.range->second)};
}

void ClaimEvidence::add(const ClaimIndex& index, const Node& node) {
  auto& bytes = bytes_[node.format];
  std::vector<bool> counted(node.ranges.empty() ? 0 : node.length);
  std::unordered_map<Field*, Occurrences> met;
  for (const Range& range : node.ranges) {
    const Claim* claim = index.find(*node.format, range);
    const std::size_t end = std::min(range.offset + range.size, counted.size());
    for (std::size_t at = range.offset; range.use != Use::carried && at < end; ++at) {
      if (!counted[at]) ++bytes[grade_of(claim)];
      counted[at] = true;
    }
    if (claim == nullptr) continue;
    Reads& reads = reads_[claim];
    reads.formats.insert(node.format->name());
    reads.rebuilt = reads.rebuilt || range.use != Use::carried;
    Field& field = reads.fields[range.field];
    if (const auto value = value_of(node, range, *claim)) field.add({0, std::pair(*value, *value)});
    met[&field].add(range);
  }
  for (const auto& [field, occurrences] : met) field->count += occurrences.count();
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
  }
  for (const auto& [format, bytes] : other.bytes_) {
    for (std::size_t at = 0; at < bytes.size(); ++at) bytes_[format][at] += bytes[at];
  }
}

void ClaimEvidence::describe(const Claim& claim, const Reads& reads, ClaimResult& result) {
  // Each occurrence has each of the claim's fields once.
  std::uint64_t occurrences = 0;
  Fields shown;
  for (const auto& [name, field] : reads.fields) {
    occurrences = std::max(occurrences, field.count);
    if (field.range) shown[is_item_of(name, claim.name) ? claim.name : name].add(field);
  }
  for (const auto& [name, field] : shown) {
    result.values.add(name, {bound_of(field.range->first), bound_of(field.range->second)});
  }
  result.occurrences = occurrences;
  result.only_carried = !reads.rebuilt;
  if (reads.formats.size() > 1 || !reads.formats.contains(claim.table->page)) {
    result.read_by = std::vector<std::string>(reads.formats.begin(), reads.formats.end());
  }
}

NamedList<NamedList<ClaimResult>> ClaimEvidence::results(const Spec& spec, const PageSet& pages,
                                                         const PageSet& builds) const {
  std::vector<std::string> order;
  std::map<std::string, NamedList<ClaimResult>> tables;
  for (const Claim& claim : spec.claims()) {
    if (!pages.contains(claim.table->page)) continue;
    ClaimResult result{.confidence = std::string(name_of(claim.confidence)), .build = claim.build};
    if (const auto seen = reads_.find(&claim); seen != reads_.end()) {
      describe(claim, seen->second, result);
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
