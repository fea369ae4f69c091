#pragma once

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/layout/named_fields.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor::filetable {

namespace rule {
inline constexpr Rule magic = "filetable.magic";
inline constexpr Rule offset = "filetable.offset";
inline constexpr Rule kind = "filetable.kind";
inline constexpr Rule truncated = "filetable.truncated";
}  // namespace rule

struct Header : NamedFields {
  RecordField magic = constant("magic", {.type = "u16", .any_order = true});
  RecordField name_count = field("name_count");
  RecordField directory_count = field("directory_count");
  RecordField unknown_06 = field("unknown_06");
  RecordField list_offset = field("list_offset");
  RecordField index_end = field("index_end");
};

struct BatchFields : NamedFields {
  RecordField first_file_id = field("first_file_id");
  RecordField file_count = field("file_count", {}, 16);
  RecordField offset_and_kind = field("offset_and_kind", {.type = "u32", .any_order = true});
};

/// FileKind gives the widths of a block and a size.
struct FileFields : NamedFields {
  RecordField record = field("record", {.type = "u32", .offset = "kind 0"});
  RecordField block = field("block", {"u16, u32", "2 or 4", "kinds 2 to 5"});
  RecordField file_size = field("size", {"u16, u32", "2 or 4"});
};

/// Records are found by their NULs, before they are read.
struct RecordFields : NamedFields {
  RecordField path = field("path", {"char[]", "varies"});
  RecordField terminator = constant("terminator", {.type = "u8", .bytes = {"\0", 1}});
  RecordField file_size = field("size", {"u32"});
  RecordField padding = field("padding", {"raw[]", "0 to 7"});
};

inline constexpr std::size_t batch_offset_bits = 29;
inline constexpr std::size_t record_alignment = 8;

namespace batch_column {
enum : std::size_t { directory, first_file_id, count, kind };
}
namespace file_column {
enum : std::size_t { directory, id, path, size, block };
}

/// How a batch of one kind stores each file in the file list.
struct FileKind {
  std::size_t block_size = 0;
  std::size_t size_size = 0;  ///< Zero if the list holds only the number of a record.

  /// Nothing for a kind that no source describes.
  static std::optional<FileKind> of(Cell kind);

  bool has_record() const { return size_size == 0; }
  std::size_t width() const { return has_record() ? 4 : block_size + size_size; }
};

/// The zeros that follow a record which ends `length` bytes after the index.
inline std::size_t record_padding(std::size_t length) {
  return (record_alignment - length % record_alignment) % record_alignment;
}

const FormatInfo& info();

class FileTable final : public Format {
 public:
  explicit FileTable(const Spec& spec);
  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;
  std::vector<std::string> after_build(Content& content, const Neighbours& files) const override;
  MergeRules merge_rules(const Schema& schema) const override;

 private:
  struct Batch;
  struct Listed;
  struct OffsetUses;

  void read_table(Decoder& in, OffsetUses& uses) const;
  std::vector<Batch> read_batches(Decoder& in, const Table& directories, std::size_t list_offset,
                                  std::size_t index_end, const OffsetUses& uses) const;
  std::vector<Listed> read_file_list(Decoder& in, const std::vector<Batch>& batches,
                                     std::size_t index_end, Table& files, OffsetUses& uses) const;
  void read_records(Decoder& in, const std::vector<Listed>& listed, Table& files,
                    OffsetUses& uses) const;

  Header header_fields_;
  BatchFields batch_fields_;
  FileFields file_fields_;
  RecordFields record_fields_;
  Record titles_record_;
  Record name_record_;
  Record directory_record_;
  const Schema& header_;
  const Schema& names_;
  const Schema& directories_;
  const Schema& batches_;
  const Schema& files_;
};

}  // namespace tor::filetable
