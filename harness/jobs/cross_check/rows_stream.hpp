#pragma once

#include "harness/jobs/cross_check/results.hpp"

/// All of an entry's rows as one stream of JSON Lines. docs/cross-check.md describes it.
namespace tor::cross {

/// With what else an encoder needs: carried bytes, kept streams and inner entries.
Bytes write_stream(const Node& node);

/// Describes the first line that is plainly no JSON object. Empty if there is none.
std::string find_rubbish(ByteSpan stream);

/// How a stream differs from the entry's. Text that is no row at all is `command_failed`.
std::vector<Problem> compare_stream(const Subject& subject, ByteSpan stream);

}  // namespace tor::cross
