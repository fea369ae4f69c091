#include "codec/pages/spec.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "codec/base/text.hpp"
#include "codec/pages/described_record.hpp"
#include "codec/pages/settings.hpp"

namespace tor {
namespace {

std::vector<TableKind> common_kinds() {
  const auto list = [](std::string_view name, std::vector<std::string_view> columns,
                       std::vector<std::string_view> optional = {}) {
    return TableKind{{}, name, std::move(columns), std::move(optional), false, false, false};
  };
  return {
      {{}, "record", {"Offset", "Size", "Type", "Name"}, {"Value", "Rule"}, true},
      {{}, "cases", {"Case", "Type"}, {"Rule"}, true},
      {{}, "names", {"Number", "Name"}, {}, true},
      {{}, "alphabet", {"Bytes", "Text"}, {"Arguments", "Role"}, true},
      {{}, "claims", {"Claim", "Confidence"}, {}, false, true, false},
      list("rules", {"Rule"}),
      list("locations", {"Path", "Entries"}, {"Layers", "Required"}),
      list("facts", {"Fact", "Query"}, {"Tested on", "Applies to"}),
      list("builds", {"Build", "SHA-256"}, {"Role"}),
      list("published", {"Real entry", "Bytes", "SHA-256"}),
      list("superseded", {"Superseded", "Replacement"}),
      list("gates", {"Gate"}),
  };
}

bool same_slot(const PageTable& a, const PageTable& b) {
  return a.page == b.page && a.kind.name == b.kind.name &&
         (!a.kind.per_heading || equal_any_case(a.heading, b.heading));
}

/// Adds the rows of `more`, whose columns may be other ones or in another order.
void append_rows(PageTable& table, const PageTable& more) {
  for (const std::string& column : more.columns) {
    if (!table.has(column)) table.columns.push_back(column);
  }
  if (more.build != table.build && !table.build.empty()) {
    // The joined table has no one build, so each row keeps its own.
    const PageTable earlier = table;
    table.rows.clear();
    table.build.clear();
    append_rows(table, earlier);
  }
  if (more.build != table.build && !table.has("Build")) table.columns.emplace_back("Build");
  for (const PageRow& row : more.rows) {
    PageRow& added = table.rows.emplace_back(PageRow{row.line});
    for (const std::string& column : table.columns) {
      const bool inherited = equal_any_case(column, "Build") && !more.has(column);
      added.cells.emplace_back(inherited ? more.build : more.cell(row, column));
    }
  }
}

/// Gives the table its kind, if it has one. If not, says what it lacks to be of the kind that its
/// first column suggests.
std::string find_kind(PageTable& table, const std::vector<TableKind>& kinds) {
  std::string nearly;
  for (const TableKind& kind : kinds) {
    if ((!kind.page.empty() && kind.page != table.page) || table.columns.empty() ||
        !equal_any_case(table.columns.front(), kind.columns.front())) {
      continue;
    }
    const auto missing = std::ranges::find_if(kind.columns, [&](auto c) { return !table.has(c); });
    if (missing == kind.columns.end()) {
      table.kind = kind;
      return {};
    }
    nearly = fmt::format("that is not a {} table, having no {} column", kind.name, *missing);
  }
  return nearly;
}

/// Whether a Type cell has this word, as in `Thing[4]` or `substream wad.Thing`.
bool names_in_type(const PageTable& table, const std::string& word) {
  const auto is_letter = [](char one) { return is_identifier(std::string{'a', one}); };
  return std::ranges::any_of(table.rows, [&](const PageRow& row) {
    const std::string type = ' ' + lower(table.cell(row, "Type")) + ' ';
    for (std::size_t at = 0; (at = type.find(' ' + word, at)) != type.npos; ++at) {
      if (word.ends_with('.') || !is_letter(type[at + word.size() + 1])) return true;
    }
    return false;
  });
}

/// Says which tables with no Offset or no Size are records, and not prose.
class ShortRecords {
 public:
  /// Those of the pages of C++ codecs never are.
  ShortRecords(const std::vector<PageText>& outside, const std::vector<std::string_view>& coded)
      : outside_(outside), coded_(coded) {}

  bool has(const PageTable& table, const std::vector<PageTable>& of_its_page) {
    if (!is_short_record(table) || std::ranges::count(coded_, table.page) > 0) return false;
    const auto named_in = [](const std::vector<PageTable>& tables, const std::string& word) {
      return std::ranges::any_of(
          tables, [&](const PageTable& one) { return names_in_type(one, lower(word)); });
    };
    if (table.has("Value") || named_in(of_its_page, table.heading)) return true;
    // This is rare, so the other pages are only now read for it.
    for (std::vector<std::string> unused; read_ < outside_.size(); ++read_)
      std::ranges::move(parse_tables(outside_[read_], unused), std::back_inserter(all_));
    return named_in(all_, table.page + '.' + table.heading);
  }

 private:
  const std::vector<PageText>& outside_;
  const std::vector<std::string_view>& coded_;
  std::size_t read_ = 0;
  std::vector<PageTable> all_;
};

struct Kinds {
  const std::vector<TableKind>& all;
  ShortRecords& short_records;
};

/// The tables of no kind go to `unknown`.
std::vector<PageTable> recognise(const PageText& page, const Kinds& kinds,
                                 std::vector<std::string>& warnings,
                                 std::vector<PageTable>& unknown) {
  std::vector<PageTable> recognised;
  std::vector<PageTable> tables = parse_tables(page, warnings);
  for (PageTable& table : tables) {
    if (kinds.short_records.has(table, tables))
      table.kind = *std::ranges::find(kinds.all, "record", &TableKind::name);
  }
  for (PageTable& table : tables) {
    if (const std::string nearly = table.kind.name.empty() ? find_kind(table, kinds.all) : "";
        !nearly.empty()) {
      warnings.push_back(
          fmt::format("{}:{}: passed over a table {}", table.file, table.line, nearly));
      continue;
    }
    if (table.kind.name.empty()) {
      unknown.push_back(std::move(table));
      continue;
    }
    const auto earlier =
        std::ranges::find_if(recognised, [&](const auto& old) { return same_slot(old, table); });
    if (earlier != recognised.end() && !table.kind.per_heading) {
      append_rows(*earlier, table);
    } else {
      recognised.push_back(std::move(table));
    }
  }
  return recognised;
}

/// What a table of no kind may have been meant to replace, by its heading or its other columns.
const PageTable* likely_original(const PageTable& table, const std::list<PageTable>& built_in) {
  const PageTable* alike = nullptr;
  for (const PageTable& old : built_in) {
    if (old.page != table.page || old.outside) continue;
    const bool has_the_rest =
        old.kind.columns.size() > 1 &&
        std::ranges::all_of(std::span(old.kind.columns).subspan(1),
                            [&](std::string_view column) { return table.has(column); });
    if (equal_any_case(old.heading, table.heading)) {
      if (has_the_rest) return &old;
      alike = &old;
    } else if (has_the_rest && alike == nullptr && !old.kind.per_heading) {
      alike = &old;
    }
  }
  return alike;
}

/// The same for an outside page, with a warning for each table that is passed over. A table is
/// plainly prose if its first column has no title, or if a built-in page has such a one.
std::vector<PageTable> recognise_outside(const PageText& page, const Kinds& kinds,
                                         const std::list<PageTable>& built_in,
                                         const std::vector<PageTable>& prose,
                                         std::vector<std::string>& warnings) {
  std::vector<PageTable> unknown;
  std::vector<PageTable> recognised = recognise(page, kinds, warnings, unknown);
  for (const PageTable& table : unknown) {
    if (std::ranges::count(prose, table.columns, &PageTable::columns) > 0) continue;
    const PageTable* original = likely_original(table, built_in);
    const auto replaces = [&](const PageTable& other) { return same_slot(*original, other); };
    if (original == nullptr && (table.columns.empty() || table.columns.front().empty())) continue;
    std::string& warning = warnings.emplace_back(
        fmt::format("{}:{}: passed over the table under \"{}\", as no kind has its columns ({})",
                    table.file, table.line, table.heading, join(table.columns, ", ")));
    if (original == nullptr) continue;
    warning += fmt::format(
        "; a {} table has {}{}", original->kind.name,
        join({original->kind.columns.begin(), original->kind.columns.end()}, ", "),
        std::ranges::any_of(recognised, replaces) ? "" : ", so the built-in one is used");
  }
  return recognised;
}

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

NewPage read_new_page(const PageText& text, const Kinds& kinds,
                      const std::vector<PageTable>& prose) {
  NewPage page{&text};
  page.tables = recognise_outside(text, kinds, {}, prose, page.warnings);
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
  for (TableKind& kind : common_kinds()) format_kinds.push_back(std::move(kind));
  const auto is_coded = [&](const std::string& page) {
    return std::ranges::count(coded, page) > 0;
  };
  ShortRecords short_records(outside, coded);
  const Kinds kinds{format_kinds, short_records};
  std::vector<PageTable> prose;
  for (const PageText& page : built_in) {
    pages_.push_back(page.name);
    std::vector<PageTable> tables = recognise(page, kinds, warnings_, prose);
    if (!is_coded(page.name) && describes_format(tables)) format_pages_.push_back(page.name);
    for (PageTable& table : tables) tables_.push_back(std::move(table));
  }
  std::list<NewPage> unknown;
  for (const PageText& page : outside) {
    if (is_built_in(page.name) || is_coded(page.name)) {
      std::vector<std::string> unread;
      std::vector<PageTable> tables = recognise_outside(page, kinds, tables_, prose, unread);
      warn_of_unread(page.name, unread);
      if (tables.empty()) {
        warnings_.push_back(fmt::format(
            "{}: passed over, as it has no table of a known kind; the built-in page is used",
            page.file));
      }
      take_outside(page.name, std::move(tables), is_coded(page.name));
    } else {
      unknown.push_back(read_new_page(page, kinds, prose));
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

std::string codec_text(const std::vector<const PageTable*>& tables) {
  const bool any_big = std::ranges::any_of(tables, &PageTable::big_endian);
  std::string text;
  for (const PageTable* table : tables) {
    if (!text.empty()) text += '\n';
    // The tables of a C++ codec may come from two files, each with a byte order of its own.
    if (any_big && !table->big_endian && !table->page_settings.contains(setting::byte_order))
      text += "Byte order: little\n\n";
    text += canonical_text(*table, false);
  }
  return text;
}

std::string canonical_text(const PageTable& table, bool with_evidence) {
  std::vector<std::string_view> columns = table.kind.columns;
  std::vector<std::string_view> optional = table.kind.optional_columns;
  if (with_evidence) optional.insert(optional.end(), {"Confidence", "Build"});
  for (const std::string_view column : optional) {
    if (table.has(column) && std::ranges::count(columns, column) == 0) columns.push_back(column);
  }
  const auto line = [&](const auto& cell_of) {
    std::string text = "|";
    for (const std::string_view column : columns) text += fmt::format(" {} |", cell_of(column));
    return text + '\n';
  };
  std::string text = fmt::format(
      "## {}\n\n", table.kind.per_heading ? markdown_text(table.heading) : table.kind.name);
  if (with_evidence && !table.build.empty()) text += fmt::format("Build: `{}`\n\n", table.build);
  text += settings_text(table);
  if (table.padded_to != 0) text += fmt::format("Padded in packs to: {}\n\n", table.padded_to);
  text += line([](std::string_view column) { return column; });
  text += line([](std::string_view) { return "---"; });
  for (const PageRow& row : table.rows) {
    text += line([&](std::string_view column) { return markdown_text(table.cell(row, column)); });
  }
  return text;
}

}  // namespace tor
