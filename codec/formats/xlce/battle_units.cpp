#include "codec/formats/xlce/battle_units.hpp"

#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"

namespace tor::xlce {
namespace {

constexpr std::string_view unit_file_table = "xlce_unit_file";
constexpr std::string_view scene_files = "event/scene/*";

/// A scene's pack gives this id, plus N, to its copy of battle file N.
constexpr std::uint64_t first_copy_id = 0xD000;
constexpr std::uint64_t most_unit_files = 0x3000;

namespace unit_file {
enum : std::size_t { number, is_copy, units, digest };
}

std::optional<std::uint64_t> battle_file_number(const Candidate& entry) {
  if (!path_ends_with(entry.name, "battle/entry/entry_unit_*.dat") || entry.entry() != "#0")
    return std::nullopt;
  const std::string_view end = entry.name.substr(entry.name.rfind('_') + 1);
  return parse_number(end.substr(0, end.rfind('.')));
}

std::optional<std::uint64_t> copied_file_number(const Candidate& entry) {
  const std::uint64_t id = id_in_pack(entry).value_or(0);
  if (id < first_copy_id || !path_ends_with(entry.name, scene_files)) return std::nullopt;
  return id - first_copy_id;
}

std::optional<ConstRow> unit_file_of(const Node& sheet) {
  const Table* table = sheet.content.find(unit_file_table);
  return table != nullptr && !table->empty() ? std::optional((*table)[0]) : std::nullopt;
}

/// Sorts the copies of one file together.
Cell copy_key(Cell number, Cell digest) {
  return number << 32 | digest;
}

void count_copy(const Node& sheet, GameFacts& copies) {
  const std::optional<ConstRow> file = unit_file_of(sheet);
  if (file && (*file)[unit_file::is_copy] != 0)
    ++copies[copy_key((*file)[unit_file::number], (*file)[unit_file::digest])];
}

constexpr GameQuestion copies_in_scenes{.format = "xlce", .path = scene_files, .note = count_copy};

/// It goes by the bytes, so that it also holds where the table is only carried.
std::optional<Cell> sprite_count(const Surroundings& around) {
  constexpr std::size_t header_size = 16;
  if (around.siblings.size() < 2) return std::nullopt;
  const ByteSpan table = around.siblings[1]->source;
  if (table.size() < header_size || !all_zero(table.first(header_size).subspan(4)))
    return std::nullopt;
  return static_cast<Cell>(load_le(table.data(), 4));
}

}  // namespace

Schema unit_file_schema() {
  return {.name = std::string(unit_file_table),
          .file = "unit_file",
          .columns = {Column::unsigned_bits("number", 16), Column::unsigned_bits("is_copy", 1),
                      Column::unsigned_bits("units", 32), Column::unsigned_bits("digest", 32)},
          .computed = true};
}

void note_unit_file(Decoder& in, const Header& header, const Schema& schema) {
  const std::optional<std::uint64_t> copied = copied_file_number(in.candidate());
  const std::optional<std::uint64_t> number = copied ? copied : battle_file_number(in.candidate());
  if (!number || *number >= most_unit_files) return;
  const ByteSpan all = in.all();
  const std::uint64_t units = header.row_count.load_from(all);
  std::uint64_t hash = units;
  for (const std::uint8_t byte :
       all.subspan(header.rows_offset.load_from(all), units * header.row_size.load_from(all))) {
    hash = mix_hash(hash, byte);
  }
  in.add_table(schema).add_row({static_cast<Cell>(*number), copied ? 1 : 0,
                                static_cast<Cell>(units), static_cast<Cell>(hash >> 32)});
}

std::vector<Finding> lint_battle_units(const Surroundings& around) {
  const std::optional<ConstRow> file = unit_file_of(around.node);
  if (!file || (*file)[unit_file::is_copy] != 0) return {};
  const Cell number = (*file)[unit_file::number];
  const Cell units = (*file)[unit_file::units];
  const Cell digest = (*file)[unit_file::digest];
  Findings findings(around);
  if (const std::optional<Cell> sprites = sprite_count(around); sprites && *sprites != units) {
    findings.breaks_game(
        "xlce.sprite_count",
        [&] { return fmt::format("{}, {}", counted(units, "unit"), counted(*sprites, "sprite")); },
        [] { return "the sprite table, #1, needs one row for each unit, in the same order"; });
  }
  const GameFacts* copies = around.game != nullptr ? around.game->facts(copies_in_scenes) : nullptr;
  if (copies == nullptr) return findings.finish();
  Cell stale = 0;
  for (auto copy = copies->lower_bound(copy_key(number, 0));
       copy != copies->end() && copy->first < copy_key(number + 1, 0); ++copy) {
    if (copy->first != copy_key(number, digest)) stale += copy->second;
  }
  if (stale > 0) {
    // With the digest in its place, the finding is new after each edit.
    findings.warn(
        "xlce.stale_copy", [&] { return fmt::format("digest {}", digest); },
        [&] {
          return fmt::format(
              "these units differ from their copy in {}, which story steps read; edit that too. "
              "The query \"select * from {} where number = {}\" lists the copies",
              counted(stale, "scene"), unit_file_table, number);
        });
  }
  return findings.finish();
}

}  // namespace tor::xlce
