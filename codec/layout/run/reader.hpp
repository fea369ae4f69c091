#pragma once

#include <deque>
#include <string>
#include <vector>

#include "codec/core/decoder.hpp"
#include "codec/layout/analysis/plan.hpp"
#include "codec/layout/run/agenda.hpp"
#include "codec/layout/run/outliner.hpp"
#include "codec/layout/run/piece_map.hpp"

namespace tor::layout {

/// Reads one entry into rows, and returns its length. `schemas` has one for each of the plan's
/// tables; null for one without columns. Throws Refusal.
std::size_t read_page(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in);

/// Why optional fields did not fit, by the field ids and item numbers on the way to each.
using Misfits = std::map<std::vector<std::size_t>, std::string>;

/// One pass of that, which walks the plan's tree. A cell is null until its field has been read, so
/// a refusal leaves only what the bytes did say.
class PageReader {
 public:
  PageReader(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in,
             Misfits& misfits);

  /// Passes over the misfits that are known. If it adds any, what it has read is of no use.
  std::size_t run();

 private:
  struct Slot {
    Value value;  ///< A size comes with its bytes, as text does.

    /// Of a number: Spot::offset. Of an item's position: its row. Of an area: its number, from 1.
    std::size_t at = 0;
    std::uint32_t use = 0;  ///< Of a number that may go unused: its place in `used_`.
    bool counts = true;
    bool is_in_entry = true;
    bool has_failed = false;  ///< A let that could not be worked out, or part of a misfit.
  };
  using List = SlotStore<Slot>::List;
  using Found = SlotStore<Slot>::Found;

  struct Row {
    Table* table = nullptr;  ///< Null for a root that has no columns.
    std::size_t index = 0;

    void set(std::size_t column, Cell cell) const { (*table)[index][column] = cell; }
  };

  /// A number that has been read.
  struct Number {
    const Field* field = nullptr;
    Cell cell = 0;
    Spot spot;
    std::size_t size = 0;  ///< The bytes that it was the first to touch.
    const std::uint8_t* data = nullptr;
    Row row;
    std::size_t item = none;  ///< In a parallel array.

    Int value() const { return field->number().value_of(cell); }
  };

  /// The bytes of a field that `depends on` names, and those of the pieces inside it.
  struct Watch {
    Watch* outer = nullptr;
    std::vector<ByteSpan> spans;
  };

  /// An optional field that is being read.
  struct Attempt {
    const Attempt* outer = nullptr;
    const PageRow* row = nullptr;
    const ReadArea* area = nullptr;
    Int offset = 0;
  };

  /// The misfits of one row of the page.
  struct PassedOver {
    const Field* field = nullptr;
    const std::string* first = nullptr;  ///< Why.
    std::size_t count = 0;
  };

  /// What the walk knows of its place, besides its cursor and its path.
  struct Context {
    Row row;
    std::size_t index = 0;  ///< Of the innermost item.
    std::size_t depth = 0;
    bool big_endian = false;  ///< Where the data gives the byte order.
    Watch* watch = nullptr;
    const Attempt* attempt = nullptr;
  };

  // reader.cpp: the walk. Each of the first six deals with one side of a field, and calls the
  // next.
  void read(const Field& field);
  void read_now(const Field& field);
  void read_if_present(const Field& field);
  void read_sized(const Field& field);
  void read_content(const Field& field);
  void read_form(const Field& field);
  void read_fields(const Field& field);
  void show_absent(const Field& field);
  void read_row(const Field& field, List* frames = nullptr);
  Row add_row(const Field& field);
  void read_variant(const Field& field);
  void defer(Timing when, std::function<void()> work);
  void defer_field(const Field& field);

  // read_pieces.cpp
  void read_piece(const Field& field, std::size_t limit = none);
  ReadArea& area_of(const Field& piece);
  Int offset_of(const Field& piece, const ReadArea& area);
  void announce(const Field& field);
  std::size_t close_area(ReadArea& area, bool to_the_end);

  // read_optional.cpp
  void read_optional(const Field& field);
  std::vector<std::size_t> key_of_misfit(const Field& field) const;
  void pass_over(const Field& field, const std::string& why);
  void begin_attempt(const Field& field, const ReadArea& area, Int offset);
  void remark_on_misfits();

  // read_substreams.cpp
  void read_substream(const Field& field);
  std::size_t most_needed(const Field& field, ByteSpan key);
  ByteSpan read_stream(const Field& field);
  void read_entry(const Field& field);

  // read_arrays.cpp
  void read_array(const Field& array);
  std::size_t read_block(const Field& array, std::size_t count);
  std::size_t count_of(const Field& array);
  bool has_more_items(const Field& array, std::size_t item, std::size_t count);
  bool take_terminator(const Field& field);
  void begin_item(const Field& item, std::size_t index);
  std::vector<std::size_t> starts_of_entries(const Field& array, std::size_t count);
  void join_parallel(const Field& numbers);

  // read_numbers.cpp
  void read_number(const Field& field);
  Number take_number(const Field& field);
  void note_spelling(const Field& field, Int value, ByteSpan bytes);
  void align();
  void accept_number(const Number& number);
  void check_value(const Number& number);
  void settle_unused(const Number& number, bool is_used);
  void note_number(const Number& number, std::string_view suffix, std::uint64_t length);

  // read_bytes.cpp
  void read_bytes(const Field& field);
  std::size_t length_of(const Field& field);
  void read_pad(const Field& field);
  void read_slack(const Field& field);

  // read_expressions.cpp
  void read_let(const Field& field);
  void read_byte_order(const Field& field);
  void run_tests(const Field& field, Spot start);
  void run_check(const Field& field, Spot start, std::size_t item = none);
  Found find(const Operand& operand, std::size_t item = 0);
  std::optional<Value> operand_value(const Operand& operand);
  std::optional<Value> value_in(const Found& found);
  std::optional<Value> checksum_in(const Found& found);
  std::optional<Value> try_evaluate(const Formula& formula);
  Value evaluate(const Formula& formula);
  std::uint64_t measure(const Formula& formula, std::string_view what);
  void mark_used(const Formula& formula);
  std::size_t where_given(const Formula& formula);

  // read_accounts.cpp: counting bytes and steps, and refusing.
  Spot spot(std::size_t at) const { return cursor_.area->spot(at, cursor_.counts); }
  void count_bytes(const Field& field, Spot start, std::size_t size, Use use);
  void count_number(const Number& number, Use use);
  void mark(const PageRow& row);
  void keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length, std::size_t row);
  void spend(std::uint64_t steps) {
    if (steps > free_steps_) [[unlikely]]
      return spend_beyond_free(steps);
    free_steps_ -= steps;
  }
  void hold(std::uint64_t bytes);
  void spend_beyond_free(std::uint64_t steps);
  void need(const Field& field, Int count, std::size_t each = 1) const {
    if (count * each > cursor_.left()) [[unlikely]]
      refuse_truncated(field, count, each);
  }
  [[noreturn]] void refuse_truncated(const Field& field, Int count, std::size_t each) const;
  [[noreturn]] void refuse(const Field& field, Spot where, std::string message) const;
  std::string path_to(const Field& field, std::size_t item = none) const;

  /// Sets a slot, unless it is `none`.
  void remember(std::size_t slot, Value value) {
    if (slot != none) slots_[slot] = {value};
  }

  /// Passing over this many bytes is about as much work as reading one field.
  static constexpr std::size_t bytes_per_step = 16;

  const Plan& plan_;
  const std::vector<const Schema*>& schemas_;
  Decoder& in_;
  const bool itemised_;  ///< Each field gets a range or an outline, so the fast paths are off.

  Outliner outliner_;
  std::deque<ReadArea> areas_;  ///< The entry's is the first.
  Cursor cursor_;
  FieldPath path_;
  Context context_;
  SlotStore<Slot> slots_;
  Agenda<Slot> agenda_{slots_};
  std::deque<Watch> watches_;
  std::vector<bool> used_{false};
  List* item_frames_ = nullptr;  ///< Of the item that is about to be read.
  bool was_last_ = false;        ///< What the `until` of the item last read gave.
  std::size_t length_ = 0;       ///< Of the entry, once that is known.

  Misfits& misfits_;
  std::deque<Attempt> attempts_;
  std::vector<PassedOver> passed_over_;
  bool is_beyond_attempt_ = false;  ///< The refusal under way is that of a piece that must fit.

  // For the expression that is being worked out.
  const ReadArea* end_area_ = nullptr;  ///< Whose `end` is meant, if not the innermost.
  ByteSpan own_bytes_;                  ///< Those of a checksum, which count as zeros.
  std::string why_no_value_;

  std::vector<Table*> tables_;
  std::vector<std::size_t> row_counts_;     ///< Table::size() divides.
  std::map<std::string, ByteSpan> styles_;  ///< By the name of their note.
  std::size_t forecast_at_ = none;
  std::size_t entries_ = 0;

  Tally tally_;
  Tally piece_tally_;  ///< Of all the pieces so far.
  std::uint64_t free_steps_;
  std::uint64_t held_ = 0;
  std::uint64_t entry_bytes_ = 0;
};

}  // namespace tor::layout
