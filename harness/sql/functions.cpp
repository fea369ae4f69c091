#include "harness/sql/functions.hpp"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

#include "codec/base/text.hpp"
#include "harness/sql/wide_numbers.hpp"

namespace tor::sql {
namespace {

struct BlobReader {
  const char* name;
  int size;
  bool is_signed = false;
  bool is_big_endian = false;
};

constexpr std::array<BlobReader, 10> blob_readers{{{"u8", 1},
                                                   {"u16", 2},
                                                   {"u32", 4},
                                                   {"i8", 1, true},
                                                   {"i16", 2, true},
                                                   {"i32", 4, true},
                                                   {"u16be", 2, false, true},
                                                   {"u32be", 4, false, true},
                                                   {"i16be", 2, true, true},
                                                   {"i32be", 4, true, true}}};

void read_from_blob(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const BlobReader& reader = *static_cast<const BlobReader*>(sqlite3_user_data(call));
  const int blob_type = sqlite3_value_type(arguments[0]);
  const int offset_type = sqlite3_value_type(arguments[1]);
  if (blob_type == SQLITE_NULL || offset_type == SQLITE_NULL) return;
  const sqlite3_int64 offset = sqlite3_value_int64(arguments[1]);
  if (blob_type != SQLITE_BLOB || offset_type != SQLITE_INTEGER || offset < 0) {
    std::array<char, 96> message{};
    sqlite3_snprintf(message.size(), message.data(),
                     "%s() expected a blob, and an offset that is a whole number from 0",
                     reader.name);
    return sqlite3_result_error(call, message.data(), -1);
  }
  const auto* const bytes = static_cast<const unsigned char*>(sqlite3_value_blob(arguments[0]));
  if (offset > sqlite3_value_bytes(arguments[0]) - reader.size) return;
  sqlite3_int64 value = 0;
  for (int at = 0; at < reader.size; ++at)
    value = value << 8 | bytes[offset + (reader.is_big_endian ? at : reader.size - 1 - at)];
  const sqlite3_int64 range = sqlite3_int64{1} << (8 * reader.size);
  sqlite3_result_int64(call, reader.is_signed && value >= range / 2 ? value - range : value);
}

/// The 64 bits of a u64 as an INTEGER, which is how SQLite reads a hex literal too.
void as_i64(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const int type = sqlite3_value_type(arguments[0]);
  if (type == SQLITE_NULL || type == SQLITE_INTEGER)
    return sqlite3_result_value(call, arguments[0]);
  const unsigned char* const digits =
      type == SQLITE_TEXT ? sqlite3_value_text(arguments[0]) : nullptr;
  const std::optional<std::uint64_t> number =
      digits != nullptr ? parse_number(reinterpret_cast<const char*>(digits)) : std::nullopt;
  if (!number) return sqlite3_result_error(call, "as_i64() expected an integer, or its digits", -1);
  sqlite3_result_int64(call, static_cast<sqlite3_int64>(*number));
}

int compare_digits(void* /*data*/, int size, const void* text, int other_size, const void* other) {
  if (size != other_size || size == 0) return size - other_size;
  return std::memcmp(text, other, static_cast<std::size_t>(size));
}

struct MedianInput {
  std::vector<long double> values;  ///< Wide enough for any INTEGER or REAL.
  bool all_whole = true;
};

/// SQLite gives each group a zeroed place for this pointer, and always ends with `finish_median`.
MedianInput** median_input(sqlite3_context* call) {
  return static_cast<MedianInput**>(sqlite3_aggregate_context(call, sizeof(MedianInput*)));
}

void add_to_median(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) noexcept try {
  const int type = sqlite3_value_numeric_type(arguments[0]);
  if (type == SQLITE_NULL) return;
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return sqlite3_result_error(call, "median() expected numbers, found text or a blob", -1);
  MedianInput** const input = median_input(call);
  if (input == nullptr) throw std::bad_alloc();
  if (*input == nullptr) *input = new MedianInput;
  if (type == SQLITE_INTEGER) {
    (*input)->values.push_back(static_cast<long double>(sqlite3_value_int64(arguments[0])));
  } else {
    (*input)->values.push_back(sqlite3_value_double(arguments[0]));
    (*input)->all_whole = false;
  }
} catch (const std::bad_alloc&) {
  sqlite3_result_error_nomem(call);
}

void finish_median(sqlite3_context* call) {
  MedianInput** const place = median_input(call);
  const std::unique_ptr<MedianInput> input(place != nullptr ? *place : nullptr);
  if (!input || input->values.empty()) return;
  std::vector<long double>& values = input->values;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  const long double median = values.size() % 2 != 0
                                 ? *middle
                                 : *middle / 2 + *std::max_element(values.begin(), middle) / 2;
  if (input->all_whole && median == std::floor(median)) {
    sqlite3_result_int64(call, static_cast<sqlite3_int64>(median));
  } else {
    sqlite3_result_double(call, static_cast<double>(median));
  }
}

}  // namespace

void add_functions(const Connection& connection) {
  constexpr int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS;
  for (const BlobReader& reader : blob_readers) {
    connection.require_ok(sqlite3_create_function(connection.get(), reader.name, 2, flags,
                                                  const_cast<BlobReader*>(&reader), read_from_blob,
                                                  nullptr, nullptr));
  }
  connection.require_ok(sqlite3_create_function(connection.get(), "median", 1, flags, nullptr,
                                                nullptr, add_to_median, finish_median));
  connection.require_ok(sqlite3_create_function(connection.get(), "as_i64", 1, flags, nullptr,
                                                as_i64, nullptr, nullptr));
  connection.require_ok(sqlite3_create_collation(connection.get(),
                                                 std::string(digits_collation).c_str(), SQLITE_UTF8,
                                                 nullptr, compare_digits));
}

}  // namespace tor::sql
