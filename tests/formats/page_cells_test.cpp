// No C++ codec ignores a cell of its records: a changed one changes the result, or is a page error.

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

/// Other texts for a cell, which mean something else. Most could stand in a sound page.
std::vector<std::string> changes_of(std::string_view column, std::string cell) {
  const std::optional<std::uint64_t> number = parse_number(cell);
  if (number && column != "Name") return {std::to_string(*number + 1)};
  if (column == "Name") return {cell + "_x"};
  if (column == "Offset") return {"0"};
  if (column == "Size") return {cell.empty() ? "77" : cell + " + 1"};
  if (column == "Type") {
    if (cell.starts_with("raw")) return {"char" + cell.substr(3)};
    if (cell.starts_with("char")) return {"raw" + cell.substr(4)};
    if (cell.starts_with("str")) return {"u" + cell.substr(3)};
    if (cell.starts_with('u') || cell.starts_with('i')) {
      return {(cell[0] == 'u' ? 'i' : 'u') + cell.substr(1)};
    }
    return {"u8"};
  }
  if (cell.empty()) return {"77"};
  char& last = cell[cell.find_last_not_of('"')];
  last = last == '1' ? '2' : '1';
  return {cell, ""};
}

std::string shape_of(const Format& format) {
  std::string text;
  for (const Schema& schema : format.schemas()) {
    for (const Column& column : schema.columns) {
      text +=
          column.name + std::to_string(static_cast<int>(column.type)) + std::to_string(column.min);
    }
  }
  return text;
}

class PageCells : public ::testing::TestWithParam<std::string> {
 protected:
  PageCells() {
    std::vector<PageText> pages = built_in_pages();
    std::erase_if(pages, [&](const PageText& page) {
      return page.name != GetParam() && std::ranges::count(info_.other_pages, page.name) == 0;
    });
    spec_.emplace(pages, std::vector<PageText>(), info_.tables);
  }

  /// Loading all the pages anew for each of some thousand changes would take minutes.
  static PageTable& editable(const PageTable& table) {
    return const_cast<PageTable&>(table);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  }

  std::unique_ptr<Format> load() const { return info_.load(*spec_); }

  /// Sheets do not depend on each other, and each takes time to load.
  void hide_sheets_but(const PageTable& shown) const {
    for (const PageTable& table : spec_->tables()) {
      if (GetParam() != "xlce" || table.kind.name == "names") continue;
      const bool hidden = table.heading != shown.heading && table.heading != "Header";
      editable(table).page = hidden ? "hidden" : GetParam();
    }
  }

  /// What becomes of the fixtures' entries of this format.
  std::string results_of(std::unique_ptr<Format> format) {
    if (entries_.empty()) gather_entries();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast)
    auto& formats = const_cast<std::vector<std::unique_ptr<Format>>&>(altered_.formats());
    std::unique_ptr<Format>& slot = *std::ranges::find(formats, GetParam(), &Format::name);
    slot = std::move(format);
    std::string text;
    for (const Blob& entry : entries_) {
      const Node guide{.format = slot.get()};
      const Tree tree = decode_blob(entry, {.guide = &guide}, "test.bin", altered_);
      text += fmt::format("{} {} {}", first_refusal(tree).rule, tree.root.tally.typed,
                          tree.root.tally.derived);
      if (!tree.root.refusals.empty()) text += ' ' + tree.root.refusals.front().field;
      for (const Table& table : tree.root.content.tables) text += rows_text(table);
    }
    return text;
  }

  /// The error, or a note that something else changed; empty if nothing did.
  std::string effect_on(const std::string& shape, const std::string& results) {
    try {
      std::unique_ptr<Format> changed = load();
      const bool same = shape_of(*changed) == shape && results_of(std::move(changed)) == results;
      return same ? "" : "another result";
    } catch (const PageError& error) {
      EXPECT_THAT(error.what(), HasSubstr(GetParam() + ".md:"));
      return error.what();
    }
  }

  const FormatInfo& info_ = registry().find(GetParam())->info();
  std::optional<Spec> spec_;

 private:
  void gather_entries() {
    constexpr std::size_t largest = 1 << 16;
    for (const auto& [name, bytes] : fixtures::all().files) {
      if (bytes.size() > largest || fixtures::all().refused_by.contains(name)) continue;
      const Tree tree = decode_blob(bytes, fixture_options(name), name);
      walk(tree.root, [&](const Node& node, const Node*) {
        if (node.format->name() == GetParam() && node.length < largest) {
          entries_.emplace_back(as_text(node.consumed()));
        }
      });
    }
  }

  std::vector<Blob> entries_;
  Registry altered_;
};

TEST_P(PageCells, EachChangesTheResultOrIsAnError) {
  for (const PageTable* found : spec_->tables(GetParam(), "record")) {
    PageTable& table = editable(*found);
    hide_sheets_but(table);
    if (!table.has("Value")) table.columns.emplace_back("Value");
    for (PageRow& row : table.rows) row.cells.resize(table.columns.size());
    const std::string shape = shape_of(*load());
    const std::string results = results_of(load());
    ASSERT_EQ(effect_on(shape, results), "");
    for (const std::string_view column : {"Offset", "Size", "Type", "Name", "Value"}) {
      const std::size_t at = std::ranges::find(table.columns, column) - table.columns.begin();
      for (PageRow& row : table.rows) {
        const std::string own = row.cells[at];
        for (const std::string& other : changes_of(column, own)) {
          row.cells[at] = other;
          EXPECT_NE(effect_on(shape, results), "")
              << table.file << ':' << row.line << ": " << column << " = " << other;
        }
        row.cells[at] = own;
      }
    }
  }
}

std::vector<std::string> formats_with_records() {
  std::vector<std::string> names = registry().names();
  std::erase_if(names, [](auto& name) {
    return registry().spec().find(name, "record") == nullptr ||
           registry().find(name)->info().load == nullptr;
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(, PageCells, ::testing::ValuesIn(formats_with_records()),
                         [](const auto& format) { return format.param; });

}  // namespace
}  // namespace tor::test
