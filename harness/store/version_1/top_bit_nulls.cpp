#include "harness/store/version_1/top_bit_nulls.hpp"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codec/core/encode.hpp"

// Only a layer's encoder knows which nulls stand for numbers, and it names one wrong cell each time
// it runs. To run it once for each would take quadratic time. So after each run the other cells are
// set by the simplest condition that explains those named so far, such as bit 0 of `flags`. The
// encoder rejects a cell that was set wrongly as it does a missing one, so it still decides each.
namespace tor::version_1 {
namespace {

/// By row, for the cells of one column that the encoder has named: whether each is a number.
using KnownCells = std::map<std::size_t, bool>;

/// What some bits of one column say of whether a cell is a number.
struct Predictor {
  std::size_t column = 0;
  std::uint64_t mask = 0;
  std::map<std::uint64_t, bool> is_number;  ///< By those bits.

  std::uint64_t bits_of(ConstRow row) const {
    return static_cast<std::uint64_t>(row[column]) & mask;
  }

  /// False if those bits cannot explain the cells that are known.
  bool learn(const Table& table, const KnownCells& cells) {
    for (const auto& [row, known] : cells) {
      if (is_number.emplace(bits_of(table[row]), known).first->second != known) return false;
    }
    return true;
  }
};

/// Tries no bits, each bit of each other column, and each other column whole.
Predictor simplest_predictor(const Table& table, std::size_t own_column, const KnownCells& cells) {
  std::optional<Predictor> best;
  const auto consider = [&](std::size_t column, std::uint64_t mask) {
    Predictor tried{column, mask};
    if (tried.learn(table, cells) && (!best || tried.is_number.size() < best->is_number.size()))
      best = std::move(tried);
  };
  consider(0, 0);
  for (std::size_t column = 0; column < table.schema().columns.size(); ++column) {
    if (column == own_column || table.schema().columns[column].in_heap()) continue;
    for (unsigned bit = 0; bit < 64; ++bit) consider(column, std::uint64_t{1} << bit);
    consider(column, ~std::uint64_t{0});
  }
  return best.value_or(Predictor());
}

/// The nulls of one table, as it was stored.
class NullRestorer {
 public:
  explicit NullRestorer(Table& table) : table_(table) {
    for (std::size_t row = 0; row < table.size(); ++row) {
      std::vector<bool> nulls(table.schema().columns.size());
      for (std::size_t at = 0; at < nulls.size(); ++at) nulls[at] = table[row].is_null(at);
      const auto group = groups_.try_emplace(std::move(nulls)).first;
      group->second.rows.push_back(row);
      group_of_row_.push_back(group);
    }
  }

  /// Takes a cell that the encoder rejected. False if it cannot be put right.
  bool correct(std::size_t row, std::size_t column) {
    const Column& rules = table_.schema().columns[column];
    auto& [nulls, group] = *group_of_row_.at(row);
    if (!nulls[column] || rules.role != Role::data || rules.in_heap() || rules.type == Type::f32 ||
        !table_.misfit(column, top_bit).empty()) {
      return false;
    }
    KnownCells& known = group.known[column];
    if (!known.emplace(row, table_[row].is_null(column)).second) return false;
    const Predictor predictor = simplest_predictor(table_, column, known);
    for (const std::size_t other : group.rows) {
      const auto found = predictor.is_number.find(predictor.bits_of(table_[other]));
      set(other, column, found != predictor.is_number.end() && found->second);
    }
    for (const auto& [other, is_number] : known) set(other, column, is_number);
    return true;
  }

 private:
  /// Rows that have all the same nulls. Others are kept apart, since an encoder may derive a flag
  /// from which cells are there, and would then accept a cell that was set wrongly.
  struct Group {
    std::vector<std::size_t> rows;
    std::map<std::size_t, KnownCells> known;  ///< By column.
  };
  using Groups = std::map<std::vector<bool>, Group>;

  void set(std::size_t row, std::size_t column, bool is_number) {
    table_[row][column] = is_number ? std::optional(top_bit) : std::nullopt;
  }

  Table& table_;
  Groups groups_;
  std::vector<Groups::iterator> group_of_row_;
};

std::optional<RowError> encoding_error(const Node& node) {
  std::optional<RowError> error;
  // The layer itself is observed last.
  const auto observe = [&](const Node& /*layer*/, const Encoded& made) { error = made.error; };
  encode_as_rope(node, {.cells_checked = true, .observe = observe});
  return error;
}

}  // namespace

void restore_top_bit_values(Node& node) {
  for (Node& child : node.children) restore_top_bit_values(child);
  const auto mark = node.content.settings.find(top_bit_setting);
  // What holds a refusal is never encoded, and with its mark it still has its stored hash.
  if (mark == node.content.settings.end() || node.holds_refusal()) return;
  node.content.settings.erase(mark);
  std::map<std::string, NullRestorer> restorers;
  // Any other error is left for the caller's own encoding to report.
  while (const std::optional<RowError> error = encoding_error(node)) {
    Table* const table = node.content.find(error->table);
    const auto column = table != nullptr ? table->schema().find(error->field) : std::nullopt;
    if (!column || !error->row || *error->row >= table->size()) return;
    NullRestorer& restorer = restorers.try_emplace(error->table, *table).first->second;
    if (!restorer.correct(*error->row, *column)) return;
  }
}

}  // namespace tor::version_1
