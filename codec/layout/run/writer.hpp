#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "codec/layout/run/agenda.hpp"
#include "codec/layout/run/piece_pool.hpp"
#include "codec/layout/run/placement.hpp"
#include "codec/layout/run/row_links.hpp"

namespace tor::layout {

/// For a probe: a fault in a field, where it is first written. The sizes and offsets around it, and
/// any checksum of its stream, come out right.
struct Damage {
  enum class Fault {
    first_byte,  ///< `bits` are flipped there, before any transform.
    last_byte,
    too_long,   ///< A varint gets more bytes than any number has.
    left_over,  ///< Its Size takes in one more byte, which is `bits`.
  };

  const Field* field = nullptr;
  Fault fault = Fault::first_byte;
  std::uint8_t bits = 0;
};

/// Writes one entry from its rows. `schemas` has one for each of the plan's tables; null for one
/// without columns. Throws RowError.
void write_page(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out,
                const Damage& damage = {});

/// One pass of that, by the same walk as PageReader's. The content of each substream and each piece
/// go into a fragment of their own. A derived number that is not known yet is left as zeros, and
/// the solver is told what must hold of it. Last, the fragments are placed.
class PageWriter {
 public:
  PageWriter(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out,
             Guesses& guesses, const Damage& damage);

  /// If a guess turns out wrong, it writes nothing.
  void run();

 private:
  using Says = Solver::Says;
  using List = SlotStore<Term>::List;
  using Found = SlotStore<Term>::Found;

  struct Row {
    const Table* table = nullptr;  ///< Null for a root that has no columns.
    std::size_t index = 0;
    ConstRow cells;
    std::size_t key_column = none;

    FieldOfRow at(const Field& field) const;
  };

  /// The bytes of a field that `depends on` names, and those of the pieces inside it.
  struct Watch {
    Watch* outer = nullptr;
    std::vector<FragmentSpan> spans;
  };

  /// The size around a field.
  struct Bounds {
    std::size_t start = 0;
    std::optional<Int> size;  ///< If it is known before its content is written.
    Term limit;
  };

  /// What the walk knows of its place.
  struct Context {
    Row row;
    Fragment* fragment = nullptr;
    std::size_t here = none;  ///< Set in a deferred task, as the fragment has grown since.
    Bounds bounds;
    std::size_t index = 0;  ///< Of the innermost item.
    std::size_t depth = 0;
    bool big_endian = false;  ///< Where the data gives the byte order.
    Watch* watch = nullptr;
  };

  // writer.cpp: the walk. `holder` is the row that has the field's cells, which for an item is its
  // own.
  void write(const Field& field);
  void write_now(const Field& field);
  bool is_present(const Field& field);
  void write_placed(const Field& field, const Row& holder);
  void flip_damaged(WriteArea& area) const;
  void add_damage(const Field& field, Damage::Fault fault, std::size_t count);
  void write_sized(const Field& field, const Row& holder);
  void write_content(const Field& field, const Row& holder);
  void write_fields(const Field& field);
  void write_row(const Field& field, const Row& row);
  void defer(Timing when, std::function<void()> work);
  void require_memory(const Table* table) const;
  Row row_of(const Field& field, std::size_t index) const;
  const Children& children_of(const Field& field, const Field& row);
  Cell required_cell(const Row& row, const Field& field, std::size_t column = none) const;
  void require_null(const std::vector<std::size_t>& columns,
                    const std::function<std::string()>& why) const;

  // write_variants.cpp
  void write_variant(const Field& field);
  const Field& case_in_rows(const Field& field);
  Row case_row(const Field& field);

  // write_substreams.cpp
  WriteArea& add_area(const FieldOfRow& place);
  Fragment& add_fragment(WriteArea& area, const FieldOfRow& place);
  std::vector<Gap> gaps_of_entry() const;
  void write_piece(const Field& field, const Row& holder);
  void require_unmoved(const WriteArea& area);
  void write_substream(const Field& field);
  void reserve_stream(WriteArea& area);
  bool fill(WriteArea& area);
  Rope stream_of(WriteArea& area);
  void write_entry(const Field& field);
  void count_bytes();

  // write_arrays.cpp
  void write_array(const Field& array);
  std::size_t count_items(const Children& rows) const;
  void write_item(const Field& array, const Row& row, std::size_t index);
  void join_parallel(const Field& numbers);

  // write_values.cpp
  void write_number(const Field& field);
  Term add_unknown(const FieldOfRow& place, const Solver::Room& room);
  Solver::Room make_room(const FieldOfRow& place, std::optional<Int> value);
  void align();
  Int early_value(const Field& number);
  void write_bytes(const Field& field);
  std::size_t write_slack(const Field& field, std::size_t used, std::optional<Int> total, Use use);
  void write_pad(const Field& field);

  // write_statements.cpp: what the walk tells the solver.
  Found find(const Operand& operand, std::size_t item = 0);
  Term term_of(const Operand& operand);
  Term term_in(const Found& found);
  Term checksum_in(const Found& found);
  Term fold_of(const Operand& operand, List& list);
  Term end_of(const WriteArea& area) const;
  Solver::Statement statement_of(Says says, const Formula& formula, const FieldOfRow& place,
                                 const Term& subject = {});
  void state(Says says, const Field& field, Clause clause, const Term& subject = {});
  void state_measure(const Field& field, Clause clause, std::size_t measure);
  void state_value(const Field& field, const Term& number, const FragmentSpan& own);
  void state_tests(const Field& field);
  void write_let(const Field& field);
  std::optional<Value> known_value(const Formula& formula);
  Value evaluate(const Formula& formula);

  Fragment& fragment() const { return *context_.fragment; }
  std::size_t size() const { return fragment().bytes.size(); }
  FieldOfRow place_of(const Field& field) const { return context_.row.at(field); }
  bool is_unseen(const Field& field, Clause clause) const {
    return plan_.derived[field].is_unseen[static_cast<std::size_t>(clause)];
  }

  /// Sets a slot, unless it is `none`.
  void remember(std::size_t slot, const Term& term) {
    if (slot != none) slots_[slot] = term;
  }

  const Plan& plan_;
  Encoder& out_;
  Guesses& guesses_;
  const std::vector<const Table*> tables_;
  RowLinks links_;

  std::deque<Fragment> fragments_;
  std::deque<WriteArea> areas_;  ///< The entry's is the first.
  Solver solver_;
  PiecePool pool_{plan_, tables_, solver_};

  Context context_;
  SlotStore<Term> slots_;
  Agenda<Term> agenda_{slots_};
  std::deque<Watch> watches_;

  // Of the item that is about to be written.
  bool is_last_ = false;
  List* item_frames_ = nullptr;

  // For the statement that is being made.
  const WriteArea* end_area_ = nullptr;  ///< Whose `end` is meant, if not the innermost.
  FragmentSpan own_bytes_;               ///< Those of a checksum, which count as zeros.

  const Damage& damage_;
  FragmentSpan damaged_;
  bool has_grown_ = false;
};

}  // namespace tor::layout
