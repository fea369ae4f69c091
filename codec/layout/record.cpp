#include "codec/layout/record.hpp"

#include <algorithm>
#include <array>

#include "codec/core/probe.hpp"

namespace tor {

std::uint64_t RecordField::read(Reader& in, Use as) const {
  if (!number.big_endian) return in.number(name, size, as);
  const std::uint64_t value = load(read_bytes(in, as).data());
  if (Range* range = in.last_range()) range->value = static_cast<Cell>(value);
  return value;
}

void RecordField::expect_number(Reader& in, Rule rule) const {
  const std::uint64_t wanted = load(as_bytes(constant).data());
  const std::uint64_t found = read(in, Use::derived);
  if (found == wanted) return;
  in.require(false, rule, "expected {}, found {}", number.show(wanted, in_hex),
             number.show(found, in_hex));
}

std::optional<Bytes> RecordField::set_in(const Node& node, std::uint64_t value) const {
  return with_field(node, name, number.stored(std::min(value, number.mask())));
}

void Record::read(Reader& in, Table& table, std::initializer_list<Cell> leading,
                  const ReadString& read_string) const {
  in.need(heading_, size_, 1);
  in.under(heading_);
  const std::size_t start = in.offset();
  const std::size_t row = table.size();
  const MutableRow cells = table.add_row();
  std::size_t column = 0;
  for (const Cell cell : leading) cells[column++] = cell;
  for (const RecordField& field : fields_) {
    const std::string_view name = field.column.name;
    const auto describe_range = [&](std::optional<Cell> value) {
      Range* range = in.last_range();
      if (range == nullptr) return;
      range->claim = field.name;
      if (field.column.type == Type::integer || field.column.type == Type::name)
        range->value = value;
      in.held_in(table.schema(), row, column);
    };
    Cell cell = 0;
    if (field.bits == 0) {
      const ByteSpan bytes = in.bytes(name, field.size, field.use);
      const bool text = field.column.type == Type::text;
      cell = table.store(text ? bytes.first(length_without_zeros(bytes)) : bytes);
      describe_range({});
    } else if (field.stride > 1) {
      std::array<std::uint8_t, sizeof(Cell)> word{};
      for (std::size_t plane = 0; plane < field.size; ++plane) {
        in.seek(start + field.offset + plane * field.stride);
        word[plane] = in.bytes(name, 1, field.use).front();
        describe_range({});
      }
      cell = field.number.load(word.data());
    } else {
      if (field.first_bit == 0) {
        in.bytes(name, field.size, field.use);
      } else {
        in.share_last_range(name);
      }
      cell = field.number.load(in.all().data() + start + field.offset);
      describe_range(cell);
    }
    if (field.is_string) {
      const auto offset = static_cast<std::uint64_t>(cell);
      if (!read_string) {
        throw PageError(table_->file, table_->line, "this record cannot hold string offsets");
      }
      cells[column] = read_string(field, offset);
      in.seek(start + field.offset + field.size);
    } else {
      cells[column] = cell;
    }
    ++column;
  }
}

void Record::write(Writer& out, const Table& table, std::size_t row,
                   const WriteString& write_string) const {
  const std::size_t start = out.size();
  out.buffer().append(size_, 0);
  const ConstRow cells = table[row];
  std::size_t column = table.schema().columns.size() - fields_.size();
  for (const RecordField& field : fields_) {
    if (field.first_bit == 0) out.count(field.use, field.size);
    if (field.is_string) {
      field.patch(out, start + field.offset, write_string(field, cells.get(column++)));
      continue;
    }
    std::uint8_t* const at = out.buffer().data() + start + field.offset;
    if (field.bits == 0) {
      std::ranges::copy(table.bytes(cells[column++]), at);
    } else if (field.stride > 1) {
      std::array<std::uint8_t, sizeof(Cell)> word{};
      field.number.store(word.data(), cells[column++]);
      for (std::size_t plane = 0; plane < field.size; ++plane)
        at[plane * field.stride] = word[plane];
    } else {
      field.number.store(at, cells[column++]);
    }
  }
}

}  // namespace tor
