#include "codec/core/decoder.hpp"

#include "codec/formats/invk/invk.hpp"

namespace tor::invk {
namespace {

constexpr std::size_t longest_tail = 15;

/// After the last section come up to 15 FF bytes, which the entry keeps, then its parent's zeros.
void read_tail(Decoder& in) {
  const std::string_view rest = as_text(in.rest());
  const std::size_t tail = std::min({rest.find_first_not_of('\xFF'), rest.size(), longest_tail});
  if (const std::size_t stray = rest.find_first_not_of('\0', tail); stray != rest.npos) {
    Decoder::refuse(in.offset() + stray, "tail", rule::trailing_bytes,
                    fmt::format("expected at most {} FF bytes and then zeros, found {}",
                                longest_tail, show_bytes(in.rest().subspan(stray))));
  }
  in.padding("tail", tail, 0, in.offset());
}

bool is_layout_rule(Rule broken) {
  return broken == rule::section_offset || broken == rule::empty_section ||
         broken == rule::trailing_bytes;
}

}  // namespace

std::size_t Invk::decode(Decoder& in) const {
  try {
    return decode_stock(in);
  } catch (Refusal& refusal) {
    if (!is_layout_rule(refusal.rule)) throw;
    if (in.candidate().setting("tolerant").empty()) {
      refusal.message += "; --tolerant reads an entry by its offsets";
      throw;
    }
  }
  in.restart();
  return decode_by_offsets(in);
}

std::vector<std::size_t> Invk::read_header(Decoder& in, Use offsets_use) const {
  header_.magic.expect(in, rule::magic);
  const std::size_t count = header_.section_count.read(in, Use::derived);
  in.require(count == section_count(), rule::section_count,
             "expected {}, the number of sections that the page lists, found {}", section_count(),
             count);
  header_.padding.expect(in, rule::padding);
  std::vector<std::size_t> offsets(count);
  for (std::size_t& offset : offsets) offset = header_.section_offsets.read(in, offsets_use);
  return offsets;
}

std::size_t Invk::read_section(Decoder& in, Table& rows, std::size_t section,
                               Cell& children) const {
  const std::size_t count = section_.child_count.read(in, Use::derived);
  std::vector<task::OpcodeRanges> met;
  for (const Cell end = children + static_cast<Cell>(count); children < end;) {
    children += static_cast<Cell>(
        bulk_.read_children(in, rows, static_cast<Cell>(section), children, end - children));
    if (children == end) break;
    const Cell id = in.u16("id");
    if (Range* range = in.last_range()) {
      range->claim = *sections_->name_of(static_cast<Cell>(section));
      in.held_in(rows_, rows.size(), lead + task::column::id);
    }
    const std::size_t steps = instructions_.read_body(in, rows, section, children++, id, met);
    in.require(steps > 0, rule::empty_child,
               "expected an instruction in the child with id {}, found only FF FF", id);
  }
  return count;
}

std::size_t Invk::decode_stock(Decoder& in) const {
  const std::vector<std::size_t> offsets = read_header(in, Use::derived);
  Table& rows = in.add_table(rows_);
  // An instruction, with its share of the ids and terminators, is seldom shorter than five bytes.
  rows.reserve(length_without_zeros(in.rest()) / 5);
  Cell children = 0;
  for (std::size_t section = 0; section < offsets.size(); ++section) {
    if (offsets[section] != in.offset()) {
      Decoder::refuse(header_.offset_at(section), "section_offsets", rule::section_offset,
                      fmt::format("expected section {} at {}, with no gap before it, found {}",
                                  section, in.offset(), offsets[section]));
    }
    if (read_section(in, rows, section, children) == 0) {
      section_.empty_marker.expect(in, rule::empty_section);
    }
  }
  read_tail(in);
  return in.offset();
}

std::size_t Invk::decode_by_offsets(Decoder& in) const {
  const std::vector<std::size_t> offsets = read_header(in, Use::carried);
  const std::size_t start = in.offset();
  std::size_t end = length_without_zeros(in.all());
  Table& rows = in.add_table(rows_);
  Cell children = 0;
  std::vector<Extent> pieces;
  in.allow_rereading();
  for (std::size_t section = 0; section < offsets.size(); ++section) {
    if (offsets[section] < start || offsets[section] > in.all().size()) {
      Decoder::refuse(header_.offset_at(section), "section_offsets", rule::section_offset,
                      fmt::format("expected section {} between {} and {}, found it at {}", section,
                                  start, in.all().size(), offsets[section]));
    }
    in.seek(offsets[section]);
    read_section(in, rows, section, children);
    pieces.push_back({offsets[section], in.offset() - offsets[section]});
    end = std::max(end, in.offset());
  }
  in.note_placement("sections", pieces, start, end);
  in.remark("layout", "not in stock layout; read by its offsets");
  return end;
}

}  // namespace tor::invk
