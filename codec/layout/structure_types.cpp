#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/structure.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t most_columns_of_array = 1000;
constexpr std::size_t longest_filled_text = 1 << 20;

}  // namespace

void StructureBuilder::build_type(Field& field, TypeSyntax type, bool own_row) {
  field.condition.text = std::exchange(type.condition, {});
  // One stream can have no count, so brackets before "via" give its plain size.
  if (type.via && type.plain_size.empty() && type.counts.size() == 1) {
    type.plain_size = type.counts.front();
    type.counts.clear();
  }
  if (type.is_bytes() && type.counts.size() <= 1) return build_bytes(field, type);
  if (!type.counts.empty()) return build_counted(field, std::move(type), own_row);
  switch (type.base) {
    case TypeBase::number:
      field.kind = Kind::number;
      set_number(field, type);
      field.fixed_size = field.least_size = type.number.size;
      return;
    case TypeBase::cstr:
      field.kind = Kind::bytes;
      field.is_text = true;
      field.terminator.assign(1, '\0');
      field.least_size = 1;
      return;
    case TypeBase::heading:
      build_heading(field, type, own_row);
      break;
    case TypeBase::pad:
      field.kind = Kind::pad;
      field.alignment = type.alignment;
      break;
    case TypeBase::entry:
      field.kind = Kind::entry;
      field.via = type.via;
      field.count.text = type.plain_size;
      break;
    default:
      field.fixed_size = 0;
  }
  if (field.value) field.fail("Value", "only a number, raw bytes or text can have one");
}

void StructureBuilder::set_number(Field& field, const TypeSyntax& type) {
  field.number = type.number;
  if (type.names.empty()) return;
  const PageTable* table = find_table(field, type.names, "names");
  if (table == nullptr) {
    field.fail("Type", fmt::format("no heading \"{}\" has a table Number | Name{}", type.names,
                                   suggestion(type.names, headings_seen_from(field.table->page))));
  }
  std::shared_ptr<const Names>& names = names_[table];
  if (!names) names = read_names(*table);
  field.names = names;
  field.names_table = table;
}

std::shared_ptr<const Names> StructureBuilder::read_names(const PageTable& table) const {
  const std::string page = table.page == plan_.page ? "" : table.page + ' ';
  const auto names = std::make_shared<Names>(
      snake_case(fmt::format("{} {}{}", plan_.page, page, table.heading)), "number");
  names->open = true;
  for (const PageRow& row : table.rows) {
    const std::optional<Int> number = constant_of(plain_cell(table.cell(row, "Number")));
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
  }
  return names;
}

void StructureBuilder::build_heading(Field& field, const TypeSyntax& type, bool own_row) {
  const PageTable* table =
      find_table(field, type.heading, type.selector.empty() ? "record" : "cases");
  if (table == nullptr) {
    field.fail("Type", type.selector.empty()
                           ? fmt::format("\"{0}\" has no record; cases need \"{0} by\" a field, "
                                         "and names need \"u16 as {0}\"",
                                         type.heading)
                           : fmt::format("\"{}\" has no table Case | Type", type.heading));
  }
  if (type.selector.empty()) return open_record(field, *table, own_row ? Kind::row : Kind::group);

  for (const Field* around = field.outer; around->scope == field.scope; around = around->outer) {
    if (around->cases.table == table) {
      field.fail("Type", fmt::format("\"{}\" is one of its own cases", table->heading));
    }
  }
  if (table->rows.empty()) throw PageError(table->file, table->line, "the table has no cases");
  field.kind = Kind::variant;
  field.selector.text = type.selector;
  field.cases.table = table;
  for (const PageRow& row : table->rows) {
    Field& choice = add_field(field, field.scope);
    choice.table = table;
    choice.row = &row;
    read_rule(choice);
    build_type(choice, type_of(choice), true);
    const bool first = field.cases.fields.empty();
    field.least_size =
        first ? least_step_of(choice) : std::min(field.least_size, least_step_of(choice));
    if (first || field.fixed_size != step_of(choice))
      field.fixed_size = first ? step_of(choice) : std::nullopt;
    field.cases.fields.push_back(&choice);
  }
}

std::optional<std::string> StructureBuilder::terminator_of(const Field& field,
                                                           const TypeSyntax& type) {
  try {
    if (std::optional<std::string> bytes = constant_bytes(type.until)) {
      if (bytes->empty()) throw SyntaxError{"expected some bytes after \"until\""};
      return bytes;
    }
  } catch (const SyntaxError& error) {
    field.fail("Type", error.message);
  }
  const std::optional<Int> number = constant_of(type.until);
  if (!number) return std::nullopt;
  const bool of_numbers = type.base == TypeBase::number && type.counts.size() == 1;
  const NumberType item = of_numbers ? type.number : *parse_number_type("u8");
  if (!item.holds(*number)) field.fail("Type", "after \"until\", write the bytes, as in FF FF");
  Bytes bytes(item.size, 0);
  item.store(bytes.data(), static_cast<Cell>(*number));
  return std::string(as_text(bytes));
}

void StructureBuilder::build_bytes(Field& field, const TypeSyntax& type) {
  field.kind = Kind::bytes;
  field.is_text = type.base == TypeBase::characters;
  const std::string length = type.counts.empty() ? cell_of(field, "Size") : type.counts.front();
  if (!type.until.empty()) {
    field.terminator = terminator_of(field, type).value_or("");
    if (field.terminator.empty())
      field.fail("Type", "text and raw bytes end at bytes, as in until 0A");
    field.least_size = field.terminator.size();
  } else if (const std::optional<std::size_t> fixed = stated(field, "Type", length)) {
    field.length = field.fixed_size = field.least_size = *fixed;
    field.drops_nuls = field.is_text;
    if (field.is_text && field.least_size > longest_filled_text) {
      field.fail("Type", fmt::format("char[N] holds at most {} bytes", longest_filled_text));
    }
  } else if (!type.counts.empty() && !length.empty()) {
    field.count.text = length;
  } else {
    field.fills = true;
  }
}

bool StructureBuilder::is_used_as_array(const Field& field) const {
  if (field.value.text.find('(') != std::string::npos && !constant_of(field.value.text))
    return true;
  return std::ranges::any_of(
      spec_.tables(field.table->page, "record"), [&](const PageTable* table) {
        return std::ranges::any_of(table->rows, [&](const PageRow& row) {
          std::string cells =
              fmt::format("{} {}", table->cell(row, "Offset"), table->cell(row, "Size"));
          std::ranges::replace(cells, '(', ' ');
          return mentions(cells, field.name);
        });
      });
}

void StructureBuilder::build_counted(Field& field, TypeSyntax type, bool is_case) {
  const std::optional<std::string> terminator =
      type.until.empty() ? std::nullopt : terminator_of(field, type);
  const std::string test = terminator ? "" : type.until;
  field.terminator = terminator.value_or("");
  field.count.text = type.counts.back();
  field.fills = !field.count && type.until.empty();
  const std::optional<std::size_t> count = stated(field, "Type", field.count.text);
  type.until.clear();
  type.counts.pop_back();

  std::optional<std::size_t> item_size = type.number.size;
  std::size_t least_item_size = type.number.size;
  if (type.base != TypeBase::number || !type.counts.empty() || !test.empty()) {
    build_array(field, std::move(type), "");
    field.item->until.text = test;
    item_size = field.item->fixed_size;
    least_item_size = field.item->least_size;
    if (item_size == 0U && (!count || *count > 0) && !places_pieces(*field.item)) {
      field.fail("Type", "its items take no bytes");
    }
  } else if (count && *count <= most_columns_of_array && (is_case || !is_used_as_array(field))) {
    build_columns(field, type, *count);
  } else {
    field.kind = Kind::numbers;
    set_number(field, type);
  }
  if (count && item_size) field.fixed_size = bounded(field, Int{*count} * *item_size);
  field.least_size = *bounded(field, Int{count.value_or(test.empty() ? 0 : 1)} * least_item_size) +
                     field.terminator.size();
}

bool StructureBuilder::places_pieces(const Field& field) {
  bool found = field.at || field.recurs;
  for_each_inner(field, [&](const Field& inner) { found = found || places_pieces(inner); });
  return found;
}

void StructureBuilder::build_columns(Field& field, const TypeSyntax& type, std::size_t count) {
  field.count = {};
  const std::vector<std::string_view> values = alternatives(field.value.text);
  std::string_view bare = values.empty() ? "" : values.front();
  take_word(bare, "usually");
  if (count > 1 && (bare.starts_with('"') || (from_hex(bare) && bare.find(' ') != bare.npos &&
                                              split(bare, ' ').size() != type.number.size))) {
    field.kind = Kind::bytes;
    field.length = count * type.number.size;
    return;
  }
  field.kind = Kind::group;
  Scope& scope = add_scope(field, nullptr);
  scope.transparent = true;
  for (std::size_t at = 0; at < count; ++at) {
    Field& item = *scope.fields.emplace_back(&add_field(field, &scope));
    item.name = fmt::format("{}_{}", field.name, at);
    item.value = field.value;
    build_type(item, type, false);
  }
  field.value = {};
}

void StructureBuilder::build_array(Field& field, TypeSyntax item_type,
                                   const std::string& item_size) {
  field.kind = Kind::array;
  Field& item = *(field.item = &add_field(field, field.scope));
  if (item_type.base == TypeBase::heading && item_type.counts.empty() &&
      item_type.selector.empty()) {
    item.value = std::exchange(field.value, {});
    build_type(item, std::move(item_type), true);
    return apply_size(item, item_size);
  }
  item.kind = Kind::row;
  Scope& scope = add_scope(item, nullptr);
  Field& only = add_field(item, &scope);
  only.value = std::exchange(field.value, {});
  if (item_type.is_bytes() && item_type.counts.empty()) item_type.counts.emplace_back();
  build_type(only, std::move(item_type), false);
  apply_size(only, item_size);
  item.fixed_size = 0;
  append(item, only);
}

void StructureBuilder::apply_size(Field& field, const std::string& cell) {
  if (equal_any_case(cell, "rest")) {
    field.fills = true;
    return;
  }
  if (cell.empty()) return;
  const std::optional<std::size_t> size = stated(field, "Size", cell);
  const std::string type = cell_of(field, "Type");
  if (size && field.fixed_size) {
    if (size == field.fixed_size) return;
    field.fail("Size", fmt::format("{} is {} bytes, not {}", type, *field.fixed_size, *size));
  }
  field.size.text = cell;
  if (!size) return;
  const std::optional<std::size_t> each = field.kind == Kind::numbers ? field.number.size
                                          : field.item != nullptr     ? field.item->fixed_size
                                                                      : std::nullopt;
  if (*size < field.least_size || (field.fills && each > 0U && *size % *each != 0)) {
    field.fail("Size", fmt::format("{} cannot be {} bytes", type, *size));
  }
  field.fixed_size = field.least_size = *size;
}

}  // namespace tor::layout
