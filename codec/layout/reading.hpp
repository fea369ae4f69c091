#pragma once

#include <unordered_set>

#include "codec/core/decoder.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {

/// The value that a layout note for `usually` is tied to, so that it holds while that does.
std::uint64_t note_length_for(std::optional<Int> usual);

/// Reads one entry into rows. Each group of its methods has a read_*.cpp.
class Reading {
 public:
  /// `schemas` has one for each of the plan's tables; null for one without columns.
  Reading(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in);

  /// Returns the entry's length. Throws Refusal.
  std::size_t run();

 private:
  struct Slot {
    Value value;
    std::size_t at = 0;    ///< Where a number was read.
    bool counted = true;   ///< Its bytes were not read before.
    bool used = false;     ///< It gave a count, size or offset.
    bool pending = false;  ///< It was read, and may go unused.
  };

  struct Row {
    Table* table = nullptr;
    std::size_t index = 0;

    MutableRow::Reference operator[](std::size_t column) const { return (*table)[index][column]; }
  };

  /// One step of the path that a refusal gives.
  struct Trail {
    Trail(Reading& owner, const Field& named) : reading(owner), outer(owner.trail_), field(named) {
      reading.trail_ = this;
    }
    ~Trail() { reading.trail_ = outer; }
    Trail(const Trail&) = delete;
    Trail& operator=(const Trail&) = delete;

    Reading& reading;
    const Trail* outer;
    const Field& field;
    std::size_t item = none;
  };

  /// A number that was read.
  struct Number {
    const Field* field = nullptr;
    Cell cell = 0;
    std::size_t at = 0;
    Row row;
    bool counted = true;
    std::size_t item = none;  ///< In an array of numbers.
  };

  /// One whose Value waits for later fields.
  struct Waiting {
    Number number;
    std::vector<Value> operands;
    std::size_t bound_to_depth = none;
    std::string path;  ///< Once the trail has left it.
  };

  /// What the columns of an array need of its items.
  struct Item {
    std::size_t row = 0;
    Int offset = 0;
    std::size_t size = 0;
    std::vector<const Field*> unused_guests;
  };

  struct Piece {
    std::size_t offset = 0;
    std::size_t size = 0;
    const Field* field = nullptr;
    const Field* array = nullptr;
    std::size_t item = none;
  };

  // The walk.
  void read(const Field& field);
  void read_if_present(const Field& field);
  void read_absent(const Field& field);
  void read_sized(const Field& field);
  void read_content(const Field& field);
  void read_fields(const Scope& scope);
  void reserve_rows();
  void read_row(const Field& field);
  void read_array(const Field& field);
  bool has_more_items(const Field& field, std::size_t item, std::size_t count);
  void take_guest_numbers(const Field& array, std::size_t index);
  void read_item(const Field& array, std::size_t index, std::vector<Item>& items);
  void read_variant(const Field& field);
  void read_bytes(const Field& field);
  void read_pad(const Field& field);
  void skip_numbers(const Field& field);
  bool take_terminator(const Field& field);

  // Values.
  void read_number(const Field& field);
  void accept_number(const Number& number);
  void check_bytes_start(const Field& field) const;
  bool departs_from_allowed(const Field& field, ByteSpan content, std::size_t start);
  void check_value(const Waiting& waiting);
  void bind_operands(Waiting& waiting, std::size_t depth);
  void settle_values(std::size_t first, std::size_t depth);
  void match_guest(const Field& guest);
  void settle_unused(const Number& number, bool used);
  Value value_of(std::size_t slot);
  Int evaluate(const Field& field, const Formula& formula);
  std::uint64_t measure(const Field& field, const Formula& formula, std::string_view what);

  // Pieces.
  void read_piece(const Field& field, std::size_t bound);
  std::vector<std::size_t> sorted_offsets(const Field& array, std::size_t count);
  std::size_t carry_gaps();

  void read_entry(const Field& field);
  ByteSpan inflate(const Field& field, std::size_t index);

  // Counting bytes, and refusing.
  void account(const Field& field, std::size_t start, std::size_t size, Use use);
  void account(const Number& number, Use use);
  void mark(const PageRow& row);
  void keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length, std::size_t row);
  void spend(std::uint64_t steps) {
    if (steps > free_steps_) [[unlikely]]
      return spend_beyond_free(steps);
    free_steps_ -= steps;
  }
  void spend_beyond_free(std::uint64_t steps);
  void need(const Field& field, Int count, std::size_t each = 1) const {
    if (count * each > limit_ - at_) [[unlikely]]
      refuse_truncated(field, count, each);
  }
  [[noreturn]] void refuse_truncated(const Field& field, Int count, std::size_t each) const;
  [[noreturn]] void refuse(const Field& field, std::size_t offset, std::string message) const;
  std::string path_to(const Field& field, std::size_t item = none) const;

  const Plan& plan_;
  const std::vector<const Schema*>& schemas_;
  Decoder& in_;
  const ByteSpan bytes_;
  const bool itemised_;

  std::vector<Table*> tables_;
  std::vector<std::size_t> row_counts_;  ///< Table::size() divides.
  std::vector<Slot> slots_;
  Row row_;
  const Trail* trail_ = nullptr;
  std::size_t depth_ = 0;

  std::size_t at_ = 0;
  std::size_t limit_;
  std::size_t forecast_at_ = none;
  Int skew_ = 0;  ///< An empty piece may lie outside the entry, by this much.
  Tally tally_;
  std::uint64_t free_steps_;

  std::vector<Waiting> waiting_;
  std::vector<std::vector<Item>> hosts_;
  std::vector<std::size_t> item_bounds_;
  std::vector<Piece> pieces_;
  std::unordered_set<std::size_t> piece_starts_{0};
  std::size_t entries_ = 0;
  std::uint64_t entry_bytes_ = 0;
  bool counting_ = true;
  bool was_last_ = false;  ///< What the `until` of the item last read gave.
};

}  // namespace tor::layout
