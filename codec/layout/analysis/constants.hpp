#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codec/layout/analysis/names.hpp"

namespace tor::layout {

/// The values that choose each case of a variant.
struct CaseMap {
  struct Span {
    Int last = 0;
    const Field* choice = nullptr;
  };

  std::map<Int, Span> by_number;
  std::map<std::string, const Field*, std::less<>> by_text;
  std::map<std::string, const Field*, std::less<>> by_prefix;
  const Field* other = nullptr;
  bool of_text = false;

  /// Null if there is none.
  const Field* find(const Value& value) const;
};

/// The constants of a field's Value or Case cells, in the field's own type.
struct FieldConstants {
  std::optional<Int> number;  ///< The one value that a number always has.
  std::vector<Int> numbers;   ///< The values that it may have, if there are several.
  std::vector<std::string>
      bytes;  ///< Those of raw bytes or text. One is derived, and several are data.
  CaseMap cases;

  bool allows(Int value) const;
  bool allows(std::string_view content) const;
};

using Constants = PerField<FieldConstants>;

/// Those of its Value cell. Throws PageError.
FieldConstants constants_of_value(const Field& field, const Size& size);

/// Throws PageError for a constant that does not fit its field, or a value with two cases.
Constants find_constants(const FieldTree& tree, const Sizes& sizes, const Formulas& formulas);

}  // namespace tor::layout
