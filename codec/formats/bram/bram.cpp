#include "codec/formats/bram/bram.hpp"

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "codec/pages/spec.hpp"

namespace tor::bram {

std::uint16_t Entry::checksum_of(ByteSpan entry) const {
  const ByteSpan summed = entry.subspan(checksum.end());
  return static_cast<std::uint16_t>(0U - std::accumulate(summed.begin(), summed.end(), 0U));
}

Bram::Bram(const Spec& spec)
    : Format(bram::info()),
      header_fields_(named_fields<Header>(spec, "bram", "Header")),
      entry_(named_fields<Entry>(spec, "bram", "Entry")),
      slot_(spec.table("bram", "record", "Slot"), spec),
      header_(add_schema(
          {.name = "bram",
           .file = "header",
           .columns = {Column{"image_size", Type::integer, smallest_image, largest_image},
                       header_fields_.memory_end.column, Column{"reserved", Type::bytes, 8, 8}},
           .single = true})),
      entries_(add_schema({.name = "bram_entries",
                           .file = "entries",
                           .columns = {Column::position("number"), entry_.id.column,
                                       Column::text("name", static_cast<Cell>(entry_.name.size)),
                                       Column::unsigned_bits("selected_slot", 8).or_null(),
                                       Column::bytes("data", largest_image).or_null()},
                           .key = {entry_column::name},
                           .unit = "entry"})),
      slots_(add_schema({.name = "bram_slots",
                         .file = "slots",
                         .columns = slot_.columns(
                             {Column::unsigned_bits("save", 16), Column::unsigned_bits("slot", 8)}),
                         .key = {slot_column::save, slot_column::slot},
                         .unit = "slot"})) {
  if (std::ranges::any_of(slot_.fields(), &RecordField::is_string))
    throw PageError(slot_.table().file, slot_.table().line,
                    "this record cannot hold string offsets");
  slot_.put_arrays_in_byte_planes();
  const PageTable& table = spec.table("bram", "save");
  if (table.rows.size() != 1) {
    throw PageError(table.file, table.line,
                    fmt::format("expected one save, found {}", table.rows.size()));
  }
  const PageRow& row = table.rows.front();
  save_row_ = &row;
  name_ = table.cell(row, "Save");
  id_ = static_cast<Cell>(table.number(row, "ID", 0xFFFF));
  slot_count_ = table.number(row, "Slots", 0xFF);
  if (slot_count_ == 0) table.fail(row, "Slots: expected at least 1, found 0");
}

Match Bram::recognise(const Candidate& candidate) const {
  if (has_magic(candidate.prefix, header_fields_.magic.constant)) return Match::by_content;
  // Memory that was never formatted is all zeros, and holds nothing to refuse.
  const bool named = candidate.is_file() && path_ends_with(candidate.name, "*.bram");
  return named && !all_zero(candidate.prefix) ? Match::by_name : Match::no;
}

std::optional<Bytes> Bram::probe(Rule broken, const Node& node) const {
  if (broken == rule::magic) return with_flipped(node, "magic");
  if (broken == rule::first_free) return header_fields_.first_free.set_in(node, base_address);
  if (broken == rule::entry_size) return entry_.length.set_in(node, entry_.size() - 1);
  if (broken == rule::checksum) return with_flipped(node, "checksum");
  if (broken == rule::terminator) return with_flipped(node, "terminator");
  return cut_to(node, smallest_image - 1);
}

std::vector<Finding> Bram::lint(const Surroundings& around) const {
  const Table& entries = *around.node.content.find(entries_.name);
  std::vector<Finding> findings;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    const Cell selected = entries[row][entry_column::selected_slot];
    if (selected < static_cast<Cell>(slot_count_)) continue;
    findings.push_back(
        {"bram.selected_slot", false, name_,
         fmt::format("slot {} is selected, but the slots are 0 to {}", selected, slot_count_ - 1)});
  }
  return findings;
}

const FormatInfo& info() {
  static const FormatInfo info{.name = "bram",
                               .rules = {rule::magic, rule::first_free, rule::entry_size,
                                         rule::checksum, rule::terminator, rule::truncated},
                               .truncated = rule::truncated,
                               .tables = {{"bram", "save", {"Save", "ID", "Slots"}}},
                               .load = load_format<Bram>};
  return info;
}

}  // namespace tor::bram
