#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "codec/layout/types/number.hpp"
#include "codec/layout/types/transform.hpp"

/// The built-in words of the page language. The rest of the engine looks them up here, so a new one
/// is a file in this folder and a line in catalog.def.
namespace tor::layout {

/// What a run of bytes holds: `raw[6]`, `char[8]`.
struct BytesEncoding {
  std::string_view word;
  std::string_view column_suffix;  ///< Tells its column from that of another case with its name.
  Use use = Use::typed;
  bool is_text = false;  ///< Text of a fixed length is filled with NULs, which its cell leaves out.
  Column (*column)(std::string name) = nullptr;
};

/// A function of bytes that a Value can use: `crc32(kind..body)`.
struct Checksum {
  std::string word;  ///< With its parameters, if it has any.
  std::uint64_t initial = 0;

  /// The state once `bytes`, which are not empty, follow those that gave `so_far`.
  std::function<std::uint64_t(std::uint64_t so_far, ByteSpan bytes)> extend;

  /// The checksum that a state stands for.
  std::function<std::uint64_t(std::uint64_t state)> finish = std::identity();

  /// Extends `state` by `bytes`. Those of them that lie in `own` count as zeros.
  std::uint64_t add(std::uint64_t state, ByteSpan bytes, ByteSpan own = {}) const;
};

/// Any CRC of 1 to 64 bits, by the parameters that catalogues of CRCs list.
Checksum make_crc(std::size_t bits, std::uint64_t polynomial, std::uint64_t start,
                  bool is_reflected, std::uint64_t final_xor);

struct Catalog {
  std::vector<const NumberFamily*> numbers;
  std::vector<BytesEncoding> encodings;
  std::vector<Checksum> checksums;
  std::vector<std::unique_ptr<const Transform>> transforms;

  // These take a word in lower case, and give nothing or null for one that they do not know.
  std::optional<NumberType> number(std::string_view word) const;
  const BytesEncoding* encoding(std::string_view word) const;
  const Checksum* checksum(std::string_view word) const;
  const Transform* transform(std::string_view word) const;
};

const Catalog& catalog();

#define TOR_TYPES(name) void add_##name(Catalog& catalog);
#include "codec/layout/types/catalog.def"
#undef TOR_TYPES

}  // namespace tor::layout
