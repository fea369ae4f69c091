#pragma once

#include <list>

#include "codec/core/schema.hpp"
#include "codec/layout/model/expr.hpp"
#include "codec/pages/spec.hpp"

namespace tor::zone {

inline constexpr std::size_t pointer_size = 8;
inline constexpr std::size_t block_count = 8;
inline constexpr std::size_t temporary_block = 1;  ///< Its cursor is put back after each use.
inline constexpr std::size_t runtime_block = 4;    ///< It takes no bytes from the file.
inline constexpr std::size_t main_block = 5;

/// The columns that every record's table starts with.
inline constexpr std::size_t path_column = 0;
inline constexpr std::size_t element_column = 1;

enum class Kind { number, type, string, asset, array, embedded, gap };

struct Layout;

/// An unsigned field that a count depends on.
struct Operand {
  const Layout* root = nullptr;  ///< Set if it lies in the open asset's root, not in this record.
  std::size_t at = 0;
  std::size_t size = 0;
};

/// A Count or Unless cell.
struct Count {
  layout::ExprPtr expression;     ///< Null for an empty cell.
  std::vector<Operand> operands;  ///< One for each mention, in the order of the expression's own.
};

/// A row of a load-order table.
struct Field {
  const PageRow* row = nullptr;
  std::string name;
  Kind kind = Kind::number;
  std::size_t at = 0;
  std::size_t size = 0;
  std::size_t column = 0;                     ///< Its first; for a pointer, the pointer's own.
  std::optional<std::size_t> content_column;  ///< A string's text, or an untyped array's bytes.
  std::optional<std::size_t> count_column;    ///< Set if the count comes from the stream.
  std::size_t file_column = 0;                ///< Numbers an array that is kept beside the rows.
  bool countable = false;                     ///< One unsigned number.

  const Layout* element = nullptr;  ///< Null for an array of untyped elements.
  std::size_t stride = 0;
  std::size_t align = 1;
  std::size_t block = main_block;
  bool shared = false;  ///< An array that may be a back reference.
  Count count;
  Count unless;

  std::optional<std::size_t> repeat;  ///< Of an embedded record. Nothing for one with no index.
  std::size_t first_child = 0;        ///< Its place among the records embedded in its own.

  std::optional<Cell> asset_type;  ///< Nothing if the field at `type_at` gives it.
  std::size_t type_at = 0;
};

/// A run of a record's bytes that one cell holds, or one embedded field.
struct Piece {
  Kind kind = Kind::gap;
  std::size_t at = 0;
  std::size_t size = 0;
  std::size_t column = 0;
  const Field* field = nullptr;  ///< Null for a gap.
  std::size_t rest_at = 0;       ///< Where a gap lies in the `rest` cell.
};

/// A record, from one load-order table.
struct Layout {
  const PageTable* table = nullptr;
  std::string name;
  std::size_t id = 0;
  std::size_t size = 0;
  std::list<Field> fields;
  std::map<std::string, const Field*, std::less<>> by_name;
  std::vector<const Field*> steps;  ///< Pointers and embedded records, in load order.
  std::vector<Piece> pieces;        ///< In offset order, covering every byte.
  std::size_t children = 0;         ///< How many records are embedded directly in it.
  std::optional<std::size_t> rest_column;
  std::vector<Column> columns;
  const Schema* schema = nullptr;  ///< Set by the format, which owns it.
};

struct AssetType {
  std::string name;
  std::size_t size = 0;
  std::size_t align = 0;
  const Layout* layout = nullptr;  ///< Null if the page has no table for it.
};

/// All that the page says about the walk.
struct Layouts {
  /// Throws PageError.
  explicit Layouts(const Spec& spec);
  Layouts(const Layouts&) = delete;
  Layouts& operator=(const Layouts&) = delete;

  static std::vector<TableKind> table_kinds();

  const PageTable& type_table;
  std::shared_ptr<Names> type_names;
  std::map<Cell, AssetType> types;
  std::map<std::string, Layout, std::less<>> records;
  const Layout* list = nullptr;  ///< What the body starts with.
  const Layout* stub = nullptr;  ///< The start of a root that is otherwise zeros.
};

/// Fills in a record's fields, columns and pieces. Every record must have its name and size.
void read_fields(const Layouts& layouts, Layout& layout);

/// Reads its count expressions. Every record must have its fields.
void read_counts(const Layouts& layouts, Layout& layout);

}  // namespace tor::zone
