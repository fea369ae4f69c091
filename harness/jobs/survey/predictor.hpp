#pragma once

#include "codec/core/schema.hpp"

namespace tor::survey {

/// A cell as it is compared: a number, the hash of text or bytes, or nothing for null.
using CellKey = std::optional<Cell>;

struct ShownCell {
  CellKey key;
  std::string text;
};

using ShownRow = std::vector<ShownCell>;

/// A column that tells the value of another.
struct Predictor {
  std::size_t column = 0;
  std::string by;         ///< "value", "zero or not", "bit 3" or "difference".
  std::string rule;       ///< "0 gives 1, 1 gives 4", if it is that short.
  std::size_t right = 0;  ///< The rows that it gets right, each from the other rows alone.
  double evidence = 0;    ///< In bits, against chance.
};

/// The best first, and one for each column at most. `rows` must be distinct.
std::vector<Predictor> find_predictors(const std::vector<Column>& columns,
                                       const std::vector<const ShownRow*>& rows,
                                       std::size_t target);

}  // namespace tor::survey
