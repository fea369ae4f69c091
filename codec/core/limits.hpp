#pragma once

#include <array>

#include "codec/core/refusal.hpp"

namespace tor {

/// Bounds on what one file can make the program do. The largest known real payload is 18 MB.
struct Limits {
  static constexpr std::uint64_t mebibyte = 1 << 20;

  std::uint64_t file_size = mebibyte * mebibyte;
  std::uint64_t inflated = 256 * mebibyte;
  std::uint64_t expansion = 512 * mebibyte;
  std::uint64_t row_memory = 768 * mebibyte;
  std::uint64_t depth = 16;
  std::uint64_t entries = 200'000;
  std::uint64_t line_length = 16 * mebibyte;
  std::uint64_t steps = 16 * mebibyte;
};

/// A file may inflate to Limits::expansion for each so many of its bytes, or part of them.
inline constexpr std::uint64_t expansion_share = 64 * Limits::mebibyte;

struct Limit {
  Rule rule;
  std::string_view flag;
  std::string_view bounds;
  std::uint64_t Limits::* value;

  /// The refusal of `found`, which names the flag that raises the limit.
  Refusal refusal(const Limits& limits, std::string_view found) const;
};

namespace limit {

inline constexpr Limit file_size{"limit.file_size", "--max-file-size",
                                 "bytes in a file of known format", &Limits::file_size};
inline constexpr Limit inflated{"limit.inflated", "--max-inflated", "bytes in one inflated payload",
                                &Limits::inflated};
inline constexpr Limit expansion{"limit.expansion", "--max-expansion",
                                 "bytes inflated from one file, for each 64 MiB of it",
                                 &Limits::expansion};
inline constexpr Limit row_memory{"limit.row_memory", "--max-row-memory",
                                  "bytes of rows, or of field ranges, from one file",
                                  &Limits::row_memory};
inline constexpr Limit depth{"limit.depth", "--max-depth", "nested layers", &Limits::depth};
inline constexpr Limit entries{"limit.entries", "--max-entries", "entries in one file",
                               &Limits::entries};
inline constexpr Limit line_length{"limit.line_length", "--max-line-length",
                                   "bytes in one line of rows", &Limits::line_length};
inline constexpr Limit steps{"limit.steps", "--max-steps",
                             "steps that pages take in one file, beyond 16 for each byte",
                             &Limits::steps};
inline constexpr std::array all{file_size, inflated, expansion,   row_memory,
                                depth,     entries,  line_length, steps};

}  // namespace limit

/// "limit.memory": the machine ran out before any limit was reached.
Refusal out_of_memory();

}  // namespace tor
