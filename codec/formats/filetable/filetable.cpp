#include "codec/formats/filetable/filetable.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "codec/core/finding_log.hpp"
#include "codec/core/member_path.hpp"
#include "codec/core/probe.hpp"

namespace tor::filetable {
namespace {

/// A record of the page, which must keep the size and the numbers that the codec relies on.
Record record_of(const Spec& spec, std::string_view heading, std::size_t size,
                 std::initializer_list<std::string_view> needed = {}) {
  const PageTable& table = spec.table("filetable", "record", heading);
  Record record(table, spec);
  if (record.size() != size || std::ranges::any_of(record.fields(), &RecordField::is_string)) {
    throw PageError(table.file, table.line, fmt::format("expected {} bytes and no strings", size));
  }
  for (const std::string_view name : needed) {
    if (std::ranges::none_of(record.fields(), [&](const RecordField& field) {
          return field.column.name == name && field.column.type == Type::integer &&
                 field.column.min == 0;
        })) {
      throw PageError(table.file, table.line,
                      fmt::format("expected an unsigned field named \"{}\"", name));
    }
  }
  return record;
}

std::string listed_path(const Table& files, std::size_t row) {
  return with_slashes(files.text(files[row][file_column::path]));
}

}  // namespace

std::optional<FileKind> FileKind::of(Cell kind) {
  if (kind == 0) return FileKind();
  if (kind < 2 || kind > 5) return std::nullopt;
  return FileKind{kind < 4 ? 2U : 4U, kind % 2 == 0 ? 2U : 4U};
}

FileTable::FileTable(const Spec& spec)
    : Format(filetable::info()),
      header_fields_(named_fields<Header>(spec, "filetable", "Header")),
      batch_fields_(named_fields<BatchFields>(spec, "filetable", "Batch")),
      file_fields_(named_fields<FileFields>(spec, "filetable", "File")),
      record_fields_(named_fields<RecordFields>(spec, "filetable", "Record")),
      titles_record_(record_of(spec, "Titles", 52)),
      name_record_(record_of(spec, "Name", 8)),
      directory_record_(record_of(spec, "Directory", 24, {"id", "batch_count", "batch_offset"})),
      header_(add_schema({.name = "filetable_header",
                          .file = "header",
                          .columns = titles_record_.columns({header_fields_.unknown_06.column}),
                          .single = true})),
      names_(add_schema(
          {.name = "filetable_names", .file = "names", .columns = name_record_.columns()})),
      directories_(add_schema({.name = "filetable_directories",
                               .file = "directories",
                               .columns = directory_record_.columns(),
                               .unit = "directory"})),
      batches_(add_schema(
          {.name = "filetable_batches",
           .file = "batches",
           .columns = {Column::position("directory"), batch_fields_.first_file_id.column,
                       batch_fields_.file_count.column, Column::unsigned_bits("kind", 3)},
           .unit = "batch"})),
      files_(
          add_schema({.name = "filetable",
                      .file = "rows",
                      .columns = {Column::position("directory"), Column::position("file_id"),
                                  Column::text("path").or_null(), Column::unsigned_bits("size", 32),
                                  Column::unsigned_bits("block", 32).or_null()},
                      .key = {file_column::path},
                      .unit = "record"})) {}

Match FileTable::recognise(const Candidate& candidate) const {
  // The magic is short, so the constant word and the offsets must agree too.
  const ByteSpan head = candidate.prefix;
  const Header& fields = header_fields_;
  if (head.size() >= fields.size() && starts_with(head, fields.magic.constant) &&
      fields.unknown_06.load_from(head) == 4 &&
      fields.list_offset.load_from(head) <= fields.index_end.load_from(head)) {
    return Match::by_content;
  }
  const bool named = candidate.is_file() && path_ends_with(candidate.name, "FileTable.bin");
  return named ? Match::by_name : Match::no;
}

std::optional<Bytes> FileTable::probe(Rule broken, const Node& node) const {
  if (broken == rule::magic) return with_flipped(node, "magic");
  if (broken == rule::offset) return with_field(node, "list_offset", 0);
  if (broken == rule::kind)
    return batch_fields_.offset_and_kind.set_in(node, 7U << batch_offset_bits);
  return cut_to(node, *find_range(node, "index_end")->value - 1);
}

std::vector<Finding> FileTable::lint(const Surroundings& around) const {
  const Table& files = *around.node.content.find(files_.name);
  Findings findings(around);
  std::set<std::pair<std::string, Cell>> seen;
  for (std::size_t row = 0; row < files.size(); ++row) {
    if (files[row].is_null(file_column::path)) continue;
    const std::string path = listed_path(files, row);
    const Cell size = files[row][file_column::size];
    if (!seen.emplace(lower(path), size).second) continue;
    const std::optional<std::uint64_t> found = around.files.size_of(path);
    const auto place = [&] { return std::string(path); };
    if (found && *found != static_cast<std::uint64_t>(size)) {
      findings.breaks_game("filetable.stale_size", place, [&] {
        return fmt::format("the table says {}, but the file has {}", counted(size, "byte"), *found);
      });
    } else if (!found && size != 0 && around.files.visible()) {
      findings.breaks_game("filetable.missing_file", place, [&] {
        return fmt::format("the table lists a file of {}, but there is none",
                           counted(size, "byte"));
      });
    }
  }
  return findings.finish();
}

std::vector<std::string> FileTable::after_build(Content& content, const Neighbours& files) const {
  Table* rows = content.find(files_.name);
  std::vector<std::string> changes;
  for (std::size_t row = 0; rows != nullptr && row < rows->size(); ++row) {
    if ((*rows)[row].is_null(file_column::path)) continue;
    const std::string path = listed_path(*rows, row);
    const std::optional<std::uint64_t> edited = files.edited_size(path);
    const Cell size = (*rows)[row][file_column::size];
    if (!edited || static_cast<Cell>(*edited) == size) continue;
    changes.push_back(fmt::format("{}: size {} -> {}", path, size, *edited));
    (*rows)[row][file_column::size] = static_cast<Cell>(*edited);
  }
  return changes;
}

MergeRules FileTable::merge_rules(const Schema& schema) const {
  if (&schema != &files_) return {};
  return {.tied = {{file_column::size, file_column::block}},
          .placeless = {file_column::size, file_column::block}};
}

const FormatInfo& info() {
  static const FormatInfo info{.name = "filetable",
                               .rules = {rule::magic, rule::offset, rule::kind, rule::truncated},
                               .truncated = rule::truncated,
                               .lists_sizes_of = {"obfuscation"},
                               .load = load_format<FileTable>,
                               .weak_magic = true};
  return info;
}

}  // namespace tor::filetable
