#include "codec/formats/filetable/filetable.hpp"

namespace tor::filetable {
namespace {

/// A shared record becomes a row for each file, so a small table could stand for a vast one.
constexpr std::size_t most_sharing = 32;

}  // namespace

struct FileTable::Batch {
  std::optional<Cell> directory;
  Cell first_file_id = 0;
  std::size_t count = 0;
  FileKind kind;
  Extent files;
  std::size_t field = 0;  ///< Where its offset is stored.
};

/// Offsets that a layout note will replay are carried.
struct FileTable::OffsetUses {
  Use batches = Use::derived;
  Use records = Use::derived;
};

/// A file that has a record.
struct FileTable::Listed {
  std::size_t row = 0;
  std::size_t field = 0;  ///< Where the record's number is stored.
  std::size_t record = 0;
};

std::size_t FileTable::decode(Decoder& in) const {
  // Offsets are read before it is known whether they follow the stock rule.
  OffsetUses uses;
  read_table(in, uses);
  if (uses.batches == Use::carried || uses.records == Use::carried) {
    in.restart();
    read_table(in, uses);
  }
  return in.offset();
}

void FileTable::read_table(Decoder& in, OffsetUses& uses) const {
  in.under("Header");
  header_fields_.magic.expect(in, rule::magic);
  const std::size_t name_count = header_fields_.name_count.read(in, Use::derived);
  const std::size_t directory_count = header_fields_.directory_count.read(in, Use::derived);
  const auto unknown = static_cast<Cell>(header_fields_.unknown_06.read(in));
  in.held_in(header_, 0, 0);
  const std::size_t list_offset = header_fields_.list_offset.read(in, Use::derived);
  const std::size_t least = header_fields_.size() + titles_record_.size() +
                            name_count * name_record_.size() +
                            directory_count * directory_record_.size();
  in.require(list_offset >= least, rule::offset,
             "expected at least {}, where the directories end, found {}", least, list_offset);
  const std::size_t index_end = header_fields_.index_end.read(in, Use::derived);
  in.require(index_end >= list_offset, rule::offset,
             "expected at least {}, where the file list starts, found {}", list_offset, index_end);
  in.require(index_end <= in.all().size(), rule::truncated,
             "expected at most the table's size, {}, found {}", in.all().size(), index_end);

  titles_record_.read(in, in.add_table(header_), {unknown});
  Table& names = in.add_table(names_);
  while (names.size() < name_count) name_record_.read(in, names);
  Table& directories = in.add_table(directories_);
  while (directories.size() < directory_count) directory_record_.read(in, directories);
  const std::vector<Batch> batches = read_batches(in, directories, list_offset, index_end, uses);
  in.padding("gap", list_offset - in.offset(), 0, in.offset());
  Table& files = in.add_table(files_);
  read_records(in, read_file_list(in, batches, index_end, files, uses), files, uses);
}

std::vector<FileTable::Batch> FileTable::read_batches(Decoder& in, const Table& directories,
                                                      std::size_t list_offset,
                                                      std::size_t index_end,
                                                      const OffsetUses& uses) const {
  std::vector<Batch> batches;
  const std::size_t batch_size = batch_fields_.size();
  const std::size_t room = list_offset - in.offset();
  for (std::size_t row = 0; row < directories.size(); ++row) {
    const auto cell = [&](std::string_view name) {
      return directories[row][*directories_.find(name)];
    };
    const std::size_t count = cell("batch_count");
    const std::size_t offset = cell("batch_offset");
    const auto refuse = [&](std::string_view expected) {
      const std::size_t field =
          directory_record_.fields()[*directories_.find("batch_offset")].offset;
      Decoder::refuse(in.offset() - (directories.size() - row) * directory_record_.size() + field,
                      "batch_offset", rule::offset,
                      fmt::format("expected {}, found {} at {}", expected, count, offset));
    };
    if (count == 0) continue;
    if (offset % batch_size != 0 || offset + count * batch_size > room) {
      refuse(fmt::format("whole batches within the {} bytes before the file list", room));
    }
    batches.resize(std::max(batches.size(), offset / batch_size + count));
    for (Batch& batch : std::span(batches).subspan(offset / batch_size, count)) {
      if (batch.directory) refuse("batches that no other directory has");
      batch.directory = cell("id");
    }
  }

  in.under("Batch");
  Table& rows = in.add_table(batches_);
  for (Batch& batch : batches) {
    batch.first_file_id = static_cast<Cell>(batch_fields_.first_file_id.read(in));
    in.held_in(batches_, rows.size(), batch_column::first_file_id);
    batch.count = batch_fields_.file_count.read(in);
    in.held_in(batches_, rows.size(), batch_column::count);
    batch.field = in.offset();
    const std::size_t word = batch_fields_.offset_and_kind.read(in, uses.batches);
    const auto kind = static_cast<Cell>(word >> batch_offset_bits);
    in.require(FileKind::of(kind).has_value(), rule::kind,
               "expected the kind 0, 2, 3, 4 or 5, found {}", kind);
    batch.kind = *FileKind::of(kind);
    batch.files = {list_offset + word % (1U << batch_offset_bits),
                   batch.count * batch.kind.width()};
    in.require(batch.files.offset + batch.files.size <= index_end, rule::offset,
               "expected files that end by {}, where the index does, found their end at {}",
               index_end, batch.files.offset + batch.files.size);
    rows.add_row({batch.directory, batch.first_file_id, static_cast<Cell>(batch.count), kind});
  }
  return batches;
}

std::vector<FileTable::Listed> FileTable::read_file_list(Decoder& in,
                                                         const std::vector<Batch>& batches,
                                                         std::size_t index_end, Table& files,
                                                         OffsetUses& uses) const {
  const std::size_t start = in.offset();
  std::vector<bool> taken(index_end - start);
  std::vector<Extent> pieces;
  std::size_t next = start;
  bool stock = true;
  for (const Batch& batch : batches) {
    stock = stock && batch.files.offset == next;
    next += batch.files.size;
    pieces.push_back(batch.files);
    for (std::size_t at = batch.files.offset; at < batch.files.offset + batch.files.size; ++at) {
      if (taken[at - start]) {
        Decoder::refuse(
            batch.field, "offset_and_kind", rule::offset,
            fmt::format("expected files that no other batch has, found some at {}", at));
      }
      taken[at - start] = true;
    }
  }
  stock = stock && next == index_end;
  if (!stock) {
    uses.batches = Use::carried;
    in.allow_rereading();
  }

  in.under("File");
  std::vector<Listed> listed;
  for (const Batch& batch : batches) {
    in.seek(batch.files.offset);
    for (std::size_t at = 0; at < batch.count; ++at) {
      const std::size_t row = files.size();
      files.add_row({batch.directory, batch.first_file_id + static_cast<Cell>(at), std::nullopt, 0,
                     std::nullopt});
      if (batch.kind.has_record()) {
        const std::size_t field = in.offset();
        const std::size_t number = file_fields_.record.read(in, uses.records);
        listed.push_back({row, field, index_end + record_alignment * number});
        continue;
      }
      files[row][file_column::block] =
          static_cast<Cell>(in.number(file_fields_.block.name, batch.kind.block_size));
      in.held_in(files_, row, file_column::block);
      files[row][file_column::size] =
          static_cast<Cell>(in.number(file_fields_.file_size.name, batch.kind.size_size));
      in.held_in(files_, row, file_column::size);
    }
  }
  if (!stock) in.note_placement("file_list", pieces, start, index_end);
  return listed;
}

void FileTable::read_records(Decoder& in, const std::vector<Listed>& listed, Table& files,
                             OffsetUses& uses) const {
  const std::size_t start = in.offset();
  const std::string_view all = as_text(in.all());
  std::vector<Extent> records;
  std::size_t end = start;
  std::size_t total = 0;
  bool stock = true;
  for (const Listed& file : listed) {
    const std::size_t offset = file.record;
    const std::size_t nul = all.find('\0', offset);
    if (nul == all.npos || all.size() - nul < 5) {
      Decoder::refuse(file.field, "record", rule::truncated,
                      fmt::format("expected a path and a size at {}, found the table's end at {}",
                                  offset, all.size()));
    }
    records.push_back({offset, nul + 5 - offset});
    total += records.back().size;
    if (total > most_sharing * all.size()) {
      Decoder::refuse(file.field, "record", rule::offset,
                      fmt::format("expected shared records of at most {} times the table's size "
                                  "in all, found more",
                                  most_sharing));
    }
    stock = stock && offset == end + record_padding(end - start) &&
            all_zero(in.all().subspan(end, offset - end));
    end = nul + 5;
  }

  if (!stock) {
    uses.records = Use::carried;
    in.allow_rereading();
  }
  in.under("Record");
  for (std::size_t at = 0; at < listed.size(); ++at) {
    const std::size_t row = listed[at].row;
    if (stock)
      in.bytes(record_fields_.padding.name, records[at].offset - in.offset(), Use::derived);
    in.seek(records[at].offset);
    files[row][file_column::path] =
        files.store(in.bytes(record_fields_.path.name, records[at].size - 5));
    in.held_in(files_, row, file_column::path);
    record_fields_.terminator.read_bytes(in, Use::derived);
    files[row][file_column::size] = static_cast<Cell>(record_fields_.file_size.read(in));
    in.held_in(files_, row, file_column::size);
  }
  if (stock) {
    const std::size_t zeros = record_padding(end - start);
    in.padding("last_padding", std::min(zeros, in.remaining()), zeros, end);
  } else {
    in.note_placement("records", records, start, all.size());
  }
}

}  // namespace tor::filetable
