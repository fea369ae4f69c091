#pragma once

#include "codec/core/format.hpp"
#include "codec/formats/invk/bulk.hpp"
#include "codec/formats/invk/conditions.hpp"
#include "codec/formats/task/instruction_set.hpp"
#include "codec/layout/named_fields.hpp"

namespace tor::invk {

namespace rule {
inline constexpr Rule magic = "invk.magic";
inline constexpr Rule section_count = "invk.section_count";
inline constexpr Rule padding = "invk.padding";
inline constexpr Rule section_offset = "invk.section_offset";
inline constexpr Rule empty_section = "invk.empty_section";
inline constexpr Rule empty_child = "invk.empty_child";
inline constexpr Rule opcode = "invk.opcode";
inline constexpr Rule truncated = "invk.truncated";
inline constexpr Rule trailing_bytes = "invk.trailing_bytes";
}  // namespace rule

struct Header : NamedFields {
  RecordField magic = constant("magic");
  RecordField section_count = field("section_count");
  RecordField padding = constant("padding");
  RecordField section_offsets = array("section_offsets", section_count);

  std::size_t offset_at(std::size_t section) const {
    return size() + section_offsets.size * section;
  }
};

/// The tuned loops of Bulk assume all of this, but for the bytes of the marker.
struct Section : NamedFields {
  RecordField child_count = field("child_count", {"u16"});
  RecordField empty_marker = constant("empty_marker", {"raw[2]", "2 if empty"});
  RecordField terminator = constant(
      "terminator", {.type = "raw[2]", .offset = "after each child", .bytes = task::terminator});
};

/// A row is its section, then task::column.
inline constexpr std::size_t section_column = 0;
inline constexpr std::size_t lead = 1;

const FormatInfo& info();

class Invk final : public Format {
 public:
  explicit Invk(const Spec& spec);
  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<Finding> lint(const Surroundings& around) const override;
  std::vector<std::string> view(const Surroundings& around) const override;
  MergeRules merge_rules(const Schema& /*schema*/) const override { return {.by_key = true}; }

 private:
  std::size_t section_count() const { return sections_->by_number().size(); }
  std::vector<std::size_t> read_header(Decoder& in, Use offsets_use) const;
  std::size_t read_section(Decoder& in, Table& rows, std::size_t section, Cell& children) const;
  [[noreturn]] void explain(const Table& rows, std::size_t row, std::size_t children) const;
  std::vector<std::vector<bool>> typed_bytes(const Table& rows) const;
  std::size_t decode_stock(Decoder& in) const;
  std::size_t decode_by_offsets(Decoder& in) const;

  Header header_;
  Section section_;
  std::shared_ptr<const Names> sections_;
  task::InstructionSet instructions_;
  Bulk bulk_{instructions_};
  Conditions conditions_;
  const Schema& rows_;
};

}  // namespace tor::invk
