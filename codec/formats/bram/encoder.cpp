#include "codec/core/encoder.hpp"

#include "codec/formats/bram/bram.hpp"

namespace tor::bram {

void Bram::encode(Encoder& out) const {
  const Table& header = out.table(header_);
  const Table& entries = out.table(entries_);
  const Table& slots = out.table(slots_);
  const auto image_size = static_cast<std::size_t>(header[0][header_column::image_size]);

  header_fields_.magic.write_constant(out);
  header_fields_.memory_end.write(out, header[0][header_column::memory_end], Use::typed);
  out.zeros(header_fields_.first_free.size);
  out.bytes(header.bytes(header[0][header_column::reserved]), Use::carried);
  std::size_t next_slot = 0;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    write_entry(out, row, next_slot);
    if (out.size() > image_size) {
      entries.reject(
          row, "data",
          fmt::format("expected the entries to end within the image's {} bytes, found {}",
                      image_size, out.size()));
    }
  }
  if (next_slot < slots.size()) {
    slots.reject(next_slot, "save",
                 fmt::format("expected {} slots for the {} entries, found {}", next_slot, name_,
                             slots.size()));
  }
  header_fields_.first_free.patch(out, header_fields_.first_free.offset, base_address + out.size());
  out.zeros(std::min<std::size_t>(2, image_size - out.size()));

  // Stale bytes stay at their addresses, as they do when the console writes an entry.
  if (out.carries(free_space)) out.fill_in_place(free_space, image_size);
  out.zeros(image_size - out.size());
}

void Bram::write_entry(Encoder& out, std::size_t row, std::size_t& next_slot) const {
  const Table& entries = out.table(entries_);
  const Table& slots = out.table(slots_);
  const ConstRow entry = entries[row];
  const std::string_view name = entries.text(entry[entry_column::name]);
  const bool typed = entry.is_null(entry_column::data);
  if (typed == entry.is_null(entry_column::selected_slot)) {
    entries.reject(row, "data",
                   fmt::format("expected either data or a selected_slot, found {}",
                               typed ? "neither" : "both"));
  }
  if (typed && !is_save(entry[entry_column::id], name)) {
    entries.reject(
        row, "name",
        fmt::format("expected {} with id {} in an entry with slots, found {} with id {}", name_,
                    id_, entries.show(row, entry_column::name), entry[entry_column::id]));
  }

  const std::size_t start = out.size();
  out.zeros(entry_.checksum.end());
  entry_.id.write(out, entry[entry_column::id], Use::typed);
  out.bytes(std::string(name).append(entry_.name.size - name.size(), ' '), Use::typed);
  out.bytes(entries.bytes(entry[entry_column::data]), Use::carried);
  for (std::size_t slot = 0; typed && slot < slot_count_; ++slot, ++next_slot) {
    const std::size_t save = next_slot / slot_count_;
    if (next_slot == slots.size() ||
        slots[next_slot][slot_column::save] != static_cast<Cell>(save) ||
        slots[next_slot][slot_column::slot] != static_cast<Cell>(slot)) {
      const bool absent = next_slot == slots.size();
      throw RowError{slots_.name, absent ? std::nullopt : std::optional(next_slot), "slot",
                     fmt::format("expected slot {} of save {}, found {}", slot, save,
                                 absent ? "no more rows" : "another")};
    }
    slot_.write(out, slots, next_slot);
  }
  if (typed) out.u8("selected_slot", entry[entry_column::selected_slot], Use::typed);
  entry_.length.patch(out, start, out.size() - start);
  entry_.checksum.patch(out, start + entry_.checksum.offset,
                        entry_.checksum_of(ByteSpan(out.buffer()).subspan(start)));
}

}  // namespace tor::bram
