#include "codec/formats/xlce/sheet_format.hpp"

#include "codec/core/probe.hpp"
#include "codec/formats/xlce/string_heap.hpp"
#include "codec/layout/record_fit.hpp"

namespace tor::xlce {

SheetFormat::SheetFormat(const FormatInfo& info, const Spec& spec)
    : Format(info),
      fields_(named_fields<Header>(spec, info.name, "Header")),
      sheets_(read_sheets(spec, info.name)),
      outside_(outside_records(spec, info.name)),
      header_(add_schema({.name = fmt::format("{}_header", info.name),
                          .file = "header",
                          .columns = {fields_.row_size.column},
                          .single = true})),
      raw_(add_schema({.name = fmt::format("{}_raw", info.name),
                       .file = "rows",
                       .columns = {Column::position("row"), Column::bytes("hex")}})) {
  for (const Sheet& sheet : sheets_) {
    schemas_.push_back(&add_schema({.name = sheet.name,
                                    .file = "rows",
                                    .columns = sheet.record.columns({Column::position("row")})}));
  }
}

Match SheetFormat::recognise(const Candidate& candidate) const {
  return has_magic(candidate.prefix, fields_.magic.constant) ? Match::by_content : Match::no;
}

const Sheet* SheetFormat::sheet_for(const Candidate& candidate, std::size_t row_size) const {
  const std::string_view settled = candidate.setting(sheet_setting);
  if (settled == raw_.name) return nullptr;
  const auto sheet = std::ranges::find(sheets_, settled, &Sheet::name);
  if (sheet != sheets_.end() && sheet->record.size() == row_size) return &*sheet;
  return choose_sheet(sheets_, candidate, row_size);
}

std::size_t SheetFormat::decode(Decoder& in) const {
  in.under("Header");
  fields_.magic.expect(in, rule(magic_rule));
  const std::size_t count = fields_.row_count.read(in, Use::derived);
  const std::size_t rows_offset = fields_.rows_offset.read(in, Use::derived);
  in.require(rows_offset >= fields_.size(), rule(rows_offset_rule),
             "expected at least {}, the size of the header, found {}", fields_.size(), rows_offset);
  const std::size_t row_size = fields_.row_size.read(in, Use::derived);
  in.require(row_size > 0 || count == 0, rule(row_size_rule), "expected at least 1, found 0");
  if (rows_offset > fields_.size()) in.carry("gap", rows_offset - fields_.size());
  in.need("rows", count, row_size);

  const bool big_endian = fields_.rows_offset.number.big_endian;
  const Sheet* sheet = sheet_for(in.candidate(), row_size);
  const Strings strings = sheet != nullptr ? find_strings(in, sheet->record, count) : Strings();
  report_fits(in, row_size, sheet, strings.fault);
  if (!strings.fault.empty()) {
    in.remark("undescribed", fmt::format("kept as hex rows, because \"{}\" does not fit it: {}",
                                         sheet->record.heading(), strings.fault));
    sheet = nullptr;
  }
  in.settle(sheet_setting, sheet != nullptr ? sheet->name : raw_.name);
  if (sheet == nullptr) {
    read_hex_rows(in, count, row_size);
    carry_heap(in, end_of_undescribed_strings(in.all(), rows_offset, count, row_size, nullptr,
                                              big_endian));
    return in.offset();
  }
  Table& rows = in.add_table(schema_of(*sheet));
  if (has_strings(sheet->record)) {
    read_with_strings(in, sheet->record, count, strings.extents, big_endian, rows);
    return in.offset();
  }
  for (std::size_t row = 0; row < count; ++row) {
    sheet->record.read(in, rows, {static_cast<Cell>(row)});
  }
  carry_heap(in, end_of_undescribed_strings(in.all(), rows_offset, count, row_size, &sheet->record,
                                            big_endian));
  return in.offset();
}

void SheetFormat::report_fits(Decoder& in, std::size_t row_size, const Sheet* chosen,
                              std::string_view fault) const {
  const Candidate& entry = in.candidate();
  for (const PageTable* table : outside_) {
    const auto sheet = std::ranges::find_if(
        sheets_, [&](const Sheet& one) { return &one.record.table() == table; });
    const std::size_t size = sheet == sheets_.end() ? 0 : sheet->record.size();
    const auto where = [&] { return fmt::format("{}{}", entry.name, entry.entry()); };
    Fit fit = fit_of_rows(entry, *table, size, row_size,
                          chosen == nullptr ? nullptr : &chosen->record.table());
    if (fit.nearness == Fit::applied && !fault.empty()) {
      fit = {5, fmt::format("in {}, {}", where(), fault)};
    } else if (fit.nearness != Fit::applied && size != 0) {
      // What is wrong where the page puts the sheet says more than what is wrong elsewhere.
      if (sheet->places.empty() || sheet->is_placed_at(entry)) {
        fit.nearness += 2;
      } else {
        fit = {size == row_size ? 2U : 1U,
               fmt::format("no {} entry lies where its Sheet rows say, as at {}{}", name(),
                           sheet->first_place(),
                           size == row_size ? "; " + where() + " has rows of its size" : "")};
      }
    }
    in.report_fit(*table, std::move(fit));
  }
}

void SheetFormat::read_hex_rows(Decoder& in, std::size_t count, std::size_t row_size) const {
  in.under({});
  in.add_table(header_).add_row({static_cast<Cell>(row_size)});
  Table& rows = in.add_table(raw_);
  for (std::size_t row = 0; row < count; ++row) {
    rows.add_row({static_cast<Cell>(row), rows.store(in.bytes("hex", row_size, Use::carried))});
    in.held_in(raw_, row, 1);
  }
}

/// Empty strings at the end of a heap look like padding, so it takes every zero but those that a
/// pack's own padding accounts for.
void SheetFormat::carry_heap(Decoder& in, std::size_t pointed_to) const {
  const Format* parent = in.candidate().parent;
  std::size_t size = in.remaining();
  const bool packed = parent != nullptr && parent->info().pads_entries;
  if (!packed && pointed_to == 0 && is_pack_padding(in.rest(), in.offset())) {
    in.under({});
    return in.carry_in_place("heap", size, 0, Use::derived);
  }
  if (packed) {
    const std::size_t filled = length_without_zeros(in.rest());
    size = std::clamp(filled == 0 ? 0 : filled + 1, size - std::min(size, info().padded_to), size);
  }
  if (pointed_to != 0) size = std::max(size, pointed_to - in.offset());
  if (size == 0) return;
  in.under({});
  if (pointed_to != 0 || !all_zero(in.rest())) in.settle(heap_setting, std::to_string(in.offset()));
  in.carry("heap", size);
}

/// A heap that was kept with its offset is only the padding that a loose sheet came with.
void SheetFormat::write_heap(Encoder& out, const Table& rows) const {
  const auto heap = out.content().kept.find({KeptKind::carried, "heap"});
  if (heap != out.content().kept.end() && heap->second.offset &&
      is_pack_padding(heap->second.bytes, *heap->second.offset)) {
    out.zeros(pack_padding(out.size()));
  } else {
    write_carried_heap(out, rows);
  }
}

void SheetFormat::write_header(Encoder& out, std::size_t count, std::size_t row_size) const {
  const ByteSpan gap = out.carries("gap") ? out.carried("gap") : ByteSpan();
  fields_.magic.write_constant(out);
  fields_.row_count.write(out, count, Use::derived);
  fields_.rows_offset.write(out, fields_.size() + gap.size(), Use::derived);
  fields_.row_size.write(out, row_size, Use::derived);
  out.bytes(gap, Use::carried);
}

void SheetFormat::encode(Encoder& out) const {
  for (const Sheet& sheet : sheets_) {
    const Table* rows = out.content().find(sheet.name);
    if (rows == nullptr) continue;
    write_header(out, rows->size(), sheet.record.size());
    if (has_strings(sheet.record)) {
      write_with_strings(out, sheet.record, *rows);
    } else {
      for (std::size_t row = 0; row < rows->size(); ++row) sheet.record.write(out, *rows, row);
      write_heap(out, *rows);
    }
    return;
  }
  const Table& rows = out.table(raw_);
  const std::size_t row_size = out.table(header_)[0][0];
  write_header(out, rows.size(), row_size);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const ByteSpan bytes = rows.bytes(rows[row][1]);
    if (bytes.size() != row_size) {
      rows.reject(row, "hex", fmt::format("expected {} bytes, found {}", row_size, bytes.size()));
    }
    out.bytes(bytes, Use::carried);
  }
  write_heap(out, rows);
}

bool SheetFormat::points_into_carried(const Content& content) const {
  return content.settings.contains(heap_setting);
}

std::optional<Bytes> SheetFormat::probe(Rule broken, const Node& node) const {
  if (broken == rule(magic_rule)) return with_flipped(node, "magic");
  if (broken == rule(rows_offset_rule)) return fields_.rows_offset.set_in(node, fields_.size() - 1);
  if (find_range(node, "row_count")->value == 0) {
    if (broken == rule(row_size_rule)) return std::nullopt;
    return cut_to(node, fields_.size() - 1);
  }
  if (broken == rule(row_size_rule)) return fields_.row_size.set_in(node, 0);
  return fields_.row_count.set_in(node, node.length);
}

}  // namespace tor::xlce
