#pragma once

#include "harness/support/guard.hpp"

/// A merge has these guards besides those of a build.
namespace tor::merging {

inline constexpr Guard other_base{"merge.other_base",
                                  "a side that was made from other files than --base"};
inline constexpr Guard misplaced_file{"merge.misplaced_file",
                                      "a file of the game in the wrong folder of a side",
                                      "takes it as a new file"};
inline constexpr Guard unknown_format{"merge.unknown_format",
                                      "a file that is no longer of the base's format"};

}  // namespace tor::merging
