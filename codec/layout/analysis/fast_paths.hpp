#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "codec/layout/analysis/slots.hpp"
#include "codec/layout/analysis/tables.hpp"

/// Finds what the reader and the writer can do in less than their general walk. This pass changes
/// only how long they take, and which arrays can be blocks.
namespace tor::layout {

/// The loops for flat items load and store this many bytes at a time.
inline constexpr std::size_t word_size = 8;

/// Higher values of a selector are left to the walk.
inline constexpr std::size_t most_flat_cases = 1024;

/// A run of plain numbers that is one whole row, as shifts and masks. Its cells are its key if it
/// has child rows, then its parent's, then the numbers in their order.
struct FlatRow {
  struct Number {
    std::uint64_t mask = 0;
    std::uint64_t sign = 0;
    std::uint64_t shared = 0;  ///< All ones if it lies in the same word as the number before.
    std::uint32_t offset = 0;
    std::uint8_t shift = 0;  ///< In the 8 bytes from `offset`, read in its byte order.
    bool big_endian = false;

    Cell cell(std::uint64_t bits) const { return static_cast<Cell>((bits ^ sign) - sign); }
    bool operator==(const Number&) const = default;
  };

  /// A number of a short row, which is a few whole little-endian ones.
  struct Whole {
    std::uint8_t offset = 0;
    std::uint8_t cell = 0;
  };

  static constexpr std::size_t most_short_numbers = 4;

  bool usable = false;
  bool is_short = false;
  std::uint32_t size = 0;
  std::size_t table = none;  ///< Nothing for an empty case.
  std::size_t width = 0;     ///< In cells.
  std::vector<Number> numbers;

  /// The last is repeated, because a loop whose length changes with each case is mispredicted.
  std::array<Whole, most_short_numbers> short_numbers;

  std::size_t first_number() const { return width - numbers.size(); }
};

/// The items of an array, where they are plain numbers that perhaps end in a variant of plain
/// numbers, or in an array of such items with a terminator. Most bytes of most formats are such, so
/// they get loops of their own.
struct FlatItem {
  struct Case {
    std::uint32_t size = 0;  ///< Of the whole item. Zero if it is left to the walk.
    std::uint16_t tail = 0;
  };

  /// A case whose numbers fit one word, after a head that is only a selector: all that the writer
  /// needs of it in one place. A number that it lacks has no bit in its mask.
  struct Operands {
    std::array<std::uint32_t, FlatRow::most_short_numbers> masks{};
    std::array<std::uint8_t, FlatRow::most_short_numbers> shifts{};
    std::array<std::uint8_t, FlatRow::most_short_numbers> cells{};
    std::uint32_t table = 0;
    std::uint16_t width = 0;
    std::uint16_t size = 0;  ///< Of the whole item. Zero if it is no such case.
  };

  FlatRow head;
  std::string terminator;  ///< Of the array.
  std::size_t selector_column = none;
  std::size_t relation = none;  ///< Of the variant or the array that it ends in.
  std::vector<Case> cases;      ///< By the selector's value. The last stands for all higher ones.
  std::vector<FlatRow> tails;   ///< One for each table, which many cases may share.
  std::vector<Operands> operands;  ///< Like `cases`. Empty if the head is more than a selector.
  const FlatItem* list = nullptr;  ///< The items of the array that it ends in.
  std::size_t longest = 0;         ///< Of an item, with room to read or write 8 bytes at its last.
};

struct FastPath {
  /// It has no condition, no place, no test and no Size cell to check, and no expression uses its
  /// size or its offset. So a walk can go straight to its content.
  bool is_untracked = false;

  /// It is also a whole number that goes into a cell, with nothing to check.
  bool is_plain_number = false;

  /// Of a number whose only use is to give the offset of a text in its row, which can lie anywhere
  /// in the entry: that piece. See PiecePool.
  const Field* pooled_piece = nullptr;

  std::unique_ptr<const FlatItem> flat_items;
};

using FastPaths = PerField<FastPath>;

struct FastPathInputs {
  const Sizes& sizes;
  const Formulas& formulas;
  const Timings& timings;
  const Constants& constants;
  const Parallels& parallels;
  const Derivations& derived;
  const Tables& tables;
  const Slots& slots;
};

FastPaths find_fast_paths(const FieldTree& tree, const FastPathInputs& inputs);

}  // namespace tor::layout
