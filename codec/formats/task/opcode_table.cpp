#include "codec/base/text.hpp"
#include "codec/formats/task/instruction_set.hpp"

namespace tor::task {
namespace {

constexpr std::array<std::string_view, operand_count> operand_names{"target", "cmp", "value",
                                                                    "extra"};

OpcodeKind read_kind(const PageTable& table, const PageRow& row) {
  const std::string kind = lower(table.cell(row, "Kind"));
  if (kind == "test") return OpcodeKind::test;
  if (kind == "combiner") return OpcodeKind::combiner;
  if (kind != "action") {
    table.fail(row, fmt::format("Kind: expected action, test or combiner, found \"{}\"", kind));
  }
  return OpcodeKind::action;
}

/// Reads "target:u16 value:u8" and returns the operands' size in bytes.
std::size_t parse_operands(const PageTable& table, const PageRow& row, Opcode& opcode) {
  std::string cell = lower(table.cell(row, "Operands"));
  std::ranges::replace(cell, ',', ' ');
  std::size_t bits = 0;
  for (const std::string_view item : split(cell, ' ')) {
    if (item == "—" || item == "–" || item == "-" || item == "none") continue;
    const std::size_t colon = std::min(item.find(':'), item.size() - 1);
    const auto* const name = std::ranges::find(operand_names, item.substr(0, colon));
    const std::string_view type = item.substr(colon + 1);
    const std::uint64_t width = type.empty() ? 0 : parse_number(type.substr(1)).value_or(0);
    if (name == operand_names.end() || (width != 8 && width != 16 && width != 32) ||
        (type[0] != 'u' && type[0] != 'i')) {
      table.fail(row, fmt::format("Operands: expected target, cmp, value or extra, a colon, and "
                                  "u8, i8, u16, i16, u32 or i32, found \"{}\"",
                                  item));
    }
    Operand& operand = opcode.operands[name - operand_names.begin()];
    if (operand.mask != 0) table.fail(row, fmt::format("the operand \"{}\" is repeated", *name));
    const std::uint64_t sign = type[0] == 'i' ? std::uint64_t{1} << (width - 1) : 0;
    operand = {bits, (std::uint64_t{1} << width) - 1, sign, -static_cast<Cell>(sign)};
    bits += width;
  }
  if (bits > 64) table.fail(row, "Operands: expected at most 8 bytes in all");
  return bits / 8;
}

Column operand_column(std::string_view name) {
  return {std::string(name), Type::integer, std::numeric_limits<std::int32_t>::min(),
          std::numeric_limits<std::uint32_t>::max(), true};
}

}  // namespace

TableKind InstructionSet::table_kind() {
  return {"task", "opcodes", {"Opcode", "Kind", "Name", "Operands"}, {"Formula"}};
}

InstructionSet::InstructionSet(const Spec& spec, Rule unknown_opcode)
    : unknown_opcode_(unknown_opcode), names_(std::make_shared<Names>("opcodes", "opcode")) {
  const PageTable& table = spec.table("task", "opcodes");
  for (const PageRow& row : table.rows) {
    const std::size_t code = table.number(row, "Opcode", 0xFFFE);
    Opcode opcode{table.identifier(row, "Name"), read_kind(table, row),
                  std::string(table.cell(row, "Formula"))};
    if (!names_->add(static_cast<Cell>(code), opcode.name)) {
      table.fail(
          row, fmt::format("the opcode {:#04x} or the name \"{}\" is repeated", code, opcode.name));
    }
    sizes_.resize(std::max(sizes_.size(), code + 1));
    opcodes_.resize(sizes_.size());
    sizes_[code] = static_cast<std::uint8_t>(2 + parse_operands(table, row, opcode));
    opcodes_[code] = std::move(opcode);
  }
}

std::vector<Column> InstructionSet::columns(std::vector<Column> leading) const {
  const auto comparisons = std::make_shared<Names>();
  comparisons->open = true;
  Cell number = 0;
  for (const std::string_view name : cmp_names) comparisons->add(number++, std::string(name));

  const std::size_t lead = leading.size();
  leading.insert(leading.end(), {Column::position("child"), Column::unsigned_bits("id", 16),
                                 Column::step("step"), Column::named("op", names_).or_null()});
  for (const std::string_view name : operand_names) leading.push_back(operand_column(name));
  leading[lead + column::cmp].type = Type::name;
  leading[lead + column::cmp].names = comparisons;
  return leading;
}

std::uint16_t InstructionSet::unused_opcode() const {
  return static_cast<std::uint16_t>(std::ranges::find(sizes_, 0) - sizes_.begin());
}

}  // namespace tor::task
