#pragma once

#include "harness/jobs/show/parts.hpp"

namespace tor::show {

/// How many more numbers of long arrays may be listed, as their text is many times their size.
struct NumberAllowance {
  std::size_t left = 0;
  bool is_passed = false;

  /// Returns how many of them may.
  std::size_t take(std::size_t count) {
    is_passed = is_passed || count > left;
    count = std::min(count, left);
    left -= count;
    return count;
  }
};

/// The `tree` of --json, as JSON text: that of an entry, or of any part.
std::string value_json(const Node& node, NumberAllowance& allowance);
std::string value_json(const Parts& parts, PartId id, NumberAllowance& allowance);

/// Some numbers of a long array, for people: "5, 6, 7".
std::string numbers_text(const Outline::Item& array, std::size_t first, std::size_t count);

/// For people, on one line. Text is cut after `most` bytes, and raw bytes after 16. For a part with
/// no value it says what the part is, or is empty.
std::string value_text(const Parts& parts, PartId id, std::size_t most = 100);

/// Whether its value is raw bytes, and not a number or text.
bool is_raw(const Parts& parts, PartId id);

}  // namespace tor::show
