#include "codec/core/registry.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {
namespace {

std::vector<TableKind> table_kinds(const std::vector<const FormatInfo*>& formats) {
  std::vector<TableKind> kinds;
  for (const FormatInfo* format : formats) {
    kinds.insert(kinds.end(), format->tables.begin(), format->tables.end());
  }
  return kinds;
}

/// A built-in page is no format of its own even where its codec is left out of the registry.
std::vector<std::string_view> coded_pages(std::vector<const FormatInfo*> formats) {
  for (const FormatInfo* format : built_in_formats()) formats.push_back(format);
  std::vector<std::string_view> pages;
  for (const FormatInfo* format : formats) {
    pages.push_back(format->name);
    pages.insert(pages.end(), format->other_pages.begin(), format->other_pages.end());
  }
  return pages;
}

/// Of outside records, cases and names that lie on the page of a C++ codec, under a heading that it
/// never reads.
void warn_of_unread_tables(Spec& spec, const Format& format) {
  const std::vector<const PageTable*> optional = format.optional_tables();
  for (const PageTable& added : spec.tables()) {
    if (added.page != format.name() || !added.added || !is_layout_table(added) ||
        std::ranges::count(optional, &added) > 0) {
      continue;
    }
    const std::string full_name = lower(added.page + '.' + added.heading);
    const bool named = std::ranges::any_of(spec.tables(), [&](const PageTable& table) {
      return std::ranges::any_of(table.rows, [&](const PageRow& row) {
        return (table.page == added.page && table.has("Record") &&
                equal_any_case(table.cell(row, "Record"), added.heading)) ||
               lower(table.cell(row, "Type")).find(full_name) != std::string::npos;
      });
    });
    if (named) continue;
    spec.pass_over(added, fmt::format("the {} codec reads no {} under that heading", format.name(),
                                      added.kind.name));
  }
}

}  // namespace

Registry::Registry(const std::vector<PageText>& outside,
                   const std::vector<const FormatInfo*>& formats,
                   const std::vector<PageText>& built_in)
    : spec_(built_in, outside, table_kinds(formats), coded_pages(formats)) {
  std::vector<std::unique_ptr<Format>> of_pages = load_page_formats(spec_);
  for (const FormatInfo* format : formats) {
    warn_of_unread_tables(spec_, *formats_.emplace_back(format->load(spec_)));
  }
  for (std::unique_ptr<Format>& format : of_pages) formats_.push_back(std::move(format));
  std::vector<const Format*> ready;
  for (const auto& format : formats_) {
    if (!format->is_deferred()) ready.push_back(format.get());
  }
  compile(ready);
  for (const auto& format : formats_) {
    if (!format->optional_tables().empty()) optional_.push_back(format.get());
  }
  for (const Location& location : spec_.locations()) {
    for (const std::string& layer : location.layers) {
      const Format* format = find(layer);
      if (format == nullptr || !format->is_container()) {
        location.table->fail(*location.row, "\"" + layer + "\" is not a container format");
      }
    }
  }
}

void Registry::compile(const std::vector<const Format*>& formats) const {
  std::map<std::string, std::pair<const Format*, const void*>> owners;
  for (const Format* format : formats) {
    const auto claim = [&](const std::string& name, const void* owner) {
      const auto [first, added] = owners.try_emplace(lower(name), format, owner);
      const bool reserved = lower(name).starts_with("sqlite_");
      if (name.empty() || (!reserved && first->second.second == owner) ||
          std::ranges::count(spec_.format_pages(), format->name()) == 0) {
        return;
      }
      const PageTable& root = spec_.table(format->name(), "record");
      throw PageError(
          root.file, root.line,
          fmt::format("the table name {} is taken by {}; rename the page or the heading", name,
                      reserved ? "SQLite" : first->second.first->name()));
    };
    for (const Schema& schema : format->schemas()) {
      claim(schema.name, &schema);
      for (const Column& column : schema.columns) {
        if (column.names) claim(column.names->sql_table, column.names.get());
      }
    }
  }
}

std::vector<std::string> Registry::names() const {
  std::vector<std::string> names;
  names.reserve(formats_.size());
  for (const auto& format : formats_) names.emplace_back(format->name());
  return names;
}

const Format* Registry::find(std::string_view name) const {
  for (const auto& format : formats_) {
    if (format->name() == name) return format.get();
  }
  return name == raw_format().name() ? &raw_format() : nullptr;
}

const Format* Registry::recognise(const Candidate& candidate) const {
  const auto match_of = [&](const Format& format) {
    const std::string_view only = candidate.only_format;
    const std::string_view holds = format.info().holds;
    if (!only.empty() && format.name() != only && holds != "*" && holds != only) return Match::no;
    const std::string_view allowed =
        candidate.parent != nullptr ? candidate.parent->info().holds : "*";
    return allowed == "*" || allowed == format.name() ? format.recognise(candidate) : Match::no;
  };
  const Format* found = nullptr;
  for (const auto& format : formats_) {
    const Match match = match_of(*format);
    if (match == Match::by_content || (match == Match::by_name && found == nullptr))
      found = format.get();
    if (match == Match::by_content) break;
  }
  // A page that lists this very place knows better than a magic, but may lie inside a wrapper.
  if (found == nullptr || (found->is_container() && spec_.is_built_in(found->name()))) return found;
  const Format* placed = nullptr;
  for (const Location& location : spec_.locations()) {
    if (!candidate.is_at(location)) continue;
    const Format* format = find(location.format);
    if (format == found) return found;
    if (placed == nullptr && format != nullptr && match_of(*format) != Match::no) placed = format;
  }
  return placed != nullptr ? placed : found;
}

void Registry::explain_misses(const Candidate& candidate, const Format* taker, Fits& fits) const {
  for (const Format* format : optional_) {
    if (format != taker) format->explain_miss(candidate, taker, fits);
  }
}

}  // namespace tor
