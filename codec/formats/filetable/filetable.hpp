#pragma once

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor::filetable {

namespace rule {
inline constexpr Rule magic = "filetable.magic";
inline constexpr Rule offset = "filetable.offset";
inline constexpr Rule kind = "filetable.kind";
inline constexpr Rule truncated = "filetable.truncated";
}  // namespace rule

inline constexpr std::string_view magic = "\xF1\x1E";
inline constexpr std::size_t list_offset_at = 8;
inline constexpr std::size_t index_end_at = 12;
inline constexpr std::size_t batch_size = 8;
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
