// The first step of compiling: from the page's rows to a tree of fields.
#include <fmt/core.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {
namespace {

using TypeBase = TypeSyntax::Base;

constexpr std::size_t most_fields = 20'000;
constexpr std::size_t most_columns_of_array = 1000;
constexpr std::size_t largest_stated_size = 1 << 30;
constexpr std::size_t longest_filled_text = 1 << 20;

std::string cell_of(const Field& field, std::string_view column) {
  return plain_cell(field.table->cell(*field.row, column));
}

/// Whether an expression in `text` could name `name`.
bool mentions(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const std::size_t end = at + name.size();
    if ((at == 0 || (!is_name_letter(text[at - 1]) && text[at - 1] != '(')) &&
        (end == text.size() || !is_name_letter(text[end]))) {
      return true;
    }
  }
  return false;
}

/// A size or count that the page gives as a number.
std::optional<std::size_t> stated(const Field& field, std::string_view column,
                                  std::string_view text) {
  const std::optional<Int> number = constant_of(text);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > largest_stated_size) {
    field.fail(column, fmt::format("expected 0 to {}, found {}", largest_stated_size, *number));
  }
  return static_cast<std::size_t>(*number);
}

/// What a field adds to the offset of the next.
std::optional<std::size_t> step_of(const Field& field) {
  if (field.at || (field.item != nullptr && field.item->at)) return 0;
  return field.condition ? std::nullopt : field.fixed_size;
}

std::size_t least_step_of(const Field& field) {
  return field.at || field.condition ? 0 : field.least_size;
}

bool takes_the_rest(const Field& field) {
  if (field.at || field.condition || field.size) return false;
  return field.fills ||
         (field.kind == Kind::group && std::ranges::any_of(field.record->fields, [](Field* inner) {
            return takes_the_rest(*inner);
          }));
}

class StructureBuilder {
 public:
  StructureBuilder(const Spec& spec, Plan& plan) : spec_(spec), plan_(plan) {}

  void run() {
    const PageTable& table = spec_.table(plan_.page, "record");
    if (table.rows.empty()) throw PageError(table.file, table.line, "the record has no rows");
    Field& root = *(plan_.root = &plan_.fields.emplace_back());
    root.table = &table;
    root.row = &table.rows.front();
    root.rule = plan_.truncated_rule;
    open_record(root, table, Kind::row);
  }

 private:
  /// A field that comes from the same row as `outer`.
  Field& add_field(Field& outer, Scope* scope) {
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

  Scope& add_scope(Field& opener, const PageTable* table) {
    const std::size_t depth = opener.scope == nullptr ? 1 : opener.scope->depth + 1;
    if (depth > deepest_record) {
      opener.fail("Type", fmt::format("records lie more than {} deep", deepest_record));
    }
    return *(opener.record = &plan_.scopes.emplace_back(Scope{table, &opener, depth}));
  }

  void read_rule(Field& field) const {
    const std::string given = cell_of(field, "Rule");
    if (given.empty()) return;
    if (!std::ranges::all_of(given,
                             [](char c) { return is_name_letter(c) || c == '.' || c == '-'; })) {
      field.fail("Rule",
                 fmt::format("expected a name like {}.checksum, found \"{}\"", plan_.page, given));
    }
    field.rule = given.find('.') == given.npos ? plan_.page + '.' + given : given;
  }

  const std::vector<std::string>& headings_seen_from(const std::string& page) {
    const auto [known, added] = headings_.try_emplace(page);
    for (auto table = spec_.tables().begin(); added && table != spec_.tables().end(); ++table) {
      if (!is_layout_table(*table)) continue;
      if (table->page == page) known->second.push_back(table->heading);
      known->second.push_back(table->page + '.' + table->heading);
    }
    return known->second;
  }

  /// Null if that heading has no table of this kind.
  const PageTable* find_table(const Field& field, std::string_view heading, std::string_view kind) {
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

  TypeSyntax type_of(const Field& field) {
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

  void open_record(Field& field, const PageTable& table, Kind kind) {
    field.kind = kind;
    for (Scope* around = field.scope; around != nullptr; around = around->opener->scope) {
      if (around->table != &table || around->opener->kind != kind) continue;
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

  Field& add_row(Scope& scope, Field& outer, const PageRow& row, std::set<std::string>& names) {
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

  /// Checks a row's offset against those above, and adds it to its record.
  static void append(Field& record, Field& field) {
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

  static std::optional<std::size_t> bounded(const Field& field, Int size) {
    if (size > largest_stated_size) {
      field.fail("Type",
                 fmt::format("expected at most {} bytes, found {}", largest_stated_size, size));
    }
    return static_cast<std::size_t>(size);
  }

  static void read_offset(Field& field) {
    const std::string cell = cell_of(field, "Offset");
    std::string_view rest = cell;
    if (take_word(rest, "at") && !rest.empty()) {
      field.at.text = rest;
    } else if (!cell.empty() && !equal_any_case(cell, "next") &&
               !(field.stated_offset = stated(field, "Offset", cell))) {
      field.fail("Offset", fmt::format("expected a number, \"next\" or \"at\" and an expression, "
                                       "found \"{}\"{}",
                                       cell, suggestion(cell, {"next", "at " + cell})));
    }
  }

  /// Whether a cell of a placed row names an array of numbers of its own record.
  static const Field* array_named_in(const Field& field, std::string_view text) {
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

  void build_row(Field& field, TypeSyntax type) {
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

  /// An array whose items each lie at an offset of their own. Its Size is that of an item.
  void build_scattered(Field& field, TypeSyntax type, const Field& offsets,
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

  /// Gathers the rows that share a word. `first` becomes their group.
  void build_word(Field& first, const TypeSyntax& first_type,
                  std::vector<PageRow>::const_iterator& next, std::set<std::string>& names) {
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
        scope.fields.back()->fail("Type",
                                  fmt::format("bit {} of the word has no row; each bit needs one",
                                              std::countr_zero(left)));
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

  /// With `own_row`, a record gets a row of its own.
  void build_type(Field& field, TypeSyntax type, bool own_row) {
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

  void set_number(Field& field, const TypeSyntax& type) {
    field.number = type.number;
    if (type.names.empty()) return;
    const PageTable* table = find_table(field, type.names, "names");
    if (table == nullptr) {
      field.fail("Type",
                 fmt::format("no heading \"{}\" has a table Number | Name{}", type.names,
                             suggestion(type.names, headings_seen_from(field.table->page))));
    }
    std::shared_ptr<const Names>& names = names_[table];
    if (!names) names = read_names(*table);
    field.names = names;
    field.names_table = table;
  }

  std::shared_ptr<const Names> read_names(const PageTable& table) const {
    const std::string page = table.page == plan_.page ? "" : table.page + ' ';
    const auto names = std::make_shared<Names>(
        snake_case(fmt::format("{} {}{}", plan_.page, page, table.heading)), "number");
    names->open = true;
    for (const PageRow& row : table.rows) {
      const std::optional<Int> number = constant_of(plain_cell(table.cell(row, "Number")));
      const std::string name(table.cell(row, "Name"));
      if (!number || *number < null_cell || *number > ~std::uint64_t{0}) {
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

  void build_heading(Field& field, const TypeSyntax& type, bool own_row) {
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

  /// The bytes of `until FF FF`. Nothing if it is a test of the item.
  static std::optional<std::string> terminator_of(const Field& field, const TypeSyntax& type) {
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

  static void build_bytes(Field& field, const TypeSyntax& type) {
    field.kind = Kind::bytes;
    field.is_text = type.base == TypeBase::characters;
    const std::string length = type.counts.empty() ? cell_of(field, "Size") : type.counts.front();
    if (!type.until.empty()) {
      field.terminator = terminator_of(field, type).value_or("");
      if (field.terminator.empty())
        field.fail("Type", "text and raw bytes end at bytes, as in until 0A");
      field.least_size = field.terminator.size();
    } else if ((field.length = stated(field, "Type", length))) {
      field.fixed_size = field.least_size = *field.length;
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

  /// Whether an array of so many numbers is wanted whole, and not as a column for each.
  bool is_used_as_array(const Field& field) const {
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

  void build_counted(Field& field, TypeSyntax type, bool is_case) {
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
    field.least_size =
        *bounded(field, Int{count.value_or(test.empty() ? 0 : 1)} * least_item_size) +
        field.terminator.size();
  }

  static bool places_pieces(const Field& field) {
    bool found = field.at || field.recurs;
    for_each_inner(field, [&](const Field& inner) { found = found || places_pieces(inner); });
    return found;
  }

  /// `u16[4]`, as the fields name_0 to name_3.
  void build_columns(Field& field, const TypeSyntax& type, std::size_t count) {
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

  void build_array(Field& field, TypeSyntax item_type, const std::string& item_size) {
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

  static void apply_size(Field& field, const std::string& cell) {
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

  const Spec& spec_;
  Plan& plan_;
  std::map<std::string, std::vector<std::string>> headings_;
  std::map<const PageTable*, std::shared_ptr<const Names>> names_;
};

}  // namespace

void build_structure(const Spec& spec, Plan& plan) {
  StructureBuilder(spec, plan).run();
}

}  // namespace tor::layout
