#include "codec/layout/analysis/schemas.hpp"

#include <algorithm>
#include <map>

#include "codec/core/number_block.hpp"

namespace tor::layout {
namespace {

template <class Item>
void add_once(std::vector<Item>& list, const Item& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

/// Tells the schemas of a field's notes, and of the columns that hold its offset or its entry.
void declare_belongings(const Field& field, const Parallels& parallels, const Derivations& derived,
                        const Tables& tables, std::vector<Schema>& schemas) {
  const Field* main_array = field.is_element() ? parallels[field].main_array : nullptr;
  const Field& row = main_array != nullptr ? main_array->item()
                     : field.is_item()     ? field
                                           : row_around(field);
  // The item of a parallel array has no table.
  if (tables.cells[row].table == none) return;
  Schema& schema = schemas[tables.cells[row].table];
  const FieldCells& cells = tables.cells[field];
  const auto declare = [&](bool has_it, std::string_view suffix) {
    if (has_it) add_once(schema.notes, cells.note + std::string(suffix));
  };
  const NumberForm form = field.kind == Kind::number ? field.number().form : NumberForm::word;
  const auto* bytes = field.type.as<model::ByteString>();
  declare(field.usually() || field.kind == Kind::pad, "");
  declare(derived[field].may_go_unused, note::unused);
  declare(derived[field].presence_from_rows, note::present);
  declare(derived[field].presence_is_guessed || (bytes != nullptr && bytes->may_lack_mark),
          note::absent);
  declare(form == NumberForm::bits, note::spare);
  declare(form == NumberForm::varint || form == NumberForm::text, note::spelling);
  declare(field.kind == Kind::slack || (bytes != nullptr && bytes->is_filled()), note::slack);
  declare(field.kind == Kind::substream, note::gaps);
  declare(field.kind == Kind::substream, note::pinned);
  declare(field.place.is_optional, note::misfit);
  declare(field.depends != nullptr, note::depends);
  if (cells.found_at_column != none) add_once(schema.offset_columns, cells.found_at_column);
  if (field.kind == Kind::entry && cells.column != none)
    add_once(schema.entry_columns, cells.column);
}

bool has_own_rows(const Field& field, const Parallels& parallels) {
  return field.is_array() && !field.in_view && parallels[field].main_array == nullptr;
}

/// The arrays whose length each field gives, by that field's id.
std::map<std::size_t, std::vector<const Field*>> arrays_by_count(const FieldTree& tree,
                                                                 const Formulas& formulas,
                                                                 const Parallels& parallels) {
  std::map<std::size_t, std::vector<const Field*>> arrays;
  for (const Field& array : tree) {
    if (!has_own_rows(array, parallels)) continue;
    for (const Operand& operand :
         formulas.of(array, array.expr(Clause::count) ? Clause::count : Clause::size).operands) {
      if (operand.is_slot() || operand.is_paired()) arrays[operand.head().id].push_back(&array);
    }
  }
  return arrays;
}

enum class Sharing { no, shared, parallel };

Sharing sharing_of(const Field& count, const std::vector<const Field*>& arrays,
                   const Parallels& parallels) {
  const Field& first = *arrays.front();
  const ExprPtr length = first.expr(Clause::count);
  Sharing found = Sharing::no;
  for (const Field* array : arrays) {
    // An array that lies in the items of another is there many times for one count.
    for (const Field* outer = array->outer; outer != &common_outer(*array, count);
         outer = outer->outer) {
      if (outer->is_array() && outer != parallels[count].main_array) return Sharing::shared;
    }
    if (array == &first || common_outer(first, *array).kind == Kind::variant) continue;
    const bool is_as_long =
        length && (array == &count ? length->as<Reference>() != nullptr
                                   : same_expr(array->expr(Clause::count), length));
    if (!is_as_long || &row_around(first) != &row_around(*array)) return Sharing::shared;
    found = Sharing::parallel;
  }
  return found;
}

/// Nothing unless the item is a whole number that nothing checks or names, and that no expression
/// asks about.
std::optional<BlockType> block_type_of(const Field& item, const Schema& schema,
                                       const FastPaths& fast_paths) {
  if (!item.is_item() || item.outer->kind != Kind::numbers ||
      fast_paths[*item.outer].flat_items == nullptr || !item.outer->terminator().empty() ||
      item.item().kind != Kind::number || !item.item().number().fills_word() ||
      schema.columns.size() != block_column + 1 || schema.columns.back().names)
    return std::nullopt;
  const NumberType& type = item.item().number();
  return BlockType{static_cast<std::uint8_t>(type.size), type.sign() != 0, type.big_endian};
}

/// All the uses of a record share its tables, so they must agree.
void declare_blocks(const FieldTree& tree, const Tables& tables, const FastPaths& fast_paths,
                    std::vector<Schema>& schemas) {
  std::vector<bool> is_met(schemas.size());
  for (const Field& field : tree) {
    const std::size_t table = tables.cells[field].table;
    if (field.kind != Kind::row || table == none) continue;
    const std::optional<BlockType> type = block_type_of(field, schemas[table], fast_paths);
    const bool agrees = !is_met[table] || schemas[table].block_type == type;
    schemas[table].block_type = agrees ? type : std::nullopt;
    is_met[table] = true;
  }
}

}  // namespace

std::vector<Schema> complete_schemas(const FieldTree& tree, const Formulas& formulas,
                                     const Parallels& parallels, const Derivations& derived,
                                     const Tables& tables, const FastPaths& fast_paths) {
  std::vector<Schema> schemas;
  schemas.reserve(tables.layouts.size());
  for (const TableLayout& table : tables.layouts) {
    schemas.push_back(table.schema);
    if (table.field_column != none) schemas.back().field_column = table.field_column;
  }
  declare_blocks(tree, tables, fast_paths, schemas);
  if (tables.gaps_table != none) schemas[tables.gaps_table].gaps = note::gaps_file;
  for (const Field& field : tree) {
    if (field.outer != nullptr && !field.in_view && !field.is_parameter())
      declare_belongings(field, parallels, derived, tables, schemas);
  }
  for (auto& [id, arrays] : arrays_by_count(tree, formulas, parallels)) {
    const Field& count = tree[id];
    if (has_own_rows(count, parallels)) arrays.push_back(&count);
    const Sharing sharing = sharing_of(count, arrays, parallels);
    if (sharing == Sharing::no) continue;
    for (const Field* array : arrays) {
      const FieldCells& item = tables.cells[array->item()];
      const TableLayout& table = tables.layouts[item.table];
      const TableLayout::ParentKey& key = *table.parent_key(item.relation);
      std::ranges::find(schemas[item.table].links, key.column, &Link::column)
          ->shared_counts.push_back({tables.cells[count].note,
                                     table.field_column == none ? 0 : key.field_number,
                                     sharing == Sharing::parallel});
    }
  }
  return schemas;
}

}  // namespace tor::layout
