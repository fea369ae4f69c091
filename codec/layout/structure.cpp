#include "codec/layout/structure.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t most_fields = 20'000;
constexpr std::size_t largest_stated_size = 1 << 30;

bool takes_the_rest(const Field& field) {
  if (field.at || field.condition || field.size) return false;
  return field.fills ||
         (field.kind == Kind::group && std::ranges::any_of(field.record->fields, [](Field* inner) {
            return takes_the_rest(*inner);
          }));
}

}  // namespace

std::string StructureBuilder::cell_of(const Field& field, std::string_view column) {
  return plain_cell(field.table->cell(*field.row, column));
}

bool StructureBuilder::mentions(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || (!is_name_letter(text[at - 1]) && text[at - 1] != '(')) &&
        (end == text.size() || !is_name_letter(text[end]))) {
      return true;
    }
  }
  return false;
}

std::optional<std::size_t> StructureBuilder::stated(const Field& field, std::string_view column,
                                                    std::string_view text) {
  const std::optional<Int> number = constant_of(text);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > largest_stated_size) {
    field.fail(column, fmt::format("expected 0 to {}, found {}", largest_stated_size, *number));
  }
  return static_cast<std::size_t>(*number);
}

std::optional<std::size_t> StructureBuilder::step_of(const Field& field) {
  if (field.at || (field.item != nullptr && field.item->at)) return 0;
  return field.condition ? std::nullopt : field.fixed_size;
}

std::size_t StructureBuilder::least_step_of(const Field& field) {
  return field.at || field.condition ? 0 : field.least_size;
}

void StructureBuilder::run() {
  const PageTable& table = spec_.table(plan_.page, "record");
  if (table.rows.empty()) throw PageError(table.file, table.line, "the record has no rows");
  Field& root = *(plan_.root = &plan_.fields.emplace_back());
  root.table = &table;
  root.row = &table.rows.front();
  root.rule = plan_.truncated_rule;
  open_record(root, table, Kind::row);
}

Field& StructureBuilder::add_field(Field& outer, Scope* scope) {
  if (plan_.fields.size() >= most_fields) {
    outer.fail("Type", fmt::format("the page has over {} fields, counting a record's once for "
                                   "each place that uses it",
                                   most_fields));
  }
  return plan_.fields.emplace_back(Field{.table = outer.table,
                                         .row = outer.row,
                                         .name = outer.name,
                                         .rule = outer.rule,
                                         .scope = scope,
                                         .outer = &outer});
}

Scope& StructureBuilder::add_scope(Field& opener, const PageTable* table) {
  const std::size_t depth = opener.scope == nullptr ? 1 : opener.scope->depth + 1;
  if (depth > deepest_record) {
    opener.fail("Type", fmt::format("records lie more than {} deep", deepest_record));
  }
  return *(opener.record = &plan_.scopes.emplace_back(Scope{table, &opener, depth}));
}

void StructureBuilder::read_rule(Field& field) const {
  const std::string given = cell_of(field, "Rule");
  if (given.empty()) return;
  if (!std::ranges::all_of(given,
                           [](char c) { return is_name_letter(c) || c == '.' || c == '-'; })) {
    field.fail("Rule",
               fmt::format("expected a name like {}.checksum, found \"{}\"", plan_.page, given));
  }
  field.rule = given.find('.') == given.npos ? plan_.page + '.' + given : given;
}

const std::vector<std::string>& StructureBuilder::headings_seen_from(const std::string& page) {
  const auto [known, added] = headings_.try_emplace(page);
  for (auto table = spec_.tables().begin(); added && table != spec_.tables().end(); ++table) {
    if (!is_layout_table(*table)) continue;
    if (table->page == page) known->second.push_back(table->heading);
    known->second.push_back(table->page + '.' + table->heading);
  }
  return known->second;
}

const PageTable* StructureBuilder::find_table(const Field& field, std::string_view heading,
                                              std::string_view kind) {
  const PageTable* found = nullptr;
  for (const PageTable* table : spec_.tables({}, kind)) {
    if (!(table->page == field.table->page && equal_any_case(table->heading, heading)) &&
        !equal_any_case(table->page + '.' + table->heading, heading)) {
      continue;
    }
    if (found != nullptr) {
      throw PageError(table->file, table->line,
                      fmt::format("the heading \"{}\" already has such a table, at line {}",
                                  table->heading, found->line));
    }
    found = table;
  }
  if (found != nullptr && std::ranges::count(plan_.sources, found) == 0) {
    plan_.sources.push_back(found);
  }
  return found;
}

TypeSyntax StructureBuilder::type_of(const Field& field) {
  try {
    TypeSyntax type = parse_type(cell_of(field, "Type"), field.table->big_endian,
                                 headings_seen_from(field.table->page));
    if (type.base == TypeBase::string_offset) {
      throw SyntaxError{"str32 and str64 belong to sheets; use a u32 and a cstr placed `at` it"};
    }
    return type;
  } catch (const SyntaxError& error) {
    field.fail("Type", error.message);
  }
}

void StructureBuilder::open_record(Field& field, const PageTable& table, Kind kind) {
  field.kind = kind;
  for (Scope* around = field.scope; around != nullptr; around = around->opener->scope) {
    // The root has a table of one row, so its record is compiled again for any other use.
    if (around->table != &table || around->opener->kind != kind || around->opener == plan_.root)
      continue;
    if (kind == Kind::row) {
      field.record = around;
      field.recurs = true;
      return;
    }
    if (&row_around(field) == &row_around(*around->opener)) {
      field.fail("Type", fmt::format("\"{}\" holds itself; a record can only do so as an "
                                     "array's item or a variant's case",
                                     table.heading));
    }
  }
  if (&field == plan_.root) find_table(field, table.heading, "record");
  if (table.rows.empty()) throw PageError(table.file, table.line, "the record has no rows");
  Scope& scope = add_scope(field, &table);
  field.fixed_size = 0;
  std::set<std::string> names;
  for (auto row = table.rows.begin(); row != table.rows.end();) {
    Field& inner = add_row(scope, field, *row++, names);
    const TypeSyntax type = type_of(inner);
    if (type.base == TypeBase::number && !type.number.fills_word()) {
      build_word(inner, type, row, names);
    } else {
      build_row(inner, type);
    }
    append(field, inner);
  }
}

Field& StructureBuilder::add_row(Scope& scope, Field& outer, const PageRow& row,
                                 std::set<std::string>& names) {
  Field& field = add_field(outer, &scope);
  const PageTable& table = *(scope.table != nullptr ? scope.table : outer.table);
  field.table = &table;
  field.row = &row;
  field.name = table.identifier(row, "Name");
  // SQL does not tell letter cases apart.
  if (!names.insert(lower(field.name)).second) {
    table.fail(row, fmt::format("the name \"{}\" is repeated", field.name));
  }
  field.rule = plan_.page + '.' + field.name;
  read_rule(field);
  field.value.text = cell_of(field, "Value");
  return field;
}

void StructureBuilder::append(Field& record, Field& field) {
  std::vector<Field*>& above = record.record->fields;
  if (field.stated_offset && record.fixed_size) {
    if (*field.stated_offset != *record.fixed_size) {
      field.table->fail(
          *field.row,
          fmt::format("\"{}\" at offset {:#x} {} the row before, which ends at {:#x}", field.name,
                      *field.stated_offset,
                      field.stated_offset < record.fixed_size ? "overlaps" : "leaves a gap after",
                      *record.fixed_size));
    }
    field.stated_offset.reset();
  }
  if (least_step_of(field) > 0) {
    for (auto last = above.rbegin(); last != above.rend() && !(*last)->fixed_size; ++last) {
      if (!takes_the_rest(**last)) continue;
      field.fail("Size", fmt::format("nothing is left for \"{}\", as \"{}\" takes the rest; give "
                                     "that row a size, a count or an \"until\"",
                                     field.name, (*last)->name));
    }
  }
  const std::optional<std::size_t> step = step_of(field);
  record.least_size = std::min(record.least_size + least_step_of(field), largest_stated_size);
  record.fixed_size =
      step && record.fixed_size ? bounded(field, Int{*record.fixed_size} + *step) : std::nullopt;
  above.push_back(&field);
}

std::optional<std::size_t> StructureBuilder::bounded(const Field& field, Int size) {
  if (size > largest_stated_size) {
    field.fail("Type",
               fmt::format("expected at most {} bytes, found {}", largest_stated_size, size));
  }
  return static_cast<std::size_t>(size);
}

void StructureBuilder::read_offset(Field& field) {
  const std::string cell = cell_of(field, "Offset");
  std::string_view rest = cell;
  if (take_word(rest, "at") && !rest.empty()) {
    field.at.text = rest;
  } else if (!cell.empty() && !equal_any_case(cell, "next")) {
    field.stated_offset = stated(field, "Offset", cell);
    if (field.stated_offset) return;
    field.fail("Offset", fmt::format("expected a number, \"next\" or \"at\" and an expression, "
                                     "found \"{}\"{}",
                                     cell, suggestion(cell, {"next", "at " + cell})));
  }
}

const Field* StructureBuilder::array_named_in(const Field& field, std::string_view text) {
  const std::function<const Field*(const Scope&)> search = [&](const Scope& scope) {
    for (const Field* above : scope.fields) {
      const Field* found = above->kind == Kind::group ? search(*above->record) : nullptr;
      if (above->kind == Kind::numbers && mentions(text, above->name)) found = above;
      if (found != nullptr) return found;
    }
    return static_cast<const Field*>(nullptr);
  };
  return search(*field.scope);
}

void StructureBuilder::build_row(Field& field, TypeSyntax type) {
  read_offset(field);
  std::string size = cell_of(field, "Size");
  std::string spaced_at = field.at.text;
  // Only the bracket of a function hides a name.
  for (std::size_t at = 0; at < spaced_at.size(); ++at) {
    if (spaced_at[at] == '(' && (at == 0 || !is_name_letter(spaced_at[at - 1])))
      spaced_at[at] = ' ';
  }
  if (const Field* offsets = array_named_in(field, spaced_at)) {
    return build_scattered(field, std::move(type), *offsets, size);
  }
  build_type(field, std::move(type), false);
  apply_size(field, size);
}

void StructureBuilder::build_scattered(Field& field, TypeSyntax type, const Field& offsets,
                                       const std::string& size) {
  if (!type.until.empty())
    field.fail("Type", "items that are placed by an array need no \"until\"");
  field.condition.text = std::exchange(type.condition, {});
  // The only brackets of raw or char give its length, unless they count the offsets.
  if (type.counts.size() > (type.is_bytes() ? 1U : 0U) ||
      (type.is_bytes() && !size.empty() && !type.counts.empty() && !type.counts[0].empty() &&
       type.counts[0] == offsets.count.text)) {
    field.count.text = type.counts.back();
    type.counts.pop_back();
  }
  const bool lone_entry = type.base == TypeBase::entry && type.counts.empty() && size.empty();
  build_array(field, std::move(type), size);
  field.item->at = std::exchange(field.at, {});
  field.item->bounded_by_next = lone_entry;
  field.fixed_size = field.least_size = 0;
}

void StructureBuilder::build_word(Field& first, const TypeSyntax& first_type,
                                  std::vector<PageRow>::const_iterator& next,
                                  std::set<std::string>& names) {
  const NumberType word = first_type.number;
  const std::string offset = cell_of(first, "Offset");
  read_offset(first);
  first.kind = Kind::group;
  first.condition.text = first_type.condition;
  first.value.text.clear();
  first.fixed_size = first.least_size = word.size;
  Scope& scope = add_scope(first, nullptr);
  scope.transparent = scope.is_word = true;
  names.erase(lower(first.name));
  --next;
  for (std::uint64_t left = ~std::uint64_t{0} >> (64 - 8 * word.size); left != 0; ++next) {
    const auto refuse_gap = [&] {
      scope.fields.back()->fail(
          "Type",
          fmt::format("bit {} of the word has no row; each bit needs one", std::countr_zero(left)));
    };
    if (next == first.table->rows.end()) refuse_gap();
    Field& bits = add_row(scope, first, *next, names);
    TypeSyntax type = type_of(bits);
    const NumberType& number = type.number;
    if (type.base != TypeBase::number || number.fills_word() || number.size != word.size)
      refuse_gap();
    const std::string own_offset = cell_of(bits, "Offset");
    if (!own_offset.empty() && !equal_any_case(own_offset, "next") && own_offset != offset &&
        !(first.stated_offset && constant_of(own_offset) == constant_of(offset))) {
      refuse_gap();
    }
    if (std::exchange(type.condition, {}) != first.condition.text ||
        number.big_endian != word.big_endian) {
      bits.fail("Type", "the bits of one word need the same byte order and the same \"if\"");
    }
    const std::uint64_t own = number.mask() << number.first_bit;
    if ((own & ~left) != 0)
      bits.fail("Type", fmt::format("\"{}\" overlaps the bits of a row above", bits.name));
    left &= ~own;
    build_type(bits, std::move(type), false);
    apply_size(bits, cell_of(bits, "Size"));
    if (bits.size || bits.fills)
      bits.fail("Size", fmt::format("expected {}, the size of the word", word.size));
    scope.fields.push_back(&bits);
  }
}

void build_structure(const Spec& spec, Plan& plan) {
  StructureBuilder(spec, plan).run();
}

}  // namespace tor::layout
