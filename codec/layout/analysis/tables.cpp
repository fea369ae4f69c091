#include "codec/layout/analysis/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

using model::snake_case;

/// A column, before the table's other columns are known.
struct ColumnDraft {
  Column column;
  std::string prefix;     ///< The inline records that it lies in, for when its name is taken.
  std::string type_word;  ///< For when another case has the field's name.
  bool is_parallel = false;
  std::set<const Field*> always_filled_by;  ///< Among the rows of its table.
  std::vector<std::size_t*> numbers;        ///< Each gets the column's number.
};

struct TableDraft {
  std::string heading;
  std::vector<const Field*> rows;
  std::vector<ColumnDraft> columns;
  std::map<std::string, std::size_t> columns_by_path;
  std::vector<std::size_t> relations;
  bool has_key = false;
  std::map<std::string, std::string> flat_names;  ///< By path.
  std::set<std::string> flat_names_taken;
};

/// Tells the fields of a row apart, as names joined by `_` do not: `pos_x` may lie beside `pos.x`.
/// The cases of a variant have one path.
std::string path_in_row(const Field& field) {
  std::string path = field.name;
  for (const Field* outer = field.outer; outer != nullptr && outer->kind != Kind::row;
       outer = outer->outer) {
    if (outer->is_inline_record() && outer->kind != Kind::word) path.insert(0, outer->name + '.');
  }
  return path;
}

const model::Type& value_type(const Field& field, const Formulas& formulas) {
  return field.kind == Kind::let ? formulas.of(field, Clause::let).result : field.type;
}

std::string type_word(const model::Type& given) {
  if (const auto* bytes = given.as<model::ByteString>())
    return std::string(bytes->charset ? bytes->charset->name() : bytes->encoding->column_suffix);
  const auto& number = *given.as<model::Number>();
  const NumberType& type = number.type;
  return fmt::format("{}{}{}", number.names() != nullptr ? number.names()->sql_table + '_' : "",
                     type.is_float    ? 'f'
                     : type.is_signed ? 'i'
                                      : 'u',
                     type.bits);
}

std::string claim_name(std::string name, std::set<std::string>& taken) {
  while (!taken.insert(lower(name)).second) name += '_';
  return name;
}

/// A field keeps its name unless another has it. Then inline records lend theirs, and cases their
/// type.
void name_columns(std::vector<ColumnDraft>& drafts, std::set<std::string>& taken) {
  std::map<std::string, std::set<std::string>> prefixes;
  for (const ColumnDraft& draft : drafts) prefixes[lower(draft.column.name)].insert(draft.prefix);
  std::vector<ColumnDraft*> by_precedence;
  for (ColumnDraft& draft : drafts) {
    if (prefixes[lower(draft.column.name)].size() > 1) draft.column.name.insert(0, draft.prefix);
    by_precedence.push_back(&draft);
  }
  std::ranges::stable_sort(by_precedence, {}, [](const ColumnDraft* draft) {
    return std::tuple(draft->column.role != Role::data, !draft->prefix.empty(),
                      draft->column.type != Type::bytes);
  });
  for (ColumnDraft* draft : by_precedence) {
    std::string& name = draft->column.name;
    if (taken.contains(lower(name)) && !draft->type_word.empty())
      name += '_' + snake_case(draft->type_word);
    name = claim_name(name, taken);
  }
}

class TableMapper {
 public:
  TableMapper(const model::Page& page, const FieldTree& tree, const Formulas& formulas,
              const Parallels& parallels, const Derivations& derived)
      : page_(page),
        tree_(tree),
        formulas_(formulas),
        parallels_(parallels),
        derived_(derived),
        result_{PerField<FieldCells>(tree)} {}

  Tables run() {
    const auto is_entry = [](const Field& field) { return field.kind == Kind::entry; };
    result_.has_lone_entry = std::ranges::count_if(tree_, is_entry) == 1 &&
                             is_certain_in(*std::ranges::find_if(tree_, is_entry), tree_.front());
    add_rows(tree_.front(), {});
    for (TableDraft& draft : drafts_) result_.layouts.push_back(finish(draft));
    result_.layouts.front().schema.single = true;
    find_null_columns(tree_.front());
    for (const TableDraft& draft : drafts_) {
      for (const Field* row : draft.rows) find_null_in_row(*row);
    }
    if (std::ranges::any_of(tree_, &Field::is_piece)) {
      result_.gaps_table = result_.layouts.size();
      result_.layouts.push_back(
          {{.name = sql_name("_gaps"),
            .file = "_gaps",
            .columns = {Column::position("found_at"), Column::position("size")}}});
    }
    return std::move(result_);
  }

 private:
  /// Where a field lies in its row.
  struct Where {
    std::size_t table = none;
    const Field* row = nullptr;
    std::string prefix;
    bool is_certain = true;
    std::map<std::string, std::size_t> layers;  ///< The substreams around it, counted by path.
  };

  FieldCells& cells(const Field& field) { return result_.cells[field]; }
  std::string sql_name(const std::string& heading) const {
    return snake_case(page_.name) + '_' + heading;
  }

  /// Whether it has a cell: a stored one, or one that only SQL and `show` see.
  bool has_cell(const Field& field) const {
    if (field.kind == Kind::let) return !field.is_parameter() && formulas_.of(field, Clause::let);
    return derived_[field].is_stored ||
           (field.in_view && (field.kind == Kind::number || field.kind == Kind::bytes));
  }

  ColumnDraft draft_of(const Field& field) const {
    ColumnDraft draft{.column = column_for(field, formulas_),
                      .type_word = type_word(value_type(field, formulas_))};
    if (derived_[field].is_stored) return draft;
    draft.column.role = Role::computed;
    draft.column.nullable = true;
    return draft;
  }

  /// Whether the cells of a row tell which case of a variant it has.
  bool has_distinct_cases(const Field& variant) const {
    std::set<std::string> seen;
    return std::ranges::all_of(variant.inner, [&](const Field* choice) {
      const Field& content = choice->content();
      if (choice->condition) return false;
      if (content.kind == Kind::row)
        return seen.insert(content.heading()->page + '.' + content.heading()->heading).second;
      if (content.kind == Kind::nothing) return seen.insert("").second;
      return derived_[content].is_stored && seen.insert(type_word(content.type)).second;
    });
  }

  static ColumnDraft steering_draft(const Field& field) {
    if (field.kind == Kind::byte_order) return {Column::unsigned_bits(field.name, 1)};
    if (field.kind == Kind::substream)
      return {.column = Column::unsigned_bits(field.name + "_key", 8),
              .type_word = std::string(field.transform()->word())};
    const auto names = std::make_shared<Names>();
    for (const model::Case& one : field.as<model::Switch>().cases->cases) {
      std::string label = one.labels.front().whole.text;
      std::erase(label, '"');
      while (!names->add(static_cast<Cell>(names->by_number().size()), label)) label += '_';
    }
    return {.column = Column::named(field.name + "_case", names),
            .type_word = field.as<model::Switch>().cases->table->heading};
  }

  /// The name for a field's notes and child rows, which no other field of its table has.
  std::string flat_name(const Field& field, const Where& where) {
    TableDraft& table = drafts_[where.table];
    const auto [known, added] = table.flat_names.try_emplace(path_in_row(field));
    if (added) known->second = claim_name(where.prefix + field.name, table.flat_names_taken);
    return known->second;
  }

  /// All uses of a record share a table. Items that are no records get the name of their array.
  std::size_t table_for(const Field& row, const Where& parent) {
    constexpr std::size_t most_tables = 1000;
    const PageTable* source = row.heading();
    const std::string path =
        row.id == 0 ? "root"
        : source != nullptr
            ? (row.in_view ? "view" : "")
            : fmt::format("{} {} {}", parent.table, path_in_row(row), row.source.row->line);
    const auto [known, added] = tables_by_source_.try_emplace({source, path}, drafts_.size());
    if (!added) return known->second;
    if (drafts_.size() == most_tables)
      row.source.fail("Type", fmt::format("the page has over {} tables", most_tables));
    std::string heading = snake_case(source != nullptr ? source->heading : row.name);
    const std::string outer = source == tree_.front().heading() ? "inner"
                              : source != nullptr               ? source->page
                                                  : parent.prefix + drafts_[parent.table].heading;
    if (is_taken(heading, source)) heading = snake_case(outer + ' ' + heading);
    for (const std::string stem = heading; is_taken(heading, source);) {
      heading = fmt::format("{}_{}", stem, ++repeats_[stem] + 1);
    }
    drafts_.push_back({heading});
    return known->second;
  }

  /// A heading of the page keeps its name, whichever table is met first.
  bool is_taken(const std::string& heading, const PageTable* source) const {
    const bool own = source != nullptr && source->page == page_.name;
    return heading == "manifest" ||
           std::ranges::count(drafts_, heading, &TableDraft::heading) > 0 ||
           std::ranges::any_of(page_.sources, [&](const PageTable* table) {
             const bool makes_table =
                 table->kind.name == "names" || (!own && table->kind.name == "record");
             return table->page == page_.name && makes_table &&
                    snake_case(table->heading) == heading;
           });
  }

  void add_rows(const Field& row, const Where& parent) {
    const std::size_t table = cells(row).table =
        row.recurs() ? cells(*row.record).table : table_for(row, parent);
    drafts_[table].rows.push_back(&row);
    if (parent.table != none) {
      const Relation relation{parent.table, flat_name(row, parent)};
      const auto [known, added] =
          relations_.try_emplace({parent.table, relation.name}, result_.relations.size());
      if (added) result_.relations.push_back(relation);
      cells(row).relation = known->second;
      std::vector<std::size_t>& relations = drafts_[table].relations;
      if (std::ranges::count(relations, known->second) == 0) relations.push_back(known->second);
      drafts_[parent.table].has_key = true;
    }
    if (row.recurs()) return;
    for (const Field* inner : row.inner) add_field(*inner, {table, &row});
  }

  /// Fields with one path and type share a column, as do the same field in two uses of a record.
  void add_column(const std::string& path, ColumnDraft column, const Where& where,
                  std::size_t& number) {
    TableDraft& table = drafts_[where.table];
    const auto [known, added] = table.columns_by_path.try_emplace(
        fmt::format("{} {} {}", path, column.column.name, column.type_word), table.columns.size());
    column.prefix = where.prefix;
    if (added) table.columns.push_back(std::move(column));
    ColumnDraft& draft = table.columns[known->second];
    if (where.is_certain) draft.always_filled_by.insert(where.row);
    draft.numbers.push_back(&number);
  }

  /// Notes are filed under the key of a row, so that they stay with it.
  bool has_notes(const Field& field) const {
    return !field.in_view && (field.usually() || derived_[field].may_go_unused ||
                              field.kind == Kind::pad || field.place.is_optional);
  }

  void add_field(const Field& field, Where where) {
    FieldCells& own = cells(field);
    const bool is_parallel = parallels_[field].main_array != nullptr;
    const std::string path = path_in_row(field);
    where.is_certain = where.is_certain && !field.condition;
    own.note = fmt::format("{}.{}", drafts_[where.table].heading, flat_name(field, where));
    // The substreams of one field, as in `T via xor(1) via zlib`, each have their own notes.
    if (field.kind == Kind::substream && ++where.layers[path] > 1)
      own.note += fmt::format(".{}", where.layers[path]);
    if (is_parallel) cells(field.element()).note = own.note;
    if (has_notes(is_parallel ? field.element() : field) && where.table != 0)
      drafts_[where.table].has_key = true;

    own.presence_is_flag = derived_[field].presence_from_rows && !field.is_array() &&
                           field.kind != Kind::row && first_certain_cell(field) == nullptr;
    if (own.presence_is_flag) {
      add_column(path, {.column = {field.name, Type::integer, 1, 1}, .type_word = "present"},
                 {where.table, where.row, where.prefix, false}, own.presence_column);
    }
    if (field.is_piece())
      add_column(path, {Column::position(field.name + "_found_at")}, where, own.found_at_column);
    if (derived_[field].steered_by_rows &&
        (field.kind != Kind::variant || !has_distinct_cases(field)))
      add_column(path, steering_draft(field), where, own.steering_column);
    if (has_cell(field)) add_column(path, draft_of(field), where, own.column);
    if (field.kind == Kind::entry && !result_.has_lone_entry) {
      add_column(path, {.column = Column::position(field.name), .type_word = "entry"}, where,
                 own.column);
    }
    if (field.kind == Kind::row) return add_rows(field, where);
    if (field.is_array()) return is_parallel ? void() : add_items(field, where);
    if (field.kind == Kind::group) where.prefix += field.name + '_';
    if (field.kind == Kind::variant) where.is_certain = false;
    for (const Field* inner : field.inner) add_field(*inner, where);
  }

  void add_items(const Field& array, const Where& where) {
    const Field& item = array.item();
    add_rows(item, where);
    cells(array).relation = cells(item).relation;
    const Where inside{cells(item).table, item.record, "", !item.recurs()};
    if (item.is_piece())
      add_column("", {Column::position("found_at")}, inside, cells(item).found_at_column);
    for (const Field* numbers : parallels_[array].arrays) {
      const Field& element = numbers->element();
      cells(*numbers).relation = cells(item).relation;
      if (has_notes(element)) drafts_[inside.table].has_key = true;
      if (!has_cell(element)) continue;
      ColumnDraft column = draft_of(element);
      column.type_word.insert(0, "of ");
      column.is_parallel = true;
      add_column(path_in_row(*numbers), std::move(column), inside, cells(element).column);
    }
  }

  /// A field whose cell is null just when `field` is absent. Null if it has none. A 64-bit number
  /// is passed over if it is a word, as stored exports have a flag column beside one.
  const Field* first_certain_cell(const Field& field) const {
    if (derived_[field].is_stored &&
        (field.kind == Kind::bytes || field.number().bits < 64 || !field.number().is_word()))
      return &field;
    if (!field.is_inline_record() && field.kind != Kind::substream) return nullptr;
    for (const Field* inner : field.inner) {
      const Field* found = inner->condition ? nullptr : first_certain_cell(*inner);
      if (found != nullptr) return found;
    }
    return nullptr;
  }

  TableLayout finish(TableDraft& draft) {
    TableLayout table{{.name = sql_name(draft.heading),
                       .file = draft.heading,
                       .unit = draft.heading,
                       .computed = draft.rows.front()->in_view,
                       .nested = true}};
    std::vector<Column>& columns = table.schema.columns;
    std::set<std::string> taken;
    name_columns(draft.columns, taken);
    if (draft.has_key) {
      table.schema.row_key = table.key_column = 0;
      columns.push_back(Column::position(claim_name("row", taken)));
    }
    add_parent_keys(draft, table, taken);
    const auto uses =
        static_cast<std::size_t>(std::ranges::count(draft.rows, false, &Field::recurs));
    for (ColumnDraft& column : draft.columns) {
      if (column.always_filled_by.size() < uses ||
          (column.is_parallel && uses < draft.rows.size())) {
        column.column.nullable = true;
      }
      for (std::size_t* number : column.numbers) *number = columns.size();
      columns.push_back(std::move(column.column));
    }
    if (columns.size() > most_columns) {
      draft.rows.front()->source.fail("Type", fmt::format("its rows have {} columns; SQL allows {}",
                                                          columns.size(), most_columns));
    }
    return table;
  }

  void add_parent_keys(const TableDraft& draft, TableLayout& table,
                       std::set<std::string>& taken) const {
    Schema& schema = table.schema;
    std::map<std::size_t, std::size_t> columns;  // By the parent's table.
    const auto fields = std::make_shared<Names>();
    for (const std::size_t id : draft.relations) {
      const Relation& relation = result_.relations[id];
      const auto [link, added] = columns.try_emplace(relation.parent_table, schema.columns.size());
      if (added) {
        const std::string& heading = drafts_[relation.parent_table].heading;
        schema.links.push_back({link->second, sql_name(heading)});
        schema.columns.push_back(Column::position(
            claim_name(taken.contains(heading) ? heading + "_row" : heading, taken)));
      }
      fields->add(static_cast<Cell>(fields->by_number().size()), relation.name);
      table.parent_keys.push_back({id, link->second, *fields->number_of(relation.name)});
    }
    if (columns.size() == draft.relations.size()) return;
    table.field_column = schema.columns.size();
    schema.columns.push_back(Column::named(claim_name("field", taken), fields));
  }

  void find_null_columns(const Field& field) {
    FieldCells& own = cells(field);
    std::set<std::size_t> columns;
    for (const Field* inner : field.inner) {
      find_null_columns(*inner);
      if (field.kind == Kind::row || field.is_array()) continue;
      columns.insert(cells(*inner).null_if_absent.begin(), cells(*inner).null_if_absent.end());
    }
    for (const Field* choice :
         field.kind == Kind::variant ? field.inner : std::vector<const Field*>()) {
      std::ranges::set_difference(columns, cells(*choice).null_if_absent,
                                  std::back_inserter(cells(*choice).null_if_chosen));
    }
    if (derived_[field].is_stored) columns.insert(own.column);
    if (own.steering_column != none) columns.insert(own.steering_column);
    if (own.presence_is_flag) columns.insert(own.presence_column);
    own.null_if_absent.assign(columns.begin(), columns.end());
    const Field* certain = derived_[field].presence_from_rows ? first_certain_cell(field) : nullptr;
    if (certain != nullptr) own.presence_column = cells(*certain).column;
  }

  void find_null_in_row(const Field& row) {
    const TableLayout& table = result_.layouts[cells(row).table];
    std::set<std::size_t> used{table.field_column};
    for (const Field* inner : row.record->inner) {
      used.insert(cells(*inner).null_if_absent.begin(), cells(*inner).null_if_absent.end());
    }
    if (row.is_item()) {
      for (const Field* numbers : parallels_[*row.outer].arrays)
        used.insert(cells(numbers->element()).column);
    }
    for (std::size_t column = 0; column < table.schema.columns.size(); ++column) {
      if (table.schema.columns[column].role == Role::data && !used.contains(column)) {
        cells(row).null_in_row.push_back(column);
      }
    }
  }

  const model::Page& page_;
  const FieldTree& tree_;
  const Formulas& formulas_;
  const Parallels& parallels_;
  const Derivations& derived_;
  Tables result_;
  std::deque<TableDraft> drafts_;
  std::map<std::pair<const PageTable*, std::string>, std::size_t> tables_by_source_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> relations_;
  std::map<std::string, std::size_t> repeats_;
};

}  // namespace

const TableLayout::ParentKey* TableLayout::parent_key(std::size_t relation) const {
  const auto found = std::ranges::find(parent_keys, relation, &ParentKey::relation);
  return found == parent_keys.end() ? nullptr : &*found;
}

Column column_for(const Field& field, const Formulas& formulas) {
  const model::Type& type = value_type(field, formulas);
  if (const auto* bytes = type.as<model::ByteString>()) return bytes->column(field.name);
  return type.as<model::Number>()->column(field.name);
}

Tables lay_out_tables(const model::Page& page, const FieldTree& tree, const Formulas& formulas,
                      const Parallels& parallels, const Derivations& derived) {
  return TableMapper(page, tree, formulas, parallels, derived).run();
}

}  // namespace tor::layout
