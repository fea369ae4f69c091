#include "codec/formats/pgrs/pgrs.hpp"

#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/padding.hpp"
#include "codec/layout/named_fields.hpp"
#include "codec/layout/record.hpp"
#include "codec/layout/record_fit.hpp"

namespace tor::pgrs {

namespace rule {
constexpr Rule magic = "pgrs.magic";
constexpr Rule truncated = "pgrs.truncated";
}  // namespace rule

namespace {

constexpr std::size_t reborn_size = 44;
constexpr std::size_t psp_size = 42;

struct Header : NamedFields {
  RecordField magic = constant("magic");
  RecordField row_size = field("row_size");
  RecordField count = field("count");
};

/// The rows of a record's table that end within its first `size` bytes.
PageTable first_bytes_of(const Record& record, std::size_t size) {
  PageTable table = record.table();
  std::erase_if(table.rows, [&](const PageRow& row) {
    return std::ranges::any_of(record.fields(), [&](const RecordField& field) {
      return field.name == table.cell(row, "Name") && field.offset + field.size > size;
    });
  });
  return table;
}

class Pgrs final : public Format {
 public:
  explicit Pgrs(const Spec& spec)
      : Format(pgrs::info()),
        fields_(named_fields<Header>(spec, "pgrs", "Header")),
        outside_(outside_records(spec, "pgrs")),
        header_(add_schema({.name = "pgrs_header",
                            .file = "header",
                            .columns = {fields_.row_size.column},
                            .single = true})),
        raw_(add_schema({.name = "pgrs_raw",
                         .file = "rows",
                         .columns = {Column::position("row"), Column::bytes("hex")}})) {
    // Tables that outside pages add come last, so they win over a built-in record of the same size.
    std::map<std::size_t, Record> records;
    for (const PageTable* table : row_records(spec, "pgrs")) {
      const Record record(*table, spec);
      records.insert_or_assign(record.size(), record);
      sizes_[table] = record.size();
    }
    if (records.contains(reborn_size) && !records.contains(psp_size)) {
      const Record& whole = records.at(reborn_size);
      psp_table_ = first_bytes_of(whole, psp_size);
      if (!psp_table_.rows.empty() && Record(psp_table_, spec).size() == psp_size) {
        add_layout(Record(psp_table_, spec), whole.table());
      }
    }
    for (const auto& [size, record] : records) add_layout(record, record.table());
  }

  std::vector<const PageTable*> optional_tables() const override { return outside_; }

  Match recognise(const Candidate& candidate) const override {
    return has_magic(candidate.prefix, fields_.magic.constant) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    in.under("Header");
    fields_.magic.expect(in, rule::magic);
    const std::size_t stated = fields_.row_size.read(in);
    in.add_table(header_).add_row({static_cast<Cell>(stated)});
    in.held_in(header_, 0, 0);
    const std::size_t count = fields_.count.read(in, Use::derived);
    const std::size_t size = size_of_rows(in.rest(), count, stated);
    in.need("rows", count, size);
    report_fits(in, size);
    if (size != stated) {
      in.remark("row_size",
                fmt::format("its rows are {} bytes, but its header says {}", size, stated));
    }
    if (const auto layout = layouts_.find(size); layout != layouts_.end()) {
      Table& rows = in.add_table(*layout->second.schema);
      for (std::size_t row = 0; row < count; ++row) {
        layout->second.record.read(in, rows, {static_cast<Cell>(row)});
      }
      return in.offset();
    }
    in.remark("undescribed", fmt::format("no page describes rows of {} bytes", size));
    Table& rows = in.add_table(raw_);
    for (std::size_t row = 0; row < count; ++row) {
      rows.add_row({static_cast<Cell>(row), rows.store(in.bytes("hex", size, Use::carried))});
      in.held_in(raw_, row, 1);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const auto layout = std::ranges::find_if(
        layouts_, [&](const auto& one) { return out.content().find(one.second.schema->name); });
    const bool described = layout != layouts_.end();
    const Table& rows = out.table(described ? *layout->second.schema : raw_);
    if (const std::uint64_t most = fields_.count.number.mask(); rows.size() > most) {
      rows.reject(most, "", fmt::format("an entry holds at most {} rows", most));
    }
    fields_.magic.write_constant(out);
    fields_.row_size.write(out, out.table(header_)[0][0], Use::typed);
    fields_.count.write(out, rows.size(), Use::derived);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (described) {
        layout->second.record.write(out, rows, row);
        continue;
      }
      const ByteSpan bytes = rows.bytes(rows[row][1]);
      if (const std::size_t size = rows.bytes(rows[0][1]).size(); bytes.size() != size) {
        rows.reject(
            row, "hex",
            fmt::format("expected {} bytes as in the first row, found {}", size, bytes.size()));
      }
      out.bytes(bytes, Use::carried);
    }
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::magic) return with_flipped(node, "magic");
    // Where the size of a row had to be inferred, shorter rows could explain a cut.
    const bool as_stated = node.remarks.empty();
    return cut_to(node, as_stated ? node.length - 1 : fields_.size() - 1);
  }

  std::vector<Finding> lint(const Surroundings& around) const override { return lint_rows(around); }

  std::vector<std::string> comments(const Node& node) const override { return branches(node); }

  MergeRules merge_rules(const Schema& schema) const override {
    MergeRules rules{.by_key = !schema.key.empty(), .tied = {{}}};
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      if (schema.columns[column].name.starts_with("next_if_")) rules.tied[0].push_back(column);
    }
    return rules;
  }

 private:
  struct Layout {
    Record record;
    const Schema* schema = nullptr;
    const PageTable* table = nullptr;  ///< On the page.
  };

  void report_fits(Decoder& in, std::size_t size) const {
    const auto layout = layouts_.find(size);
    for (const PageTable* table : outside_) {
      const auto known = sizes_.find(table);
      in.report_fit(*table,
                    fit_of_rows(in.candidate(), *table, known == sizes_.end() ? 0 : known->second,
                                size, layout == layouts_.end() ? nullptr : layout->second.table));
    }
  }

  void add_layout(const Record& record, const PageTable& table) {
    const std::size_t size = record.size();
    for (const RecordField& field : record.fields()) {
      if (field.is_string) throw PageError(table.file, table.line, "pgrs rows hold no strings");
    }
    Schema schema{.name = size == reborn_size ? "pgrs"
                          : size == psp_size  ? "pgrs_psp"
                                              : fmt::format("pgrs_{}", size),
                  .file = "rows",
                  .columns = record.columns({Column::position("row")})};
    if (const auto scene = schema.find("scene_id")) schema.key = {*scene};
    layouts_.emplace(size, Layout{record, &add_schema(std::move(schema)), &table});
  }

  /// Only one source reads the header's word as the size of a row, so the bytes must bear it out:
  /// the rows have to fit, and leave only padding.
  std::size_t size_of_rows(ByteSpan rest, std::size_t count, std::size_t stated) const {
    const std::size_t filled = length_without_zeros(rest);
    const auto fits = [&](std::size_t size) { return size > 0 && count * size <= rest.size(); };
    const auto fills = [&](std::size_t size) { return fits(size) && count * size >= filled; };
    if (layouts_.contains(stated) && (fills(stated) || !fits(stated))) return stated;
    if (count == 0) return reborn_size;
    for (const auto& [size, layout] : layouts_) {
      if (fills(size)) return size;
    }
    return fits(stated) ? stated : reborn_size;
  }

  Header fields_;
  std::vector<const PageTable*> outside_;
  std::map<const PageTable*, std::size_t> sizes_;
  const Schema& header_;
  const Schema& raw_;
  PageTable psp_table_;
  std::map<std::size_t, Layout> layouts_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "pgrs",
                               .rules = {rule::magic, rule::truncated},
                               .truncated = rule::truncated,
                               .load = load_format<Pgrs>,
                               .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::pgrs
