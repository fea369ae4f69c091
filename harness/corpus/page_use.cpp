#include "harness/corpus/page_use.hpp"

#include <fmt/core.h>

namespace tor {

void PageUse::add(const Fits& fits, const std::string& read_as) {
  const std::scoped_lock lock(mutex_);
  read_as_.insert(read_as);
  for (const auto& [table, fit] : fits) keep_best(fits_, *table, fit);
}

std::vector<const PageTable*> PageUse::unused(const Registry& registry,
                                              std::string_view only_format) const {
  const std::scoped_lock lock(mutex_);
  std::vector<const PageTable*> tables;
  for (const auto& format : registry.formats()) {
    const bool meant = read_as_.contains("") || read_as_.contains(std::string(format->name()));
    if (!meant || (!only_format.empty() && format->name() != only_format)) continue;
    for (const PageTable* table : format->optional_tables()) {
      const auto fit = fits_.find(table);
      if (fit == fits_.end() || fit->second.nearness != Fit::applied) tables.push_back(table);
    }
  }
  return tables;
}

std::vector<std::string> PageUse::warnings(const Registry& registry,
                                           std::string_view only_format) const {
  const std::vector<const PageTable*> tables = unused(registry, only_format);
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> lines;
  lines.reserve(tables.size());
  for (const PageTable* table : tables) {
    const auto fit = fits_.find(table);
    const bool is_page = std::ranges::count(registry.spec().format_pages(), table->page) > 0;
    lines.push_back(fmt::format(
        "{}:{}: {} applied to nothing: {}", table->file, table->line,
        is_page ? "the page" : fmt::format("\"{}\"", table->heading),
        fit != fits_.end() ? fit->second.reason : fmt::format("no {} entry was met", table->page)));
  }
  return lines;
}

}  // namespace tor
