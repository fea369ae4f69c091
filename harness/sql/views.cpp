#include "harness/sql/views.hpp"

#include "codec/base/text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "codec/core/text_encoding.hpp"
#include "harness/sql/catalog.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {
namespace {

constexpr std::string_view preamble =
    "-- The tables of `tor query`, as views over this export, for DuckDB 1.3 or later.\n"
    "-- From this folder: duckdb -init views.sql\n"
    "-- From elsewhere: duckdb -cmd \"SET file_search_path = 'DIR'\" -cmd \".read DIR/views.sql\"\n"
    "-- `tor export` writes this file anew.\n";

/// The files that hold one table's rows, and were written with the same schema.
struct RowFiles {
  const Schema* schema = nullptr;
  std::vector<std::string> patterns;
  std::vector<std::string> names;
  /// By column: patterns for the folders of its long cells, which lie beside the rows.
  std::map<std::size_t, std::vector<std::string>> long_cells;
};

std::string duckdb_text(std::string_view text) {
  std::string literal;
  for (const char letter : quote_text(text)) {
    const bool control = letter >= 0 && letter < ' ';
    literal += control ? fmt::format("' || chr({}) || '", int{letter}) : std::string(1, letter);
  }
  return literal;
}

std::string duckdb_bytes(std::string_view bytes) {
  return is_utf8(bytes) ? fmt::format("encode({})", duckdb_text(bytes))
                        : fmt::format("unhex('{}')", to_hex(as_bytes(bytes)));
}

/// DuckDB takes each path as a glob. A byte that is not UTF-8 can be matched but not written.
std::string glob_for(std::string_view path, bool any_high_byte) {
  std::string glob = "./";
  for (const char letter : path) {
    if (letter == '*' || letter == '?' || letter == '[') {
      glob += {'[', letter, ']'};
    } else if (any_high_byte && (letter & 0x80) != 0) {
      glob += "[! -~]";
    } else {
      glob += letter;
    }
  }
  return glob;
}

std::string_view duckdb_type(const Column& column) {
  if (column.type == Type::integer) return "BIGINT";
  if (column.type == Type::u64) return "UBIGINT";
  if (is_float(column.type)) return "DOUBLE";
  return column.type == Type::bytes ? "BLOB" : "VARCHAR";
}

/// What a cell is first read as, where the export has more than one way to write it.
std::string_view written_type(const Column& column) {
  if (column.in_heap()) return "JSON";
  return column.type == Type::integer || column.type == Type::u64 ? duckdb_type(column) : "VARCHAR";
}

/// An export holds no computed cell, and DuckDB cannot work one out.
std::vector<RowColumn> exported_columns(const Schema& schema) {
  std::vector<RowColumn> columns = columns_of(schema);
  std::erase_if(columns,
                [&](const RowColumn& column) { return !is_stored(schema.columns[column.cell]); });
  return columns;
}

std::string number_behind(const std::string& cell, const Column& column) {
  std::string cases;
  for (const auto& [number, name] : column.names->by_number()) {
    cases += fmt::format(" WHEN {} THEN {}", duckdb_text(name), column.digits(number));
  }
  // Version 1 wrote a u64 from 2^63 up as a negative number.
  const std::string digits = column.names_u64
                                 ? fmt::format("(TRY_CAST({} AS HUGEINT) & {})", cell, UINT64_MAX)
                                 : fmt::format("TRY_CAST({} AS BIGINT)", cell);
  return cases.empty() ? digits : fmt::format("CASE {}{} ELSE {} END", cell, cases, digits);
}

/// Rows from before a rename are shown under today's names.
std::string current_name(const std::string& cell, const Names& written, const Names& current) {
  std::string cases;
  for (const auto& [number, name] : written.by_number()) {
    const std::string* now = current.name_of(number);
    if (now == nullptr || *now == name) continue;
    cases += fmt::format(" WHEN {} THEN {}", duckdb_text(name), duckdb_text(*now));
  }
  return cases.empty() ? cell : fmt::format("CASE {0}{1} ELSE {0} END", cell, cases);
}

/// Gives each row the files that its long cells name. Paths are compared as bytes, because they
/// need not be UTF-8, and from the "./" that follows any search path.
std::string long_cell_joins(const RowFiles& files) {
  std::string joins;
  for (const auto& [cell, patterns] : files.long_cells) {
    joins += fmt::format(
        "LEFT JOIN (SELECT DISTINCT filename, content FROM read_blob([\n    {1}\n  ])) AS "
        "long_{0}\n"
        "  ON encode(string_split('/' || long_{0}.filename, '/./')[-1]) = names.folder || "
        "encode(r.{2} ->> '$.file')\n",
        cell, join(patterns, ",\n    "), quote_name(files.schema->columns[cell].name));
  }
  return joins;
}

/// Text or bytes, from the row or else from the file that it names.
std::string text_or_bytes(const RowFiles& files, std::size_t at) {
  const Column& column = files.schema->columns[at];
  const std::string cell = "r." + quote_name(column.name);
  const bool is_text = column.type == Type::text;
  std::string in_row = fmt::format("coalesce({1}({0} ->> '$.hex'), {0} ->> '$')", cell,
                                   is_text ? quote_text(hex_prefix) + " || " : "");
  if (!is_text) in_row = fmt::format("unhex({})", in_row);
  if (column.longest_inline == 0) return in_row;
  std::string in_file;
  if (column.encoding) {
    in_file = fmt::format("WHEN true THEN error(names.entry || {})\n    ",
                          duckdb_text(fmt::format(": DuckDB cannot read a file of text in {}; use "
                                                  "tor query",
                                                  column.encoding->name())));
  } else if (files.long_cells.contains(at)) {
    const std::string bytes = fmt::format("long_{}.content", at);
    in_file =
        fmt::format("WHEN long_{}.filename IS NOT NULL THEN {}\n    ", at,
                    is_text ? fmt::format("coalesce(try(decode({0})), {1} || lower(hex({0})))",
                                          bytes, quote_text(hex_prefix))
                            : bytes);
  }
  return fmt::format(
      "CASE WHEN ({0} ->> '$.file') IS NULL THEN {1}\n"
      "    {2}ELSE error(names.entry || ': the views find no ' || ({0} ->> '$.file')) END",
      cell, in_row, in_file);
}

/// The text that a row would have for a number of a block, from its bytes in hex as `digits`.
std::string number_from_hex(const Schema& schema) {
  const BlockType type = *schema.block_type;
  std::string bits = "('0x'";
  for (std::size_t byte = 0; byte < type.size; ++byte) {
    const std::size_t first = 2 * (type.big_endian ? byte : type.size - 1 - byte) + 1;
    bits += fmt::format(" || digits[{}:{}]", first, first + 1);
  }
  bits += ")::UBIGINT";
  switch (schema.columns[block_column].type) {
    case Type::f16:
      return "error(names.entry || ': DuckDB cannot read a file of f16; use tor query')";
    case Type::f32:
      return bits + "::UINTEGER::BIT::FLOAT::VARCHAR";
    case Type::f64:
      return bits + "::BIT::DOUBLE::VARCHAR";
    default:
      const std::uint64_t sign = type.is_signed ? std::uint64_t{1} << (8 * type.size - 1) : 0;
      return fmt::format("(xor({0}::HUGEINT, {1}) - {1})::VARCHAR", bits, sign);
  }
}

/// A row for each number, whether it stands in a line or in the file that a line names.
std::string numbers_of_block(const RowFiles& files) {
  const Column& column = files.schema->columns[block_column];
  const std::string cell = "r." + quote_name(column.name);
  const std::string value = is_float(column.type)
                                ? "CASE WHEN number NOT LIKE '%nan%' THEN number::DOUBLE + 0 END"
                                : fmt::format("number::{}", duckdb_type(column));
  return fmt::format(
      "unnest([{0} FOR number IN CASE WHEN ({1} ->> '$.file') IS NULL THEN [{1} ->> '$']\n"
      "    WHEN long_{2}.filename IS NOT NULL THEN [{3}\n"
      "      FOR digits IN regexp_extract_all(hex(long_{2}.content), '.{{{4}}}')]\n"
      "    ELSE error(names.entry || ': the views find no ' || ({1} ->> '$.file')) END])",
      value, cell, block_column, number_from_hex(*files.schema),
      2 * files.schema->block_type->size);
}

bool has_files_of_numbers(const RowFiles& files, std::size_t column) {
  return files.schema->block_type && column == block_column && files.long_cells.contains(column);
}

std::string expression_for(const RowColumn& shown, const RowFiles& files, const Schema& current) {
  const Column& column = files.schema->columns[shown.cell];
  std::string cell = "r." + quote_name(column.name);
  if (has_files_of_numbers(files, shown.cell)) return numbers_of_block(files);
  if (shown.is_number) return number_behind(cell, column);
  if (column.in_heap()) return text_or_bytes(files, shown.cell);
  if (is_float(column.type)) {
    // SQLite has neither NaN nor -0.0, and adding zero drops that sign.
    return fmt::format("CASE WHEN {0} NOT LIKE 'nan%' THEN {0}::DOUBLE + 0 END", cell);
  }
  const std::optional<std::size_t> now = current.find(column.name);
  if (!column.names || !now || !current.columns[*now].names) return cell;
  return current_name(cell, *column.names, *current.columns[*now].names);
}

/// A row's JSON, with a null for each key that may be left out and is. A row with an unknown key
/// stays as it is, so that a misspelt key is still an error.
std::string whole_row(const Schema& schema) {
  Json::Object nulls;
  std::vector<std::string> keys;
  for (const Column& column : schema.columns) {
    if (!is_stored(column)) continue;
    keys.push_back(duckdb_text(column.name));
    if (column.nullable) nulls.emplace_back(column.name, Json());
  }
  std::string row = has_row_notes(schema)
                        ? fmt::format("json_merge_patch(json, '{{\"{}\":null}}')", row_notes_key)
                        : "json";
  if (nulls.empty()) return row;
  // A null in a patch would remove its key, so the inner call takes those out.
  return fmt::format(
      "CASE WHEN len(json_keys({0})) < {1} AND list_has_all([{2}], json_keys({0}))\n"
      "    THEN json_merge_patch({3}, json_merge_patch('{{}}', {0})) ELSE {0} END",
      row, keys.size(), join(keys, ", "), duckdb_text(Json(std::move(nulls)).dump()));
}

std::string select_rows(const RowFiles& files, const Schema& current) {
  const Schema& schema = *files.schema;
  std::string columns;
  for (const RowColumn& column : exported_columns(schema)) {
    columns += fmt::format(",\n  {} AS {}", expression_for(column, files, current),
                           quote_name(column.name));
  }
  Json::Object shape;
  for (const Column& column : schema.columns) {
    if (is_stored(column)) shape.emplace_back(column.name, written_type(column));
  }
  if (has_files_of_numbers(files, block_column)) shape.back().second = "JSON";
  // DuckDB has no empty struct.
  const Json structure = shape.empty() ? Json("JSON") : Json(std::move(shape));
  return fmt::format(
      "UNION ALL BY NAME\nSELECT names.file, names.entry{}\n"
      "FROM (SELECT file_index, json_transform_strict({}, {}) AS r\n"
      "  FROM read_json_objects([\n    {}\n"
      "  ], format = '{}', hive_partitioning = false, maximum_object_size = {})) AS cells\n"
      "JOIN (VALUES\n    {}\n  ) AS names(file_index, file, entry, folder) USING (file_index)\n{}",
      columns, whole_row(schema), duckdb_text(structure.dump()), join(files.patterns, ",\n    "),
      schema.single ? "unstructured" : "newline_delimited", Limits().line_length,
      join(files.names, ",\n    "), long_cell_joins(files));
}

/// Its first SELECT has no rows. It fixes the order and types of the columns, whatever follows.
std::string view_of_rows(const Schema& schema, const std::vector<RowFiles>& groups) {
  std::string columns = "NULL::VARCHAR AS file, NULL::VARCHAR AS entry";
  for (const RowColumn& column : exported_columns(schema)) {
    columns += fmt::format(", NULL::{} AS {}",
                           column.is_number ? "BIGINT" : duckdb_type(schema.columns[column.cell]),
                           quote_name(column.name));
  }
  std::string text = fmt::format("\nCREATE OR REPLACE VIEW {} AS\nSELECT {} WHERE false\n",
                                 quote_name(schema.name), columns);
  for (const RowFiles& files : groups) text += select_rows(files, schema);
  return text + ";\n";
}

std::string view_of_names(const NameTable& table) {
  std::string rows;
  for (const auto& [number, name] : table.names->by_number()) {
    rows += fmt::format(
        ",\n  ({}, {}, {})", Column{.names_u64 = table.names->has_u64}.digits(number),
        duckdb_text(name),
        table.confidence.empty() ? "NULL" : quote_text(name_of(table.confidence.at(name))));
  }
  return fmt::format(
      "\nCREATE OR REPLACE VIEW {} AS SELECT * FROM (VALUES\n"
      "  (NULL::BIGINT, NULL::VARCHAR, NULL::VARCHAR){}\n"
      ") AS names({}, name, confidence) WHERE name IS NOT NULL;\n",
      quote_name(table.names->sql_table), rows, quote_name(table.names->sql_column));
}

class ViewWriter {
 public:
  ViewWriter(const Registry& registry, const ExportFolder& old) : registry_(registry), old_(old) {
    for (const std::string& page : registry.spec().pages()) {
      current_copies_.insert(table_copy_path(page, registry.spec().codec_tables(page)));
    }
  }

  Views write(const std::vector<ExportedFile>& files) {
    std::map<std::string, std::size_t> alike;
    std::set<std::string> tables;
    for (const ExportedFile& file : files) {
      ++alike[glob_for(file.folder, true)];
      for (const Part& part : file.parts) tables.insert(part.table);
    }
    table_names_ = join({tables.begin(), tables.end()}, " ");
    Views views{std::string(preamble)};
    for (const ExportedFile& file : files) {
      // In a glob, DuckDB takes a backslash for a slash.
      const std::string glob = glob_for(file.folder, !is_utf8(file.folder));
      const bool ambiguous = !is_utf8(file.folder) && alike[glob] > 1;
      if (ambiguous || (glob.find('[') != glob.npos && glob.find('\\') != glob.npos)) {
        views.warnings.push_back(
            fmt::format("{}: {} leaves it out, because DuckDB cannot name it; rename the file",
                        file.name, views_name));
      } else {
        add(file);
      }
    }
    const Catalog catalog(registry_, table_names_);
    for (const NameTable& table : catalog.name_tables) views.text += view_of_names(table);
    for (const Schema* schema : catalog.schemas) {
      // A view that lacked some of the rows would give wrong answers.
      if (in_csv_.contains(schema->name)) {
        views.text += fmt::format("\n-- {} has rows in CSV files, so only `tor query` reads it.\n",
                                  schema->name);
      } else if (!schema->computed) {
        views.text += view_of_rows(*schema, groups_[schema->name]);
      }
    }
    return views;
  }

 private:
  const Registry& written_with(const ExportedFile& file) const {
    const bool current = std::ranges::all_of(
        file.tables, [&](const auto& copy) { return current_copies_.contains(copy.second); });
    // A lost or damaged copy stops `tor build`, which says so. It need not stop an export.
    try {
      return current ? registry_ : old_.registry_for(file);
    } catch (const Failure&) {
      return registry_;
    } catch (const PageError&) {
      return registry_;
    }
  }

  void add(const ExportedFile& file) {
    const Registry& registry = written_with(file);
    auto& schemas = schemas_[&registry];
    if (schemas.empty()) {
      for (const Schema* schema : Catalog(registry, table_names_).schemas)
        schemas[schema->name] = schema;
    }
    std::set<std::string> folders;
    for (const Part& part : file.parts) {
      folders.insert(path_text(fs::path(file.path_of(part.file)).parent_path()));
    }
    for (const Part& part : file.parts) {
      const auto schema = schemas.find(part.table);
      if (schema == schemas.end()) continue;
      if (part.file.ends_with(csv_suffix)) in_csv_.insert(part.table);
      std::vector<RowFiles>& groups = groups_[part.table];
      const auto found = std::ranges::find(groups, schema->second, &RowFiles::schema);
      RowFiles& group = found != groups.end() ? *found : groups.emplace_back(schema->second);
      const std::string path = file.path_of(part.file);
      const std::string name = name_in_sql(file.name);
      const std::string folder = path.substr(0, path.rfind('/') + 1);
      group.names.push_back(fmt::format("({}, {}, {}, {})", group.patterns.size(),
                                        duckdb_text(name), duckdb_text(name + part.entry),
                                        duckdb_bytes(folder)));
      for (std::size_t at = 0; at < group.schema->columns.size(); ++at) {
        const std::string cells =
            fmt::format("{}{}.{}", folder, group.schema->file, group.schema->columns[at].name);
        if (!folders.contains(cells)) continue;
        // A glob cannot hold a backslash. What else this matches is told apart by the join.
        std::string glob = glob_for(cells, !is_utf8(cells)) + "/*";
        std::ranges::replace(glob, '\\', '?');
        group.long_cells[at].push_back(duckdb_text(glob));
      }
      group.patterns.push_back(duckdb_text(glob_for(path, !is_utf8(path))));
    }
  }

  const Registry& registry_;
  const ExportFolder& old_;
  std::set<std::string> current_copies_;
  std::set<std::string> in_csv_;
  std::string table_names_;  ///< Of all the files.  ///< Tables.
  std::map<const Registry*, std::map<std::string, const Schema*>> schemas_;
  std::map<std::string, std::vector<RowFiles>> groups_;  ///< By table.
};

}  // namespace

Views duckdb_views(const Registry& registry, const ExportFolder& old,
                   const std::vector<ExportedFile>& files) {
  return ViewWriter(registry, old).write(files);
}

}  // namespace tor::sql
