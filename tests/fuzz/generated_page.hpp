#pragma once

#include "codec/codec.hpp"
#include "fixtures/generator/fixture_set.hpp"

namespace tor::fuzz {

inline constexpr std::string_view generated_name = "made";

/// A page that mixes the language's forms at random. Some are refused when they load.
std::string generate_page(fixtures::Random& random);

/// With this text as its only page, `made`; null if it is refused or describes no format. Valid
/// until the next call with another text.
const Registry* registry_with(std::string_view page);

/// Random bytes, changed wherever they are refused until the page accepts them or patience ends.
fixtures::Blob search_entry(const Registry& registry, fixtures::Random& random);

}  // namespace tor::fuzz
