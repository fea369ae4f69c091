#pragma once

#include "harness/corpus/workspace.hpp"

/// The one diff engine, as round-trip, gate and diff each ask it. `name` is the path of the file.
namespace tor {

/// The innermost differences between two decoded files, each with its offset and a hex excerpt.
/// What merely moved as a result is one line of detail. Empty only if the bytes are the same.
std::vector<Problem> explain_files(const Registry& registry, const DecodeOptions& options,
                                   const std::string& name, const Node& a, const Node& b);

/// Why `rebuilt` is not the bytes that `node` was decoded from.
std::vector<Problem> explain_rebuild(const Registry& registry, const DecodeOptions& options,
                                     const std::string& name, const Node& node, ByteSpan rebuilt);

/// How the rows of `node` differ from `stored`, which was read from text.
std::vector<Problem> explain_rows(const Registry& registry, const DecodeOptions& options,
                                  const std::string& name, const Node& stored, const Node& node);

/// Of problems that have one cause, leaves in the log only the first few that say different things.
void fold_repeats(const std::vector<Problem*>& alike);

/// Keeps the first problems of a long list, and says how many more there are, the folded ones too.
void cap_problems(Outcome& outcome, bool verbose);

}  // namespace tor
