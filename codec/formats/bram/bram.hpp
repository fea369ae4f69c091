#pragma once

#include "codec/core/format.hpp"
#include "codec/layout/named_fields.hpp"

namespace tor::bram {

namespace rule {
inline constexpr Rule magic = "bram.magic";
inline constexpr Rule first_free = "bram.first_free";
inline constexpr Rule entry_size = "bram.entry_size";
inline constexpr Rule checksum = "bram.checksum";
inline constexpr Rule terminator = "bram.terminator";
inline constexpr Rule truncated = "bram.truncated";
}  // namespace rule

const FormatInfo& info();

inline constexpr std::size_t base_address = 0x8000;
inline constexpr std::size_t smallest_image = 2048;
inline constexpr std::size_t largest_image = 0x8000;
inline constexpr std::string_view free_space = "free_space";

namespace header_column {
enum : std::size_t { image_size, memory_end, reserved };
}
namespace entry_column {
enum : std::size_t { number, id, name, selected_slot, data };
}
namespace slot_column {
enum : std::size_t { save, slot };
}

struct Header : NamedFields {
  RecordField magic = constant("magic");
  RecordField memory_end = field("memory_end");
  RecordField first_free = field("first_free");
  RecordField reserved = field("reserved", {"raw[8]"});
};

/// The Size of its data assumes that the rest takes 16 bytes.
struct Entry : NamedFields {
  RecordField length = field("size", {.type = "u16", .any_order = true});
  RecordField checksum = field("checksum", {.type = "u16", .any_order = true});
  RecordField id = field("id", {.type = "u16", .any_order = true});
  RecordField name = field("name", {"char[10]"});
  RecordField data = field("data", {"raw[]", "size - 16"});

  std::uint16_t checksum_of(ByteSpan entry) const;
};

class Bram final : public Format {
 public:
  explicit Bram(const Spec& spec);

  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;

 private:
  bool is_save(Cell id, std::string_view name) const { return id == id_ && name == name_; }
  void read_entry(Decoder& in, std::size_t end, Table& entries, Table& slots) const;
  void write_entry(Encoder& out, std::size_t row, std::size_t& next_slot) const;

  // The entry whose slots are typed.
  const PageRow* save_row_ = nullptr;
  std::string name_;
  Cell id_ = 0;
  std::size_t slot_count_ = 0;

  Header header_fields_;
  Entry entry_;
  Record slot_;
  const Schema& header_;
  const Schema& entries_;
  const Schema& slots_;
};

}  // namespace tor::bram
