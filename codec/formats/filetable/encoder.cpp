#include "codec/formats/filetable/filetable.hpp"

namespace tor::filetable {
namespace {

/// A file's record, and the place in its batch's piece of the file list that will point to it.
struct PendingRecord {
  std::size_t batch = 0;
  std::size_t at = 0;
  Writer bytes;
};

void require_column(const Table& files, std::size_t row, std::size_t column, bool wanted) {
  if (files[row].is_null(column) != wanted) return;
  files.reject(row, files.schema().columns[column].name,
               wanted ? "missing: the kind of its batch needs it"
                      : "expected null, because the kind of its batch has none");
}

void write_block_and_size(Writer& out, const Table& files, std::size_t row, FileKind kind) {
  try {
    out.number("block", kind.block_size, files[row][file_column::block], Use::typed);
    out.number("size", kind.size_size, files[row][file_column::size], Use::typed);
  } catch (RowError& error) {
    files.reject(row, error.field, std::move(error.message));
  }
}

Writer record_bytes(const RecordFields& fields, const Table& files, std::size_t row) {
  const std::string_view path = files.text(files[row][file_column::path]);
  if (path.find('\0') != path.npos) files.reject(row, "path", "expected no NUL, found one");
  Writer record;
  record.bytes(path, Use::typed);
  fields.terminator.write_constant(record);
  fields.file_size.write(record, files[row][file_column::size], Use::typed);
  return record;
}

/// Each batch's piece of the file list. The batches take the files in order.
std::vector<Writer> file_list(const RecordFields& fields, const Table& batches, const Table& files,
                              std::vector<PendingRecord>& records) {
  std::size_t count = 0;
  for (std::size_t batch = 0; batch < batches.size(); ++batch) {
    count += batches[batch][batch_column::count];
  }
  if (count != files.size()) {
    throw RowError{.table = batches.schema().name,
                   .field = "file_count",
                   .message = fmt::format("expected counts that add up to the {} rows of files, "
                                          "found {}",
                                          files.size(), count)};
  }
  std::vector<Writer> pieces(batches.size());
  for (std::size_t batch = 0, row = 0; batch < batches.size(); ++batch) {
    const std::optional<FileKind> kind = FileKind::of(batches[batch][batch_column::kind]);
    if (!kind) batches.reject(batch, "kind", "expected 0, 2, 3, 4 or 5");
    for (const std::size_t end = row + batches[batch][batch_column::count]; row < end; ++row) {
      require_column(files, row, file_column::path, kind->has_record());
      require_column(files, row, file_column::block, !kind->has_record());
      if (kind->has_record()) {
        records.push_back({batch, pieces[batch].size(), record_bytes(fields, files, row)});
        pieces[batch].zeros(kind->width());
      } else {
        write_block_and_size(pieces[batch], files, row, *kind);
      }
    }
  }
  return pieces;
}

/// Where pieces were written, and how a field that points to one counts.
struct Offsets {
  std::vector<std::size_t> of;
  Use use = Use::derived;
};

Offsets write_file_list(Encoder& out, std::vector<Writer>& list) {
  std::vector<ByteSpan> pieces;
  pieces.reserve(list.size());
  for (Writer& piece : list) pieces.emplace_back(piece.buffer());
  // A piece holds either blocks and sizes, or the numbers of records.
  auto placed = out.place("file_list", pieces, [&](std::size_t piece, std::size_t /*at*/) {
    return list[piece].tally().typed > 0 ? Use::typed : Use::derived;
  });
  if (placed) return {std::move(*placed), Use::carried};
  Offsets offsets;
  for (const Writer& piece : list) {
    offsets.of.push_back(out.size());
    out.append(piece);
  }
  return offsets;
}

Offsets write_records(Encoder& out, std::vector<PendingRecord>& records) {
  std::vector<ByteSpan> pieces;
  pieces.reserve(records.size());
  for (PendingRecord& record : records) pieces.emplace_back(record.bytes.buffer());
  auto placed = out.place("records", pieces, [&](std::size_t piece, std::size_t at) {
    const std::size_t nul = pieces[piece].size() - 5;
    return at == nul ? Use::derived : Use::typed;
  });
  if (placed) return {std::move(*placed), Use::carried};
  const std::size_t start = out.size();
  Offsets offsets;
  for (const PendingRecord& record : records) {
    out.zeros(record_padding(out.size() - start));
    offsets.of.push_back(out.size());
    out.append(record.bytes);
  }
  out.padding("last_padding", record_padding(out.size() - start), out.size(), 0, /*step=*/0);
  return offsets;
}

}  // namespace

void FileTable::encode(Encoder& out) const {
  const Table& header = out.table(header_);
  const Table& names = out.table(names_);
  const Table& directories = out.table(directories_);
  const Table& batches = out.table(batches_);
  std::vector<PendingRecord> records;
  std::vector<Writer> list = file_list(record_fields_, batches, out.table(files_), records);

  header_fields_.magic.write_constant(out);
  header_fields_.name_count.write(out, names.size(), Use::derived);
  header_fields_.directory_count.write(out, directories.size(), Use::derived);
  header_fields_.unknown_06.write(out, header[0][0], Use::typed);
  out.zeros(header_fields_.size() - out.size());
  titles_record_.write(out, header, 0);
  for (std::size_t row = 0; row < names.size(); ++row) name_record_.write(out, names, row);
  for (std::size_t row = 0; row < directories.size(); ++row) {
    directory_record_.write(out, directories, row);
  }
  const std::size_t batches_at = out.size();
  out.zeros(batches.size() * batch_fields_.size());
  out.padding("gap", 0, out.size());

  const std::size_t list_offset = out.size();
  const Offsets pieces = write_file_list(out, list);
  const std::size_t index_end = out.size();
  header_fields_.list_offset.patch(out, header_fields_.list_offset.offset, list_offset);
  header_fields_.index_end.patch(out, header_fields_.index_end.offset, index_end);
  for (std::size_t row = 0; row < batches.size(); ++row) {
    const std::size_t at = batches_at + row * batch_fields_.size();
    const std::size_t offset = pieces.of[row] - list_offset;
    if (offset >> batch_offset_bits != 0) batches.reject(row, "", "the file list is too long");
    const auto patch = [&](const RecordField& field, std::uint64_t value, Use use) {
      field.patch(out, at + field.offset, value, use);
    };
    patch(batch_fields_.first_file_id, batches[row][batch_column::first_file_id], Use::typed);
    patch(batch_fields_.file_count, batches[row][batch_column::count], Use::typed);
    patch(batch_fields_.offset_and_kind,
          offset | batches[row][batch_column::kind] << batch_offset_bits, pieces.use);
  }

  const Offsets offsets = write_records(out, records);
  for (std::size_t at = 0; at < records.size(); ++at) {
    file_fields_.record.patch(out, pieces.of[records[at].batch] + records[at].at,
                              (offsets.of[at] - index_end) / record_alignment, offsets.use);
  }
}

}  // namespace tor::filetable
