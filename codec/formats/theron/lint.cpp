#include "codec/core/finding_log.hpp"
#include "codec/formats/theron/arrangement.hpp"
#include "codec/formats/theron/theron.hpp"

namespace tor::theron {
namespace {

constexpr std::uint64_t end_of_list = 0xFFFE;

/// Follows the thing lists of one dungeon. Each record is visited once, so a loop ends.
class ChainChecker {
 public:
  ChainChecker(const Layout& layout, const Schemas& schemas, const Content& content, Cell dungeon,
               Findings& findings)
      : layout_(layout), schemas_(schemas), content_(content), findings_(findings) {
    for (std::size_t number = 0; number < category_count; ++number) {
      const Schema* schema = schemas.records.at(number);
      if (schema != nullptr) rows_.at(number) = rows_of(*content.find(schema->name), dungeon);
      visited_.at(number).resize(rows_.at(number).size());
    }
  }

  void follow(const Table& refs, std::size_t row) {
    const auto place = [&] {
      return fmt::format("{} map {} x {} y {}", refs.show(row, column::dungeon),
                         refs[row][column::map], refs[row][column::x], refs[row][column::y]);
    };
    std::vector<std::uint64_t> pending{word_of(layout_.ground_ref, refs, row, 0)};
    while (!pending.empty()) {
      const std::uint64_t reference = pending.back();
      pending.pop_back();
      if (reference == end_of_list) continue;
      const std::size_t record = reference % most_records;
      const std::size_t number = reference / most_records % category_count;
      const Category& category = layout_.categories.at(number);
      const std::vector<std::size_t>& rows = rows_.at(number);
      if (record >= rows.size()) {
        findings_.warn("theron.broken_chain", place, [&] {
          return fmt::format("its thing list leads to {} {} ({:#06x}), but there are {}",
                             category.name, record, reference, rows.size());
        });
      } else if (visited_.at(number)[record]) {
        findings_.warn("theron.shared_record", place, [&] {
          return fmt::format("its thing list leads to {} {}, which is already in a list",
                             category.name, record);
        });
      } else {
        visited_.at(number)[record] = true;
        const Table& table = *content_.find(schemas_.records.at(number)->name);
        pending.push_back(word_of(*category.record, table, rows[record], 0));
        if (category.contents) {
          pending.push_back(word_of(*category.record, table, rows[record], *category.contents));
        }
      }
    }
  }

 private:
  /// From the record's bytes, so that it does not matter how the page splits the word.
  static std::uint64_t word_of(const Record& record, const Table& table, std::size_t row,
                               std::size_t offset) {
    Writer bytes;
    record.write(bytes, table, row);
    return load_le(&bytes.buffer()[offset], 2);
  }

  const Layout& layout_;
  const Schemas& schemas_;
  const Content& content_;
  Findings& findings_;
  std::array<std::vector<std::size_t>, category_count> rows_;
  std::array<std::vector<bool>, category_count> visited_;
};

}  // namespace

std::vector<Finding> Theron::lint(const Surroundings& around) const {
  const Content& content = around.node.content;
  const Table& refs = *content.find(tables_.ground_refs->name);
  Findings findings(around);
  for (const auto& [dungeon, name] : layout_.dungeon_names->by_number()) {
    ChainChecker chains(layout_, tables_, content, dungeon, findings);
    for (const std::size_t row : rows_of(refs, dungeon)) chains.follow(refs, row);
  }
  return findings.finish();
}

}  // namespace tor::theron
