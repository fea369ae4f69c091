#pragma once

#include "codec/formats/task/instruction_set.hpp"

namespace tor::invk {

/// The two loops that take nearly all the time on a large entry. They handle only what is plainly
/// valid, and leave the rest, with every message, to task::InstructionSet.
class Bulk {
 public:
  /// `wide` uses AVX2, which handles an instruction's four operands at once.
  explicit Bulk(const task::InstructionSet& instructions, bool wide = has_wide_vectors());

  static bool has_wide_vectors();

  /// Reads up to `most` children of a section into the table's spare room. Returns how many.
  std::size_t read_children(Reader& in, Table& rows, Cell section, Cell first_child,
                            std::size_t most) const;

  /// Appends the children of the rows from `first` on that share its section, and adds their number
  /// to `children`. Returns the row after them, or `first`, with nothing written, if any is wrong.
  /// `out` must already hold the section's count.
  std::size_t write_children(Bytes& out, const Table& rows, std::size_t first,
                             std::size_t& children) const;

  /// task::Operand, for the four operands side by side.
  struct alignas(64) Packing {
    using Lanes = std::array<std::uint64_t, task::operand_count>;
    Lanes shift{};
    Lanes mask{};
    Lanes sign{};
    Lanes least{};
    std::uint16_t nulls = 0;  ///< The null bits of its row: those of the operands that it lacks.
  };

 private:
  std::vector<std::uint8_t> sizes_;  ///< For every u16, so that no bound is checked. 0 if unknown.
  std::vector<Packing> packings_;
  bool wide_;
};

}  // namespace tor::invk
