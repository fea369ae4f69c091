#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "codec/core/encoder.hpp"
#include "codec/layout/analysis/plan.hpp"
#include "codec/layout/run/fragment.hpp"
#include "codec/layout/run/guesses.hpp"

namespace tor::layout {

/// An operand as the writer has it: a value, an offset into a fragment, or an unknown.
struct Term {
  /// As an unknown: there is no value, as for an index past the end.
  static constexpr std::uint32_t failed = UINT32_MAX;

  /// As an unknown: it is the offset of the piece in the PiecePool that `value` numbers.
  static constexpr std::uint32_t pooled = failed - 1;

  Value value;
  std::uint32_t fragment = 0;
  std::uint32_t unknown = 0;  ///< From 1.
};

/// Works out the derived numbers, each as soon as it can, and checks every other use of them.
class Solver {
 public:
  enum class Says {
    value,    ///< A number equals its Value.
    measure,  ///< A count or size is what was written.
    offset,   ///< A piece lies where its Offset says.
    holds,    ///< A condition, an `until` or a `check` is true,
    fails,    ///< or is false.
    depends,  ///< A field has changed if those that it depends on have.
  };

  /// What an expression must give for one row.
  struct Statement {
    Says says = Says::value;
    const Formula* formula = nullptr;
    FieldOfRow place;
    Term subject;  ///< The number, the count or size, or the start of the piece.
    std::vector<Term> operands;
    std::size_t guess = none;  ///< If it is only a guess that a condition holds or fails.
  };

  /// What working something out gives. With no value, it has failed or else must be tried later.
  struct Outcome {
    std::optional<Value> value;
    bool has_failed = false;
  };

  /// The bytes that are set aside for a number.
  struct Room {
    Fragment* fragment = nullptr;
    std::size_t offset = 0;
    NumberType type;           ///< With the byte order and the first bit that it has there.
    ByteSpan like;             ///< How a varint or a text was written before.
    std::size_t guess = none;  ///< The width of a varint.
  };

  Solver(const Plan& plan, Encoder& out, std::deque<Fragment>& fragments, Guesses& guesses)
      : plan_(plan), out_(out), fragments_(fragments), guesses_(guesses), unknowns_(1) {}

  /// Puts a number into its room, which is zeros.
  void store(const FieldOfRow& place, const Room& room, Int value);

  /// A derived number that is not known yet.
  Term add_unknown(const FieldOfRow& place, const Room& room);

  /// Anything else that is worked out on demand. If it fills bytes of a fragment, `room` says
  /// where.
  Term add_computed(std::function<Outcome()> compute, const Room& room);
  Term add_computed(std::function<Outcome()> compute) {
    return add_computed(std::move(compute), {});
  }

  /// Gives what add_computed() made with no function the value of another term.
  void equate(const Term& computed, const Term& other);

  /// Takes a statement whose operands are all there. Returns its number if it has to wait.
  std::size_t state(Statement statement);

  /// `store_all` fills in the `pooled_offsets` of all fragments.
  void set_pool(std::function<Outcome()> store_all) { pool_ = add_computed(std::move(store_all)); }

  /// As add_unknown(), for one of those.
  Term add_pooled(const FieldOfRow& place, const Room& room);

  /// What its unknowns and statements take.
  std::size_t memory() const { return memory_; }

  /// Gives a number that nothing has used the value in its note.
  void settle_unused(const Term& number);

  /// The note of this name for a field's row, whatever length it has. Null if there is none.
  const Kept* find_note(const FieldOfRow& place, std::string_view suffix) const;

  Outcome value_of(const Term& term);

  KeepText text_keeper() {
    return [this](std::string text) { return as_bytes(texts_.emplace_back(std::move(text))); };
  }

  /// With zero for the operand `but`.
  Outcome work_out(const Statement& statement, std::size_t but = none);

  /// Works out the numbers in some bytes, but for those in `own`. False if one is not known yet.
  bool fill_in(const FragmentSpan& span, const FragmentSpan& own = {});

  /// Where a piece must lie, if the rows say so.
  std::optional<Int> required_position(const Fragment& fragment);

  /// Whether the writer is free to place it.
  bool derives_offset(const Fragment& fragment);

  /// Whether its offset can be written if it lies there, and else how far on the next try is.
  Int distance_to_writable(const Fragment& fragment, Int position);

  /// Says that the walk is over, so that no more uses of a number will come.
  void end_walk() { walk_is_over_ = true; }

  /// Once all is placed: works out the rest, and checks every statement.
  void finish();

  /// Throws RowError, unless a wrong guess may be the cause. Then throw_if_failed() will.
  void fail(const FieldOfRow& place, std::string message);
  void throw_if_failed() const;

  /// The value of `number` for which a count, size or offset is `measure`. `rest` is what the
  /// expression gives with that number at zero.
  Int solve(const Statement& statement, const Field& number, Int measure, Int rest);

 private:
  struct Unknown {
    FieldOfRow place;
    Room room;
    std::optional<Value> value;
    std::size_t definition = none;  ///< The statement that gives it.
    FieldOfRow given_by;
    std::function<Outcome()> compute;
    bool busy = false;
    bool has_failed = false;
    bool replayed = false;  ///< It came from a note, or from where an empty piece was found.
  };

  std::optional<Int> evaluate(const Statement& statement, std::size_t but = none);
  Unknown* solved_by(const Statement& statement);
  void define(Unknown& unknown, const Statement& statement);
  void assign(Unknown& unknown, Int value, const FieldOfRow& by);
  bool replay(Unknown& unknown, std::optional<ByteSpan> note);

  // solver_checks.cpp
  bool try_check(const Statement& statement);
  bool check_depends(const Statement& statement);
  void fail_test(const Statement& statement);
  void fail_mismatch(const Statement& statement, Int wanted, Int found);

  const Plan& plan_;
  Encoder& out_;
  std::deque<Fragment>& fragments_;
  Guesses& guesses_;
  std::deque<Unknown> unknowns_;
  std::deque<Statement> statements_;
  Term pool_;
  std::deque<std::string> texts_;
  std::size_t memory_ = 0;
  std::size_t open_unknowns_ = 0;
  bool walk_is_over_ = false;
  std::optional<std::pair<FieldOfRow, std::string>> first_failure_;
};

}  // namespace tor::layout
