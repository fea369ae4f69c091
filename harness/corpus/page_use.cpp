#include "harness/corpus/page_use.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {
namespace {

bool is_format_page(const Registry& registry, const PageTable& table) {
  return std::ranges::count(registry.spec().format_pages(), table.page) > 0;
}

}  // namespace

void PageUse::add(const Fits& fits, const std::string& read_as, std::string_view skipped) {
  const std::string name = lower(skipped);
  const std::scoped_lock lock(mutex_);
  read_as_.insert(read_as);
  for (const auto& [table, fit] : fits) {
    keep_best(fits_, *table, fit);
    if (fit.looks_alike || name.ends_with('.' + table->page)) keep_best(near_misses_, *table, fit);
  }
}

std::set<std::string> PageUse::unused_pages(const Registry& registry) const {
  const std::scoped_lock lock(mutex_);
  std::set<std::string> pages;
  if (read_as_.empty()) return pages;
  for (const auto& format : registry.formats()) {
    if (registry.spec().is_built_in(format->name())) continue;
    pages.emplace(format->name());
    for (const std::string_view other : format->info().other_pages) {
      if (!registry.spec().is_built_in(other)) pages.emplace(other);
    }
  }
  for (const auto& [table, fit] : fits_) {
    const Format* format = registry.find(table->page);
    if (fit.nearness != Fit::applied || format == nullptr) continue;
    pages.erase(table->page);
    for (const std::string_view other : format->info().other_pages) pages.erase(std::string(other));
  }
  return pages;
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

std::vector<std::string> PageUse::warnings(const Registry& registry, std::string_view only_format,
                                           const Formats& named) const {
  std::vector<const PageTable*> tables = unused(registry, only_format);
  {
    const std::scoped_lock lock(mutex_);
    const bool any_applied = std::ranges::any_of(fits_, [](const auto& one) {
      return one.first->outside && one.second.nearness == Fit::applied;
    });
    std::erase_if(tables, [&](const PageTable* table) {
      // A record for a built-in format has a fit only if the run met an entry of that format.
      const bool was_near =
          (is_format_page(registry, *table) ? near_misses_ : fits_).contains(table);
      return any_applied && !was_near && !named.contains(table->page);
    });
  }
  std::vector<std::string> lines;
  lines.reserve(tables.size());
  for (const PageTable* table : tables) lines.push_back(why_unused(registry, *table));
  return lines;
}

std::string PageUse::why_unused(const Registry& registry, const PageTable& table) const {
  const std::scoped_lock lock(mutex_);
  const Fits& best = near_misses_.contains(&table) ? near_misses_ : fits_;
  const auto fit = best.find(&table);
  std::string reason = fmt::format("no {} entry was met", table.page);
  if (fit != best.end()) {
    reason =
        hides_reasons_ ? "tor round-trip says why, but may show game content" : fit->second.reason;
  }
  return fmt::format(
      "{}:{}: {} applied to nothing: {}", table.file, table.line,
      is_format_page(registry, table) ? "the page" : fmt::format("\"{}\"", table.heading), reason);
}

}  // namespace tor
