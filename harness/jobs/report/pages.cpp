#include "harness/jobs/report/pages.hpp"

#include <fmt/core.h>

#include "harness/support/escape.hpp"
#include "harness/support/hash.hpp"

namespace tor::report {

void Keyed::add(std::string_view key, Json value) {
  const std::string shown = escape_controls(key);
  std::string unique = shown;
  while (uses_.contains(unique)) unique = fmt::format("{} ({})", shown, ++uses_[shown]);
  uses_[unique] = 1;
  fields_.emplace_back(std::move(unique), std::move(value));
}

void add_pages_of(const Format& format, PageSet& pages) {
  pages.emplace(format.name());
  for (const std::string_view page : format.info().other_pages) pages.emplace(page);
}

std::string table_id(const PageTable& table) {
  return fmt::format("{}: {}", table.page,
                     table.kind.per_heading ? std::string_view(table.heading) : table.kind.name);
}

Json table_hashes(const Spec& spec) {
  std::map<std::string, std::string> texts;
  for (const PageTable& table : spec.tables())
    texts[table_id(table)] += canonical_text(table, true);
  Keyed hashes;
  for (const auto& [id, text] : texts) hashes.add(id, sha256(text));
  return hashes.finish();
}

Json superseded_json(const Spec& spec, const PageSet& pages) {
  Json::Array rows;
  for (const PageTable* table : spec.tables({}, "superseded")) {
    if (!pages.contains(table->page)) continue;
    for (const PageRow& row : table->rows) {
      rows.emplace_back(Json::Object{{"page", table->page},
                                     {"old", table->cell(row, "Superseded")},
                                     {"replacement", table->cell(row, "Replacement")},
                                     {std::string(prose_key), table->cell(row, "Reason")}});
    }
  }
  return rows;
}

Json gates_json(const Spec& spec, const PageSet& pages) {
  Json::Array rows;
  for (const PageTable* table : spec.tables({}, "gates")) {
    if (!pages.contains(table->page)) continue;
    for (const PageRow& row : table->rows) {
      rows.emplace_back(Json::Object{
          {"page", table->page}, {"gate", table->cell(row, "Gate")}, {"result", "not run"}});
    }
  }
  return rows;
}

}  // namespace tor::report
