// The fourth step of compiling: the tables, and the column that holds each field.
#include <fmt/core.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t most_tables = 1000;

/// Longer cells would make lines that no editor likes.
constexpr std::size_t longest_inline_bytes = 1024;
constexpr std::size_t longest_inline_text = 1 << 20;

/// A column before the table's other columns are known.
struct Draft {
  Column column;
  std::string prefix;     ///< The inline records that it lies in, for when its name is taken.
  std::string type_word;  ///< For when another case has the field's name.
  std::set<const Scope*> filled_by;
  std::vector<std::size_t*> users;
};

struct TableDraft {
  std::string heading;
  const Field* opener = nullptr;
  std::vector<Field*> openers;
  std::vector<Draft> drafts;
  std::map<std::string, std::size_t> by_path;
  std::vector<std::size_t> sockets;
  bool keyed = false;
  std::map<std::string, std::string> flat_names;  ///< By path.
  std::set<std::string> flat_names_taken;
};

/// Tells the fields of a row apart, as names joined by `_` do not: `pos_x` may lie beside `pos.x`.
/// The cases of a variant have one path.
std::string path_in_row(const Field& field) {
  std::string path = field.name;
  for (const Field* outer = field.outer; outer != nullptr && outer->kind != Kind::row;
       outer = outer->outer) {
    if (outer->kind == Kind::group && !outer->record->is_word) path.insert(0, outer->name + '.');
  }
  return path;
}

std::string type_word_of(const Field& field) {
  if (field.kind == Kind::bytes) return field.is_text ? "text" : "raw";
  const NumberType& number = field.number;
  const std::string word = fmt::format("{}{}",
                                       number.is_float    ? 'f'
                                       : number.is_signed ? 'i'
                                                          : 'u',
                                       number.bits);
  return field.names ? field.names->sql_table + '_' + word : word;
}

Column column_of(const Field& field) {
  if (field.kind == Kind::bytes) {
    Column column = field.is_text ? Column::text(field.name) : Column::bytes(field.name);
    column.longest_inline = field.is_text ? longest_inline_text : longest_inline_bytes;
    return column;
  }
  Column column = field.number.column(field.name);
  if (!field.names) return column;
  if (field.number.bits == 64) column.min = std::numeric_limits<Cell>::min();
  column.type = Type::name;
  column.names = field.names;
  return column;
}

class TableLayout {
 public:
  explicit TableLayout(Plan& plan) : plan_(plan) {}

  void run() {
    open_rows(*plan_.root, {});
    plan_.tables.resize(tables_.size());
    for (std::size_t at = 0; at < tables_.size(); ++at) finish(tables_[at], plan_.tables[at]);
    plan_.tables.front().schema.single = true;
    gather_columns(*plan_.root);
    for (const TableDraft& table : tables_) {
      for (Field* opener : table.openers) find_idle_columns(*opener);
    }
    if (std::ranges::any_of(plan_.fields, [](const Field& field) { return bool(field.at); })) {
      plan_.gaps_table = plan_.tables.size();
      plan_.tables.push_back({{.name = snake_case(plan_.page) + "__gaps",
                               .file = "_gaps",
                               .columns = {Column::position("found_at"), Column::position("size")},
                               .gaps = std::string(gaps_name)}});
    }
    for (const Field& field : plan_.fields) declare_belongings(field);
    declare_shared_counts();
  }

 private:
  /// Where a field lies in its row.
  struct Place {
    std::size_t table = none;
    const Scope* row = nullptr;
    std::string prefix;
    bool certain = true;
  };

  /// The name for a field's notes and child rows, which no other field of its table has.
  std::string flat_name(const Field& field, const Place& where) {
    TableDraft& table = tables_[where.table];
    const auto [known, added] = table.flat_names.try_emplace(path_in_row(field));
    if (added) known->second = claim(where.prefix + field.name, table.flat_names_taken);
    return known->second;
  }

  std::size_t table_for(const Field& field, const Place& parent) {
    const PageTable* source = field.record->table;
    // Items that are not records get the name of their array.
    const std::string path = &field == plan_.root ? "root"
                             : source != nullptr  ? ""
                                                  : fmt::format("{} {} {}", parent.table,
                                                                path_in_row(field), field.row->line);
    const auto [known, added] = by_source_.try_emplace({source, path}, tables_.size());
    if (!added) return known->second;
    if (tables_.size() == most_tables)
      field.fail("Type", fmt::format("the page has over {} tables", most_tables));
    std::string heading = snake_case(source != nullptr ? source->heading : field.name);
    const std::string outer = source == plan_.root->table ? "inner"
                              : source != nullptr         ? source->page
                                                  : parent.prefix + tables_[parent.table].heading;
    if (is_taken(heading, source)) heading = snake_case(outer + ' ' + heading);
    for (const std::string stem = heading; is_taken(heading, source);) {
      heading = fmt::format("{}_{}", stem, ++repeats_[stem] + 1);
    }
    tables_.push_back({heading, &field});
    return known->second;
  }

  /// A heading of the page keeps its name, whichever table is met first.
  bool is_taken(const std::string& heading, const PageTable* source) const {
    const bool own = source != nullptr && source->page == plan_.page;
    return heading == "manifest" ||
           std::ranges::count(tables_, heading, &TableDraft::heading) > 0 ||
           std::ranges::any_of(plan_.sources, [&](const PageTable* table) {
             const bool makes_table =
                 table->kind.name == "names" || (!own && table->kind.name == "record");
             return table->page == plan_.page && makes_table &&
                    snake_case(table->heading) == heading;
           });
  }

  void open_rows(Field& field, const Place& parent) {
    const std::size_t table = field.record->rows =
        field.recurs ? field.record->rows : table_for(field, parent);
    tables_[table].openers.push_back(&field);
    if (parent.table != none) {
      const Socket socket{parent.table, flat_name(field, parent)};
      const auto [known, added] =
          sockets_.try_emplace({socket.parent, socket.name}, plan_.sockets.size());
      if (added) plan_.sockets.push_back(socket);
      field.socket = known->second;
      if (std::ranges::count(tables_[table].sockets, field.socket) == 0)
        tables_[table].sockets.push_back(field.socket);
      tables_[parent.table].keyed = true;
    }
    if (field.recurs) return;
    for (Field* inner : field.record->fields) place(*inner, {table, field.record});
  }

  void add_column(const std::string& path, Column column, const std::string& word,
                  const Place& where, std::size_t& user) {
    TableDraft& table = tables_[where.table];
    const auto [known, added] = table.by_path.try_emplace(
        fmt::format("{} {} {}", path, column.name, word), table.drafts.size());
    if (added) table.drafts.push_back({std::move(column), where.prefix, word});
    Draft& draft = table.drafts[known->second];
    if (where.certain) draft.filled_by.insert(where.row);
    draft.users.push_back(&user);
  }

  /// Notes are filed under the key of a row, so that they stay with it.
  void name_notes(Field& field, const Place& where) {
    field.note = fmt::format("{}.{}", tables_[where.table].heading, flat_name(field, where));
    const bool noted = field.usually || field.may_go_unused || field.kind == Kind::pad;
    if (noted && where.table != 0) tables_[where.table].keyed = true;
  }

  void place(Field& field, Place where) {
    where.certain = where.certain && !field.condition;
    name_notes(field, where);
    const std::string path = path_in_row(field);
    if (field.presence_from_rows && !shows_presence(field)) {
      add_column(path, {field.name, Type::integer, 1, 1}, "present",
                 {where.table, where.row, where.prefix, false}, field.presence_column);
    }
    if (field.at)
      add_column(path, Column::position(field.name + "_found_at"), "", where,
                 field.found_at_column);
    if (field.stored && field.kind != Kind::numbers)
      add_column(path, column_of(field), type_word_of(field), where, field.column);
    if (field.kind == Kind::entry && !plan_.has_lone_entry)
      add_column(path, Column::position(field.name), "entry", where, field.column);
    if (field.kind == Kind::row) open_rows(field, where);
    if (field.kind == Kind::array) place_items(field, where);
    if (field.kind == Kind::group && !field.record->transparent) where.prefix += field.name + '_';
    if (field.kind == Kind::variant) where.certain = false;
    if (field.kind == Kind::group || field.kind == Kind::variant) {
      for_each_inner(field, [&](Field& inner) { place(inner, where); });
    }
  }

  void place_items(Field& array, const Place& where) {
    Field& item = *array.item;
    open_rows(item, where);
    array.socket = item.socket;
    const Place inside{item.record->rows, item.record, "", !item.recurs};
    if (item.at) add_column("", Column::position("found_at"), "", inside, item.found_at_column);
    for (Field* guest : array.guests) {
      guest->socket = array.socket;
      if (guest->usually || guest->may_go_unused) tables_[inside.table].keyed = true;
      if (guest->stored)
        add_column(path_in_row(*guest), column_of(*guest), "of " + type_word_of(*guest), inside,
                   guest->column);
    }
  }

  /// The number or bytes whose cell is null just when `field` is absent. Null if it has none.
  static const Field* witness_of(const Field& field) {
    if (field.stored &&
        (field.kind == Kind::bytes || (field.kind == Kind::number && field.number.bits < 64)))
      return &field;
    if (field.kind != Kind::group) return nullptr;
    for (const Field* inner : field.record->fields) {
      const Field* witness = inner->condition ? nullptr : witness_of(*inner);
      if (witness != nullptr) return witness;
    }
    return nullptr;
  }

  static bool shows_presence(const Field& field) {
    return field.kind == Kind::array || field.kind == Kind::numbers || field.kind == Kind::row ||
           witness_of(field) != nullptr;
  }

  /// A field keeps its name unless another has it. Then inline records lend theirs, and cases their
  /// type.
  static void name_columns(std::vector<Draft>& drafts, std::set<std::string>& taken) {
    std::map<std::string, std::set<std::string>> prefixes;
    for (const Draft& draft : drafts) prefixes[lower(draft.column.name)].insert(draft.prefix);
    std::vector<Draft*> by_right;
    for (Draft& draft : drafts) {
      if (prefixes[lower(draft.column.name)].size() > 1) draft.column.name.insert(0, draft.prefix);
      by_right.push_back(&draft);
    }
    std::ranges::stable_sort(by_right, {}, [](const Draft* draft) {
      return std::tuple(draft->column.role != Role::data, !draft->prefix.empty(),
                        draft->type_word != "raw");
    });
    for (Draft* draft : by_right) {
      std::string& name = draft->column.name;
      if (taken.contains(lower(name)) && !draft->type_word.empty())
        name += '_' + snake_case(draft->type_word);
      name = claim(name, taken);
    }
  }

  static std::string claim(std::string name, std::set<std::string>& taken) {
    while (!taken.insert(lower(name)).second) name += '_';
    return name;
  }

  void finish(TableDraft& draft, TablePlan& table) {
    Schema& schema = table.schema;
    schema.name = snake_case(plan_.page) + '_' + draft.heading;
    schema.file = schema.unit = draft.heading;
    schema.nested = true;
    std::set<std::string> taken;
    name_columns(draft.drafts, taken);
    if (draft.keyed) {
      schema.row_key = table.key_column = 0;
      schema.columns.push_back(Column::position(claim("row", taken)));
    }
    add_links(draft, table, taken);
    std::set<const Scope*> rows;
    for (const Field* opener : draft.openers) rows.insert(opener->record);
    const bool recurs = std::ranges::any_of(draft.openers, &Field::recurs);
    for (Draft& column : draft.drafts) {
      if (column.filled_by.size() < rows.size() || (recurs && column.type_word.starts_with("of ")))
        column.column.nullable = true;
      for (std::size_t* user : column.users) *user = schema.columns.size();
      schema.columns.push_back(std::move(column.column));
    }
    if (schema.columns.size() > most_columns) {
      draft.opener->fail("Type", fmt::format("its rows have {} columns; SQL allows {}",
                                             schema.columns.size(), most_columns));
    }
  }

  void add_links(const TableDraft& draft, TablePlan& table, std::set<std::string>& taken) {
    Schema& schema = table.schema;
    std::map<std::size_t, std::size_t> columns;
    const auto fields = std::make_shared<Names>();
    for (const std::size_t id : draft.sockets) {
      const Socket& socket = plan_.sockets[id];
      const auto [link, added] = columns.try_emplace(socket.parent, schema.columns.size());
      if (added) {
        const std::string& heading = tables_[socket.parent].heading;
        schema.links.push_back({link->second, snake_case(plan_.page) + '_' + heading});
        schema.columns.push_back(
            Column::position(claim(taken.contains(heading) ? heading + "_row" : heading, taken)));
      }
      fields->add(static_cast<Cell>(fields->by_number().size()), socket.name);
      table.attachments.push_back({id, link->second, *fields->number_of(socket.name)});
    }
    if (columns.size() == draft.sockets.size()) return;
    schema.field_column = table.field_column = schema.columns.size();
    schema.columns.push_back(Column::named(claim("field", taken), fields));
  }

  static void gather_columns(Field& field) {
    std::set<std::size_t> columns;
    if (field.stored && field.kind != Kind::numbers) columns.insert(field.column);
    if (field.presence_column != none) columns.insert(field.presence_column);
    for_each_inner(field, [&](Field& inner) {
      gather_columns(inner);
      if (field.kind == Kind::group || field.kind == Kind::variant) {
        columns.insert(inner.columns_within.begin(), inner.columns_within.end());
      }
    });
    field.columns_within.assign(columns.begin(), columns.end());
    for (Field* choice : field.cases.fields) {
      std::erase_if(choice->idle_columns = field.columns_within, [&](std::size_t column) {
        return column == field.presence_column ||
               std::ranges::count(choice->columns_within, column) > 0;
      });
    }
    if (field.presence_from_rows) {
      const Field* witness = witness_of(field);
      field.witness_column = witness != nullptr ? witness->column : field.presence_column;
    }
  }

  /// Tells the schemas of a field's notes, and of the columns that hold its offset or its entry.
  void declare_belongings(const Field& field) {
    if (field.outer == nullptr) return;
    const auto add = [](auto& list, const auto& item) {
      if (std::ranges::count(list, item) == 0) list.push_back(item);
    };
    const auto schema_of = [&](const Field& row) -> Schema& {
      return plan_.tables[row.record->rows].schema;
    };
    Schema& around = schema_of(row_around(field));
    Schema& own = field.host != nullptr         ? schema_of(*field.host->item)
                  : field.outer->item == &field ? schema_of(field)
                                                : around;
    if (field.usually || field.kind == Kind::pad) add(own.notes, field.note);
    if (field.may_go_unused) add(own.notes, field.note + std::string(unused_suffix));
    if (field.presence_from_rows) add(around.notes, field.note + std::string(present_suffix));
    if (field.found_at_column != none)
      add((field.host != nullptr ? around : own).offset_columns, field.found_at_column);
    if (field.kind == Kind::entry && field.column != none) add(own.entry_columns, field.column);
  }

  void declare_shared_counts() {
    std::map<const Field*, std::vector<const Field*>> arrays_by_count;
    for (const Field& array : plan_.fields) {
      const Formula& length = array.count ? array.count : array.size;
      for (std::size_t at = 0; array.kind == Kind::array && at < length.operand_count(); ++at) {
        const Field* count = plan_.variables[length.slot(at)].field;
        if (count != nullptr) arrays_by_count[count].push_back(&array);
      }
    }
    for (auto& [count, arrays] : arrays_by_count) {
      if (count->kind == Kind::array) arrays.push_back(count);
      const Field& first = *arrays.front();
      bool shared = false;
      bool parallel = true;
      for (const Field* array : arrays) {
        // An array that lies in the items of another is there many times for one count.
        for (const Field* outer = array->outer; outer != &common_outer(*array, *count);
             outer = outer->outer) {
          if (outer->kind == Kind::array && outer != count->host)
            std::tie(shared, parallel) = std::pair(true, false);
        }
        if (array == &first || common_outer(first, *array).kind == Kind::variant) continue;
        shared = true;
        parallel = parallel && &row_around(first) == &row_around(*array) && first.count &&
                   (array == count ? first.count.expression.is_operand()
                                   : array->count.text == first.count.text);
      }
      for (const Field* array : shared ? arrays : std::vector<const Field*>()) {
        TablePlan& table = plan_.tables[array->item->record->rows];
        const TablePlan::Attachment& place = *table.attachment(array->socket);
        std::ranges::find(table.schema.links, place.link_column, &Link::column)
            ->shared_counts.push_back(
                {count->note, table.field_column == none ? 0 : place.field_number, parallel});
      }
    }
  }

  /// The columns that only other places of the same record fill.
  void find_idle_columns(Field& opener) const {
    const TablePlan& table = plan_.tables[opener.record->rows];
    std::set<std::size_t> used{table.field_column};
    for (const Field* inner : opener.record->fields)
      used.insert(inner->columns_within.begin(), inner->columns_within.end());
    if (opener.outer != nullptr) {
      for (const Field* guest : opener.outer->guests) used.insert(guest->column);
    }
    for (std::size_t column = 0; column < table.schema.columns.size(); ++column) {
      if (table.schema.columns[column].role == Role::data && !used.contains(column))
        opener.idle_row_columns.push_back(column);
    }
  }

  Plan& plan_;
  std::deque<TableDraft> tables_;
  std::map<std::pair<const PageTable*, std::string>, std::size_t> by_source_;
  std::map<std::pair<std::size_t, std::string>, std::size_t> sockets_;
  std::map<std::string, std::size_t> repeats_;
};

}  // namespace

void lay_out_tables(Plan& plan) {
  TableLayout(plan).run();
}

}  // namespace tor::layout
