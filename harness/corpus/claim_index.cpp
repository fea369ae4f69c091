#include "harness/corpus/claim_index.hpp"

#include "codec/base/text.hpp"

namespace tor {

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

}  // namespace tor
