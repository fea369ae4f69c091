#pragma once

#include <string>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/layout/analysis/plan.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/outliner.hpp"
#include "codec/layout/run/pending_values.hpp"
#include "codec/layout/run/piece_map.hpp"

namespace tor::layout {

/// Reads one entry into rows, by walking the plan's tree. A cell is null until its field has been
/// read, so a refusal leaves only what the bytes did say.
class PageReader {
 public:
  /// `schemas` has one for each of the plan's tables; null for one without columns.
  PageReader(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in);

  /// Returns the entry's length. Throws Refusal.
  std::size_t run();

 private:
  struct Slot {
    Value value;
    std::size_t at = 0;       ///< Where a number, or a parallel array, was read.
    bool counts = true;       ///< As Cursor::counts was there.
    bool is_used = false;     ///< It has given a count, size or offset.
    bool is_pending = false;  ///< It has been read, and may go unused.
  };

  struct Row {
    Table* table = nullptr;  ///< Null for a root that has no columns.
    std::size_t index = 0;

    void set(std::size_t column, Cell cell) const { (*table)[index][column] = cell; }
  };

  /// A number that has been read.
  struct Number {
    const Field* field = nullptr;
    Cell cell = 0;
    std::size_t at = 0;
    Row row;
    bool counts = true;
    std::size_t item = none;  ///< In a parallel array.
    std::string path;         ///< Set if it is checked after the walk has left its record.

    Int value() const { return field->number().value_of(cell); }
  };
  using Pending = PendingValues<Number, Value>;

  /// What parallel arrays need to know of an item of their main array.
  struct Item {
    std::size_t row = 0;
    Int offset = 0;
    Int size = 0;
    std::vector<const Field*> unused;  ///< The arrays whose number it did not use.
  };

  // reader.cpp: the walk. Each of the first four deals with one side of a field, and calls the
  // next.
  void read(const Field& field);
  void read_piece(const Field& field, std::size_t limit);
  void read_sized(const Field& field);
  void read_content(const Field& field);
  void read_form(const Field& field);
  void read_fields(const Field& record);
  void read_row(const Field& field);
  Row add_row(const Field& field);
  void read_variant(const Field& field);

  // read_arrays.cpp
  void read_array(const Field& array);
  std::size_t count_of(const Field& array);
  bool has_more_items(const Field& array, std::size_t item, std::size_t count);
  bool take_terminator(const Field& field);
  Item read_main_item(const Field& array, std::size_t index,
                      const std::vector<std::size_t>& starts);
  std::vector<std::size_t> starts_of_entries(const Field& array, std::size_t count);
  void take_parallel_numbers(const Field& array, std::size_t index);
  void skip_parallel(const Field& numbers);
  void join_parallel(const Field& numbers);
  void end_array(const Field& array, std::size_t count);

  // read_values.cpp
  void read_number(const Field& field);
  void accept_number(const Number& number);
  void check_value(const Pending::Pending& pending);
  void check_pending(std::size_t first, std::size_t depth);
  void settle_unused(const Number& number, bool is_used);
  void read_bytes(const Field& field);
  std::size_t length_of(const Field& field);
  void read_pad(const Field& field);
  Value operand_value(const Operand& operand);
  Value evaluate(const Formula& formula);
  std::uint64_t measure(const Formula& formula, std::string_view what);
  void mark_used(const Formula& formula);

  // read_entries.cpp
  void read_entry(const Field& field);
  ByteSpan read_stream(const Field& field, std::size_t index);

  // read_accounts.cpp: counting bytes and steps, and refusing.
  void count_bytes(const Field& field, std::size_t start, std::size_t size, Use use);
  void count_number(const Number& number, Use use);
  void record_bytes(const Field& field, std::size_t start, std::size_t size, Use use);
  void mark(const PageRow& row);
  void keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length, std::size_t row);
  void spend(std::uint64_t steps) {
    if (steps > free_steps_) [[unlikely]]
      return spend_beyond_free(steps);
    free_steps_ -= steps;
  }
  void spend_beyond_free(std::uint64_t steps);
  void need(const Field& field, Int count, std::size_t each = 1) const {
    if (count * each > cursor_.left()) [[unlikely]]
      refuse_truncated(field, count, each);
  }
  [[noreturn]] void refuse_truncated(const Field& field, Int count, std::size_t each) const;
  [[noreturn]] void refuse(const Field& field, std::size_t offset, std::string message) const;
  std::string path_to(const Field& field, std::size_t item = none) const;

  /// Sets a slot, unless it is `none`.
  void remember(std::size_t slot, Value value) {
    if (slot != none) slots_[slot].value = value;
  }

  const Plan& plan_;
  const std::vector<const Schema*>& schemas_;
  Decoder& in_;
  const bool itemised_;  ///< Each field gets a range, so the fast paths are off.

  Outliner outliner_;
  Cursor cursor_;
  FieldPath path_;
  std::size_t depth_ = 0;
  std::vector<Slot> slots_;
  Pending pending_;
  PieceMap pieces_;
  std::vector<std::vector<Item>> main_items_;  ///< Of the main arrays of the rows that are open.
  bool was_last_ = false;                      ///< What the `until` of the item last read gave.
  std::size_t length_ = 0;                     ///< Of the entry, once that is known.

  std::vector<Table*> tables_;
  std::vector<std::size_t> row_counts_;  ///< Table::size() divides.
  std::size_t forecast_at_ = none;
  Row row_;
  std::size_t entries_ = 0;

  Tally tally_;
  std::uint64_t free_steps_;
  std::uint64_t entry_bytes_ = 0;
};

}  // namespace tor::layout
