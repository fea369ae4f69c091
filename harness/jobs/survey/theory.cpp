#include "harness/jobs/survey/theory.hpp"

namespace tor::survey {

Theory::Theory(const Specimens& specimens) {
  if (specimens.all.size() < least_specimens) return;
  const std::vector<HeaderWord> candidates = header_words(specimens);
  padding = propose_padding(specimens);
  // Real writers often get a size wrong, and chance cannot fake one.
  extents = propose_extents({specimens.all, specimens.magic_size, 4}, candidates,
                            padding ? padding->multiple : 0);
  tables = propose_offset_tables(specimens, candidates);
  // Pieces of about one size can pass for records.
  std::erase_if(extents, [&](const Extent& extent) {
    const auto shares_count = [&](const OffsetTable& table) {
      return table.count && table.count->overlaps(extent.count);
    };
    return std::ranges::any_of(tables, shares_count) &&
           !std::ranges::all_of(specimens.all,
                                [&](const Specimen& one) { return extent.holds(one); });
  });
  // What lies past the header only follows the size, as the last of the offsets does.
  const std::uint64_t end = header_end(specimens);
  std::erase_if(extents, [&](const Extent& extent) { return reach_past(extent.words(), end); });
  std::erase_if(tables, [&](const OffsetTable& table) { return reach_past(table.words(), end); });
  pieces = propose_piece_rules(specimens, tables);

  const auto records = std::ranges::find_if(extents, &Extent::counts_records);
  if (records != extents.end()) {
    // Then the zeros are the last record's.
    if (records->padding == 0) padding.reset();
    if (!records->stride.word && !records->header.word)
      record = propose_record_traits(specimens, *records);
  } else if (tables.empty()) {
    std::size_t explained_end = specimens.magic_size;
    for (const Word& word : words()) explained_end = std::max(explained_end, word.end());
    text = propose_text_tail(specimens, explained_end);
  }
  propose_header(specimens);
}

std::vector<Word> Theory::words() const {
  std::vector<Word> words;
  for (const Extent& extent : extents) std::ranges::copy(extent.words(), std::back_inserter(words));
  for (const OffsetTable& table : tables)
    std::ranges::copy(table.words(), std::back_inserter(words));
  return words;
}

std::size_t Theory::header_end(const Specimens& specimens) const {
  std::uint64_t end = text ? text->offset : 2 * header_reach;
  for (const Extent& extent : extents) {
    if (extent.counts_records() || extent.header.word)
      end = std::min(end, earliest_start(specimens, extent, extent.header));
  }
  // A size ends the header too, unless it stands near the start and counts all that follows it.
  constexpr std::size_t near_the_start = 16;
  std::uint64_t innermost_body = 0;
  for (const Extent& extent : extents) {
    if (extent.header.fixed > extent.count.end() ||
        (extent.header.fixed == extent.count.end() && extent.count.offset >= near_the_start))
      innermost_body = std::max(innermost_body, extent.header.fixed);
  }
  if (innermost_body > 0) end = std::min(end, innermost_body);
  for (const OffsetTable& table : tables)
    end = std::min(end, earliest_start(specimens, table, table.header()));
  return end;
}

void Theory::propose_header(const Specimens& specimens) {
  const std::vector<Word> explained = words();
  if (!tables.empty()) big_endian = tables.front().offset.big_endian;
  for (const Word& word : explained) {
    if (word.size > 1 && !big_endian) big_endian = word.big_endian;
  }
  const auto in_order = [&](bool big) {
    return propose_header_traits(specimens, header_end(specimens), explained, big);
  };
  header = in_order(big_endian.value_or(false));
  if (big_endian) return;

  // Small numbers show it, unless they read as well the other way.
  const auto bytes_in_numbers = [](const std::vector<Trait>& traits) {
    std::size_t bytes = 0;
    for (const Trait& trait : traits)
      bytes += trait.kind == Trait::Kind::number ? trait.place.size : 0;
    return bytes;
  };
  std::vector<Trait> turned = in_order(true);
  if (bytes_in_numbers(turned) == bytes_in_numbers(header)) return;
  big_endian = bytes_in_numbers(turned) > bytes_in_numbers(header);
  if (*big_endian) header = std::move(turned);
}

std::vector<Hypothesis*> Theory::all() {
  std::vector<Hypothesis*> list;
  const auto add = [&](auto& hypotheses) {
    for (Hypothesis& hypothesis : hypotheses) list.push_back(&hypothesis);
  };
  add(extents);
  add(tables);
  add(pieces);
  if (text) list.push_back(&*text);
  if (padding) list.push_back(&*padding);
  add(header);
  add(record);
  return list;
}

}  // namespace tor::survey
