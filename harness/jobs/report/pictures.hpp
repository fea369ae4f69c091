#pragma once

#include "harness/jobs/report/claims.hpp"

namespace tor::report {

/// The pictures of each format's first entries, whatever order the files are added in.
class Pictures {
 public:
  static constexpr std::size_t most_per_format = 48;

  /// An empty set for the file at `position`, which draws none that this one would then drop.
  Pictures for_file(std::size_t position) const;

  /// The entries of one file must be added in order. The node must have its ranges.
  void add(const ClaimIndex& index, std::size_t position, const std::string& file,
           const Surroundings& around, bool with_content);
  void add(Pictures other);

  /// Those to keep: all of the format under review, and a sample of each other format.
  NamedList<ByteMaps> chosen(const Results& results, bool with_content) &&;

 private:
  struct OfFormat {
    std::size_t total = 0;
    bool has_enough = false;
    std::map<std::pair<std::size_t, std::size_t>, Picture> first;  ///< By file, then by entry.
  };

  std::map<std::string_view, OfFormat> formats_;
};

}  // namespace tor::report
