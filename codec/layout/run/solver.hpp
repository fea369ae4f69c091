#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "codec/core/encoder.hpp"
#include "codec/layout/analysis/plan.hpp"
#include "codec/layout/run/fragment.hpp"

namespace tor::layout {

/// An operand as the writer has it: a value, an offset into a fragment, or an unknown.
struct Term {
  Value value;
  std::uint32_t fragment = 0;
  std::uint32_t unknown = 0;  ///< From 1.
};

/// Works out the derived numbers, each as soon as it can, and checks every other use of them.
class Solver {
 public:
  static constexpr std::uint32_t whole_entry =
      UINT32_MAX;  ///< As a fragment: where the entry ends.

  enum class Says {
    value,    ///< A number equals its Value.
    measure,  ///< A count or size is what was written.
    offset,   ///< A piece lies where its Offset says.
    holds,    ///< A condition or an `until` is true,
    fails,    ///< or is false.
  };

  /// What an expression must give for one row.
  struct Statement {
    Says says = Says::value;
    const Formula* formula = nullptr;
    FieldOfRow place;
    Term subject;  ///< The number, the count or size, or the start of the piece.
    std::vector<Term> operands;
  };

  /// Bytes that a checksum covers.
  struct Span {
    std::uint32_t fragment = 0;
    std::size_t offset = 0;
    std::size_t size = 0;
  };

  Solver(const Plan& plan, Encoder& out, std::deque<Fragment>& fragments)
      : plan_(plan), out_(out), fragments_(fragments), unknowns_(1) {}

  /// A derived number whose bytes, still zeros, lie at `offset` of a fragment.
  Term add_unknown(const FieldOfRow& place, std::uint32_t fragment, std::size_t offset);

  Term add_checksum(const Checksum& checksum, std::vector<Span> spans);

  /// Takes a statement whose operands are all there. Returns its number if it has to wait.
  std::size_t state(Statement statement);

  std::size_t offset_of(std::uint32_t unknown) const { return unknowns_[unknown].offset; }

  /// Gives a number that nothing has used the value in its note.
  void settle_unused(const Term& number);

  /// Nothing if it rests on something that is not known yet.
  std::optional<Value> value_of(const Term& term);

  /// Where a piece must lie, if the rows say so.
  std::optional<Int> required_position(const Fragment& fragment);

  /// Whether its offset can be written if it lies there, and else how far on the next try is.
  Int distance_to_writable(const Fragment& fragment, Int position);

  /// Around one try at placing the pieces.
  void begin_placing();
  void fill_in(Int length);

  /// Throws RowError for the first statement that is false.
  void check();

  /// The value of the derived operand for which a count, size or offset is `measure`. `rest` is
  /// what the expression gives with that operand at zero. Throws RowError.
  Int solve(const Statement& statement, Int measure, Int rest) const;

 private:
  struct Unknown {
    FieldOfRow place;
    std::uint32_t fragment = 0;
    std::size_t offset = 0;
    std::optional<Int> value;
    std::size_t definition = none;  ///< The statement that gives it.
    FieldOfRow given_by;
    bool busy = false;
    bool replayed = false;  ///< It came from a note, or from where an empty piece was found.
    const Checksum* checksum =
        nullptr;  ///< Set if it is no field, but an operand such as crc32(a..b).
    std::vector<Span> spans;
  };

  std::optional<std::vector<Value>> operand_values(const Statement& statement,
                                                   std::size_t but = none);
  std::optional<Int> evaluate(const Statement& statement, std::size_t but = none);
  Unknown* solved_by(const Statement& statement);
  void define(Unknown& unknown, const Statement& statement);
  std::optional<Int> checksum_of(const Unknown& unknown);
  void assign(Unknown& unknown, Int value, const FieldOfRow& by);
  bool try_check(const Statement& statement);
  [[noreturn]] void reject_mismatch(const Statement& statement, Int wanted, Int found) const;

  const Plan& plan_;
  Encoder& out_;
  std::deque<Fragment>& fragments_;
  std::deque<Unknown> unknowns_;
  std::deque<Statement> statements_;
  std::vector<std::uint32_t> late_;  ///< The unknowns that depend on where the pieces lie.
  bool placing_ = false;
  std::optional<Int> length_;
};

}  // namespace tor::layout
