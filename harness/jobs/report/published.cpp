#include "harness/jobs/report/published.hpp"

#include "harness/support/hash.hpp"

namespace tor::report {

PublishedEntries::PublishedEntries(const Spec& spec) {
  for (const PageTable* table : spec.tables({}, "published")) {
    for (const PageRow& row : table->rows) {
      const std::uint64_t size = table->number(row, "Bytes", std::numeric_limits<Cell>::max());
      names_[{table->page, size}][to_hex(*from_hex(table->cell(row, "SHA-256")))] =
          table->cell(row, "Real entry");
    }
  }
}

const std::string* PublishedEntries::match(const Node& node) const {
  const auto sized = names_.find({node.format->name(), node.source.size()});
  if (sized == names_.end()) return nullptr;
  const auto found = sized->second.find(sha256(node.source));
  return found != sized->second.end() ? &found->second : nullptr;
}

}  // namespace tor::report
