#include "codec/core/writer.hpp"

#include <fmt/format.h>

#include "codec/core/refusal.hpp"

namespace tor {

void Writer::overflow(std::string_view field, std::size_t size, std::uint64_t value) {
  throw RowError{.field = std::string(field),
                 .message = fmt::format("{} is out of range: the field holds 0 to {}",
                                        static_cast<std::int64_t>(value),
                                        (std::uint64_t{1} << (8 * size)) - 1)};
}

}  // namespace tor
