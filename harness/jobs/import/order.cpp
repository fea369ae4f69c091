#include <algorithm>

#include "harness/jobs/import/extent.hpp"
#include "harness/jobs/import/record.hpp"

namespace tor::ksy {
namespace {

bool is_sequential(const Row& row) {
  return row.field->role == Field::Role::sequential;
}

/// A depth-first sort of one record's rows, which keeps the order of its `seq`.
class RowSorter {
 public:
  RowSorter(const Record& record, const Records& records)
      : rows_(record.rows), needs_(rows_.size()) {
    for (std::size_t at = 0; at < rows_.size(); ++at) {
      add_needs(at, rows_[at].uses.own, true);
      add_needs(at, rows_[at].uses.outer, true);
      for (const Type* inner : types_within({rows_[at].field})) {
        if (!records.by_type.contains(inner)) continue;
        for (const Row& row : records.by_type.at(inner).rows)
          add_needs(at, row.uses.outer, is_sequential(row));
      }
    }
  }

  std::vector<Row> sorted() {
    for (std::size_t at = 0; at < rows_.size(); ++at) place(at, is_sequential(rows_[at]));
    return std::move(sorted_);
  }

 private:
  void add_needs(std::size_t at, const std::set<const Field*>& fields, bool steers) {
    for (const Field* field : fields) {
      const std::size_t other = std::ranges::find(rows_, field, &Row::field) - rows_.begin();
      if (other != at && other != rows_.size()) needs_[at][other] |= steers;
    }
  }

  /// Whether it needs no row of the `seq` that is still to come.
  bool is_ready(std::size_t at) const {
    std::set<std::size_t> seen{at};
    for (std::vector<std::size_t> waiting{at}; !waiting.empty();) {
      const std::size_t one = waiting.back();
      waiting.pop_back();
      if (placed_.contains(one)) continue;
      if (is_sequential(rows_[one])) return false;
      for (const auto& [other, steers] : needs_[one]) {
        if (seen.insert(other).second) waiting.push_back(other);
      }
    }
    return true;
  }

  void place(std::size_t at, bool steers_seq) {
    if (!started_.insert(at).second) return;
    for (const auto& [other, steers] : needs_[at]) {
      if (is_ready(other)) place(other, steers_seq && steers);
    }
    placed_.insert(at);
    // An instance that tells the `seq` how to go on looks at bytes that the `seq` will read.
    sorted_.emplace_back(rows_[at]).is_view |= steers_seq && rows_[at].position;
  }

  const std::vector<Row>& rows_;
  std::vector<std::map<std::size_t, bool>> needs_;  ///< True if reading cannot go on without it.
  std::set<std::size_t> started_;
  std::set<std::size_t> placed_;
  std::vector<Row> sorted_;
};

}  // namespace

void order_rows(Records& records) {
  for (auto& [type, record] : records.by_type) record.rows = RowSorter(record, records).sorted();
}

}  // namespace tor::ksy
