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

/// Whether a row that only documents gives its field another size, or in a header another offset,
/// than the decoder read. A row that drives the decoder names itself in `claim`, and cannot.
bool contradicts(const Range& range, const Claim& claim, bool is_first) {
  const PageTable& table = *claim.table;
  if (table.kind.name != "record" || !range.claim.empty() || range.size == 0) return false;
  const auto size = parse_number(table.cell(*claim.row, "Size"));
  const auto offset = parse_number(table.cell(*claim.row, "Offset"));
  const std::string_view type = table.cell(*claim.row, "Type");
  const bool read_by_item = type.find('[') != type.npos && range.value;
  const bool whole_header =
      table.heading == "Header" && table.cell(table.rows.front(), "Name") == "magic";
  return (size && !read_by_item && *size != range.size) ||
         (whole_header && is_first && offset && *offset != range.offset);
}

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
  std::unordered_set<const Claim*> met;
  for (const Range& range : node.ranges) {
    const Claim* claim = index.find(*node.format, range);
    const std::size_t end = std::min(range.offset + range.size, counted.size());
    for (std::size_t at = range.offset; range.use != Use::carried && at < end; ++at) {
      if (!counted[at]) ++bytes[grade_of(claim)];
      counted[at] = true;
    }
    if (claim == nullptr) continue;
    if (contradicts(range, *claim, met.insert(claim).second)) contradicted_.insert(claim);
    Field seen{1};
    if (const auto value = value_of(node, range, *claim)) seen.range = {*value, *value};
    fields_[claim][range.field].add(seen);
  }
}

void ClaimEvidence::add(const ClaimEvidence& other) {
  contradicted_.insert(other.contradicted_.begin(), other.contradicted_.end());
  for (const auto& [claim, fields] : other.fields_) {
    for (const auto& [name, field] : fields) fields_[claim][name].add(field);
  }
  for (const auto& [format, bytes] : other.bytes_) {
    for (std::size_t at = 0; at < bytes.size(); ++at) bytes_[format][at] += bytes[at];
  }
}

void ClaimEvidence::describe(const Claim& claim, const Fields& fields, ClaimResult& result) {
  // Each occurrence reads each of the claim's fields once.
  std::uint64_t occurrences = 0;
  Fields shown;
  for (const auto& [name, field] : fields) {
    occurrences = std::max(occurrences, field.count);
    if (field.range) shown[is_item_of(name, claim.name) ? claim.name : name].add(field);
  }
  for (const auto& [name, field] : shown) {
    result.values.add(name, {bound_of(field.range->first), bound_of(field.range->second)});
  }
  result.occurrences = occurrences;
}

NamedList<NamedList<ClaimResult>> ClaimEvidence::results(const Spec& spec, const PageSet& pages,
                                                         const PageSet& builds) const {
  std::vector<std::string> order;
  std::map<std::string, NamedList<ClaimResult>> tables;
  for (const Claim& claim : spec.claims()) {
    if (!pages.contains(claim.table->page)) continue;
    ClaimResult result{.confidence = std::string(name_of(claim.confidence)), .build = claim.build};
    if (const auto seen = fields_.find(&claim); seen != fields_.end()) {
      describe(claim, seen->second, result);
    } else if (claim.table->kind.name != "claims") {
      // No field stands for a sentence, so a run can neither see nor miss one.
      result.occurrences = 0;
    }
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

std::vector<Problem> ClaimEvidence::contradictions(const Spec& spec) const {
  std::vector<Problem> problems;
  for (const Claim& claim : spec.claims()) {
    if (!contradicted_.contains(&claim)) continue;
    problems.push_back({.verdict = "page_contradicted",
                        .message = "it was read at another offset or size than the page gives",
                        .field = fmt::format("{}: {}", table_id(*claim.table), claim.name)});
  }
  return problems;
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
