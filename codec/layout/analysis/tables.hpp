#pragma once

#include <string>
#include <vector>

#include "codec/layout/analysis/derived.hpp"
#include "codec/layout/analysis/notes.hpp"

namespace tor::layout {

/// Of one table. SQLite allows 2000, and adds some.
inline constexpr std::size_t most_columns = 1900;

/// A field of a table's rows that has child rows: an array, or a variant with records for cases.
struct Relation {
  std::size_t parent_table = none;
  std::string name;
};

/// The rows of one heading.
struct TableLayout {
  /// How a row says that it is a child by one relation.
  struct ParentKey {
    std::size_t relation = none;
    std::size_t column = none;  ///< Holds the parent's key.
    Cell field_number = 0;      ///< What `field_column` then holds.
  };

  Schema schema;  ///< With no columns, the table is left out of the entry's content.
  std::size_t key_column = none;
  std::size_t field_column = none;  ///< Only if a parent has several fields of these rows.
  std::vector<ParentKey> parent_keys;

  /// Null if no row of this table can be a child by that relation.
  const ParentKey* parent_key(std::size_t relation) const;
};

/// Where a field lies in the tables.
struct FieldCells {
  std::size_t column = none;           ///< Its value, or the number of its nested entry.
  std::size_t found_at_column = none;  ///< Of a piece.
  std::size_t table = none;            ///< Of a row.
  std::size_t relation = none;         ///< Of a row or an array.
  std::string note;                    ///< The name of its layout notes.

  /// If the rows say what its selector, key or byte order gives. A variant needs none if its cases
  /// have different cells.
  std::size_t steering_column = none;

  /// If the rows say whether it is there: a column that is null just when it is not. That is one of
  /// its own if it can be, and otherwise a flag, which holds 1.
  std::size_t presence_column = none;
  bool presence_is_flag = false;

  // The writer requires null in these, so that no edit is silently ignored.
  std::vector<std::size_t> null_if_absent;  ///< All the data that it can put in its row.
  std::vector<std::size_t> null_if_chosen;  ///< Of a case: what only other cases fill.
  std::vector<std::size_t> null_in_row;     ///< Of a row: what only other uses of its record fill.
};

struct Tables {
  PerField<FieldCells> cells;
  std::vector<TableLayout> layouts;  ///< The root's is the first.
  std::vector<Relation> relations;
  std::size_t gaps_table = none;  ///< Only if the page places pieces.

  /// Whether there is always exactly one nested entry. It shares the name of the entry around it,
  /// and needs no column.
  bool has_lone_entry = false;
};

/// That of a number, text, raw bytes or a let, under the field's own name.
Column column_for(const Field& field, const Formulas& formulas);

/// Throws PageError if there would be more tables or columns than SQL allows.
Tables lay_out_tables(const model::Page& page, const FieldTree& tree, const Formulas& formulas,
                      const Parallels& parallels, const Derivations& derived);

}  // namespace tor::layout
