#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tor {

/// The name of a rule, such as "invk.padding".
using Rule = std::string_view;

/// Why a decoder did not accept its bytes. Decoders throw it; decode() files it under the entry.
/// It means bad input, never a bug: bugs are std::exceptions.
struct Refusal {
  std::string rule;
  std::uint64_t offset = 0;  ///< Of the faulty field, from the start of the entry.
  std::string field;
  std::string message;  ///< "expected ..., found ..."
};

/// Why an encoder could not write its rows. Encoders throw it; encode() reports it by entry.
struct RowError {
  std::string table;  ///< The schema's name; empty if no one table is at fault.
  std::optional<std::size_t> row;
  std::string field;
  std::string message;
  bool is_over_limit = false;  ///< Writing them would pass the limit on the memory of rows.
};

}  // namespace tor
