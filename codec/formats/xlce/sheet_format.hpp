#pragma once

#include "codec/formats/xlce/sheets.hpp"
#include "codec/layout/named_fields.hpp"

namespace tor::xlce {

struct Header : NamedFields {
  RecordField magic = constant("magic");
  RecordField row_count = field("row_count");
  RecordField rows_offset = field("rows_offset");
  RecordField row_size = field("row_size");
};

/// The codec that xlce and txte share: a header, fixed rows and a heap of strings.
/// Its rules are in the order of `Rules`.
class SheetFormat : public Format {
 public:
  SheetFormat(const FormatInfo& info, const Spec& spec);
  Match recognise(const Candidate& candidate) const override;
  std::size_t decode(Decoder& in) const override;
  void encode(Encoder& out) const override;
  bool points_into_carried(const Content& content) const override;
  std::optional<Bytes> probe(Rule broken, const Node& node) const override;
  std::vector<const PageTable*> optional_tables() const override { return outside_; }

 protected:
  const Header& header() const { return fields_; }

 private:
  enum Rules : std::size_t { magic_rule, rows_offset_rule, row_size_rule, truncated_rule };

  /// Tells the check of a built file what the decoder chose.
  static constexpr std::string_view sheet_setting = "sheet";

  Rule rule(Rules which) const { return info().rules[which]; }
  const Schema& schema_of(const Sheet& sheet) const { return *schemas_[&sheet - sheets_.data()]; }
  const Sheet* sheet_for(const Candidate& candidate, std::size_t row_size) const;
  void report_fits(Decoder& in, std::size_t row_size, const Sheet* chosen,
                   std::string_view fault) const;
  void write_header(Encoder& out, std::size_t count, std::size_t row_size) const;
  void read_hex_rows(Decoder& in, std::size_t count, std::size_t row_size) const;
  void carry_heap(Decoder& in, std::size_t pointed_to) const;
  void write_heap(Encoder& out, const Table& rows) const;

  Header fields_;
  std::vector<Sheet> sheets_;
  std::vector<const PageTable*> outside_;
  std::vector<const Schema*> schemas_;
  const Schema& header_;
  const Schema& raw_;
};

}  // namespace tor::xlce
