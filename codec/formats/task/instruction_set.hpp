#pragma once

#include <array>

#include "codec/core/reader.hpp"
#include "codec/core/table.hpp"
#include "codec/core/writer.hpp"
#include "codec/pages/spec.hpp"

/// The instructions that invk conditions and tasks share.
namespace tor::task {

/// The columns that end every row of instructions.
namespace column {
enum : std::size_t { child, id, step, op, target, cmp, value, extra, count };
}

inline constexpr std::size_t operand_count = column::count - column::target;
inline constexpr std::string_view terminator = "\xFF\xFF";

/// By the number in `cmp`.
inline constexpr std::array<std::string_view, 6> cmp_names{"==", "!=", "<", "<=", ">", ">="};

enum class OpcodeKind { action, test, combiner };

/// How one operand column is packed, such that reading and writing need no branch:
/// cell = ((bits >> shift & mask) ^ sign) + least.
struct Operand {
  std::uint64_t shift = 0;
  std::uint64_t mask = 0;  ///< Zero if the opcode has no such operand.
  std::uint64_t sign = 0;
  Cell least = 0;
};

struct Opcode {
  std::string name;
  OpcodeKind kind = OpcodeKind::action;
  std::string formula;  ///< Combiners: "all", or letters joined by & and |.
  std::array<Operand, operand_count> operands;
};

/// The ranges of an opcode's first instruction in an entry. Those of later ones are like them.
struct OpcodeRanges {
  struct Field {
    std::uint32_t kind = 0;
    std::uint8_t offset = 0;
    std::uint8_t column = 0;
  };

  std::size_t count = 0;  ///< Zero until the opcode is met.
  std::array<Field, 1 + operand_count> fields;
};

/// The opcode table of docs/formats/task.md, and the codec that it drives.
class InstructionSet {
 public:
  static TableKind table_kind();

  /// `unknown_opcode` is the rule for an opcode that the table lacks.
  InstructionSet(const Spec& spec, Rule unknown_opcode);

  /// `leading`, then child, id, step, op and the operands.
  std::vector<Column> columns(std::vector<Column> leading) const;

  /// Null if the table has no such opcode.
  const Opcode* find(std::optional<Cell> code) const {
    return code && size_of(*code) != 0 ? &opcodes_[*code] : nullptr;
  }

  /// One more than the highest opcode.
  std::size_t opcode_limit() const { return sizes_.size(); }

  /// The lowest opcode that the table lacks.
  std::uint16_t unused_opcode() const;

  /// Reads instructions and their terminator, adding a row for each, and returns how many.
  /// Rows start with `section`, if the table has such a column. `met` is by opcode; it starts
  /// empty, and may be kept for as long as the reader's list of ranges and its heading stay the
  /// same.
  std::size_t read_body(Reader& in, Table& rows, std::optional<Cell> section, Cell child, Cell id,
                        std::vector<OpcodeRanges>& met) const;

  /// Writes the child whose first row is `first`, and its terminator. Returns the row after it.
  /// One row with a null op is a body with no instructions.
  std::size_t write_body(Writer& out, const Table& rows, std::size_t first) const;

 private:
  /// With the opcode's own two bytes. Zero if unknown.
  std::size_t size_of(Cell code) const {
    return static_cast<std::size_t>(code) < sizes_.size() ? sizes_[code] : 0;
  }

  void read_as_met(Reader& in, RangeList& ranges, const OpcodeRanges& met, MutableRow row,
                   std::size_t lead, std::size_t row_number) const;
  void read_operands(Reader& in, const Table& rows, MutableRow row) const;
  [[noreturn]] void explain(const Table& rows, std::size_t first, std::size_t row) const;

  Rule unknown_opcode_;
  std::shared_ptr<Names> names_;
  std::vector<Opcode> opcodes_;
  std::vector<std::uint8_t> sizes_;
};

}  // namespace tor::task
