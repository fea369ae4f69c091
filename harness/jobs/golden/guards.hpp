#pragma once

#include "harness/support/guard.hpp"

namespace tor::accept_guard {

inline constexpr Guard fewer_entries{"accept.fewer_entries",
                                     "a set that would lose entries, or decode less of one",
                                     "records the loss"};
inline constexpr Guard new_refusal{"accept.new_refusal", "a refusal of what rebuilt before",
                                   "records the refusal"};
inline constexpr Guard passed_over_table{"accept.passed_over_table",
                                         "a table of the set that is now passed over",
                                         "accepts the set without it"};
inline constexpr Guard other_formats{"accept.other_formats",
                                     "--format, where a file's other entries have changed too",
                                     "accepts the whole file"};
inline constexpr Guard drops_content{"accept.drops_content", "--hashes-only on a full set",
                                     "removes them"};
inline constexpr Guard leftover_content{"accept.leftover_content",
                                        "other files under files/ in a set of hashes", "keeps it"};

}  // namespace tor::accept_guard

namespace tor::gate_guard {

inline constexpr Guard failed_fact{"gate.failed_fact", "a fact of a page that does not hold",
                                   "passes all the same"};
inline constexpr Guard unknown_names{"gate.unknown_names",
                                     "changed names, in a set that does not record the old ones",
                                     "takes them for renames"};

}  // namespace tor::gate_guard
