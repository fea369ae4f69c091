#pragma once

#include "codec/core/decode.hpp"
#include "harness/jobs/report/claims.hpp"
#include "harness/support/outcome.hpp"

namespace tor::report {

/// How each rule fared against live damage. The order in which entries are added does not matter.
class Probes {
 public:
  /// Damages an accepted entry once for each rule of its format. The node must have its ranges.
  void add(const Registry& registry, const DecodeOptions& options, const std::string& file,
           const Node& node);
  void add(const Probes& other);

  /// By rule. Damage that was accepted, or refused by another rule, adds to `problems`.
  NamedList<RuleProbes> results(const std::vector<const Format*>& formats,
                                std::vector<Problem>& problems) const;

 private:
  struct Tried {
    std::size_t entries = 0;
    std::size_t tried = 0;
    std::size_t refused = 0;

    /// The first entry that went wrong, and the rule that refused it instead, if any.
    std::optional<std::pair<std::string, std::string>> first_miss;

    void add(const Tried& other);
  };

  std::map<std::pair<const Format*, Rule>, Tried> rules_;
};

/// Changes each constant of an accepted entry that `evidence` has no trial of, and records whether
/// the decoder refuses that field. The node must have its ranges.
void try_constants(const Registry& registry, DecodeOptions options, const std::string& file,
                   const Node& node, const ClaimIndex& index, ClaimEvidence& evidence);

}  // namespace tor::report
