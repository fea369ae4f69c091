#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tor {

class TextEncoding;

/// Every value in a row. Floats are their bits; text and bytes point into the table's heap.
using Cell = std::int64_t;

/// The names of a column's numbers. Rows hold the numbers, so a rename changes no row.
class Names {
 public:
  /// In SQL the names are listed in `sql_table`, and the number goes in `sql_column` beside the
  /// name. Both are empty for a list too small to need them.
  explicit Names(std::string table = {}, std::string column = {})
      : sql_table(std::move(table)), sql_column(std::move(column)) {}

  /// False if the number or the name is taken.
  bool add(Cell number, const std::string& name);
  const std::string* name_of(Cell number) const;
  std::optional<Cell> number_of(std::string_view name) const;
  const std::map<Cell, std::string>& by_number() const { return names_; }
  std::vector<std::string> list() const;

  std::string sql_table;
  std::string sql_column;
  bool open = false;  ///< A number with no name is allowed, and is written as a string of digits.
  bool has_u64 = false;  ///< One is from 2^63 up, so its cell only looks negative.

 private:
  std::map<Cell, std::string> names_;
  std::map<std::string, Cell, std::less<>> numbers_;
};

enum class Type { integer, u64, f16, f32, f64, name, text, bytes };

enum class Role {
  data,
  position,  ///< Says where the decoder found or put something. Comparisons ignore it.
  step,      ///< 0 starts a new unit of rows; any other value continues one.

  /// Follows from other cells or bytes, as a `let` or a `peek` does. SQL and `show` see it.
  /// Comparisons ignore it, exports and goldens leave it out, and no encoder reads it.
  computed,
};

struct Column {
  std::string name;
  Type type = Type::integer;
  Cell min = 0;  ///< Integers and open names: the value. Text and bytes: the length.
  Cell max = std::numeric_limits<Cell>::max();
  bool nullable = false;
  Role role = Role::data;
  std::shared_ptr<const Names> names;
  std::size_t longest_inline = 0;  ///< If set, longer text or bytes are stored beside the rows.

  /// Of text. Null for UTF-8.
  std::shared_ptr<const TextEncoding> encoding;

  bool names_u64 = false;  ///< Of names: the numbers behind them are as in a column of u64.

  static Column unsigned_bits(std::string name, std::size_t bits);
  static Column signed_bits(std::string name, std::size_t bits);
  static Column named(std::string name, std::shared_ptr<const Names> names);
  static Column text(std::string name, Cell longest = std::numeric_limits<Cell>::max());
  static Column bytes(std::string name, Cell longest = std::numeric_limits<Cell>::max());
  static Column position(std::string name, Type type = Type::integer);
  static Column step(std::string name);
  Column or_null() const;

  bool is_u64() const { return type == Type::u64 || names_u64; }

  /// A whole number, or the one behind a name, in decimal.
  std::string digits(Cell cell) const {
    return is_u64() ? std::to_string(static_cast<std::uint64_t>(cell)) : std::to_string(cell);
  }

  bool in_heap() const { return type == Type::text || type == Type::bytes; }
};

/// A number that gives the length of several lists, as `n` does in `Key[n]` and `Value[n]`, or in
/// the `u8[n]` of each line of a picture.
struct SharedCount {
  std::string name;  ///< The same in each of those lists.
  Cell field = 0;    ///< Which of the parent's lists this is, if Schema::field_column tells.

  /// The lists lie in one row and are equally long, so that their Nth items belong together.
  bool parallel = false;
};

/// A column that holds the key of the row that its own belongs to.
struct Link {
  std::size_t column = 0;
  std::string parent;  ///< The name of that row's schema.
  std::vector<SharedCount> shared_counts;
};

/// How the numbers of a NumberBlock are written.
struct BlockType {
  std::uint8_t size = 0;  ///< Of one number, in bytes.
  bool is_signed = false;
  bool big_endian = false;

  bool operator==(const BlockType&) const = default;
};

/// One kind of row.
struct Schema {
  std::string name;  ///< Unique in the registry; also the table's name in SQL.
  std::string file;  ///< The stem of its file in an export: "rows" for a format's main table.
  std::vector<Column> columns;
  std::vector<std::size_t>
      key;                   ///< The columns that name a unit in a diff. They need not be unique.
  std::string unit = "row";  ///< What a diff calls one row, or one run of steps.
  bool single = false;       ///< Always one row, as for a header. Exported as `.json`.

  bool computed = false;  ///< All of its rows are as Role::computed says.

  /// Its entry's tables form a tree, whose root is the single one.
  bool nested = false;
  std::optional<std::size_t> row_key;  ///< The column that the links of other rows refer to.
  std::vector<Link> links;
  std::optional<std::size_t> field_column;  ///< If a parent has several lists of these rows: which.

  // What belongs to a row but lies outside the table, so that a merge can keep the two together.
  std::vector<std::string> notes;           ///< The layout notes whose index is a row's number.
  std::vector<std::size_t> entry_columns;   ///< Each holds the number of an inner entry.
  std::vector<std::size_t> offset_columns;  ///< Each holds the offset of a piece of the row.

  /// For the table of the gaps between pieces, whose columns are an offset and a size: the name of
  /// the carried bytes that fill them all.
  std::string gaps;

  /// Set if each row is only a parent key and a plain number, so that Table::block() applies.
  std::optional<BlockType> block_type;

  std::optional<std::size_t> find(std::string_view column) const;
  std::optional<std::size_t> step_column() const;

  /// Whether its rows only say where things were found, so that there is nothing to compare.
  bool only_positions() const;
};

}  // namespace tor
