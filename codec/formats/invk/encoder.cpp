#include "codec/core/encoder.hpp"

#include "codec/formats/invk/invk.hpp"

namespace tor::invk {

/// Goes through the rows a child at a time, to say which is wrong and why.
void Invk::explain(const Table& rows, std::size_t row, std::size_t children) const {
  Writer unused;
  const Cell section = rows[row][section_column];
  // A first row that continues a child of another section is at odds with that child.
  while (row > 0 && rows[row][lead + task::column::step] != 0) --row;
  while (row < rows.size()) {
    if (rows[row].is_null(lead + task::column::op)) {
      rows.reject(row, "op", "missing: a condition needs at least one instruction");
    }
    if (rows[row][section_column] == section && ++children > 0xFFFF) {
      rows.reject(row, "section", "a section holds at most 65535 children");
    }
    row = instructions_.write_body(unused, rows, row);
  }
  throw std::logic_error("invk rows were rejected for no reason");
}

/// Which bytes of each section are typed. Only sections that may overlap need that by the byte.
std::vector<std::vector<bool>> Invk::typed_bytes(const Table& rows) const {
  std::vector<std::vector<bool>> sections(section_count(), std::vector<bool>(2, false));
  for (std::size_t row = 0, end = rows.size(); row < end;) {
    std::vector<bool>& typed = sections[rows[row][section_column]];
    Writer child;
    child.u16("id", rows[row][lead + task::column::id], Use::typed);
    row = instructions_.write_body(child, rows, row);
    typed.insert(typed.end(), child.tally().typed, true);
    typed.insert(typed.end(), child.tally().derived, false);
  }
  return sections;
}

void Invk::encode(Encoder& out) const {
  // Edited rows can list their sections in any order, so each section is written apart.
  const Table& rows = out.table(rows_);
  std::vector<Writer> sections(section_count());
  std::vector<std::size_t> children(section_count());
  for (Writer& section : sections) section.zeros(2);
  for (std::size_t row = 0, end = rows.size(); row < end;) {
    const Cell section = rows[row][section_column];
    const std::size_t after =
        bulk_.write_children(sections[section].buffer(), rows, row, children[section]);
    if (after == row) explain(rows, row, children[section]);
    row = after;
  }
  std::vector<ByteSpan> pieces;
  for (std::size_t section = 0; section < sections.size(); ++section) {
    section_.child_count.patch(sections[section], 0, children[section]);
    const std::size_t terminators = task::terminator.size() * children[section];
    sections[section].count({sections[section].size() - 2 - terminators, terminators});
    pieces.emplace_back(sections[section].buffer());
  }

  header_.magic.write_constant(out);
  header_.section_count.write(out, section_count(), Use::derived);
  header_.padding.write_constant(out);
  out.zeros(header_.section_offsets.size * section_count());
  std::vector<std::vector<bool>> typed;
  auto offsets = out.place("sections", pieces, [&](std::size_t section, std::size_t at) {
    if (typed.empty()) typed = typed_bytes(rows);
    return typed[section][at] ? Use::typed : Use::derived;
  });
  const Use offsets_use = offsets ? Use::carried : Use::derived;
  if (!offsets) {
    offsets.emplace();
    // With room for the markers and the tail, so that nothing is copied twice.
    std::size_t most = out.size() + 64;
    for (const ByteSpan piece : pieces) most += piece.size();
    out.buffer().reserve(most);
    for (std::size_t section = 0; section < pieces.size(); ++section) {
      offsets->push_back(out.size());
      out.append(sections[section]);
      if (children[section] == 0) section_.empty_marker.write_constant(out);
    }
    out.padding("tail", 0, out.size());
  }
  for (std::size_t section = 0; section < pieces.size(); ++section) {
    header_.section_offsets.patch(out, header_.offset_at(section), (*offsets)[section],
                                  offsets_use);
  }
}

}  // namespace tor::invk
