#include "codec/pages/spec.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "codec/base/text.hpp"
#include "codec/pages/described_record.hpp"
#include "codec/pages/table_recogniser.hpp"
#include "codec/pages/table_text.hpp"

namespace tor {
namespace {

/// A report would no longer test them, and nothing else would say so.
void warn_of_displaced_facts(const PageTable& built_in, const PageTable& outside,
                             std::vector<std::string>& warnings) {
  std::vector<std::string> lost;
  for (const PageRow& fact : built_in.rows) {
    const bool kept = std::ranges::any_of(outside.rows, [&](const PageRow& row) {
      return outside.cell(row, "Query") == built_in.cell(fact, "Query");
    });
    if (!kept) lost.push_back(fmt::format("\"{}\"", built_in.cell(fact, "Fact")));
  }
  if (lost.empty()) return;
  warnings.push_back(fmt::format("{}:{}: this Facts table displaces {}: {}", outside.file,
                                 outside.line, counted(lost.size(), "built-in fact"),
                                 join(lost, ", ")));
}

const PageTable* first_record(const std::vector<PageTable>& tables) {
  const auto found = std::ranges::find_if(
      tables, [](const PageTable& table) { return table.kind.name == "record"; });
  return found == tables.end() ? nullptr : &*found;
}

bool describes_format(const std::vector<PageTable>& tables) {
  const PageTable* root = first_record(tables);
  return root != nullptr && root->has("Value") && !root->settings.contains(setting::takes);
}

/// Adds the Type cells of a table that can name others, in lower case and each after a space.
void append_types(const PageTable& table, std::string& types) {
  if (!is_layout_table(table)) return;
  for (const PageRow& row : table.rows) types.append(" ").append(lower(table.cell(row, "Type")));
}

/// It goes into rules, folders and SQL.
void check_format_name(const PageText& page) {
  const bool plain =
      !page.name.empty() && page.name.size() <= 64 && page.name.front() != '-' &&
      page.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == page.name.npos;
  if (plain && page.name != "raw" && page.name != "files" && page.name != "limit") return;
  throw PageError(
      page.file, 1,
      fmt::format("\"{}\" cannot name a format; rename the page, with letters, digits, - "
                  "and _, but not raw, files or limit",
                  page.name));
}

/// An outside page that nothing built in has the name of.
struct NewPage {
  const PageText* text = nullptr;
  std::vector<PageTable> tables;
  std::vector<std::string> warnings;
  std::size_t types_searched = 0;  ///< How far the others' Type cells are known not to name it.
  std::string why_not =
      "it has no record, whose columns start with Offset, or with Type and have Value";
};

NewPage read_new_page(const PageText& text, TableRecogniser& recogniser) {
  NewPage page{&text};
  page.tables = recogniser.read_outside(text, {}, page.warnings);
  if (const PageTable* root = first_record(page.tables)) {
    page.why_not = fmt::format("its first record, at line {}, has no Value column", root->line);
    if (const std::string near = suggestion("Value", root->columns);
        near.find("\"V") != near.npos) {
      page.why_not += " (its columns are " + join(root->columns, ", ") + ')';
    }
  }
  return page;
}

}  // namespace

Spec::Spec(const std::vector<PageText>& built_in, const std::vector<PageText>& outside,
           std::vector<TableKind> format_kinds, const std::vector<std::string_view>& coded)
    : built_in_count_(built_in.size()) {
  const auto is_coded = [&](const std::string& page) {
    return std::ranges::count(coded, page) > 0;
  };
  TableRecogniser recogniser(std::move(format_kinds), outside, coded);
  for (const PageText& page : built_in) {
    pages_.push_back(page.name);
    std::vector<PageTable> tables = recogniser.read_built_in(page, warnings_);
    if (!is_coded(page.name) && describes_format(tables)) format_pages_.push_back(page.name);
    for (PageTable& table : tables) tables_.push_back(std::move(table));
  }
  std::list<NewPage> unknown;
  for (const PageText& page : outside) {
    if (is_built_in(page.name) || is_coded(page.name)) {
      std::vector<std::string> unread;
      std::vector<PageTable> tables = recogniser.read_outside(page, tables_, unread);
      warn_of_unread(page.name, unread);
      if (tables.empty()) {
        warnings_.push_back(fmt::format(
            "{}: passed over, as it has no table of a known kind; the built-in page is used",
            page.file));
      }
      take_outside(page.name, std::move(tables), is_coded(page.name));
    } else {
      unknown.push_back(read_new_page(page, recogniser));
    }
  }
  std::string types;
  if (!unknown.empty()) {
    for (const PageTable& table : tables_) append_types(table, types);
  }
  const auto is_wanted = [&](NewPage& page) {
    return describes_format(page.tables) ||
           types.find(' ' + page.text->name + '.',
                      std::exchange(page.types_searched, types.size())) != types.npos;
  };
  for (auto page = unknown.begin();
       (page = std::find_if(unknown.begin(), unknown.end(), is_wanted)) != unknown.end();) {
    if (describes_format(page->tables)) check_format_name(*page->text);
    warn_of_unread(page->text->name, page->warnings);
    for (const PageTable& table : page->tables) append_types(table, types);
    take_outside(page->text->name, std::move(page->tables), false);
    unknown.erase(page);
  }
  for (const NewPage& page : unknown) {
    // It is there to be named by other pages, whether or not one does.
    if (const PageTable* root = first_record(page.tables);
        root != nullptr && root->settings.contains(setting::takes)) {
      notes_.push_back(
          fmt::format("{}: no format, as its first record takes arguments", root->file));
      continue;
    }
    warnings_.push_back(fmt::format("{}: passed over, as it describes no format: {}",
                                    page.text->file, page.why_not));
    // They may be why.
    warn_of_unread(page.text->name, page.warnings);
    if (first_record(page.tables) != nullptr) partly_read_pages_.insert(page.text->name);
  }
  check();
}

void Spec::warn_of_unread(const std::string& page, const std::vector<std::string>& warnings) {
  if (!warnings.empty()) partly_read_pages_.insert(page);
  warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
}

void Spec::pass_over(const PageTable& table, std::string_view why) {
  warn_of_unread(table.page, {fmt::format("{}:{}: \"{}\" applies to nothing: {}", table.file,
                                          table.line, table.heading, why)});
}

bool Spec::is_built_in(std::string_view page) const {
  return std::ranges::count(std::span(pages_).first(built_in_count_), page) > 0;
}

void Spec::take_outside(const std::string& page, std::vector<PageTable> tables, bool is_coded) {
  if (std::ranges::count(pages_, page) == 0) pages_.push_back(page);
  const bool has_own_root = !is_coded && describes_format(tables);
  if (has_own_root) {
    // No built-in record is of use to it.
    tables_.remove_if(
        [&](const PageTable& old) { return old.page == page && is_layout_table(old); });
    if (std::ranges::count(format_pages_, page) == 0) format_pages_.push_back(page);
  }
  const bool may_replace = is_built_in(page);
  for (PageTable& table : tables) {
    table.outside = true;
    const auto replaced =
        std::find_if(may_replace ? tables_.begin() : tables_.end(), tables_.end(),
                     [&](const PageTable& old) { return !old.outside && same_slot(old, table); });
    // The padding goes with the root.
    if (!has_own_root) table.padded_to = replaced == tables_.end() ? 0 : replaced->padded_to;
    if (replaced == tables_.end()) {
      table.added = true;
      tables_.push_back(std::move(table));
      continue;
    }
    if (table.kind.name == "record" && replaced->has("Value") && !table.has("Value")) {
      table = is_coded ? with_values_of(*replaced, table) : with_evidence_of(*replaced, table);
    }
    if (table.kind.name == "facts") warn_of_displaced_facts(*replaced, table, warnings_);
    table.restated = canonical_text(table, false) == canonical_text(*replaced, false);
    *replaced = std::move(table);
  }
}

void Spec::check() {
  std::map<std::string, std::vector<std::size_t>> without_evidence;  // The lines, by file.
  for (const PageTable& table : tables_) {
    if (table.kind.name == "locations") {
      for (Location& location : read_locations(table)) locations_.push_back(std::move(location));
    }
    if (table.kind.name == "builds" || table.kind.name == "published") {
      for (const PageRow& row : table.rows) {
        const auto hash = from_hex(table.cell(row, "SHA-256"));
        if (!hash || hash->size() != 32) table.fail(row, "SHA-256: expected 64 hex digits");
      }
    }
    // A list of cases or names need not be graded.
    const bool graded = table.has("Confidence");
    if (!table.kind.makes_claims ||
        (!graded && is_layout_table(table) && table.kind.name != "record")) {
      continue;
    }
    for (Claim& claim : read_claims(table)) {
      if (claim.lacks_evidence) without_evidence[table.file].push_back(claim.row->line);
      claims_.push_back(std::move(claim));
    }
  }
  for (const auto& [file, lines] : without_evidence) {
    notes_.push_back(fmt::format("{}:{}: {} of this page without a confidence or a source", file,
                                 std::ranges::min(lines), counted(lines.size(), "row")));
  }
  check_evidence(tables_, claims_, warnings_);
}

std::vector<const PageTable*> Spec::tables(std::string_view page, std::string_view kind) const {
  std::vector<const PageTable*> found;
  for (const PageTable& table : tables_) {
    if ((page.empty() || table.page == page) && table.kind.name == kind) found.push_back(&table);
  }
  return found;
}

const PageTable* Spec::find(std::string_view page, std::string_view kind,
                            std::string_view heading) const {
  for (const PageTable* table : tables(page, kind)) {
    if (heading.empty() || equal_any_case(table->heading, heading)) return table;
  }
  return nullptr;
}

const PageTable& Spec::table(std::string_view page, std::string_view kind,
                             std::string_view heading) const {
  const PageTable* found = find(page, kind, heading);
  if (found == nullptr) {
    throw PageError(fmt::format("docs/formats/{}.md", page), 1,
                    fmt::format("the {} table {} is missing", kind, heading));
  }
  return *found;
}

std::vector<Placed> Spec::required_in(std::string_view path) const {
  std::vector<Placed> placed;
  for (const Location& location : locations_) {
    if (!location.required || !path_ends_with(path, location.path)) continue;
    for (const std::string& entry : location.entries) {
      if (std::ranges::find(placed, entry, &Placed::entry) == placed.end()) {
        placed.push_back({&location, entry});
      }
    }
  }
  return placed;
}

std::string Spec::codec_tables(std::string_view page) const {
  std::vector<const PageTable*> driving;
  for (const PageTable& table : tables_) {
    if (table.page == page && table.kind.drives_codec) driving.push_back(&table);
  }
  return codec_text(driving);
}

}  // namespace tor
