#include "harness/jobs/survey/predictor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "codec/base/text.hpp"

namespace tor::survey {
namespace {

using ValueCounts = std::map<CellKey, std::size_t>;

const ValueCounts::value_type& commonest_of(const ValueCounts& counts) {
  return *std::ranges::max_element(counts, {}, &ValueCounts::value_type::second);
}

class PredictorSearch {
 public:
  PredictorSearch(const std::vector<Column>& columns, const std::vector<const ShownRow*>& rows,
                  std::size_t target)
      : columns_(columns), rows_(rows), target_(target) {
    for (const ShownRow* row : rows) {
      ++overall_[(*row)[target].key];
      texts_[(*row)[target].key] = (*row)[target].text;
    }
    usual_ = commonest_of(overall_).first;
  }

  std::optional<Predictor> best_of(std::size_t column) const {
    // Then chance passes one search in a hundred, at most.
    constexpr double least_evidence = 7;
    constexpr int most_bits = 32;
    const bool is_integer = columns_[column].type == Type::integer;
    std::vector<Predictor> tried;
    if (is_integer && columns_[target_].type == Type::integer)
      tried.push_back(by_difference(column));
    tried.push_back(by_groups(column, "value", [](const ShownCell& cell) { return cell; }));
    Cell bits_used = 0;
    for (const ShownRow* row : rows_)
      bits_used |= is_integer ? std::max<Cell>((*row)[column].key.value_or(0), 0) : 0;
    if (bits_used > 1) {
      tried.push_back(by_groups(column, "zero or not", [](const ShownCell& cell) {
        return cell.key == 0 ? ShownCell{0, "0"} : ShownCell{1, "any other"};
      }));
    }
    for (int bit = 0; bit < most_bits && bits_used > 1; ++bit) {
      if ((bits_used >> bit & 1) == 0) continue;
      tried.push_back(by_groups(column, fmt::format("bit {}", bit), [&](const ShownCell& cell) {
        return (cell.key.value_or(0) >> bit & 1) == 0 ? ShownCell{0, "clear"} : ShownCell{1, "set"};
      }));
    }
    const double needed =
        least_evidence + std::log2(static_cast<double>(tried.size() * columns_.size()));
    const std::size_t wrong_by_guess = rows_.size() - overall_.at(usual_);
    std::erase_if(tried, [&](const Predictor& one) {
      return one.evidence < needed || 2 * (rows_.size() - one.right) > wrong_by_guess;
    });
    if (tried.empty()) return std::nullopt;
    return *std::ranges::max_element(
        tried, {}, [](const Predictor& one) { return std::pair(one.right, one.evidence); });
  }

 private:
  double share_of(CellKey value) const {
    return static_cast<double>(overall_.at(value)) / static_cast<double>(rows_.size());
  }

  /// Guesses that a row has the commonest value of the other rows of its group. The evidence is how
  /// much better a group's earlier rows foretell each row than all rows do, so a key earns none.
  template <class Feature>
  Predictor by_groups(std::size_t column, std::string by, const Feature& feature) const {
    constexpr std::size_t most_groups_shown = 6;
    struct Seen {
      std::string text;
      ValueCounts counts;
      std::size_t rows = 0;
    };
    Predictor predictor{column, std::move(by)};
    std::map<CellKey, Seen> groups;
    for (const ShownRow* row : rows_) {
      const ShownCell cell = feature((*row)[column]);
      const CellKey value = (*row)[target_].key;
      Seen& group = groups.try_emplace(cell.key, Seen{cell.text}).first->second;
      const double share = share_of(value);
      predictor.evidence += std::log2((static_cast<double>(group.counts[value]++) + share) /
                                      static_cast<double>(++group.rows) / share);
    }
    std::vector<std::string> rules;
    for (const auto& [key, group] : groups) {
      const auto& [value, count] = commonest_of(group.counts);
      const auto is_near = [most = count](const auto& other) { return other.second + 1 >= most; };
      if (group.rows == 1 ? value == usual_ : std::ranges::count_if(group.counts, is_near) == 1)
        predictor.right += count;
      if (groups.size() <= most_groups_shown)
        rules.push_back(fmt::format("{} gives {}", group.text, texts_.at(value)));
    }
    predictor.rule = join(rules, ", ");
    return predictor;
  }

  /// The target is the column plus a constant. This needs no value to repeat.
  Predictor by_difference(std::size_t column) const {
    const auto difference = [&](const ShownRow& row) -> CellKey {
      const CellKey to = row[target_].key;
      const CellKey from = row[column].key;
      if (!to || !from) return to == from ? CellKey(0) : std::nullopt;
      return static_cast<Cell>(static_cast<std::uint64_t>(*to) - static_cast<std::uint64_t>(*from));
    };
    ValueCounts counts;
    for (const ShownRow* row : rows_) ++counts[difference(*row)];
    const auto& [usual, right] = commonest_of(counts);
    if (!usual) return {column, "difference"};
    Predictor predictor{column, "difference", usual == 0 ? "equal" : fmt::format("add {}", *usual),
                        right};
    const double share_right = static_cast<double>(right) / static_cast<double>(rows_.size());
    // One row only sets the constant.
    predictor.evidence = -std::log2(static_cast<double>(rows_.size()));
    for (const ShownRow* row : rows_)
      predictor.evidence +=
          std::log2(difference(*row) == usual ? share_right / share_of((*row)[target_].key)
                                              : 1 - share_right);
    return predictor;
  }

  const std::vector<Column>& columns_;
  const std::vector<const ShownRow*>& rows_;
  std::size_t target_;
  ValueCounts overall_;
  std::map<CellKey, std::string> texts_;
  CellKey usual_;
};

}  // namespace

std::vector<Predictor> find_predictors(const std::vector<Column>& columns,
                                       const std::vector<const ShownRow*>& rows,
                                       std::size_t target) {
  const PredictorSearch search(columns, rows, target);
  std::vector<Predictor> predictors;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (column == target) continue;
    if (std::optional<Predictor> best = search.best_of(column))
      predictors.push_back(std::move(*best));
  }
  std::ranges::stable_sort(predictors, std::greater(),
                           [](const Predictor& one) { return std::pair(one.right, one.evidence); });
  return predictors;
}

}  // namespace tor::survey
