#include "codec/core/limits.hpp"

#include <fmt/format.h>

namespace tor {

Refusal Limit::refusal(const Limits& limits, std::string_view found) const {
  return {std::string(rule), 0, "size",
          fmt::format("expected at most {} {}, found {}; {} raises the limit", limits.*value,
                      bounds, found, flag)};
}

Refusal out_of_memory() {
  return {"limit.memory", 0, "size",
          "expected an entry that fits in memory, found that memory ran out"};
}

}  // namespace tor
