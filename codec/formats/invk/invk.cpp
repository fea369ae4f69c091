#include "codec/formats/invk/invk.hpp"

#include "codec/base/text.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/padding.hpp"

namespace tor::invk {
namespace {

std::shared_ptr<const Names> read_sections(const PageTable& table) {
  const auto names = std::make_shared<Names>("sections", "section_index");
  for (const PageRow& row : table.rows) {
    const auto number = static_cast<Cell>(table.number(row, "Section", 0xFFFE));
    const std::string name = table.identifier(row, "Name");
    if (names->number_of(name)) table.fail(row, fmt::format("the name \"{}\" is repeated", name));
    if (number >= std::ssize(table.rows) || !names->add(number, name)) {
      table.fail(row, fmt::format("Section: expected each number from 0 to {} once, found {}",
                                  table.rows.size() - 1, number));
    }
  }
  if (table.rows.empty()) throw PageError(table.file, table.line, "the table lists no section");
  return names;
}

}  // namespace

Invk::Invk(const Spec& spec)
    : Format(invk::info()),
      header_(named_fields<Header>(spec, "invk", "Header")),
      section_(named_fields<Section>(spec, "invk", "Section")),
      sections_(read_sections(spec.table("invk", "sections"))),
      instructions_(spec, rule::opcode),
      conditions_(spec, instructions_),
      rows_(add_schema({.name = "invk",
                        .file = "rows",
                        .columns = instructions_.columns({Column::named("section", sections_)}),
                        .key = {section_column, lead + task::column::id},
                        .unit = "child"})) {}

Match Invk::recognise(const Candidate& candidate) const {
  if (has_magic(candidate.prefix, header_.magic.constant)) return Match::by_content;
  const bool loose = candidate.is_file() && path_ends_with(candidate.name, "*.invk");
  return loose ? Match::by_name : Match::no;
}

std::optional<Bytes> Invk::probe(Rule broken, const Node& node) const {
  // Damage to one layout rule shows nothing in an entry that already breaks another.
  if (node.content.kept.contains({KeptKind::note, "sections"})) return std::nullopt;
  if (broken == rule::magic) return with_flipped(node, "magic");
  if (broken == rule::section_count) return header_.section_count.set_in(node, section_count() + 1);
  if (broken == rule::padding) return with_flipped(node, "padding");
  if (broken == rule::section_offset) return with_flipped(node, "section_offsets");
  if (broken == rule::empty_section) return with_flipped(node, "empty_marker");
  if (broken == rule::empty_child) return with_field(node, "op", 0xFFFF);
  if (broken == rule::opcode) return with_field(node, "op", instructions_.unused_opcode());
  const std::optional<Range> tail = find_range(node, "tail");
  Bytes bytes = cut_to(node, tail ? tail->offset : node.length);
  if (broken == rule::truncated) {
    bytes.truncate(bytes.size() - 1);
  } else {
    bytes.push_back(1);
  }
  return bytes;
}

const FormatInfo& info() {
  static const FormatInfo info{
      .name = "invk",
      .rules = {rule::magic, rule::section_count, rule::padding, rule::section_offset,
                rule::empty_section, rule::empty_child, rule::opcode, rule::truncated,
                rule::trailing_bytes},
      .truncated = rule::truncated,
      .other_pages = {"task"},
      .tables = {{"invk", "sections", {"Section", "Name"}}, task::InstructionSet::table_kind()},
      .options = {{"tolerant",
                   "Also read an invk by its offsets, with any gaps between its sections",
                   {},
                   /*lenient=*/true}},
      .load = load_format<Invk>,
      .padded_to = pakd::alignment,
      .guards = {"invk.combiner_count"}};
  return info;
}

}  // namespace tor::invk
