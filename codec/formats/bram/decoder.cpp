#include "codec/core/decoder.hpp"

#include "codec/formats/bram/bram.hpp"

namespace tor::bram {

std::size_t Bram::decode(Decoder& in) const {
  Table& header = in.add_table(header_);
  Table& entries = in.add_table(entries_);
  Table& slots = in.add_table(slots_);
  const std::size_t image_size = std::min(in.remaining(), largest_image);

  in.under("Header");
  header_fields_.magic.expect(in, rule::magic);
  in.need("image", smallest_image - in.offset(), 1);
  const auto memory_end = static_cast<Cell>(header_fields_.memory_end.read(in));
  in.held_in(header_, 0, header_column::memory_end);
  const std::size_t first_free = header_fields_.first_free.read(in, Use::derived);
  in.require(
      first_free >= base_address + header_fields_.size() && first_free <= base_address + image_size,
      rule::first_free, "expected an address from {:#x} to {:#x}, found {:#x}",
      base_address + header_fields_.size(), base_address + image_size, first_free);
  const Cell reserved = header.store(header_fields_.reserved.read_bytes(in, Use::carried));
  in.held_in(header_, 0, header_column::reserved);
  header.add_row({static_cast<Cell>(image_size), memory_end, reserved});

  const std::size_t end = first_free - base_address;
  while (in.offset() < end) read_entry(in, end, entries, slots);

  in.under({});
  const std::size_t terminator = std::min<std::size_t>(2, image_size - end);
  in.expect("terminator", std::string_view("\0\0", terminator), rule::terminator);
  const std::size_t unused = image_size - in.offset();
  if (all_zero(in.rest().first(unused))) {
    in.bytes(free_space, unused, Use::derived);
  } else {
    in.carry_in_place(free_space, unused);
  }
  return in.offset();
}

void Bram::read_entry(Decoder& in, std::size_t end, Table& entries, Table& slots) const {
  const std::size_t start = in.offset();
  const std::size_t row = entries.size();
  in.under("Entry");
  const std::size_t size = entry_.length.read(in, Use::derived);
  in.require(
      size >= entry_.size() && size <= end - start, rule::entry_size,
      "expected at least {} bytes and at most the {} before the first free address, found {}",
      entry_.size(), end - start, size);
  const std::uint16_t expected = entry_.checksum_of(in.all().subspan(start, size));
  const std::uint64_t checksum = entry_.checksum.read(in, Use::derived);
  in.require(checksum == expected, rule::checksum, "expected {:#06x}, found {:#06x}", expected,
             checksum);
  const auto id = static_cast<Cell>(entry_.id.read(in));
  in.held_in(entries_, row, entry_column::id);
  std::string_view name = as_text(entry_.name.read_bytes(in, Use::typed));
  in.held_in(entries_, row, entry_column::name);
  name = name.substr(0, name.find_last_not_of(' ') + 1);
  entries.add_row(
      {static_cast<Cell>(row), id, entries.store(as_bytes(name)), std::nullopt, std::nullopt});

  if (!is_save(id, name) || size != entry_.size() + slot_count_ * slot_.size() + 1) {
    entries[row][entry_column::data] =
        entries.store(in.bytes(entry_.data.name, size - entry_.size(), Use::carried));
    in.held_in(entries_, row, entry_column::data);
    return;
  }
  in.mark(*save_row_);
  const auto save = static_cast<Cell>(slots.size() / slot_count_);
  for (Cell slot = 0; slot < static_cast<Cell>(slot_count_); ++slot) {
    slot_.read(in, slots, {save, slot});
  }
  in.under({});
  entries[row][entry_column::selected_slot] = in.u8("selected_slot");
  in.held_in(entries_, row, entry_column::selected_slot);
}

}  // namespace tor::bram
