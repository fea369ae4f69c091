#include "harness/jobs/import/page.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/support/escape.hpp"

namespace tor::ksy {
namespace {

/// For a cell that the page language reads. No such text holds a backtick.
std::string code_cell(const std::string& text, bool always = false) {
  std::string escaped;
  for (const char letter : text) escaped += letter == '|' ? "\\|" : std::string(1, letter);
  const bool is_markup = text.find_first_of("\"\\~*<") != text.npos || text.starts_with('_');
  return !text.empty() && (always || is_markup) ? '`' + escaped + '`' : escaped;
}

/// A `doc` on one line. Its code spans stay, and nothing else in it is taken as markup.
std::string prose(std::string text) {
  std::ranges::replace(text, '\n', ' ');
  std::string joined;
  for (std::string_view word : split(text, ' ')) {
    const std::size_t closer = word.starts_with("<http") ? word.find('>') : word.npos;
    joined += joined.empty() ? "" : " ";
    joined += closer == word.npos
                  ? std::string(word)
                  : fmt::format("{}{}", word.substr(1, closer - 1), word.substr(closer + 1));
  }
  std::string written;
  for (std::string_view rest = joined;;) {
    const std::size_t open = rest.find('`');
    const std::size_t close = open == rest.npos ? open : rest.find('`', open + 1);
    const bool is_span = close != rest.npos && close > open + 1 &&
                         rest.substr(close + 1, 1) != "`" &&
                         rest.substr(open, close - open).find('\\') == rest.npos;
    if (!is_span) return written + escape_markdown(rest);
    written += escape_markdown(rest.substr(0, open));
    written += code_cell(printable(rest.substr(open + 1, close - open - 1)), true);
    rest.remove_prefix(close + 1);
  }
}

class PageWriter {
 public:
  PageWriter(const Description& description, const Records& records, const Headings& headings)
      : description_(description),
        records_(records),
        headings_(headings),
        page_{headings.page(description)},
        origin_{description.root().place} {}

  Page write() {
    write_top();
    for (const Type& type : description_.types) {
      if (records_.by_type.contains(&type) && (!type.fields.empty() || type.outer == nullptr))
        write_record(type, records_.by_type.at(&type));
    }
    for (const Enum& names : description_.enums) {
      if (!names.members.empty()) write_names(names);
    }
    write_losses();
    return std::move(page_);
  }

 private:
  struct Line {
    std::vector<std::string> cells;
    Page::Origin origin;
  };

  void line(const std::string& text) {
    page_.text += text + '\n';
    page_.origins.push_back(origin_);
  }

  void paragraph(const std::string& text) {
    line("");
    line(text);
  }

  void write_doc(std::string_view doc) {
    for (std::string text; !doc.empty() || !text.empty();) {
      const std::string_view next = trim(take_line(doc));
      const bool is_item = next.starts_with("* ") || next.starts_with("- ");
      if ((next.empty() || is_item) && !text.empty()) {
        // A paragraph such as "Encoding: none" would be a setting, and a list item is not.
        const bool is_label = text.find(':') <= std::string_view("Padded in packs to").size();
        paragraph(text.starts_with("- ")              ? "- " + prose(text.substr(2))
                  : is_label || text.starts_with('|') ? "- " + prose(text)
                                                      : prose(text));
        text.clear();
      }
      if (!next.empty())
        text += is_item ? fmt::format("- {} ", next.substr(2)) : fmt::format("{} ", next);
    }
  }

  void write_list(const std::vector<std::string>& items) {
    if (!items.empty()) line("");
    for (const std::string& item : items) line("- " + prose(item));
  }

  static std::vector<std::string> references_of(const Type& type) {
    std::vector<std::string> items = type.references;
    for (std::string& item : items) item.insert(0, "See ");
    return items;
  }

  void write_top() {
    const Type& root = description_.root();
    line("# " + page_.name + (description_.title.empty() ? "" : ": " + prose(description_.title)));
    paragraph(fmt::format("Imported from the Kaitai Struct description {}, {}.",
                          escape_markdown(description_.file_name),
                          description_.licence.empty()
                              ? "which states no licence"
                              : "whose licence is " + prose(description_.licence)));
    std::vector<std::string> items = references_of(root);
    items.insert(items.end(), description_.facts.begin(), description_.facts.end());
    write_list(items);
    write_doc(root.doc);
    const PageDefaults defaults(description_);
    paragraph(defaults.is_big ? "Byte order: big" : "Byte order: little");
    if (!defaults.has_big_bits) paragraph("Bit order: little");
    if (defaults.encoding.empty()) return;
    origin_ = {defaults.encoding_place};
    paragraph("Encoding: " + defaults.encoding);
  }

  /// Leaves out each column that is empty, but for those that `kept` names.
  void write_table(std::vector<std::string> columns, std::vector<Line> lines,
                   const std::set<std::string>& kept = {}) {
    for (std::size_t at = columns.size(); at-- > 0;) {
      const auto is_empty = [&](const Line& one) { return one.cells[at].empty(); };
      if (kept.contains(columns[at]) || !std::ranges::all_of(lines, is_empty)) continue;
      columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(at));
      for (Line& one : lines) one.cells.erase(one.cells.begin() + static_cast<std::ptrdiff_t>(at));
    }
    paragraph("| " + join(columns, " | ") + " | Confidence | Source |");
    line("|" + join(std::vector<std::string>(columns.size() + 2, "---"), "|") + "|");
    for (const Line& one : lines) {
      origin_ = one.origin;
      std::string text = "|";
      for (const std::string& cell : one.cells) text += cell.empty() ? " |" : ' ' + cell + " |";
      line(text + " likely | " + escape_markdown(description_.file_name) + " |");
    }
  }

  void write_record(const Type& type, const Record& record) {
    origin_ = {type.place};
    paragraph("## " + headings_.of(&type));
    if (type.outer != nullptr) {
      write_doc(type.doc);
      write_list(references_of(type));
    }
    std::vector<std::string> parameters;
    std::vector<std::string> meanings;
    for (const Field& field : type.fields) {
      if (field.role != Field::Role::parameter) continue;
      parameters.push_back(parameter_name(field));
      if (!field.doc.empty() && parameters.back() == field.id)
        meanings.push_back(fmt::format("`{}`: {}", field.id, field.doc));
    }
    if (!parameters.empty()) paragraph("Takes: " + code_cell(join(parameters, ", ")));
    write_list(meanings);
    if (type.order_selector) paragraph("Byte order: big if " + code_cell(record.big_endian_if));
    write_rows(type, record);
    if (!record.known_orders.empty())
      write_cases(&type.order_cases, {{record.known_orders, "nothing", type.place}});
    for (const Row& row : record.rows) {
      if (!row.cases.empty()) write_cases(row.field, row.cases, row.field);
    }
  }

  void write_rows(const Type& type, const Record& record) {
    std::vector<Line> lines;
    const auto add = [&](const ExtraRow& row, const std::string& size, const Page::Origin& origin) {
      lines.push_back({{code_cell(row.offset), code_cell(size), code_cell(row.type),
                        code_cell(row.name, true), code_cell(row.value), prose(row.meaning)},
                       origin});
    };
    if (!record.known_orders.empty()) {
      add({"", headings_.of(&type.order_cases) + " by " + record.order_selector, "_byte_order", "",
           "Refuses an unknown byte order"},
          "", origin_);
    }
    std::set<std::string> kept;
    for (const Row& row : record.rows) {
      const Page::Origin origin{row.field->place, row.field};
      for (const ExtraRow& extra : row.above) add(extra, "", origin);
      add({row.offset(), row.type, row.field->id, row.value, row.field->doc}, row.size, origin);
      for (const ExtraRow& extra : row.below) add(extra, "", origin);
      if (row.position || !row.size.empty()) kept = {"Offset", "Size"};
    }
    if (lines.empty()) add({.type = "nothing", .name = "_empty"}, "", origin_);
    // This column is what makes a root a format, and a table that only another page names a record.
    if (type.outer == nullptr || type.users.empty()) kept.insert("Value");
    write_table({"Offset", "Size", "Type", "Name", "Value", "Meaning"}, std::move(lines), kept);
  }

  void write_cases(const void* table, const std::vector<CaseRow>& cases,
                   const Field* field = nullptr) {
    std::vector<Line> lines;
    lines.reserve(cases.size());
    for (const CaseRow& one : cases)
      lines.push_back({{code_cell(one.labels), code_cell(one.type)}, {one.place, field}});
    paragraph("## " + headings_.of(table));
    write_table({"Case", "Type"}, std::move(lines));
  }

  void write_names(const Enum& names) {
    origin_ = {names.place};
    std::vector<Line> lines;
    lines.reserve(names.members.size());
    for (const Enum::Member& one : names.members)
      lines.push_back(
          {{enum_term(names, one).text, code_cell(one.name, true), prose(one.doc)}, origin_});
    paragraph("## " + headings_.of(&names));
    // A table whose first column has no title is prose, which may go unused without a warning.
    const std::string title = records_.used_enums.contains(&names) ? "Number" : "";
    if (title.empty())
      paragraph("No field has these names. To use them, title the first column `Number`.");
    write_table({title, "Name", "Meaning"}, std::move(lines));
  }

  void find_losses(const Type& type) {
    if (!records_.by_type.contains(&type))
      return page_.losses.push_back(
          {type.place, type.name, "is left out: no field is read as that type"});
    const std::vector<Row>& rows = records_.by_type.at(&type).rows;
    for (const Field& field : type.fields) {
      const std::string name = type.name + '.' + field.id;
      const auto row = std::ranges::find(rows, &field, &Row::field);
      if (records_.values_left_out.contains(&field)) {
        page_.losses.push_back(
            {field.place, name, "is left out: " + records_.values_left_out.at(&field)});
      } else if (row != rows.end() && !row->loss.empty()) {
        page_.losses.push_back({field.place, name, "is carried as bytes: " + row->loss});
      }
    }
  }

  void write_losses() {
    for (const Type& type : description_.types) find_losses(type);
    if (page_.losses.empty()) return;
    paragraph("## What the import left out");
    line("");
    for (const Page::Loss& loss : page_.losses)
      line(fmt::format("- `{}`, at line {}, {}.", loss.name, loss.place.line,
                       escape_markdown(loss.what)));
  }

  const Description& description_;
  const Records& records_;
  const Headings& headings_;
  Page page_;
  Page::Origin origin_;
};

}  // namespace

Page write_page(const Description& description, const Records& records, const Headings& headings) {
  return PageWriter(description, records, headings).write();
}

}  // namespace tor::ksy
