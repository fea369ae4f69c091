#include "codec/formats/task/instruction_set.hpp"

namespace tor::task {
namespace {

constexpr Cell terminator_code = 0xFFFF;

/// An opcode and the most operand bytes that it can have.
constexpr std::size_t widest = 10;

Cell unpack(const Operand& operand, std::uint64_t bits) {
  return static_cast<Cell>((bits >> operand.shift & operand.mask) ^ operand.sign) + operand.least;
}

/// More than `mask` unless the cell is in range.
std::uint64_t above_least(const Operand& operand, Cell cell) {
  return static_cast<std::uint64_t>(cell) - static_cast<std::uint64_t>(operand.least);
}

std::size_t lead_of(const Table& rows) {
  return rows.schema().columns.size() - column::count;
}

/// Of the instruction at `start`, whose ranges are the last in the list.
OpcodeRanges ranges_from(const RangeList& ranges, std::size_t start) {
  std::size_t first = ranges.size() - 1;
  while (ranges.items()[first].offset != start) --first;
  OpcodeRanges met;
  for (const RangeList::Item& item : ranges.items().subspan(first)) {
    met.fields.at(met.count++) = {item.kind, static_cast<std::uint8_t>(item.offset - start),
                                  static_cast<std::uint8_t>(ranges.kinds()[item.kind].column)};
  }
  return met;
}

}  // namespace

std::size_t InstructionSet::read_body(Reader& in, Table& rows, std::optional<Cell> section,
                                      Cell child, Cell id, std::vector<OpcodeRanges>& met) const {
  const std::size_t lead = section ? 1 : 0;
  RangeList* const ranges = in.unfiltered_ranges();
  if (ranges != nullptr) met.resize(opcode_limit());
  const std::size_t first_row = rows.size();
  Cell step = 0;
  for (; !starts_with(in.rest(), terminator); ++step) {
    const std::size_t start = in.offset();
    const std::size_t ahead = in.remaining() >= widest ? load_le(in.rest().data(), 2) : met.size();
    const bool is_met = ranges != nullptr && ahead < met.size() && met[ahead].count > 0;
    const Cell code = is_met ? static_cast<Cell>(ahead) : in.u16("op");
    in.require(size_of(code) != 0, unknown_opcode_,
               "expected an opcode that the page lists, found {:#06x}", code);
    const MutableRow row = rows.add_row();
    if (section) row[0] = *section;
    row[lead + column::child] = child;
    row[lead + column::id] = id;
    row[lead + column::step] = step;
    row[lead + column::op] = code;
    if (is_met) {
      read_as_met(in, *ranges, met[code], row, lead, first_row + step);
      continue;
    }
    read_operands(in, rows, row);
    if (ranges != nullptr) met[code] = ranges_from(*in.unfiltered_ranges(), start);
  }
  in.bytes("terminator", terminator.size(), Use::derived);
  return step;
}

/// Has no branch on which operands there are, since that cannot be predicted.
inline void InstructionSet::read_as_met(Reader& in, RangeList& ranges, const OpcodeRanges& met,
                                        MutableRow row, std::size_t lead,
                                        std::size_t row_number) const {
  const Cell code = row[lead + column::op];
  const std::uint64_t bits = load_le(in.rest().data() + 2, 8);
  Cell* const cells = row.cells();
  std::uint64_t nulls = 0;
#pragma GCC unroll 4
  for (std::size_t slot = 0; slot < operand_count; ++slot) {
    const Operand& operand = opcodes_[code].operands[slot];
    cells[lead + column::target + slot] = unpack(operand, bits);
    nulls |= static_cast<std::uint64_t>(operand.mask == 0) << slot;
  }
  nulls <<= lead + column::target;
  for (std::size_t byte = 0; 8 * byte < lead + column::count; ++byte)
    row.nulls()[byte] = static_cast<std::uint8_t>(nulls >> 8 * byte);
  const std::size_t start = in.offset();
  RangeList::Item* item = ranges.spare(met.fields.size());
#pragma GCC unroll 5
  for (const OpcodeRanges::Field& field : met.fields) {
    *item++ = {start + field.offset, cells[field.column], static_cast<std::uint32_t>(row_number),
               field.kind};
  }
  ranges.take_spare(met.count);
  in.skip(size_of(code), 0);
}

void InstructionSet::read_operands(Reader& in, const Table& rows, MutableRow row) const {
  const std::size_t lead = lead_of(rows);
  const Cell code = row[lead + column::op];
  const Opcode& opcode = opcodes_[code];
  const auto describe = [&](std::size_t column) {
    if (Range* range = in.last_range()) {
      range->claim = opcode.name;
      range->value = row.get(lead + column);
      in.held_in(rows.schema(), rows.size() - 1, lead + column);
    }
  };
  describe(column::op);
  for (std::uint64_t shift = 0; shift < 8 * (size_of(code) - 2);) {
    const auto* const operand = std::ranges::find_if(
        opcode.operands, [&](const Operand& one) { return one.mask != 0 && one.shift == shift; });
    const std::size_t column = column::target + (operand - opcode.operands.begin());
    const std::size_t size = std::popcount(operand->mask) / 8;
    row[lead + column] =
        unpack(*operand, in.number(rows.schema().columns[lead + column].name, size) << shift);
    describe(column);
    shift += 8 * size;
  }
}

std::size_t InstructionSet::write_body(Writer& out, const Table& rows, std::size_t first) const {
  const std::size_t lead = lead_of(rows);
  const std::size_t width = lead + column::count;
  const Cell* const head = rows[first].cells() + lead;
  const Cell* const last = rows.end() - column::count;
  const Cell id = head[column::id];
  // Without a section column, this compares the id a second time.
  const std::ptrdiff_t section_at = lead == 0 ? std::ptrdiff_t{column::id} : -1;
  const Cell section = head[section_at];
  const auto ends_child = [=](const Cell* row) {
    return row == last || row[width + column::step] == 0;
  };
  if (head[column::step] != 0) {
    rows.reject(first, "step", "expected 0, because the first row starts a child");
  }

  Bytes& bytes = out.buffer();
  const std::size_t start = out.size();
  std::size_t next = first;
  for (const Cell* row = head;; row += width) {
    const auto is_null = [&](std::size_t at) { return rows[next].is_null(lead + at); };
    const Cell code = row[column::op];
    const std::size_t size = is_null(column::op) ? 0 : size_of(code);
    if (size == 0) [[unlikely]] {
      const bool alone = row == head && ends_child(row);
      bool blank = true;
      for (std::size_t at = column::op; at < column::count; ++at) blank = blank && is_null(at);
      if (!alone || !blank) explain(rows, first, next);
    } else {
      std::uint64_t wrong = (row[column::id] ^ id) | (row[section_at] ^ section);
      std::uint64_t bits = 0;
      for (std::size_t slot = 0; slot < operand_count; ++slot) {
        const Operand& operand = opcodes_[code].operands[slot];
        const std::uint64_t value = above_least(operand, row[column::target + slot]);
        wrong |= value & ~operand.mask;
        wrong |= is_null(column::target + slot) == (operand.mask == 0) ? 0 : 1;
        bits |= (value ^ operand.sign) << operand.shift;
      }
      if (wrong != 0) [[unlikely]] {
        explain(rows, first, next);
      }
      const std::size_t length = bytes.size();
      std::uint8_t* const at = bytes.extend(widest);
      bytes.truncate(length + size);
      store_le(at, 2, code);
      store_le(at + 2, 8, bits);
    }
    ++next;
    if (ends_child(row)) break;
  }
  out.count(Use::typed, out.size() - start);
  out.u16("terminator", terminator_code, Use::derived);
  return next;
}

void InstructionSet::explain(const Table& rows, std::size_t first, std::size_t row) const {
  const std::size_t lead = lead_of(rows);
  const std::vector<Column>& columns = rows.schema().columns;
  for (const std::size_t shared : {lead == 0 ? column::id : std::size_t{0}, lead + column::id}) {
    if (rows[row][shared] == rows[first][shared]) continue;
    rows.reject(row, columns[shared].name,
                fmt::format("expected {} as in its child's first row, found {}; only step 0 starts "
                            "a new child",
                            rows.show(first, shared), rows.show(row, shared)));
  }
  const Opcode* opcode = find(rows[row].get(lead + column::op));
  for (std::size_t slot = 0; opcode != nullptr && slot < operand_count; ++slot) {
    const Operand& operand = opcode->operands[slot];
    const std::size_t at = lead + column::target + slot;
    const Cell cell = rows[row][at];
    const bool is_null = rows[row].is_null(at);
    if (is_null == (operand.mask == 0) && above_least(operand, cell) <= operand.mask) continue;
    const std::string& name = columns[at].name;
    if (operand.mask == 0) {
      rows.reject(row, name,
                  fmt::format("expected null, because {} has no {}, found {}", opcode->name, name,
                              rows.show(row, at)));
    }
    if (is_null) rows.reject(row, name, fmt::format("missing: {} needs it", opcode->name));
    rows.reject(row, name,
                fmt::format("{} is out of range: {} takes {} to {}", cell, opcode->name,
                            operand.least, operand.least + static_cast<Cell>(operand.mask)));
  }
  rows.reject(row, "op", "missing: expected the name of an opcode");
}

}  // namespace tor::task
