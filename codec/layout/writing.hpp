#pragma once

#include "codec/layout/placement.hpp"
#include "codec/layout/row_links.hpp"

namespace tor::layout {

/// The walk of Reading, from the other side. `schemas` has one for each of the plan's tables.
class Writing {
 public:
  Writing(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out);

  void run();

 private:
  using Says = Solver::Says;

  struct Row {
    const Table* table = nullptr;
    std::size_t index = 0;
    ConstRow cells;
    std::size_t key_column = none;
  };

  /// What the columns of an array need of its items.
  struct Item {
    Term offset;
    Term size;
  };

  static Place place_in(const Row& row, const Field& field) {
    const Cell key = row.key_column == none ? 0 : row.cells.get(row.key_column).value_or(-1);
    // The root's notes are its own whatever its key.
    const bool is_root = row.table == nullptr || row.table->schema().single;
    return {&field, row.table, row.index,
            is_root   ? std::optional<std::uint64_t>(0)
            : key < 0 ? std::nullopt
                      : std::optional<std::uint64_t>(key)};
  }
  Place here(const Field& field) const { return place_in(row_, field); }

  Row row_of(const Scope& scope, std::size_t index) const {
    const Table* table = tables_[scope.rows];
    return {table, index, table == nullptr ? ConstRow() : (*table)[index],
            plan_.tables[scope.rows].key_column};
  }

  std::size_t size() const { return piece_->bytes.size(); }

  std::uint8_t* add_zeros(std::size_t count, Use use) {
    piece_->tally[use] += count;
    piece_->bytes.append(count, 0);
    return piece_->bytes.end() - count;
  }

  void add_bytes(ByteSpan bytes, Use use) {
    piece_->tally[use] += bytes.size();
    piece_->bytes.append(bytes);
  }

  static Cell required_cell(const Row& row, const Field& field) {
    if (row.cells.is_null(field.column)) reject_missing(row, field);
    return row.cells[field.column];
  }

  [[noreturn]] static void reject_missing(const Row& row, const Field& field);
  void require_null(const std::vector<std::size_t>& columns,
                    const std::function<std::string()>& why) const;
  Term term_of(std::size_t slot);

  /// With the operands that come before it.
  Solver::Statement statement_of(Says says, const Formula& formula, const Place& place,
                                 const Term& subject = {});
  void state_measure(const Field& field, const Formula& formula, std::size_t measure);
  void state_value(const Place& place, const Term& number);
  void settle_values(std::size_t first, std::size_t depth);

  /// Of an expression that the plan has found to be known by now.
  Value evaluate(const Field& field, const Formula& formula);
  bool is_present(const Field& field);
  void write(const Field& field);
  void write_if_present(const Field& field);

  /// `holder` is the row that says where it was found, which for an item is its own.
  void write_placed(const Field& field, const Row& holder);
  void write_sized(const Field& field, const Row& holder);
  void write_fields(const Scope& scope);
  void write_row(const Field& field, std::size_t index);

  /// The rows of a field, which must be of its own table.
  const Children& children_of(const Field& field, const Field& opener);
  std::size_t case_row(const Field& field);
  void write_array(const Field& field);

  /// Their bytes are still zeros.
  bool item_has_unknowns(std::size_t start) const;
  Term guest_number(const Field& guest, const Row& row, std::size_t index) const;
  void write_numbers(const Field& field);
  void state_guest_values(const Field& guest);
  void write_number(const Field& field, const Row& row, std::size_t offset);
  Term put_number(const Field& field, const Row& row, std::size_t offset);

  /// From the count or size that the rows show of the field that uses it.
  Int measured_value(const Field& field);
  void write_variant(const Field& field);
  void write_bytes(const Field& field);
  void write_pad(const Field& field);
  void write_inner(const Field& field);
  std::vector<Gap> gaps() const;

  const Plan& plan_;
  Encoder& out_;
  const std::vector<const Table*> tables_;
  RowLinks links_;
  std::deque<Piece> pieces_;
  Piece* piece_;
  std::uint32_t piece_id_ = 0;
  Solver solver_;
  std::vector<Term> slots_;
  Row row_;
  std::size_t depth_ = 0;
  bool is_last_ = false;  ///< Of the item that is about to be written.
  std::vector<Solver::Statement> waiting_;
  std::vector<std::vector<Item>> hosts_;
  std::size_t entries_ = 0;
};

}  // namespace tor::layout
