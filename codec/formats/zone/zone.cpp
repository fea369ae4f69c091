#include "codec/formats/zone/zone.hpp"

#include "codec/core/probe.hpp"

namespace tor::zone {
namespace {

class Zone final : public Format {
 public:
  explicit Zone(const Spec& spec)
      : Format(zone::info()),
        layouts_(spec),
        reads_(add_schema(
            {.name = "zone_reads",
             .file = "reads",
             .columns = {Column::position("path", Type::text), Column::position("body_offset"),
                         Column::position("file_bytes"), Column::position("block"),
                         Column::position("block_offset"), Column::position("block_bytes")},
             .unit = "read"})) {
    for (auto& [record, layout] : layouts_.records) {
      layout.schema = &add_schema({.name = "zone_" + record,
                                   .file = record,
                                   .columns = layout.columns,
                                   .key = {path_column},
                                   .unit = record});
    }
  }

  /// A body has no mark of its own: only a fastfile says that it holds one.
  Match recognise(const Candidate& /*candidate*/) const override { return Match::no; }

  std::size_t decode(Decoder& in) const override {
    decode_zone(layouts_, reads_, in);
    return in.offset();
  }

  void encode(Encoder& out) const override { encode_zone(layouts_, out); }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::pointer) return with_field(node, "assets_ptr", marker::shared);
    if (broken == rule::type) return with_field(node, "type", unused_type());
    if (broken == rule::reference) return with_field(node, "item_ptr", 0x5'FFFFFFF0);
    if (broken == rule::count) {
      if (!find_range(node, "type")) return std::nullopt;
      return with_field(node, "assetCount", 0xFFFFFFFF);
    }
    // Where the rest is only carried, nothing says where it should end.
    if (!node.remarks.empty()) return std::nullopt;
    if (broken == rule::truncated) return cut_to(node, node.length - 1);
    Bytes longer(node.consumed());
    longer.push_back(0);
    return longer;
  }

  std::vector<std::string> derive(Content& content, const HadFinding& had) const override {
    return derive_string_hashes(layouts_, content, had);
  }

  std::vector<Finding> lint(const Surroundings& around) const override {
    return lint_string_tables(layouts_, around);
  }

  MergeRules merge_rules(const Schema& schema) const override {
    const auto layout = layouts_.records.find(schema.file);
    return layout == layouts_.records.end() ? MergeRules() : merge_rules_of(layout->second);
  }

  std::vector<std::string> view(const Surroundings& around) const override {
    const Table* reads = around.node.content.find(reads_.name);
    if (reads == nullptr) return {};
    const std::map<std::string_view, std::string> assets = asset_labels(around.node.content);
    const auto line = [](const auto&... cells) {
      return fmt::format("{:>8} {:>8} {:>5} {:>8} {:>8}  {}", cells...);
    };
    std::vector<std::string> lines{line("offset", "bytes", "block", "at", "size", "path")};
    for (std::size_t row = 0; row < reads->size(); ++row) {
      const auto number = [&](std::size_t column) {
        return (*reads)[row].is_null(column) ? "-" : reads->show(row, column);
      };
      std::string path(reads->text((*reads)[row][0]));
      if (const auto asset = assets.find(path); asset != assets.end()) path += asset->second;
      lines.push_back(line(number(1), number(2), number(3), number(4), number(5), path));
    }
    return lines;
  }

 private:
  std::uint64_t unused_type() const {
    Cell type = 0;
    while (layouts_.types.contains(type)) ++type;
    return type;
  }

  /// The type and name of each asset, by its path.
  std::map<std::string_view, std::string> asset_labels(const Content& content) const {
    std::map<std::string_view, std::string> labels;
    for (const auto& [record, layout] : layouts_.records) {
      const Table* table = content.find(layout.schema->name);
      const bool root = &layout == layouts_.stub || layouts_.type_names->number_of(record);
      if (table == nullptr || !root) continue;
      const std::optional<std::size_t> name_column = layout.schema->find("name");
      for (std::size_t row = 0; row < table->size(); ++row) {
        std::string label = "  " + record;
        if (name_column && !(*table)[row].is_null(*name_column)) {
          label += ' ' + table->show(row, *name_column);
          std::ranges::replace_if(label, [](unsigned char byte) { return byte < ' '; }, '?');
        }
        labels[table->text((*table)[row][path_column])] = std::move(label);
      }
    }
    return labels;
  }

  Layouts layouts_;
  const Schema& reads_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "zone",
                               .rules = {rule::pointer, rule::type, rule::reference, rule::count,
                                         rule::truncated, rule::trailing_bytes},
                               .truncated = rule::truncated,
                               .tables = Layouts::table_kinds(),
                               .load = load_format<Zone>,
                               .guards = {stale_hash}};
  return info;
}

}  // namespace tor::zone
