#pragma once

#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/formats/zone/layout.hpp"

namespace tor::zone {

namespace rule {
inline constexpr Rule pointer = "zone.pointer";
inline constexpr Rule type = "zone.type";
inline constexpr Rule reference = "zone.reference";
inline constexpr Rule count = "zone.count";
inline constexpr Rule truncated = "zone.truncated";
inline constexpr Rule trailing_bytes = "zone.trailing_bytes";
}  // namespace rule

/// Pointer values, and how a row writes them.
namespace marker {
inline constexpr std::uint64_t shared = ~std::uint64_t{0};
inline constexpr std::uint64_t follows = shared - 1;
inline constexpr std::uint64_t insert = shared - 2;
inline constexpr std::uint64_t relative_bit = std::uint64_t{1} << 36;

inline constexpr std::array<std::pair<std::uint64_t, std::string_view>, 3> words{
    {{follows, "follows"}, {shared, "shared"}, {insert, "insert"}}};
inline constexpr std::string_view absolute = "ref:";
inline constexpr std::string_view relative = "rel:";
inline constexpr std::string_view unvisited = "raw:";
}  // namespace marker

/// The names of the bytes that are kept beside the rows.
namespace kept {
inline constexpr std::string_view large_array = "large_array";
inline constexpr std::string_view undecoded = "undecoded";
inline constexpr std::string_view fingerprint = "block_layout";
}  // namespace kept

/// A longer untyped array is kept beside the rows, so that no line grows too long to read.
inline constexpr std::uint64_t longest_inline_array = 1 << 20;

const FormatInfo& info();

void decode_zone(const Layouts& layouts, const Schema& reads, Decoder& in);
void encode_zone(const Layouts& layouts, Encoder& out);

/// The record of a string table, and its array of a hash for each string.
inline constexpr std::string_view string_table = "stringtable";
inline constexpr std::string_view string_hashes = "hashes";
inline constexpr Rule stale_hash = "zone.stale_hash";

/// The strings whose hashes do not match them.
std::vector<Finding> lint_string_tables(const Layouts& layouts, const Surroundings& around);

/// Mends those of them that an edit made wrong. See Format::derive().
std::vector<std::string> derive_string_hashes(const Layouts& layouts, Content& content,
                                              const Format::HadFinding& had);

MergeRules merge_rules_of(const Layout& layout);

}  // namespace tor::zone
