#include "codec/formats/invk/bulk.hpp"

#include "codec/formats/invk/invk.hpp"

// For Windows, g++ cannot align the stack to such a vector (GCC bug 54412).
#if defined(__x86_64__) && !defined(_WIN32)
#define TOR_WIDE_VECTORS gnu::target("avx2")
#define TOR_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define TOR_WIDE_VECTORS
#define TOR_HAS_WIDE_VECTORS false
#endif

namespace tor::invk {
namespace {

using Quad [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = std::uint64_t;

constexpr std::size_t row_width = lead + task::column::count;
constexpr std::size_t id_cell = lead + task::column::id;
constexpr std::size_t step_cell = lead + task::column::step;
constexpr std::size_t op_cell = lead + task::column::op;
constexpr std::size_t operand_cells = lead + task::column::target;
constexpr std::size_t null_bytes = 2;
static_assert((row_width + 7) / 8 == null_bytes);
constexpr std::uint64_t child_null_bit = 1U << (lead + task::column::child);
constexpr std::uint64_t end_code = 0xFFFF;

/// The longest instruction, and the eight bytes that are loaded or stored after it.
constexpr std::size_t reach = 18;

/// The rows of a large entry do not fit the nearer caches.
constexpr std::size_t cells_ahead = 256;

[[gnu::always_inline]] inline const Quad& quad(const void* at) {
  return *static_cast<const Quad*>(at);
}

struct Lookup {
  const std::uint8_t* sizes;
  const Bulk::Packing* packings;
};

struct Reading {
  const std::uint8_t* at;
  const std::uint8_t* last;  ///< `reach` before the end.
  Cell* row;
  std::uint8_t* nulls;
  const Cell* rows_end;
  Cell section;
  Cell child;
  Cell end_child;
};

/// Has no branch that depends on the bytes, since where a child ends cannot be predicted. Each
/// instruction reads what follows it both as an opcode and as the start of the next child.
[[gnu::always_inline]] inline void read_loop(Lookup lookup, Reading& state) {
  const std::uint8_t* child_at = state.at;
  const std::uint8_t* at = child_at + 2;
  Cell* row = state.row;
  std::uint8_t* nulls = state.nulls;
  Cell child = state.child;
  std::uint64_t id = load_le(child_at, 2);
  std::uint64_t step = 0;
  std::uint64_t code = load_le(at, 2);
  for (std::size_t size = lookup.sizes[code]; size != 0; size = lookup.sizes[code]) {
    if (at > state.last) [[unlikely]]
      break;
    if (row == state.rows_end) [[unlikely]]
      break;
    if (child == state.end_child) [[unlikely]]
      break;
    const Bulk::Packing& packing = lookup.packings[code];
    const Quad bits = (Quad{} + load_le(at + 2, 8)) >> quad(&packing.shift);
    at += size;
    const std::uint64_t next = load_le(at, 8);
    __builtin_prefetch(row + cells_ahead, 1);
    row[section_column] = state.section;
    row[lead + task::column::child] = child;
    row[id_cell] = static_cast<Cell>(id);
    row[step_cell] = static_cast<Cell>(step);
    row[op_cell] = static_cast<Cell>(code);
    *reinterpret_cast<Quad*>(row + operand_cells) =
        ((bits & quad(&packing.mask)) ^ quad(&packing.sign)) + quad(&packing.least);
    store_le(nulls, null_bytes, packing.nulls);
    row += row_width;
    nulls += null_bytes;

    const std::uint64_t if_end = -static_cast<std::uint64_t>((next & 0xFFFF) == end_code);
    code = next >> (32 & if_end) & 0xFFFF;
    id ^= (id ^ (next >> 16 & 0xFFFF)) & if_end;
    step = (step + 1) & ~if_end;
    child -= static_cast<Cell>(if_end);
    child_at += (at + 2 - child_at) & if_end;
    at += 4 & if_end;
  }
  // A child that was not read to its end is left out.
  state.at = child_at;
  state.row = row - step * row_width;
  state.child = child;
}

struct Writing {
  const Cell* row;
  const std::uint8_t* nulls;
  const Cell* rows_end;
  std::uint8_t* at;
  const std::uint8_t* last;  ///< `reach` and a terminator before the end.
  Cell section;
  std::uint64_t children = 0;
  Cell id = 0;
  bool wrong = false;
};

/// Has no branch that depends on the rows, since where a child ends cannot be predicted. Each row
/// writes a terminator and an id, and moves past them only if it starts a child.
[[gnu::always_inline]] inline void write_loop(Lookup lookup, Writing& state) {
  Writing now = state;
  Quad out_of_range{};
  std::uint64_t wrong = 0;
  for (; now.row != now.rows_end && now.row[section_column] == now.section && now.at <= now.last;
       now.row += row_width, now.nulls += null_bytes) {
    __builtin_prefetch(now.row + cells_ahead);
    const std::uint64_t starts = now.row[step_cell] == 0 ? 1 : 0;
    const Cell id = now.row[id_cell];
    wrong |= (id ^ std::exchange(now.id, id)) & (starts - 1);
    store_le(now.at, 4, end_code | id << 16);
    now.at += 4 * starts;
    now.children += starts;

    // A checked cell is a known opcode, or the 0 of a null, whose bit no packing has.
    const auto code = static_cast<std::uint16_t>(now.row[op_cell]);
    wrong |= now.row[op_cell] ^ code;
    const Bulk::Packing& packing = lookup.packings[code];
    wrong |= (load_le(now.nulls, null_bytes) & ~child_null_bit) ^ packing.nulls;
    const Quad values = quad(now.row + operand_cells) - quad(&packing.least);
    out_of_range |= values & ~quad(&packing.mask);
    const Quad lanes = (values ^ quad(&packing.sign)) << quad(&packing.shift);
    auto bits =
        __builtin_shufflevector(lanes, lanes, 0, 1) | __builtin_shufflevector(lanes, lanes, 2, 3);
    bits |= __builtin_shufflevector(bits, bits, 1, 0);
    store_le(now.at, 2, code);
    store_le(now.at + 2, 8, bits[0]);
    now.at += lookup.sizes[code];
  }
  now.wrong |= (wrong | out_of_range[0] | out_of_range[1] | out_of_range[2] | out_of_range[3]) != 0;
  state = now;
}

[[TOR_WIDE_VECTORS]] void read_wide(Lookup lookup, Reading& state) {
  read_loop(lookup, state);
}

[[TOR_WIDE_VECTORS]] void write_wide(Lookup lookup, Writing& state) {
  write_loop(lookup, state);
}

}  // namespace

bool Bulk::has_wide_vectors() {
  return TOR_HAS_WIDE_VECTORS;
}

Bulk::Bulk(const task::InstructionSet& instructions, bool wide)
    : sizes_(end_code + 1), packings_(1), wide_(wide) {
  for (std::size_t code = 0; code < instructions.opcode_limit(); ++code) {
    const task::Opcode* opcode = instructions.find(static_cast<Cell>(code));
    if (opcode == nullptr) continue;
    packings_.resize(code + 1);
    sizes_[code] = 2;
    for (std::size_t slot = 0; slot < task::operand_count; ++slot) {
      const task::Operand& operand = opcode->operands[slot];
      packings_[code].shift[slot] = operand.shift;
      packings_[code].mask[slot] = operand.mask;
      packings_[code].sign[slot] = operand.sign;
      packings_[code].least[slot] = operand.least;
      if (operand.mask == 0)
        packings_[code].nulls |= static_cast<std::uint16_t>(1U << (operand_cells + slot));
      sizes_[code] += static_cast<std::uint8_t>(std::popcount(operand.mask) / 8);
    }
  }
}

std::size_t Bulk::read_children(Reader& in, Table& rows, Cell section, Cell first_child,
                                std::size_t most) const {
  if (in.itemised() || in.remaining() < reach) return 0;
  const std::uint8_t* const start = in.rest().data();
  const std::span<Cell> room = rows.spare();
  Reading state{start,
                start + in.remaining() - reach,
                room.data(),
                rows.spare_nulls(),
                room.data() + room.size(),
                section,
                first_child,
                first_child + static_cast<Cell>(most)};
  const Lookup lookup{sizes_.data(), packings_.data()};
  wide_ ? read_wide(lookup, state) : read_loop(lookup, state);
  rows.take_spare((state.row - room.data()) / row_width);
  const std::size_t children = state.child - first_child;
  in.skip(state.at - start - 2 * children, 2 * children);
  return children;
}

std::size_t Bulk::write_children(Bytes& out, const Table& rows, std::size_t first,
                                 std::size_t& children) const {
  if (rows[first][step_cell] != 0) return first;
  // The loop starts each child by ending the one before, so the first overwrites two bytes.
  const std::size_t start = out.size() - 2;
  const std::uint64_t overwritten = load_le(&out[start], 2);
  const Lookup lookup{sizes_.data(), packings_.data()};
  Writing state{.row = rows[first].cells(),
                .nulls = rows[first].nulls(),
                .rows_end = rows.end(),
                .section = rows[first][section_column]};
  for (std::size_t size = start;
       state.row != rows.end() && state.row[section_column] == state.section;) {
    out.truncate(size);
    out.extend(std::max<std::size_t>(size, 256));
    state.at = out.data() + size;
    state.last = out.end() - reach - 4;
    wide_ ? write_wide(lookup, state) : write_loop(lookup, state);
    size = state.at - out.data();
  }
  store_le(state.at, 2, end_code);
  store_le(&out[start], 2, overwritten);
  const bool valid = !state.wrong && children + state.children <= 0xFFFF;
  out.truncate((valid ? state.at - out.data() : start) + 2);
  if (!valid) return first;
  children += state.children;
  return (state.row - rows[0].cells()) / row_width;
}

}  // namespace tor::invk
