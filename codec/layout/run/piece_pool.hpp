#pragma once

#include <deque>
#include <functional>
#include <map>

#include "codec/layout/run/solver.hpp"

namespace tor::layout {

/// A fragment, an unknown and a statement take many times the memory of a short text. So pieces
/// that can only be placed together with their neighbours in the file wait here instead, and get
/// one of each for a whole run of them. The file comes out the same either way.
class PiecePool {
 public:
  using AddFragment = std::function<Fragment&(const FieldOfRow& place)>;

  PiecePool(const Plan& plan, const std::vector<const Table*>& tables, Solver& solver)
      : plan_(plan), tables_(tables), solver_(solver) {}

  /// In place of Solver::add_unknown(), for the number that gives the offset of `piece` in this
  /// row. Nothing if that piece needs a fragment of its own.
  std::optional<Term> add_offset(const Field& piece, const FieldOfRow& place,
                                 const Solver::Room& room, const WriteArea& entry);

  /// Whether a statement of an offset has such a term.
  bool is_for_pool(const Solver::Statement& offset) const;

  /// Its piece is then written to the end of this, and add_piece() is told where it began.
  Fragment& bytes() { return bytes_; }
  void add_piece(Solver::Statement offset, std::size_t start);

  /// Once the walk is over, and before the entry is placed.
  void make_runs(const AddFragment& add_fragment);

  std::size_t memory() const;

 private:
  struct Piece {
    std::size_t start = 0;  ///< In `bytes_`.
    std::uint32_t size = 0;
    std::uint32_t found_at = 0;
    std::uint32_t row = 0;
    std::uint32_t statement = 0;  ///< In `statements_`.

    // Where its offset goes.
    std::uint32_t room_fragment = 0;
    std::uint32_t room_offset = 0;
  };

  struct OfField {
    std::size_t statement = none;  ///< The latest.
    bool has_odd_offset = false;   ///< Then the placer keeps no alignment among its pieces.
  };

  struct Run {
    const Fragment* fragment = nullptr;
    Term offset;
    std::size_t first = 0;  ///< In `pieces_`.
  };

  const std::vector<bool>& rows_that_lie_alone(const Field& piece, const Table& table,
                                               const WriteArea& entry);
  bool follows(const Piece& before, const Piece& next) const;
  Solver::Statement statement_of(const Piece& piece) const;
  Solver::Room room_of(const Piece& piece) const;
  Solver::Outcome store_offsets(const WriteArea& entry);

  const Plan& plan_;
  const std::vector<const Table*>& tables_;
  Solver& solver_;
  Fragment bytes_;
  std::deque<Piece> pieces_;
  std::deque<Run> runs_;
  std::deque<Solver::Statement> statements_;  ///< Each for pieces that differ only in their number.
  std::map<const Field*, OfField> fields_;
  std::map<std::uint32_t, Fragment*> rooms_;  ///< The fragments that hold the offsets, by id.
  Buffer<Cell> places_;                       ///< Where each piece and gap was found, in order.
  std::map<std::pair<const Table*, std::size_t>, std::vector<bool>> alone_;  ///< By column.
};

}  // namespace tor::layout
