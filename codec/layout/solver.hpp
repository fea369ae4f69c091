#pragma once

#include "codec/core/encoder.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {

/// A field of one row, for messages and notes.
struct Place {
  const Field* field = nullptr;
  const Table* table = nullptr;  ///< Null for a root that has no columns.
  std::size_t row = 0;
  std::optional<std::uint64_t> key;

  /// Throws RowError.
  [[noreturn]] void reject(std::string message) const;
};

/// Bytes that are written apart and placed afterwards. The first is the root's own.
struct Piece {
  Place place;
  Bytes bytes;
  Tally tally;
  std::uint64_t inner_bytes = 0;
  std::optional<Int> found_at;
  std::size_t alignment =
      1;  ///< Its pads are right wherever it lies a multiple of this from there.
  std::size_t statement = none;
  std::vector<std::uint32_t> unknowns;  ///< Those that lie in it, by offset.
  std::optional<Int> position;
};

/// An operand as the writer has it: a value, an offset into a piece, or an unknown.
struct Term {
  Value value;
  std::uint32_t piece = 0;
  std::uint32_t unknown = 0;  ///< From 1.
};

/// Works out the derived numbers, each as soon as it can, and checks every other use of them.
class Solver {
 public:
  static constexpr std::uint32_t whole_entry = UINT32_MAX;  ///< As a piece: where the entry ends.

  enum class Says { value, measure, offset, holds, fails };

  /// What an expression must give for one row.
  struct Statement {
    Says says = Says::value;
    const Formula* formula = nullptr;
    Place place;
    Term subject;  ///< The number, the count or size, or the start of the piece.
    std::vector<Term> operands;
    std::size_t bound_to_depth = none;
  };

  Solver(Encoder& out, std::deque<Piece>& pieces) : out_(out), pieces_(pieces), unknowns_(1) {}

  /// A derived number whose bytes, still zeros, lie at `offset` of a piece.
  Term add_unknown(const Place& place, std::uint32_t piece, std::size_t offset);

  /// `spans` are pairs: an offset into a piece, then a size.
  Term add_checksum(Aspect kind, std::vector<Term> spans);

  /// Takes a statement whose operands are all there. Returns its number if it has to wait.
  std::size_t state(Statement statement);

  std::size_t offset_of(std::uint32_t unknown) const { return unknowns_[unknown].offset; }

  /// Gives a number that nothing has used the value in its note.
  void settle_unused(const Term& number);

  /// Nothing if it rests on something that is not known yet.
  std::optional<Value> value_of(const Term& term);

  /// Where a piece must lie, if the rows say so.
  std::optional<Int> required_position(const Piece& piece);

  /// Whether its offset can be written if it lies there, and else how far on the next try is.
  Int distance_to_writable(const Piece& piece, Int position);

  /// Around one try at placing the pieces.
  void begin_placing();
  void fill_in(Int length);

  /// Throws RowError for the first statement that is false.
  void check();

  /// The value of the derived operand for which a count, size or offset is `measure`. Throws
  /// RowError.
  static Int solve(const Statement& statement, Int measure, Int rest, const Field& derived);

 private:
  struct Unknown {
    Place place;
    std::uint32_t piece = 0;
    std::size_t offset = 0;
    std::optional<Int> value;
    std::size_t definition = none;  ///< The statement that gives it.
    Place given_by;
    bool busy = false;
    bool replayed = false;  ///< It came from a note, or from where an empty piece was found.
    Aspect checksum = Aspect::value;
    std::vector<Term> spans;
  };

  std::optional<std::vector<Value>> operand_values(const Statement& statement,
                                                   std::size_t but = none);
  std::optional<Int> evaluate(const Statement& statement, std::size_t but = none);
  bool is_open(const Statement& statement);
  void define(Unknown& unknown, const Statement& statement);
  std::optional<Int> checksum_of(const Unknown& unknown);
  void assign(Unknown& unknown, Int value, const Place& by);
  bool try_check(const Statement& statement);
  [[noreturn]] void reject_mismatch(const Statement& statement, Int wanted, Int found) const;

  Encoder& out_;
  std::deque<Piece>& pieces_;
  std::deque<Unknown> unknowns_;
  std::deque<Statement> statements_;
  std::vector<std::uint32_t> late_;  ///< The unknowns that depend on where the pieces lie.
  bool placing_ = false;
  std::optional<Int> length_;
};

}  // namespace tor::layout
