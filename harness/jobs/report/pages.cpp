#include "harness/jobs/report/pages.hpp"

#include <fmt/format.h>

#include "codec/pages/table_text.hpp"
#include "harness/jobs/report/model_json.hpp"
#include "harness/support/build_info.hpp"
#include "harness/support/hash.hpp"

namespace tor::report {

void add_pages_of(const Format& format, PageSet& pages) {
  pages.emplace(format.name());
  for (const std::string_view page : format.info().other_pages) pages.emplace(page);
}

std::string table_id(const PageTable& table) {
  return fmt::format("{}: {}", table.page,
                     table.kind.per_heading ? std::string_view(table.heading) : table.kind.name);
}

std::string_view page_of(std::string_view id) {
  return id.substr(0, id.find(": "));
}

PageSet pages_met(const Registry& registry, const Results& results) {
  PageSet pages;
  for (const auto& [name, result] : results.formats) {
    pages.insert(name);
    if (const Format* format = registry.find(name)) add_pages_of(*format, pages);
  }
  return pages;
}

NamedList<std::string> table_hashes(const Spec& spec, const PageSet& pages) {
  std::map<std::string, std::string> texts;
  for (const PageTable& table : spec.tables()) {
    if (pages.contains(table.page)) texts[table_id(table)] += canonical_text(table, true);
  }
  NamedList<std::string> hashes;
  for (const auto& [id, text] : texts) hashes.add(id, sha256(text));
  return hashes;
}

NamedList<std::string> code_hashes(const Results& results) {
  NamedList<std::string> hashes;
  for (const CodePart& part : build_info.parts) {
    if (part.format.empty() || results.formats.find(std::string(part.format)) != nullptr) {
      hashes.add(part.folder, std::string(part.sha256));
    }
  }
  return hashes;
}

std::string hash_of_all(const NamedList<std::string>& hashes) {
  return sha256(json_of(hashes).dump());
}

std::vector<Superseded> superseded_in(const Spec& spec, const PageSet& pages) {
  std::vector<Superseded> rows;
  for (const PageTable* table : spec.tables({}, "superseded")) {
    if (!pages.contains(table->page)) continue;
    for (const PageRow& row : table->rows) {
      rows.push_back({table->page, std::string(table->cell(row, "Superseded")),
                      std::string(table->cell(row, "Replacement")),
                      std::string(table->cell(row, "Reason"))});
    }
  }
  return rows;
}

std::vector<InGameGate> gates_in(const Spec& spec, const PageSet& pages) {
  std::vector<InGameGate> rows;
  for (const PageTable* table : spec.tables({}, "gates")) {
    if (!pages.contains(table->page)) continue;
    for (const PageRow& row : table->rows) {
      rows.push_back({table->page, std::string(table->cell(row, "Gate"))});
    }
  }
  return rows;
}

}  // namespace tor::report
