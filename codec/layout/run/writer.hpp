#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "codec/layout/run/pending_values.hpp"
#include "codec/layout/run/placement.hpp"
#include "codec/layout/run/row_links.hpp"

namespace tor::layout {

/// Writes one entry from its rows, by the same walk as PageReader's. The root and each piece go
/// into a fragment of their own. A derived number that is not known yet is left as zeros, and the
/// solver is told what must hold of it. Last, the fragments are placed.
class PageWriter {
 public:
  /// `schemas` has one for each of the plan's tables; null for one without columns.
  PageWriter(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out);

  /// Throws RowError.
  void run();

 private:
  using Says = Solver::Says;

  struct Row {
    const Table* table = nullptr;  ///< Null for a root that has no columns.
    std::size_t index = 0;
    ConstRow cells;
    std::size_t key_column = none;

    FieldOfRow at(const Field& field) const;
  };

  struct Number {
    FieldOfRow place;
    Term term;
  };
  using Pending = PendingValues<Number, Term>;

  /// What parallel arrays need to know of an item of their main array.
  struct Item {
    Term offset;
    Term size;
  };

  // writer.cpp: the walk. `holder` is the row that has the field's cells, which for an item is its
  // own.
  void write(const Field& field);
  bool is_present(const Field& field);
  void write_placed(const Field& field, const Row& holder);
  void write_sized(const Field& field, const Row& holder);
  void write_content(const Field& field, const Row& holder);
  void write_fields(const Field& record);
  void write_row(const Field& field, const Row& row);
  void write_variant(const Field& field);
  Row case_row(const Field& field);
  Row row_of(const Field& field, std::size_t index) const;
  const Children& children_of(const Field& field, const Field& row);
  void require_null(const std::vector<std::size_t>& columns,
                    const std::function<std::string()>& why) const;
  std::vector<Gap> gaps() const;

  // write_arrays.cpp
  void write_array(const Field& array);
  void write_item(const Field& array, const Row& row, std::size_t index);
  void write_parallel(const Field& numbers);
  Term parallel_number(const Field& numbers, const Row& row, std::size_t index) const;
  void join_parallel(const Field& numbers);

  // write_values.cpp
  Cell required_cell(const Row& row, const Field& field) const;
  void write_number(const Field& field);
  Term put_number(const Field& field, const Row& row);
  Int early_value(const Field& number);
  void write_bytes(const Field& field);
  void write_pad(const Field& field);
  void write_entry(const Field& field);

  // write_statements.cpp: what the walk tells the solver.
  Term term_of(const Operand& operand);
  Solver::Statement statement_of(Says says, const Formula& formula, const FieldOfRow& place,
                                 const Term& subject = {});
  void state_measure(const Field& field, Clause clause, std::size_t measure);
  void state_value(const FieldOfRow& place, const Term& number);
  void state_complete(Pending::Pending& pending);
  void state_pending(std::size_t first, std::size_t depth);
  Value evaluate(const Formula& formula);

  std::size_t size() const { return fragment_->bytes.size(); }

  /// Sets a slot, unless it is `none`.
  void remember(std::size_t slot, const Term& term) {
    if (slot != none) slots_[slot] = term;
  }

  const Plan& plan_;
  Encoder& out_;
  const std::vector<const Table*> tables_;
  RowLinks links_;
  Row row_;
  std::size_t entries_ = 0;

  std::deque<Fragment> fragments_;
  Fragment* fragment_;
  Solver solver_;

  std::size_t depth_ = 0;
  std::vector<Term> slots_;
  Pending pending_;
  std::vector<std::vector<Item>> main_items_;  ///< Of the main arrays of the rows that are open.
  bool is_last_ = false;                       ///< Of the item that is about to be written.
};

}  // namespace tor::layout
