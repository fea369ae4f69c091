#include "codec/layout/parse/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"
#include "codec/layout/parse/place_cells.hpp"
#include "codec/layout/parse/settings.hpp"
#include "codec/layout/parse/type_cell.hpp"
#include "codec/layout/parse/value_cell.hpp"
#include "codec/layout/types/text_encodings.hpp"

namespace tor::layout {
namespace {

std::vector<model::Label> parse_labels(std::string_view cell) {
  std::vector<model::Label> labels;
  for (const std::string_view text : alternatives(cell)) {
    model::Label& label = labels.emplace_back();
    std::string_view start = text;
    label.is_prefix = take_word(start, "starts") && constant_bytes(start);
    label.whole = parse_literal(label.is_prefix ? start : text);
    label.whole.text = text;
    label.is_other = equal_any_case(text, "other");
    if (const auto ends = split_range(text))
      label.range = {parse_literal(ends->first), parse_literal(ends->second)};
  }
  if (labels.empty()) throw CellError{"expected some values, or \"other\""};
  return labels;
}

/// A table is listed, still empty, when a cell first names it, and is parsed in its turn. So a
/// record can name itself, and a long chain of records needs no deep stack.
class PageParser final : private Headings {
 public:
  PageParser(const Spec* spec, bool has_codec) : spec_(spec), has_codec_(has_codec) {}

  std::unique_ptr<const model::Page> run(const PageTable& root) {
    page_.name = root.page;
    table_ = &root;
    // The root's heading too may have only one record.
    if (!has_codec_) find_table(root.heading, "record");
    listed_record(root, nullptr);
    for (std::size_t record = 0, cases = 0;
         record < page_.records.size() || cases < page_.case_tables.size();) {
      if (record < page_.records.size()) {
        parse_fields(page_.records[record++]);
      } else {
        parse_cases(page_.case_tables[cases++]);
      }
    }
    return std::make_unique<const model::Page>(std::move(page_));
  }

 private:
  void parse_fields(model::Record& record) {
    table_ = record.table;
    defaults_ = record.defaults;
    if (table_->rows.empty()) throw PageError(table_->file, table_->line, "the record has no rows");
    std::set<std::string> taken;
    for (const std::string& name : record.parameters) taken.insert(lower(name));
    for (const PageRow& row : table_->rows) {
      const std::string name = table_->identifier(row, "Name");
      // SQL does not tell letter cases apart.
      if (!taken.insert(lower(name)).second) {
        table_->fail(row, fmt::format("the name \"{}\" is repeated", name));
      }
      model::Field& field = record.fields.emplace_back(parse_type_and_rule(row));
      field.name = name;
      if (field.rule.empty()) field.rule = page_.name + '.' + name;
      const Source& source = field.source;
      source.in_cell("Offset", [&] { parse_offset(cell(row, "Offset"), field.place); });
      source.in_cell("Size", [&] { parse_size(cell(row, "Size"), field.place); });
      source.in_cell("Value", [&] { parse_value_cell(cell(row, "Value"), field); });
      check_place(field);
    }
  }

  /// With a Size for each item, `Thing[n] via zlib` is an array of streams.
  static model::Type with_streams_inside(const model::Field& field) {
    std::vector<model::Substream> streams;
    const model::Type* inner = &field.type;
    for (; inner->as<model::Substream>() != nullptr; inner = streams.back().content.get())
      streams.push_back(*inner->as<model::Substream>());
    if (inner->as<model::Array>() == nullptr)
      field.source.fail("Size", "\"each\" is for the items of an array");
    model::Array array = *inner->as<model::Array>();
    for (; !streams.empty(); streams.pop_back()) {
      streams.back().content = array.item;
      array.item = std::make_shared<const model::Type>(model::Type{streams.back()});
    }
    return {array};
  }

  static void check_place(model::Field& field) {
    const model::Place& place = field.place;
    if (field.type.as<model::Let>() != nullptr) {
      if (place.lies_apart() || place.takes_rest || (place.size && constant_of(place.size) != 0))
        field.source.fail("Type", "a let has no bytes, so it has no place and no size");
      field.place = {};
    }
    if (place.is_of_each) field.type = with_streams_inside(field);
    // Such a Size says how many bytes the bits need, and not that they have those to themselves.
    const auto* number = field.type.as<model::Number>();
    if (number != nullptr && number->type.form == NumberForm::bits &&
        constant_of(place.size) == (number->type.bits + 7) / 8) {
      field.place.size = nullptr;
    }
  }

  void parse_cases(model::CaseTable& cases) {
    table_ = cases.table;
    defaults_ = cases.defaults;
    if (table_->rows.empty()) throw PageError(table_->file, table_->line, "the table has no cases");
    for (const PageRow& row : table_->rows) {
      model::Case& one = cases.cases.emplace_back(model::Case{.field = parse_type_and_rule(row)});
      if (one.field.type.as<model::Let>() != nullptr)
        one.field.source.fail("Type", "a case cannot be a let; use one with c ? a : b");
      one.labels =
          one.field.source.in_cell("Case", [&] { return parse_labels(cell(row, "Case")); });
    }
  }

  /// The cells that a row of a record and a case have in common.
  model::Field parse_type_and_rule(const PageRow& row) {
    const Source source{table_, &row, cell(row, "Type")};
    std::string rule = cell(row, "Rule");
    if (!std::ranges::all_of(rule,
                             [](char c) { return is_name_letter(c) || c == '.' || c == '-'; })) {
      source.fail("Rule",
                  fmt::format("expected a name like {}.checksum, found \"{}\"", page_.name, rule));
    }
    if (!rule.empty() && rule.find('.') == rule.npos) rule.insert(0, page_.name + '.');
    const TypeCell type =
        source.in_cell("Type", [&] { return parse_type(source.type_text, defaults_, this); });
    const auto* number = type.type.leaf().as<model::Number>();
    if (number != nullptr && number->is_string_offset && !has_codec_) {
      source.fail("Type", "str32 and str64 belong to sheets; use a u32 and a cstr placed `at` it");
    }
    return {.type = type.type, .condition = type.condition, .rule = rule, .source = source};
  }

  void parse_names(model::NameTable& made) const {
    const PageTable& table = *made.table;
    const std::string other_page = table.page == page_.name ? "" : table.page + ' ';
    const auto names = std::make_shared<Names>(
        model::snake_case(fmt::format("{} {}{}", page_.name, other_page, table.heading)), "number");
    names->open = true;
    for (const PageRow& row : table.rows) {
      const std::optional<Int> number = parse_constant(cell_of(table, row, "Number"));
      const std::string name(table.cell(row, "Name"));
      if (!number || *number < std::numeric_limits<Cell>::min() || *number > ~std::uint64_t{0}) {
        table.fail(row, fmt::format("Number: expected one like 3 or 0x10, found \"{}\"",
                                    table.cell(row, "Number")));
      }
      // A number that has no name is written as its digits.
      if (name.find_first_not_of("-0123456789") == name.npos) {
        table.fail(row, fmt::format("Name: expected more than digits, found \"{}\"", name));
      }
      if (!names->add(static_cast<Cell>(*number), name)) {
        table.fail(row, fmt::format("the number {} or the name \"{}\" is repeated", *number, name));
      }
      if (*number > std::numeric_limits<Cell>::max()) names->has_u64 = true;
      if (table.has("Confidence")) made.claims[static_cast<Cell>(*number)] = &row;
    }
    made.names = names;
  }

  std::string cell(const PageRow& row, std::string_view column) const {
    return cell_of(*table_, row, column);
  }

  std::vector<std::string> list() override {
    std::vector<std::string> headings;
    if (spec_ == nullptr) return headings;
    for (const PageTable& table : spec_->tables()) {
      if (!is_layout_table(table)) continue;
      if (table.page == table_->page) headings.push_back(table.heading);
      headings.push_back(table.page + '.' + table.heading);
    }
    return headings;
  }

  std::string_view at_start_of(std::string_view text) override {
    std::string_view longest;
    for_tables_at_start(text, [&](const PageTable& table, std::size_t length) {
      const bool whole =
          length == text.size() || (!is_name_letter(text[length]) && text[length] != '.');
      if (!whole || length <= longest.size()) return;
      longest = length == table.heading.size()
                    ? table.heading
                    : *with_pages_.insert(table.page + '.' + table.heading).first;
    });
    return longest;
  }

  /// Calls `visit` with each table whose heading starts `text`, alone or after its page, and the
  /// length of that name. It looks at no other page, as there may be hundreds.
  template <class Visit>
  void for_tables_at_start(std::string_view text, const Visit& visit) {
    if (spec_ == nullptr) return;
    const auto look_in = [&](const std::string& page, std::size_t start) {
      for (const PageTable* table : tables_of(page)) {
        if (equal_any_case(text.substr(start, table->heading.size()), table->heading) &&
            is_layout_table(*table))
          visit(*table, start + table->heading.size());
      }
    };
    look_in(table_->page, 0);
    if (text.find('.') == text.npos) return;
    for (const std::string& page : spec_->pages()) {
      if (text.size() > page.size() && text[page.size()] == '.' &&
          equal_any_case(text.substr(0, page.size()), page))
        look_in(page, page.size() + 1);
    }
  }

  const std::vector<const PageTable*>& tables_of(const std::string& page) {
    const auto [known, added] = tables_.try_emplace(page);
    if (!added) return known->second;
    for (const PageTable& table : spec_->tables()) {
      if (table.page == page) known->second.push_back(&table);
    }
    return known->second;
  }

  const model::Record& record(const std::string& heading) override {
    if (const PageTable* table = find_table(heading, "record"))
      return listed_record(*table, around(*table));
    throw CellError{fmt::format(
        "\"{0}\" has no record; cases need \"{0} by\" a field, and names need \"u16 as {0}\"",
        heading)};
  }

  const model::CaseTable& cases(const std::string& heading) override {
    if (const PageTable* table = find_table(heading, "cases"))
      return listed(page_.case_tables, {table, defaults_for(*table, around(*table), nullptr)});
    throw CellError{fmt::format("\"{}\" has no table Case | Type", heading)};
  }

  const model::NameTable& names(const std::string& heading) override {
    const PageTable* table = find_table(heading, "names");
    if (table == nullptr) {
      throw CellError{fmt::format("no heading \"{}\" has a table Number | Name{}", heading,
                                  suggestion(heading, list()))};
    }
    const auto known = std::ranges::find(page_.name_tables, table, &model::NameTable::table);
    if (known != page_.name_tables.end()) return *known;
    add_source(*table);
    parse_names(page_.name_tables.emplace_back(model::NameTable{table}));
    return page_.name_tables.back();
  }

  std::shared_ptr<const TextEncoding> charset(std::string_view name) override {
    if (!name.empty()) return find_charset(name);
    if (defaults_.encoding == nullptr || has_codec_) return nullptr;
    const PageRow line{defaults_.encoding->line};
    return Source{table_, &line}.in_cell(setting::encoding,
                                         [&] { return find_charset(defaults_.encoding->value); });
  }

  std::shared_ptr<const TextEncoding> find_charset(std::string_view name) {
    if (const PageTable* table = find_table(name, "alphabet")) {
      add_source(*table);
      std::shared_ptr<const TextEncoding>& alphabet = alphabets_[table];
      return alphabet = alphabet ? alphabet : make_alphabet(*table);
    }
    if (equal_any_case(name, "utf16") || equal_any_case(name, "utf-16"))
      throw CellError{"say which byte order UTF-16 has: utf16le or utf16be"};
    std::shared_ptr<const TextEncoding> found = find_text_encoding(name);
    if (found == nullptr) {
      throw CellError{
          fmt::format("\"{}\" is no encoding, and no such heading has a table Bytes | Text{}", name,
                      suggestion(name, text_encoding_names()))};
    }
    return found->name() == find_text_encoding("utf8")->name() ? nullptr : found;
  }

  void require_format(const std::string& name) override {
    if (spec_ == nullptr || name == "raw" || std::ranges::count(spec_->pages(), name) > 0) return;
    throw CellError{
        fmt::format("there is no format \"{}\"{}", name, suggestion(name, spec_->pages()))};
  }

  /// Null if that heading has no table of this kind.
  const PageTable* find_table(std::string_view heading, std::string_view kind) {
    const PageTable* found = nullptr;
    for_tables_at_start(heading, [&](const PageTable& table, std::size_t length) {
      if (length != heading.size() || table.kind.name != kind) return;
      if (found != nullptr) {
        throw PageError(table.file, table.line,
                        fmt::format("the heading \"{}\" already has such a table, at line {}",
                                    table.heading, found->line));
      }
      found = &table;
    });
    return found;
  }

  /// Settings reach no other page.
  const model::Defaults* around(const PageTable& table) const {
    return table.page == table_->page ? &defaults_ : nullptr;
  }

  const model::Record& listed_record(const PageTable& table, const model::Defaults* outer) {
    model::Record made{.table = &table, .parameters = parameters_of(table)};
    made.defaults = defaults_for(table, outer, &made);
    return listed(page_.records, std::move(made));
  }

  template <class Parsed>
  Parsed& listed(std::deque<Parsed>& all, Parsed made) {
    const auto found = std::ranges::find_if(all, [&](const Parsed& one) {
      return one.table == made.table && one.defaults == made.defaults;
    });
    if (found != all.end()) return *found;
    add_source(*made.table);
    return all.emplace_back(std::move(made));
  }

  void add_source(const PageTable& table) {
    if (std::ranges::count(page_.sources, &table) == 0) page_.sources.push_back(&table);
  }

  const Spec* spec_;
  bool has_codec_;
  model::Page page_;
  const PageTable* table_ = nullptr;  ///< The one that is being parsed.
  model::Defaults defaults_;          ///< Of that table.
  std::map<const PageTable*, std::shared_ptr<const TextEncoding>> alphabets_;
  std::map<std::string, std::vector<const PageTable*>> tables_;  ///< By page.
  std::set<std::string> with_pages_;  ///< Holds the text of each `page.Heading` that was met.
};

}  // namespace

std::unique_ptr<const model::Page> parse_format(const Spec& spec, std::string_view page) {
  return PageParser(&spec, /*has_codec=*/false).run(spec.table(page, "record"));
}

std::unique_ptr<const model::Page> parse_record(const PageTable& table, const Spec* spec) {
  return PageParser(spec, /*has_codec=*/true).run(table);
}

}  // namespace tor::layout
