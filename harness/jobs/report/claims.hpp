#pragma once

#include <array>
#include <set>
#include <unordered_map>

#include "harness/corpus/claim_index.hpp"
#include "harness/jobs/report/pages.hpp"

namespace tor::report {

/// The five confidences, then one for a field that no row describes.
inline constexpr std::array<std::string_view, 6> grade_names{"confirmed", "likely",     "guess",
                                                             "hold",      "unresolved", "ungraded"};

inline std::size_t grade_of(const Claim* claim) {
  return claim != nullptr ? static_cast<std::size_t>(claim->confidence) : grade_names.size() - 1;
}

/// What was read under each claim. The order in which entries are added does not matter.
class ClaimEvidence {
 public:
  /// The node must have its ranges.
  void add(const ClaimIndex& index, const Node& node);
  void add(const ClaimEvidence& other);

  /// Every claim of these pages, by table and name. `builds` are those that the sources are of.
  /// Without content, it leaves out what rests on so few rows that it would give one away.
  NamedList<NamedList<ClaimResult>> results(const Spec& spec, const PageSet& pages,
                                            const PageSet& builds, bool with_content) const;

  /// Records whether the decoder refused a copy that had other bytes in place of a constant.
  void add_other_bytes(const Claim& claim, bool refused);
  bool tried_other_bytes(const Claim& claim) const { return refuses_others_.contains(&claim); }

  /// A format's typed and derived bytes, by the grade of their claims.
  NamedList<std::uint64_t> bytes_by_grade(const Format& format) const;

 private:
  static constexpr std::size_t fewest_rows = 10;

  struct Field {
    std::uint64_t count = 0;
    // Wide enough for every i64, u64 and double.
    std::optional<std::pair<long double, long double>> range;

    /// Up to `fewest_rows` of the rows in `range`. Copies of an entry have the same ones.
    std::set<std::pair<std::size_t, std::size_t>> rows;

    void add(const Field& other);
  };
  using Fields = std::map<std::string, Field, std::less<>>;

  struct Reads {
    Fields fields;
    std::set<std::string_view> formats;
    bool rebuilt = false;   ///< Some of it was not just carried.
    bool is_value = false;  ///< The claim is one value of a field, as an opcode is.
  };

  static void describe(const Claim& claim, const Reads& reads, bool with_content,
                       ClaimResult& result);

  /// The lists of values whose counts would spell out the few rows that use them, and the formats
  /// that read each.
  std::map<const PageTable*, std::set<std::string_view>> rarely_used_lists() const;

  std::unordered_map<const Claim*, Reads> reads_;
  std::unordered_map<const Claim*, bool> refuses_others_;
  std::map<const Format*, std::array<std::uint64_t, grade_names.size()>> bytes_;
};

}  // namespace tor::report
